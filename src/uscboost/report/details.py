"""Each dataset by itself: tests, confusion counts and precision-recall curves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from uscboost.analysis.pooled import pooled
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import within
from uscboost.bench.results import Results
from uscboost.report.comparison import titled_pairs
from uscboost.report.document import Cell, Table, capitalized, cell, frame_table
from uscboost.report.drawing import COLOURS
from uscboost.report.tables import marked_titles

_DASHES = ["none", "7 3", "2 2", "9 3 2 3", "4 4"]
_POOLED = ("precision", "f1", "gmean", "mcc")  # the others are the same either way


class Curve(NamedTuple):
    title: str
    points: str  # for an SVG polyline in a box of 300 by 200
    colour: str
    dashes: str


class Detail(NamedTuple):
    title: str
    notes: list[str]
    tables: list[Table]
    curves: list[Curve]


def details(results: Results) -> Iterator[Detail]:
    scores, titles = Scores.main(results, results.run["metric"]), marked_titles(results)
    curves = results.curves.groupby(["dataset", "algorithm"]).indices
    points = results.curves[["recall", "precision"]].to_numpy()
    both = {
        name: (Scores.of(results, name).means, values)
        for name, values in pooled(results).items()
        if name in _POOLED
    }
    for key in scores.datasets:
        finished = scores.means.loc[key].dropna().index
        lines = [
            Curve(
                results.algorithms.loc[algorithm, "title"],
                " ".join(
                    f"{300 * r:.0f},{200 * (1 - p):.1f}" for r, p in points[curves[key, algorithm]]
                ),
                COLOURS[place % len(COLOURS)],
                _DASHES[place % len(_DASHES)],
            )
            for place, algorithm in enumerate(scores.algorithms)
            if algorithm in finished
        ]
        tables = [_tests(results, scores, key)] if len(finished) > 1 else []
        if len(finished):
            tables += [_mean_and_pooled(results, both, key, finished)]
            tables += _confusion(results, key, finished)
        yield Detail(titles[key], results.datasets.loc[key, "notes"], tables, lines)


def class_recalls(results: Results, dataset: str, algorithms: pd.Index) -> Table:
    classes, matrices = _matrices(results, dataset, algorithms)
    recalls = np.einsum("aii->ia", matrices) / matrices.sum(axis=2).T
    rows = [[Cell(name), *map(cell, row)] for name, row in zip(classes, recalls, strict=True)]
    header = ["Class", *results.algorithms.loc[algorithms, "title"]]
    return Table("Recall of each class", header, rows)


def _mean_and_pooled(
    results: Results, both: dict[str, tuple[pd.DataFrame, ...]], dataset: str, algorithms: pd.Index
) -> Table:
    header = ["Algorithm"]
    for title in (results.metric_titles[name] for name in both):
        header += [capitalized(title), f"Pooled {title}"]
    frames = [frame.loc[dataset] for pair in both.values() for frame in pair]
    rows = [
        [Cell(results.algorithms.loc[key, "title"]), *(cell(frame[key]) for frame in frames)]
        for key in algorithms
    ]
    note = "A pooled metric is that of the counts summed over the folds."
    return Table("Means over the folds, and pooled", header, rows, note=note)


def _tests(results: Results, scores: Scores, dataset: str) -> Table:
    pairs = within(results, scores, dataset)
    leader = pairs["a"].iloc[0]
    columns = {
        "b": ("Algorithm", ""),
        "difference": ("Behind by", ".3f"),
        "low": ("95% interval from", ".3f"),
        "high": ("to", ".3f"),
        "p": ("p", ".2g"),
        "p_holm": ("Holm p", ".2g"),
    }
    name = results.metric_titles[results.run["metric"]]
    title = f"Against {results.algorithms.loc[leader, 'title']}, the best on {name}"
    note = (
        "Corrected resampled t-test. "
        "Holm's correction covers all pairs, since the best was not named beforehand."
    )
    return frame_table(title, titled_pairs(results, pairs[pairs["a"] == leader]), columns, note)


def _confusion(results: Results, dataset: str, algorithms: pd.Index) -> list[Table]:
    classes, matrices = _matrices(results, dataset, algorithms)
    titles = results.algorithms.loc[algorithms, "title"]
    style = ",.0f" if results.run["protocol"]["repeats"] == 1 else ",.1f"

    def rows(names: list[str], counts: list[list[float]]) -> list[list[Cell]]:
        return [
            [Cell(name), *(cell(n, style) for n in row)]
            for name, row in zip(names, counts, strict=True)
        ]

    if len(classes) == 2:
        header = ["Algorithm", "Found (TP)", "Missed (FN)", "False alarms (FP)", "Cleared (TN)"]
        counts = matrices.reshape(-1, 4)[:, ::-1].tolist()
        note = f"Test rows in one repeat. The positive class is {classes[1]}."
        return [Table("Confusion counts", header, rows(titles, counts), note=note)]
    confusions = [
        Table(
            f"Confusion counts of {title}",
            ["True, then predicted", *classes],
            rows(classes, matrix),
        )
        for title, matrix in zip(titles, matrices.tolist(), strict=True)
    ]
    return [class_recalls(results, dataset, algorithms), *confusions]


def _matrices(results: Results, dataset: str, algorithms: pd.Index) -> tuple[list[str], np.ndarray]:
    """The class names, and each algorithm's confusion matrix for one repeat, on average."""
    classes = results.datasets.loc[dataset, "classes"]
    counts = results.confusion[results.confusion["dataset"] == dataset].set_index("algorithm")
    matrices = counts.loc[algorithms, "rows"].to_numpy().reshape(-1, len(classes), len(classes))
    return classes, matrices / results.run["protocol"]["repeats"]
