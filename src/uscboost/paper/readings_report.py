"""The readings study: specification curves, the weight of each choice, and the verdicts."""

from pathlib import Path

import numpy as np

from uscboost.bench.metrics import METRICS
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.paper.readings import CLAIM_OF, Readings
from uscboost.report.document import Part, Picture, Section, Table, frame_table
from uscboost.report.drawing import COLOURS, figure, label, legend_above


def readings_finding(readings: Readings) -> str:
    n, main = len(readings.choices), readings.verdicts.iloc[:2]
    counts = [
        f"{row.claim}'s count ({row.needed} of {row.datasets}) is reached by {row.readings} of "
        f"them and in {row.share_of_single_runs:.1%} of their single runs"
        for row in main.itertuples()
    ]
    return f"We ran {n} readings of USCBoost. {'; '.join(counts)}."


def readings_section(results: Results, folder: Path) -> Section | None:
    if not (readings := Readings.of(results)):
        return None
    write_csv(readings.table.reset_index(), folder / "readings.csv", digits=6)
    write_csv(readings.verdicts, folder / "readings_verdicts.csv", digits=6)
    curves = [_curve(readings, metric, folder) for metric in ("gmean", "f1")]
    verdicts = [_verdicts(readings, claim.upper(), metric) for metric, claim in CLAIM_OF.items()]
    columns = {"choice": ("Choice", ""), "value": ("Value", "")}
    for metric in CLAIM_OF:
        columns[metric] = (f"Mean {METRICS[metric].title}", ".3f")
        columns[f"{metric}_variance"] = ("Its variance explained", ".0%")
    note = "Means over the other choices. The variance is that among readings, by the choice alone."
    effects = frame_table("How much each choice matters", readings.effects(), columns, note)
    parts: list[Part] = [readings_finding(readings), *curves, *verdicts, effects, _best(readings)]
    return Section("Every reading of USCBoost", parts, readings_finding(readings))


def _verdicts(readings: Readings, claim: str, metric: str) -> Table:
    columns = {
        "setting": ("Setting", ""),
        "needed": ("Wins needed", "d"),
        "datasets": ("Of", "d"),
        "default_wins": ("Default reading", "d"),
        "most_wins": ("Best reading", "d"),
        "readings": ("Readings that reach it", "d"),
        "share_of_readings": ("Share of readings", ".1%"),
        "share_of_single_runs": ("Share of single runs", ".1%"),
    }
    note = (
        f"A win is the highest mean {METRICS[metric].title}, shared or not, among one reading "
        "and the baselines. On fewer than ten datasets the paper's share of wins is asked for, "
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
        columns |= {metric: (METRICS[metric].title, ".3f"), f"{metric}_wins": ("Wins", "d")}
    note = f"The best of {len(table)} was picked on the folds that score it, which flatters it."
    return frame_table("The default and the best", rows, columns, note)


def _curve(readings: Readings, metric: str, folder: Path) -> Picture:
    table, claim, name = readings.table.sort_values(metric), CLAIM_OF[metric], METRICS[metric].title
    places, main = np.arange(1, len(table) + 1), readings.main
    levels = [(c, value) for c in readings.choices for value in readings.choices[c].unique()]
    with figure(folder, f"readings_{metric}", 7.0, 3.0 + 0.16 * len(levels)) as drawn:
        top, bottom = drawn.subplots(2, sharex=True, height_ratios=[2.4, 0.16 * len(levels)])
        handles = {"A reading": top.scatter(places, table[metric], 6, "0.45")}
        marks = {
            f"Reaches {claim.upper()}": (table[f"{claim}_holds"], "^", COLOURS[6], 16),
            "Default": (table["default"], "D", "black", 30),
        }
        for title, (chosen, marker, colour, size) in marks.items():
            if chosen.any():
                handles[title] = top.scatter(
                    places[chosen], table[metric][chosen], size, colour, marker=marker
                )
        baselines = readings.means(metric, main.datasets, main.baselines)
        for (key, mean), colour, dashes in zip(
            baselines.items(), COLOURS, ["-", "--", ":"], strict=False
        ):
            title = readings.results.algorithms.loc[key, "title"]
            handles[title] = top.axhline(
                mean, color=colour, linestyle=dashes, linewidth=1.2, zorder=0
            )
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
    caption = f"Specification curve for {name}. The marks beneath a reading show its choices."
    return Picture(f"readings_{metric}", caption)
