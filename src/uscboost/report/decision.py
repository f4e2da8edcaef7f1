"""What stands behind the answer of a run with a goal."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from uscboost.analysis.decision import (
    decisions,
    importances,
    reliability,
    trade_off,
    uneven_sizes,
)
from uscboost.analysis.standing import FALLS_SHORT, MAY_FALL_SHORT, gaps
from uscboost.bench.details import MOST_SHUFFLED
from uscboost.bench.goals import Goal, shortened
from uscboost.bench.results import Results
from uscboost.csv_text import write_csv
from uscboost.report.answer import goal_style
from uscboost.report.document import (
    Part,
    Picture,
    Section,
    Table,
    capitalized,
    cell,
    frame_table,
    listing,
    threshold_cell,
)
from uscboost.report.drawing import figure, label, legend_above, series_style
from uscboost.report.facts import (
    is_by_period,
    left_out,
    name_of_splits,
    name_of_test,
    protocol_text,
)

_COUNTS = {"flagged": "Flagged", "caught": "Caught", "false_alarms": "False alarms"}
_COLUMNS = {name: (title, ",.1f") for name, title in _COUNTS.items()}
_COLUMNS |= {"recall": ("Recall", ".3f"), "precision": ("Precision", ".3f")}
_MEANINGS = {
    MAY_FALL_SHORT: "Those that may fall short missed within chance, or flagged too few to tell. ",
    FALLS_SHORT: "Those that fall short are ordered by how near they come. ",
}
_MOST_DRAWN = 15  # columns


def decision_sections(results: Results, folder: Path) -> list[Section]:
    key = results.run["decision"]["algorithm"]
    rows = results.test_rows(key)
    write_csv(decisions(results).rename_axis("algorithm").reset_index(), folder / "decision.csv", 6)
    return [
        Section("Leaderboard", [goal_table(results)]),
        Section("Other thresholds", _trade_off(results, rows, folder)),
        Section("Can its probabilities be trusted?", [_reliability(rows, folder)]),
        Section("The columns that it relies on", _importances(results, key, folder)),
    ]


def goal_table(results: Results, narrow: bool = False) -> Table:
    rows, style, metric = decisions(results), goal_style(results), results.run["metric"]
    titles, verdicts = results.algorithms["title"], rows.get("requirement", {})
    unmet = {key: verdict for key, verdict in verdicts.items() if verdict in _MEANINGS}
    meanings = "".join(_MEANINGS[verdict] for verdict in dict.fromkeys(unmet.values()))
    rows["title"] = [
        titles.get(key, key) + (f" ({unmet[key]})" if key in unmet else "") for key in rows.index
    ]
    behind = gaps(results, rows.index[0])[["difference", "low", "high"]]
    rows["gap"] = behind["difference"]
    rows["interval"] = pd.Series(
        {
            key: f"{cell(low, style).text} to {cell(high, style).text}"
            for key, _, low, high in behind.itertuples()
        },
        dtype=object,
    )
    mean = "mean " if uneven_sizes(results, rows.index[0]) else ""  # the answer's is pooled
    columns = {
        "title": ("Algorithm", ""),
        metric: (capitalized(mean + results.metric_titles[metric]), style),
    }
    columns |= {"gap": ("Behind by", style), "interval": ("95% interval", "")}
    columns |= {name: column for name, column in _COLUMNS.items() if name != "flagged"}
    columns["average_precision"] = ("Average precision", ".3f")
    shares = listing(name for name in ("recall", "precision") if name != metric)
    pooled = f"All test rows together give them, and the {shares}. "
    if narrow:  # for a terminal
        wanted = ["title", metric, "gap", "interval", "caught", "false_alarms"]
        columns, pooled = {name: columns[name] for name in wanted}, ""
    note = (
        f"Best first for the goal {results.run['goal']}, from {protocol_text(results)}. {meanings}"
        f"Counts are for 1,000 rows. {pooled}Each model is calibrated, and gets its threshold, on "
        f"inner folds of its training rows. Intervals are from the {name_of_test(results)}. "
        f"{left_out(results)}"
    )
    return frame_table("", rows, columns, note.strip())


def _trade_off(results: Results, rows: pd.DataFrame, folder: Path) -> list[Part]:
    goal, chosen = Goal.read(results.run["goal"]), results.run["decision"]["threshold"]
    curve = trade_off(rows, goal)
    shown = curve.iloc[np.unique(np.geomspace(1, len(curve) - 1, 400).astype(int))[::-1] * -1]
    shown = shown[shown["flagged"] > 0]
    with figure(folder, "trade_off", 4.3, 3.0) as drawn:
        axes, handles = drawn.subplots(), {}
        for place, name in enumerate(("recall", "precision")):
            line = series_style(place, marker="", linewidth=1.6)
            (handles[name.capitalize()],) = axes.plot(shown["threshold"], shown[name], **line)
        handles["Chosen"] = axes.axvline(chosen, color="black", linestyle="--", linewidth=1)
        axes.set(xlabel="Threshold", ylim=(0, 1.02), xlim=(0, None))
        axes.grid()
        legend_above(drawn, list(handles.values()), handles, columns=3)
    # The highest threshold that catches each share of the positives.
    steps = [
        curve.index[curve["recall"] >= share][-1] for share in (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
    ]
    listed = curve.loc[list(dict.fromkeys(steps))]
    short = listed["threshold"].map(lambda exact: shortened(exact, rows["score"].to_numpy()))
    listed = listed.assign(threshold=short.map(threshold_cell))
    columns = {"threshold": ("Threshold", ""), **_COLUMNS}
    columns[goal.column] = (capitalized(goal.metric.title), goal_style(results))
    shared = f", with one threshold for all {splits}" if (splits := name_of_splits(results)) else ""
    note = (
        f"For 1,000 test rows{shared}. A threshold that you pick here is picked on test rows, so "
        "expect a little less of it."
    )
    caption = (
        "A lower threshold catches more (recall), and fewer of its flags are right (precision)."
    )
    if is_by_period(results):
        caption += (
            " These scores are from models that saw fewer rows than the one to use, so a threshold "
            "here is only a rough guide to it."
        )
    return [
        Picture("trade_off", caption),
        frame_table("", listed, columns, note),
    ]


def _reliability(rows: pd.DataFrame, folder: Path) -> Picture:
    bins = reliability(rows[rows["repeat"] == 0])
    seen = bins["positives"] / bins["rows"]
    ends = np.array([binomtest(k, n).proportion_ci() for _, _, k, n in bins.itertuples()])
    with figure(folder, "reliability", 4.0, 3.2) as drawn:
        axes = drawn.subplots()
        axes.axline((0, 0), slope=1, color="0.6", linewidth=1)
        axes.errorbar(
            bins["probability"],
            seen,
            np.abs(ends.T - seen.to_numpy()),
            **series_style(0, linestyle="none"),
        )
        axes.set(
            xlabel="Its probability",
            ylabel="Share that was positive",
            xlim=(0, None),
            ylim=(0, None),
        )
        axes.grid()
    caption = (
        f"Test rows in groups of like probability, with 95% intervals. On the line, probabilities "
        f"are right. Their mean is {rows['score'].mean():.3g}, and the true rate "
        f"{rows['label'].mean():.3g}."
    )
    return Picture("reliability", caption)


def _importances(results: Results, key: str, folder: Path) -> list[Part]:
    losses = importances(results, key)
    if losses.empty:
        return [f"This is measured for tables of up to {MOST_SHUFFLED} named columns."]
    write_csv(losses.rename_axis("column").reset_index(), folder / "importance.csv", digits=6)
    top = losses.head(_MOST_DRAWN)
    with figure(folder, "importance", 4.3, 0.7 + 0.22 * len(top)) as drawn:
        axes, places = drawn.subplots(), np.arange(len(top))
        axes.barh(places, top["mean"], 0.6, color=series_style(5)["color"])
        axes.hlines(places, top["min"], top["max"], "black", linewidth=0.8)
        axes.set_yticks(places, map(label, top.index))
        axes.set(xlabel="Loss of ROC AUC", ylim=(len(top) - 0.5, -0.5))
        axes.locator_params("x", nbins=4)
    lines = f"Lines span the {splits}. " if (splits := name_of_splits(results)) else ""
    caption = (
        f"How much worse it ranks test rows when one column is shuffled. {lines}"
        "Columns that say the same hide each other, and none of this shows a cause."
    )
    columns = {"name": ("Column", ""), "mean": ("Loss of ROC AUC", "z.4f")}
    return [Picture("importance", caption), frame_table("", losses.reset_index(), columns)]
