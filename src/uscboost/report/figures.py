"""A metric over the datasets, as in Figs 1 and 2, and the rank diagram."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from uscboost.analysis.scores import Scores, by_family, originals
from uscboost.analysis.statistics import Across, bars
from uscboost.bench.results import Results
from uscboost.report.document import Picture, capitalized, file_stem
from uscboost.report.drawing import figure, label, legend_above, styles
from uscboost.report.facts import (
    footnotes,
    has_families,
    is_single,
    marked_titles,
    marks_note,
    mean_of,
)


def is_crowded(results: Results) -> bool:
    """Too many for a figure in which every dataset and algorithm can be found by name."""
    n, k = len(originals(results.datasets)), len(originals(results.algorithms))
    return n > 16 or (n > 1 and n * k > 100)


def metric_figure(results: Results, metric: str, folder: Path, name: str) -> Picture:
    scores, title = Scores.main(results, metric), results.metric_titles[metric]
    repeated = scores.values.shape[2] > 1
    reading = "Bars span ±1 standard deviation over the repeats, and are no test." * repeated
    if is_single(results):
        _one_dataset(results, scores, title, folder, name)
    elif is_crowded(results):
        _strips(results, scores, title, folder, name)
        reading = "A dot is a dataset, and the large mark is the leaderboard's mean."
    else:
        _points(results, scores, title, folder, name)
    sentences = [
        mean_of(results, title) + ("." if scores.higher_is_better else "; lower is better."),
        reading,
        "Incomplete cells are left out." * bool(scores.means.isna().any(axis=None)),
        marks_note(results),
    ]
    return Picture(name, " ".join(filter(None, sentences)))


def rank_diagram(results: Results, result: Across, metric: str, folder: Path) -> Picture:
    name, ranks = f"ranks_{file_stem(metric)}", result.ranks
    style = styles(results, markersize=6)
    title, k, groups = results.metric_titles[metric], len(ranks), bars(result)
    with figure(folder, name, np.interp(k, [8, 24], [4.3, 6.3]), 0.85 + 0.22 * k) as drawn:
        axes = drawn.subplots()
        for row, (key, rank) in enumerate(ranks.items()):
            axes.plot(rank, row, **style[key])
        for place, group in enumerate(groups, 1):
            first, last = ranks.index.get_indexer(group)[[0, -1]]
            axes.vlines(k * (1 + 0.03 * place), first - 0.2, last + 0.2, "black", linewidth=2.5)
        titles = results.algorithms["title"]
        _name_rows(axes, [f"{label(titles[key])} ({rank:.2f})" for key, rank in ranks.items()])
        over = " over families" * has_families(results)
        axes.set_xlabel(f"Mean rank{over}\non {label(title)} (1 is best)")
        axes.set_xticks(range(1, k + 1, 1 + k // 12))
    return Picture(
        name,
        f"Critical-difference diagram for {title}. A bar on the right joins algorithms among which "
        "no pair differs by Wilcoxon's test with Holm's correction, at 5%.",
    )


def _one_dataset(results: Results, scores: Scores, title: str, folder: Path, name: str) -> None:
    means, spread = scores.means.iloc[0], scores.spread.iloc[0].fillna(0)
    order, style = _best_first(means, scores), styles(results, markersize=6)
    with figure(folder, name, 4.2, 0.8 + 0.26 * len(order)) as drawn:
        axes = drawn.subplots()
        for row, key in enumerate(order):
            axes.errorbar(means[key], row, xerr=spread[key], **style[key])
        _name_rows(axes, map(label, results.algorithms.loc[order, "title"]))
        dataset = marked_titles(results)[scores.datasets[0]]
        axes.set_xlabel(f"{label(capitalized(title))} on {label(dataset)}")
        axes.locator_params("x", nbins=5)


def _strips(results: Results, scores: Scores, title: str, folder: Path, name: str) -> None:
    means = by_family(scores.complete().means, results).mean().reindex(scores.algorithms)
    style = styles(results, markersize=7)
    order, heights = _best_first(means, scores), np.linspace(-0.25, 0.25, len(scores.datasets))
    with figure(folder, name, 4.3, 0.7 + 0.28 * len(order)) as drawn:
        axes = drawn.subplots()
        for row, key in enumerate(order):
            axes.plot(scores.means[key], row + heights, ".", color="0.65", markersize=2.5)
            axes.plot(means[key], row, **style[key])
        _name_rows(axes, map(label, results.algorithms.loc[order, "title"]))
        axes.set_xlabel(label(capitalized(title)))


def _points(results: Results, scores: Scores, title: str, folder: Path, name: str) -> None:
    (n, k), style = scores.means.shape, styles(results)
    with figure(folder, name, max(7.0, 0.1 * n * k), 3.6 + 0.04 * k) as drawn:
        axes, places = drawn.subplots(), np.arange(n)
        handles = [
            axes.errorbar(
                places + 0.76 * ((j + 0.5) / k - 0.5),
                scores.means[key].to_numpy(),
                scores.spread[key].fillna(0).to_numpy(),
                linestyle="none",
                **style[key],
            )
            for j, key in enumerate(scores.algorithms)
        ]
        for place in places[::2]:
            axes.axvspan(place - 0.5, place + 0.5, color="0.955", linewidth=0, zorder=0)
        datasets = [label(each) for each in marked_titles(results)[scores.datasets]]
        axes.set_xticks(places, datasets, rotation=25, ha="right", rotation_mode="anchor")
        axes.set(ylabel=label(capitalized(title)), xlim=(-0.5, n - 0.5))
        axes.set_xlabel("\n".join(footnotes(results)), loc="right")
        axes.grid(axis="y")
        legend_above(drawn, handles, results.algorithms.loc[scores.algorithms, "title"])


def _best_first(means: pd.Series, scores: Scores) -> pd.Index:
    return means.sort_values(ascending=not scores.higher_is_better, kind="stable").index


def _name_rows(axes: Any, names: Any) -> None:
    names = list(names)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid()
