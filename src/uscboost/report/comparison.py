"""The leaderboard, the significance tests and what each fit kept or reported."""

from pathlib import Path

import pandas as pd

from uscboost.analysis.scores import Scores, by_family
from uscboost.analysis.standing import HEADLINE_METRICS, leaderboard
from uscboost.analysis.statistics import across
from uscboost.bench.metrics import METRICS
from uscboost.bench.results import CELL, Results
from uscboost.report.document import (
    Cell,
    Part,
    Section,
    Table,
    capitalized,
    cell,
    frame_table,
)
from uscboost.report.figures import rank_diagram
from uscboost.report.tables import WHY_POOLED, left_out, marked_titles, zero_cells

_WORTH_DIVIDING = 7  # algorithms


def leaderboard_tables(results: Results) -> list[Table]:
    """One table for each budget, so that like stands beside like."""
    metric = results.run["metric"]
    board = leaderboard(results).join(results.algorithms[["title", "budget"]])
    board["milliseconds"] = 1000 * board["fit_seconds"]
    shown = [
        metric,
        *HEADLINE_METRICS,
        *(name for name in results.metric_titles if name not in METRICS),
    ]
    columns = {"title": ("Algorithm", "")}
    columns |= {name: (capitalized(results.metric_titles[name]), ".3f") for name in shown}
    notes = []
    if len(zero_cells(results)):
        for name in ("f1", "gmean"):
            columns[f"pooled_{name}"] = (f"Pooled {results.metric_titles[name]}", ".3f")
        notes.append(WHY_POOLED)
    columns |= {"mean_rank": ("Mean rank", ".2f"), "milliseconds": ("Fit (ms)", ",.1f")}
    if len(Scores.main(results, metric).datasets) == 1:
        del columns["mean_rank"]
    else:
        title = results.metric_titles[metric]
        notes.append(f"Means over datasets, a family counting once. Ranks are on {title}.")
    notes += filter(None, [left_out(results)])
    if cached := int(results.timings["cached"].sum()):
        notes.append(f"{cached:,} of the times come from the cache, as measured by an earlier run.")
    groups = board.groupby("budget")
    tables = [
        frame_table(capitalized(budget or "other"), rows, columns, " ".join(notes))
        for budget, rows in groups
    ]
    if groups.ngroups < 2 or len(board) < _WORTH_DIVIDING:
        tables = [frame_table("", board, columns, " ".join(notes))]
    return tables + _unranked(results, board.index)


def _unranked(results: Results, ranked: pd.Index) -> list[Table]:
    means = {
        name: Scores.main(results, name).means.drop(columns=ranked) for name in HEADLINE_METRICS
    }
    rows = pd.DataFrame(
        {name: by_family(frame, results, True).mean() for name, frame in means.items()}
    )
    if rows.empty:
        return []
    rows = rows.assign(title=results.algorithms["title"], finished=means["f1"].count())
    columns = {
        "title": ("Algorithm", ""),
        "finished": (f"Datasets finished, of {len(means['f1'])}", "d"),
    }
    columns |= {
        name: (capitalized(results.metric_titles[name]), ".3f") for name in HEADLINE_METRICS
    }
    note = "These means cover only the datasets that each finished: do not compare them."
    return [frame_table("Not ranked, since fits failed", rows, columns, note)]


def significance(results: Results, folder: Path) -> Section:
    parts: list[Part] = []
    for metric in dict.fromkeys([results.run["metric"], "f1", "gmean"]):
        means = by_family(Scores.main(results, metric).complete().merits.means, results)
        if min(means.shape) < 2:
            why = "Tests across datasets cannot apply: they need at least two algorithms and two "
            return Section("Across datasets", [why + "independent datasets."])
        result, name = across(means), results.metric_titles[metric]
        if result.friedman is None:
            friedman = "Friedman's test cannot apply: it needs three algorithms and three datasets."
        else:
            friedman = "Friedman's test gives χ² = {:.2f}, p = {:.2g}.".format(*result.friedman)
        parts.append(
            f"On {name}, over {len(means)} independent datasets: {friedman} {result.untestable}"
        )
        columns = {"a": ("Algorithm", ""), "b": ("Against", "")}
        columns |= {count: (capitalized(count), "d") for count in ("wins", "ties", "losses")}
        if not result.untestable:
            parts.append(rank_diagram(results, result, metric, folder))
            columns |= {"p": ("Wilcoxon p", ".2g"), "p_holm": ("Holm p", ".2g")}
        parts.append(frame_table(f"Pairs on {name}", titled_pairs(results, result.pairs), columns))
    return Section("Across datasets", parts)


def titled_pairs(results: Results, pairs: pd.DataFrame) -> pd.DataFrame:
    titles = results.algorithms["title"]
    return pairs.assign(a=pairs["a"].map(titles), b=pairs["b"].map(titles))


def rounds_kept(results: Results) -> Section:
    rounds, titles = Scores.main(results, "n_rounds"), marked_titles(results)
    rows = [
        [Cell(titles[key]), *(cell(n, ".1f") for n in row)] for key, row in rounds.means.iterrows()
    ]
    header = ["Dataset", *results.algorithms.loc[rounds.algorithms, "title"]]
    note = (
        "Members in a fitted ensemble, on average. Boosting stops at a tree that fits the training "
        "rows perfectly, and drops one that is no better than chance."
    )
    return Section("Rounds kept", [Table("", header, rows, note=note)])


def messages(results: Results) -> Section:
    return Section(
        "Failures and warnings",
        [
            "No fit failed." if results.failures.empty else message_table(results, "error"),
            *(
                [message_table(results, "warning")]
                * (len(results.messages) > len(results.failures))
            ),
        ],
    )


def message_table(results: Results, kind: str) -> Table:
    """Warnings are counted over all datasets; a failure is listed for each."""
    chosen = results.messages[results.messages["kind"] == kind]
    keys = [*(CELL if kind == "error" else ["algorithm"]), "message"]
    counted = chosen.groupby(keys, as_index=False).size()
    columns = {key: (capitalized(key), "") for key in keys} | {"size": ("Fits", "d")}
    return frame_table("Failed fits" if kind == "error" else "Warnings", counted, columns)
