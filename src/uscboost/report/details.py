"""Each dataset by itself: confusion counts, tests and precision-recall curves."""

from functools import cached_property

import numpy as np
import pandas as pd

from uscboost.analysis.pooled import pooled
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import within
from uscboost.arrays import Array
from uscboost.bench.results import CELL, Results
from uscboost.report.comparison import titled_pairs
from uscboost.report.document import Cell, Curve, Curves, Table, capitalized, cell, frame_table
from uscboost.report.facts import name_of_splits, name_of_test
from uscboost.report.looks import look, places

_POOLED = ("precision", "f1", "gmean", "mcc")  # the others are the same either way
_MOST_CURVES = 5  # in colour; more would tangle


class Details:
    """Each method takes a dataset's key, and gives no part where no algorithm finished."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._scores = Scores.main(results, results.run["metric"])
        self._metric = results.metric_titles[results.run["metric"]]
        self._titles = results.algorithms["title"].to_dict()
        self._splits = name_of_splits(results)

    def counts(self, dataset: str) -> list[Table]:
        """With more than two classes, the first table has the recall of each."""
        if not (keys := self._finished(dataset)):
            return []
        titles = [self._titles[key] for key in keys]
        classes = self._results.datasets.loc[dataset, "classes"]
        matrices = np.array([self.confusion(dataset, key) for key in keys])
        repeated = self._results.run["protocol"]["repeats"] > 1
        style = ",.1f" if repeated else ",.0f"
        note = "Test rows in one repeat, on average." if repeated else "Test rows."
        if len(classes) == 2:
            header = ["Algorithm", "Found (TP)", "Missed (FN)", "False alarms (FP)", "Cleared (TN)"]
            rows = _rows(titles, matrices.reshape(-1, 4)[:, ::-1], style)
            note += f" The positive class is '{classes[1]}'."
            return [Table("Confusion counts", header, rows, note=note)]
        recalls = np.einsum("aii->ia", matrices) / matrices.sum(axis=2).T
        tables = [Table("Recall of each class", ["Class", *titles], _rows(classes, recalls))]
        note += " Each column is a predicted class."
        for title, matrix in zip(titles, matrices, strict=True):
            header, rows = ["True class", *classes], _rows(classes, matrix, style)
            tables.append(Table(f"Confusion counts of {title}", header, rows, note=note))
        return tables

    def confusion(self, dataset: str, algorithm: str) -> Array:
        """Rows by true and predicted class in one repeat, on average."""
        counts = self._confusions[dataset, algorithm].reshape(self._n_classes[dataset], -1)
        return np.asarray(counts / self._results.run["protocol"]["repeats"])

    def tests(self, dataset: str) -> list[Table]:
        if len(self._finished(dataset)) < 2:
            return []
        pairs = within(self._results, self._scores, dataset)
        leader = pairs["a"].iloc[0]
        columns = {
            "b": ("Algorithm", ""),
            "difference": ("Behind by", ".3f"),
            "low": ("95% interval from", ".3f"),
            "high": ("to", ".3f"),
            "p": ("p", ".2g"),
            "p_holm": ("Holm p", ".2g"),
        }
        title = f"Against {self._titles[leader]}, the best on {self._metric}"
        note = (
            f"{capitalized(name_of_test(self._results))}. "
            "Holm's correction covers all pairs, since the best was not named beforehand."
        )
        rows = titled_pairs(self._results, pairs[pairs["a"] == leader])
        return [frame_table(title, rows, columns, note)]

    def means(self, dataset: str) -> list[Table]:
        if not (keys := self._finished(dataset)):
            return []
        values = self._means.loc[dataset].loc[keys]
        rows = _rows([self._titles[key] for key in keys], values.to_numpy())
        header = ["Algorithm", *values]
        if not self._splits:
            return [Table("Scores on the test rows", header, rows)]
        note = f"A pooled metric is that of the counts summed over the {self._splits}."
        return [Table(f"Means over the {self._splits}, and pooled", header, rows, note=note)]

    def curves(self, dataset: str) -> list[Curves]:
        if not (keys := self._finished(dataset)):
            return []
        lines = [
            Curve(
                self._titles[key],
                self._points[dataset, key].tolist(),
                look(self._places[key]) if position < _MOST_CURVES else None,
            )
            for position, key in enumerate(keys)
        ]
        averaged = f", averaged over the test {self._splits}" if self._splits else ""
        caption = f"Precision at each twentieth of recall{averaged}."
        if len(keys) > _MOST_CURVES:
            caption += f" The best {_MOST_CURVES} on {self._metric} are named; the rest are grey."
        return [Curves(lines, caption)]

    def _finished(self, dataset: str) -> list[str]:
        """Best first."""
        merits = self._scores.merits.means.loc[dataset].dropna()
        return list(merits.sort_values(ascending=False, kind="stable").index)

    @cached_property
    def _places(self) -> dict[str, int]:
        return places(self._results)

    @cached_property
    def _n_classes(self) -> dict[str, int]:
        return dict(self._results.datasets["classes"].map(len))

    @cached_property
    def _confusions(self) -> dict[tuple[str, str], Array]:
        return _by_cell(self._results.confusion, ["rows"])

    @cached_property
    def _points(self) -> dict[tuple[str, str], Array]:
        return _by_cell(self._results.curves, ["recall", "precision"])

    @cached_property
    def _means(self) -> pd.DataFrame:
        """A row for each dataset and algorithm."""
        columns = {}
        for name, values in pooled(self._results).items():
            if name in _POOLED:
                title = self._results.metric_titles[name]
                columns[capitalized(title)] = Scores.of(self._results, name).means.stack()
                if self._splits:
                    columns[f"Pooled {title}"] = values.stack()
        return pd.DataFrame(columns)


def _by_cell(frame: pd.DataFrame, columns: list[str]) -> dict[tuple[str, str], Array]:
    values = frame[columns].to_numpy()
    return {key: values[rows] for key, rows in frame.groupby(CELL).indices.items()}


def _rows(names: list[str], values: Array, style: str = ".3f") -> list[list[Cell]]:
    return [
        [Cell(name), *(cell(number, style) for number in row)]
        for name, row in zip(names, values.tolist(), strict=True)
    ]
