"""One algorithm, named beforehand, against each of the others."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family, originals
from uscboost.analysis.standing import gaps
from uscboost.analysis.statistics import LEVEL, against_each, with_holm
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.report.document import Section, frame_table
from uscboost.report.facts import has_families, is_single, marks_note, name_of_test
from uscboost.report.latex import float_table

_P = {"p": ("p", ".2g"), "p_holm": ("Holm p", ".2g")}


def focus_section(results: Results, folder: Path) -> Section | None:
    if not (key := results.run.get("focus")):
        return None
    metric, title = results.run["metric"], results.algorithms.loc[key, "title"]
    if is_single(results):
        rows = with_holm(gaps(results, key)).rename_axis("rival").reset_index()
        columns = {"difference": ("Ahead by", "+.3f"), "low": ("95% interval from", "+.3f")}
        columns |= {"high": ("to", "+.3f")}
        method, ahead = f"the {name_of_test(results)}", rows["difference"] > 0
    else:
        means = Scores.of(results, metric).merits.means.loc[originals(results.datasets)]
        pooled = has_families(results) and results.run["focus_by"] == "family"
        rows = against_each(means, key, lambda pair: by_family(pair, results) if pooled else pair)
        columns = {name: (name.capitalize(), "d") for name in ("wins", "ties", "losses")}
        columns |= {"difference": ("Ahead by", "+.3f"), "effect": ("Effect size", "+.2f")}
        method = (
            f"Wilcoxon's test over the {'families' if pooled else 'datasets'} that both finished"
        )
        ahead = rows["effect"] > 0
    if rows.empty:
        return None
    write_csv(rows, folder / "focus.csv", digits=6)
    name = results.metric_titles[metric]
    note = f"{title} against each rival on {name}, by {method}."
    note += " Holm's correction covers these pairs only."
    note += " The effect size is the rank-biserial correlation, from −1 to 1." * ("effect" in rows)
    rows["title"] = rows["rival"].map(results.algorithms["title"])
    shown = {"title": ("Rival", "")} | columns | _P
    table = frame_table("", rows, shown, f"{note} {marks_note(results)}".strip())
    (folder / "focus.tex").write_text(float_table(table), encoding="utf-8", newline="\n")
    return Section(f"{title} against each rival", [table], _finding(title, name, rows, ahead))


def _finding(title: str, metric: str, rows: pd.DataFrame, ahead: pd.Series) -> str:
    sure = rows["p_holm"] <= LEVEL
    return (
        f"On {metric}, {title} is significantly ahead of {(sure & ahead).sum()} of its {len(rows)} "
        f"rivals, and behind {(sure & ~ahead).sum()}."
    )
