"""The origins study: against which baselines the paper's counts come about."""

from pathlib import Path

import numpy as np
import pandas as pd

from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.origins import Origins
from uscboost.paper.readings_report import OPEN_POINTS, explained
from uscboost.paper.statements import CLAIMS, ONLY_POSSIBLE, WINS_CLAIMED, wins_needed
from uscboost.report.document import Part, Picture, Section, Table, frame_table
from uscboost.report.drawing import figure, legend_above, series_style

_RULES = (
    "A combination is one reading of USCBoost, one of each baseline, and one kind of folds: "
    "shuffled, or in the order of the rows, as scikit-learn's cv=5 gives them. A win is the "
    "best mean of four, shared or not. A match reaches both of the paper's counts. A single run is "
    "one repeat of five folds, which is what the paper reports; unshuffled repeats differ only in "
    "the algorithms' seeds. The variants and these rules were fixed before the study ran, and "
    "after a pilot on the same datasets."
)
_CHOICES = {name: f"in USCBoost, {text}" for name, text in OPEN_POINTS.items()} | {
    "folds": "the folds",
    "adaboost_algorithm": "AdaBoost's loop",
    "adacost_majority_cost": f"in AdaCost, {OPEN_POINTS['majority_cost']}",
    "adacost_step": f"in AdaCost, {OPEN_POINTS['step']}",
    "rusboost_algorithm": "RUSBoost's loop",
    "rusboost_tree": "RUSBoost's tree",
}
_COUNTS = {"c1": "C1, on F1", "c2": "C2, on G-mean", "both": "Both"}


def origins_section(results: Results, folder: Path) -> Section | None:
    if not (origins := Origins.of(results)):
        return None
    ladder, effects = origins.ladder(), origins.effects()
    write_csv(origins.table, folder / "origins.csv", digits=3)
    write_csv(ladder, folder / "origins_ladder.csv")
    write_csv(origins.baselines.reset_index(), folder / "origins_baselines.csv", digits=6)
    parts: list[Part] = [_RULES, _picture(origins, ladder, folder), _shares(origins)]
    parts += [] if effects.empty else [_effects(effects)]
    parts += [_remarks(origins), _baselines(origins)]
    title, found = "Where the paper's counts come from", _finding(origins, effects)
    return Section(title, parts, found, page=[Section(title, [found, *parts])])


def _finding(origins: Origins, effects: pd.DataFrame) -> str:
    overall, singles, n = origins.overall, origins.singles, len(origins.datasets)
    f1, gmean = (wins_needed(metric, n) for metric in WINS_CLAIMED)
    sentences = [
        f"The paper's counts are {f1} wins of {n} on F1 and {gmean} on G-mean. Of "
        f"{len(origins.keys):,} combinations of readings of USCBoost, its baselines and the folds, "
        f"{overall['c1'].mean():.1%} reach the first, {overall['c2'].mean():.1%} the second and "
        f"{overall['both'].mean():.1%} both, as do {singles['both'].mean():.1%} of single runs."
    ]
    if len(effects):
        first = effects.drop_duplicates("choice").head(5).itertuples()
        moves = [f"{_CHOICES.get(row.choice, row.choice)} ({row.moves:.1f})" for row in first]
        sentences.append(f"These choices move the mean count most, in wins: {'; '.join(moves)}.")
    return " ".join([*sentences, ONLY_POSSIBLE])


def _shares(origins: Origins) -> Table:
    kinds = origins.keys["folds"]
    parts = {"Either": np.ones(len(kinds), bool)} | {k: kinds == k for k in kinds.unique()}
    rows = [
        {"folds": name.capitalize(), "claim": title, "count": origins.overall[claim][chosen].sum()}
        | {"share": origins.overall[claim][chosen].mean()}
        | {"singles": origins.singles[claim][chosen].mean()}
        for name, chosen in parts.items()
        for claim, title in _COUNTS.items()
    ]
    columns = {"folds": ("Folds", ""), "claim": ("Count", ""), "count": ("Combinations", ",d")}
    columns |= {"share": ("Their share", ".1%"), "singles": ("Share of single runs", ".1%")}
    return frame_table("How often the counts are reached", pd.DataFrame(rows), columns)


def _effects(effects: pd.DataFrame) -> Table:
    rows = effects.assign(
        choice=[f"{name}: {_CHOICES.get(name, name)}" for name in effects["choice"]],
        value=effects["value"].map(explained),
    )
    columns = {"choice": ("Choice", ""), "value": ("Answer", ""), "f1_wins": ("Wins on F1", ".2f")}
    columns |= {"gmean_wins": ("Wins on G-mean", ".2f"), "matches": ("Matches", ",d")}
    note = "Means over the combinations with that answer. The choice that matters most is first."
    return frame_table("What moves the counts", rows, columns, note)


def _remarks(origins: Origins) -> Table:
    claims = [claim for claim in ("c3", "c4", "c5", "c6") if claim in origins.overall]
    asked = {f"{claim.upper()}: {CLAIMS[claim.upper()]}": [claim] for claim in claims}
    asked = {"Any match": []} | asked | {"All of these": claims}
    rows = pd.DataFrame({"remark": list(asked)})
    for name, found in {"overall": origins.overall, "singles": origins.singles}.items():
        rows[name] = [
            np.all([found[claim] for claim in ["both", *each]], axis=0).sum()
            for each in asked.values()
        ]
    columns = {"remark": ("Remark", ""), "overall": ("Combinations", ",d")}
    columns["singles"] = ("Single runs", ",d")
    note = "By the limits that the verdicts on the claims use, on the means and without intervals."
    return frame_table("Matches that show the paper's other remarks too", rows, columns, note)


def _baselines(origins: Origins) -> Table:
    rows = origins.baselines.assign(title=origins.results.algorithms["title"])
    columns = {"title": ("Baseline", ""), "matches": ("Matches", ",d")}
    for metric in WINS_CLAIMED:
        title = METRICS[metric].title
        columns |= {metric: (title, ".3f"), f"{metric}_change": (f"{title} less ours", "+.3f")}
    note = "Means over the datasets, on shuffled folds. Ours is the first reading of each."
    return frame_table("How strong the baselines are", rows, columns, note)


def _picture(origins: Origins, ladder: pd.DataFrame, folder: Path) -> Picture:
    names, n = list(ladder["baselines"].unique()), len(origins.datasets)
    labels = {"heaviest": "Default: heaviest rows", "proportional": "Rows drawn by weight"}
    with figure(folder, "origins", 7.0, 1.2 + 0.36 * len(names)) as drawn:
        for axes, metric in zip(drawn.subplots(1, 2, sharey=True), WINS_CLAIMED, strict=True):
            handles, of_metric = {}, ladder[ladder["metric"] == metric]
            for place, (selection, rows) in enumerate(of_metric.groupby("selection")):
                heights = np.array([names.index(name) for name in rows["baselines"]])
                ends = rows[["low", "high"]].where(np.isfinite, rows["wins"], axis=0)
                handles[labels[selection]] = axes.errorbar(
                    rows["wins"],
                    heights + 0.3 * place - 0.15,
                    xerr=ends.sub(rows["wins"], axis=0).abs().to_numpy().T,
                    linestyle="none",
                    **series_style(place, markersize=5.5),
                )
            spans = of_metric.drop_duplicates("baselines")
            width, left = spans["most"] - spans["fewest"] + 0.3, spans["fewest"] - 0.15
            handles["All readings"] = axes.barh(range(len(names)), width, 0.7, left, color="0.9")
            claimed = wins_needed(metric, n)
            handles["The paper's count"] = axes.axvline(claimed, color="black", linestyle="--")
            axes.set(xlim=(-0.4, n + 0.4), xticks=range(n + 1), ylim=(len(names) - 0.5, -0.5))
            axes.set_xlabel(f"Wins on {METRICS[metric].title} (the paper: {claimed})")
            axes.set_yticks(range(len(names)), names)
        drawn.supylabel("Baselines", size="medium")
        legend_above(drawn, list(handles.values()), handles, columns=4)
    caption = (
        f"USCBoost's wins on {n} datasets, from our baselines to the weakest, on shuffled folds. "
        "Lines are 95% intervals from resampling the repeats, and the grey band spans all its "
        "readings. The weakest have the lowest sum of mean F1 and G-mean."
    )
    return Picture("origins", caption)
