"""The readings study: specification curves, the weight of each choice, and the verdicts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.readings import CLAIM_OF, Readings
from uscboost.report.document import Part, Picture, Section, Table, frame_table, listing
from uscboost.report.drawing import figure, label, legend_above, styles

_WHAT_IS_A_READING = (
    "Our copy of the paper lacks its formulas, so its prose can be read in several ways. A reading "
    "is one answer to each point that it leaves open, and the default is the one that we call "
    "USCBoost. We chose that after a pilot on these datasets, which favours the paper."
)
# What each open point is about, and what its values mean.
OPEN_POINTS = {
    "selection": "which majority rows a tree gets",
    "normalize": "how the chosen majority rows' weights are scaled",
    "majority_cost": "the cost of a majority row",
    "error_on": "on which rows a tree's error is measured",
    "step": "how a tree's weight in the vote is set",
}
_VALUES = {
    "heaviest": "the heaviest rows",
    "proportional": "a draw in proportion to weight",
    "joint": "they keep their weights",
    "unit": "to sum to 1, the most literal reading",
    "class_mass": "to the whole majority's weight",
    "balanced": "to the minority's weight",
    "inverse": "1 over the imbalance ratio",
    "all": "all training rows",
    "sample": "the rows that it was fitted on",
    "error": "from its error, as in AdaBoost",
    "fan": "with the costs, as in Fan's AdaCost",
    "SAMME": "hard votes",
    "SAMME.R": "votes are log odds",
    "soft": "votes are probabilities",
}


def explained(value: str) -> str:
    return f"{value}: {_VALUES[value]}" if value in _VALUES else value


def readings_finding(readings: Readings) -> str:
    counts = [
        f"The paper claims the highest {METRICS[metric].title} on {row.needed} of "
        f"{row.datasets} datasets ({row.claim}): the default reading has it on "
        f"{row.default_wins}, the best on {row.most_wins}, and {row.readings} reach the claim, "
        f"as do {row.share_of_single_runs:.1%} of their single runs."
        for metric, row in zip(CLAIM_OF, readings.verdicts.itertuples(), strict=False)
    ]
    opening = (
        "Our copy of the paper leaves points of USCBoost open, so we ran "
        f"{len(readings.choices)} readings, each a different way to settle them, against our own "
        "baselines."
    )
    return " ".join([opening, *counts, *_weightiest(readings)])


def readings_section(results: Results, folder: Path) -> Section | None:
    if not (readings := Readings.of(results)):
        return None
    write_csv(readings.table.reset_index(), folder / "readings.csv", digits=6)
    write_csv(readings.verdicts, folder / "readings_verdicts.csv", digits=6)
    curves = [_curve(readings, metric, folder) for metric in ("gmean", "f1")]
    verdicts = [_verdicts(readings, claim.upper(), metric) for metric, claim in CLAIM_OF.items()]
    parts: list[Part] = [
        _WHAT_IS_A_READING,
        _effects(readings),
        *curves,
        *verdicts,
        _best(readings),
    ]
    title, found = "Every reading of USCBoost", readings_finding(readings)
    return Section(title, parts, found, page=[Section(title, [found, *parts])])


def _weightiest(readings: Readings) -> Iterator[str]:
    effects = readings.effects()
    for metric in CLAIM_OF:
        if (shares := effects[f"{metric}_variance"].dropna()).empty:
            continue
        choice = effects.loc[shares.idxmax(), "choice"]
        yield (
            f"For {METRICS[metric].title}, what matters most is {OPEN_POINTS[choice]} ({choice}), "
            f"with {shares.max():.0%} of the variance among readings."
        )


def _effects(readings: Readings) -> Table:
    rows = readings.effects()
    rows["choice"] = [f"{choice}: {OPEN_POINTS[choice]}" for choice in rows["choice"]]
    rows["value"] = rows["value"].map(explained)
    columns = {"choice": ("Open point", ""), "value": ("Answer", "")}
    for metric in CLAIM_OF:
        title = METRICS[metric].title
        columns[metric] = (f"Mean {title}", ".3f")
        columns[f"{metric}_variance"] = (f"Share of variance in {title}", ".0%")
    note = (
        "Means over the readings with that answer. The share is that of the variance among "
        "readings which the open point explains by itself."
    )
    return frame_table("The open points, and how much each matters", rows, columns, note)


def _verdicts(readings: Readings, claim: str, metric: str) -> Table:
    columns = {
        "setting": ("Setting", ""),
        "needed": ("Wins needed", "d"),
        "datasets": ("Of", "d"),
        "default_wins": ("Default reading's wins", "d"),
        "most_wins": ("Best reading's wins", "d"),
        "readings": ("Readings that reach it", "d"),
        "share_of_readings": ("Share of readings", ".1%"),
        "share_of_single_runs": ("Share of single runs", ".1%"),
    }
    baselines = readings.results.algorithms.loc[list(readings.main.baselines), "title"]
    note = (
        f"A win is the highest mean {METRICS[metric].title}, shared or not, among one reading and "
        f"{listing(baselines)}. Table 3 counts wins over all of the run's datasets and algorithms, "
        "so its number can differ. A single run is one repeat of the cross-validation. "
        "On fewer than ten datasets the paper's share of wins is asked for, "
        "rounded up. The best reading is selected on the test folds."
    )
    rows = readings.verdicts[readings.verdicts["claim"] == claim]
    return frame_table(f"{claim}: wins on {METRICS[metric].title}", rows, columns, note)


def _best(readings: Readings) -> Table:
    table = readings.table
    chosen = {"Default": "uscboost"} | {
        f"Best on {METRICS[metric].title}, selected on test folds": table[metric].idxmax()
        for metric in CLAIM_OF
    }
    rows = table.loc[list(chosen.values())].assign(which=list(chosen))
    columns = {"which": ("Reading", "")} | {choice: (choice, "") for choice in readings.choices}
    for metric in CLAIM_OF:
        columns |= {
            metric: (METRICS[metric].title, ".3f"),
            f"{metric}_wins": (
                f"Wins on {METRICS[metric].title}, of {len(readings.main.datasets)}",
                "d",
            ),
        }
    note = f"The best of {len(table)} was picked on the folds that score it, which flatters it."
    return frame_table("The default and the best", rows, columns, note)


def _curve(readings: Readings, metric: str, folder: Path) -> Picture:
    table, claim, name = readings.table.sort_values(metric), CLAIM_OF[metric], METRICS[metric].title
    places, main, style = np.arange(1, len(table) + 1), readings.main, styles(readings.results)
    levels = [(c, value) for c in readings.choices for value in readings.choices[c].unique()]
    with figure(folder, f"readings_{metric}", 7.0, 3.0 + 0.16 * len(levels)) as drawn:
        top, bottom = drawn.subplots(2, sharex=True, height_ratios=[2.4, 0.16 * len(levels)])
        handles = {"A reading": top.scatter(places, table[metric], 6, "0.45")}
        if (reaching := table[f"{claim}_holds"]).any():
            handles[f"Reaches {claim.upper()}"] = top.scatter(
                places[reaching], table[metric][reaching], 30, "0.1", marker="+"
            )
        (handles["Default"],) = top.plot(
            places[table["default"]],
            table.loc["uscboost", metric],
            **style["uscboost"] | {"markersize": 6, "linestyle": "none"},
        )
        for key, mean in readings.means(metric, main.datasets, main.baselines).items():
            title = readings.results.algorithms.loc[key, "title"]
            (handles[title],) = top.plot(places[[0, -1]], [mean, mean], zorder=0, **style[key])
        top.set_ylabel(f"Mean {name} over {len(main.datasets)} datasets")
        for row, (choice, value) in enumerate(levels):
            used = places[table[choice] == value]
            bottom.scatter(used, np.full(len(used), row), 30, "0.15", marker="|", linewidths=1.5)
            if list(readings.choices).index(choice) % 2 == 0:
                bottom.axhspan(row - 0.5, row + 0.5, color="0.94", linewidth=0, zorder=0)
        bottom.set_yticks(range(len(levels)), [label(f"{c} = {value}") for c, value in levels])
        bottom.set(xlabel=f"Readings, sorted by mean {name}", xlim=(0, len(table) + 1))
        bottom.set_ylim(len(levels) - 0.5, -0.5)
        legend_above(drawn, list(handles.values()), handles)
    caption = (
        f"Each reading's mean {name}, with the baselines as lines. The marks beneath a reading "
        "show its answers to the open points."
    )
    return Picture(f"readings_{metric}", caption)
