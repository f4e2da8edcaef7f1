"""Figs 1 and 2, and the rank diagram."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from uscboost.analysis.scores import Scores, is_best
from uscboost.analysis.statistics import Across, joinable
from uscboost.bench.results import Results
from uscboost.report.document import Picture, capitalized
from uscboost.report.drawing import figure, label, legend_above, series_style
from uscboost.report.tables import footnotes, marked_titles, marks_note

_MOST_POINTS = 100  # beyond this, points crowd each other and a shaded grid reads better


def metric_figure(results: Results, metric: str, folder: Path, name: str) -> Picture:
    scores = Scores.main(results, metric)
    datasets = [label(title) for title in marked_titles(results)[scores.datasets]]
    algorithms = [label(title) for title in results.algorithms.loc[scores.algorithms, "title"]]
    measure, (n, k) = capitalized(results.metric_titles[metric]), scores.means.shape
    bars = "Bars span one standard deviation over repeats. " * (scores.values.shape[2] > 1)
    if n == 1:
        with figure(folder, name, 6.0, 0.9 + 0.26 * k) as drawn:
            _one_dataset(drawn, scores, algorithms, f"{measure} on {datasets[0]}")
    elif n * k <= _MOST_POINTS and n <= 16:
        with figure(folder, name, max(7.0, 0.1 * n * k), 3.6 + 0.04 * k) as drawn:
            _points(drawn, scores, datasets, algorithms, measure)
            drawn.axes[0].set_xlabel("\n".join(footnotes(results)), loc="right")
    else:
        bars = "The best in each row is bold. "
        with figure(folder, name, 3.2 + 0.42 * k, 2.0 + 0.17 * n) as drawn:
            _grid(drawn, scores.means, datasets, algorithms, measure)
    gaps = "Incomplete cells are left out. " * bool(scores.means.isna().any(axis=None))
    return Picture(
        name, f"Mean {results.metric_titles[metric]}. {bars}{gaps}{marks_note(results)}".strip()
    )


def rank_diagram(results: Results, result: Across, metric: str, folder: Path) -> Picture:
    from scikit_posthocs import critical_difference_diagram  # slow to import, and often not needed

    name, k = f"ranks_{metric}", len(result.ranks)
    with figure(folder, name, 7.0, 1.0 + 0.2 * k) as drawn:
        axes = drawn.subplots()
        parts = critical_difference_diagram(
            result.ranks,
            joinable(result).astype(float),
            ax=axes,
            label_fmt_left="{label}",
            label_fmt_right="{label}",
            text_h_margin=0.04 * k,
            elbow_props={"color": "0.45", "linewidth": 0.8},
            marker_props={"s": 12},
            crossbar_props={"linewidth": 2.5},
        )
        for text in parts["labels"]:
            key = text.get_text()
            title = label(results.algorithms.loc[key, "title"])
            text.set(text=f" {title} ({result.ranks[key]:.2f}) ", color="black")
        axes.spines["top"].set_visible(True)
        axes.set_title(f"Mean rank on {results.metric_titles[metric]} (1 is best)")
    return Picture(
        name,
        "Critical-difference diagram. A bar joins algorithms among which no pair differs by "
        "Wilcoxon's test with Holm's correction, at 5%.",
    )


def _one_dataset(drawn: Figure, scores: Scores, algorithms: list[str], measure: str) -> None:
    axes, places = drawn.subplots(), np.arange(len(algorithms))
    axes.errorbar(
        scores.means.iloc[0], places, xerr=scores.spread.iloc[0].fillna(0), fmt="o", color="black"
    )
    axes.set_yticks(places, algorithms)
    axes.set(xlabel=measure, ylim=(len(places) - 0.5, -0.5))
    axes.grid()


def _points(
    drawn: Figure, scores: Scores, datasets: list[str], algorithms: list[str], measure: str
) -> None:
    axes, places, k = drawn.subplots(), np.arange(len(datasets)), len(algorithms)
    handles = [
        axes.errorbar(
            places + 0.76 * ((j + 0.5) / k - 0.5),
            scores.means[key],
            scores.spread[key].fillna(0),
            linestyle="none",
            **series_style(j),
        )
        for j, key in enumerate(scores.algorithms)
    ]
    for place in places[::2]:
        axes.axvspan(place - 0.5, place + 0.5, color="0.955", linewidth=0, zorder=0)
    axes.set_xticks(places, datasets, rotation=25, ha="right", rotation_mode="anchor")
    axes.set(ylabel=measure, xlim=(-0.5, len(places) - 0.5))
    axes.grid(axis="y")
    legend_above(drawn, handles, algorithms)


def _grid(
    drawn: Figure, means: pd.DataFrame, datasets: list[str], algorithms: list[str], measure: str
) -> None:
    axes, best = drawn.subplots(), is_best(means).to_numpy()
    axes.imshow(means, cmap="Blues", vmin=0, vmax=1.7, aspect="auto")  # pale enough for black text
    for (i, j), mean in np.ndenumerate(means.to_numpy()):
        text, weight = "–" if np.isnan(mean) else f"{mean:.2f}", "bold" if best[i, j] else "normal"
        axes.text(j, i, text, ha="center", va="center", size=7, weight=weight, in_layout=False)
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(algorithms)), algorithms, rotation=90)
    axes.set_yticks(range(len(datasets)), datasets)
    axes.set_title(measure)
