"""One measure for every fit, and the means and ranks that tables show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from uscboost.analysis.remembered import remembered
from uscboost.arrays import Array
from uscboost.bench.results import FIT, Results
from uscboost.errors import InputError

DIGITS = 10  # means that differ beyond this differ by rounding, and tie


@dataclass(frozen=True, eq=False)
class Scores:
    """A failed fit is NaN, and so is every mean that would include it."""

    datasets: pd.Index
    algorithms: pd.Index
    values: Array  # (datasets, algorithms, repeats, folds)
    higher_is_better: bool = True

    @classmethod
    def of(cls, results: Results, column: str) -> "Scores":
        return remembered(results, f"scores of {column}", lambda: cls._read(results, column))

    @classmethod
    def _read(cls, results: Results, column: str) -> "Scores":
        frame = results.folds if column in results.folds else results.timings
        protocol = results.run["protocol"]
        axes = [results.datasets.index, results.algorithms.index]
        axes += [pd.RangeIndex(protocol["repeats"]), pd.RangeIndex(protocol["folds"])]
        places = [axis.get_indexer(frame[name]) for axis, name in zip(axes, FIT, strict=True)]
        if any((place < 0).any() for place in places):
            raise InputError("The results hold fits that run.json does not describe.")
        values = np.full([len(axis) for axis in axes], np.nan)
        values[tuple(places)] = frame[column].to_numpy(float, na_value=np.nan)
        entry = results.run["metrics"].get(column, {})
        return cls(axes[0], axes[1], values, entry.get("higher_is_better", True))

    @classmethod
    def main(cls, results: Results, column: str) -> "Scores":
        """Without the variants that sweeps add."""

        def select() -> "Scores":
            datasets, algorithms = originals(results.datasets), originals(results.algorithms)
            return cls.of(results, column).select(datasets, algorithms)

        return remembered(results, f"main scores of {column}", select)

    def select(self, datasets: Iterable[str], algorithms: Iterable[str]) -> "Scores":
        rows = [self.datasets.get_loc(key) for key in datasets]
        columns = [self.algorithms.get_loc(key) for key in algorithms]
        values = self.values[rows][:, columns]
        return Scores(self.datasets[rows], self.algorithms[columns], values, self.higher_is_better)

    @cached_property
    def merits(self) -> "Scores":
        """A loss with its sign turned, so that ranks and tests may take higher as better."""
        if self.higher_is_better:
            return self
        return replace(self, values=-self.values, higher_is_better=True)

    def complete(self) -> "Scores":
        """What can be ranked: a block without failures.

        The algorithms that fail most are left out, then the datasets on which another failed. As
        many algorithms go as leaves the largest block.
        """
        finished = self.means.notna().to_numpy()
        if finished.all():
            return self
        steadiest = np.argsort(-finished.sum(axis=0), kind="stable")
        blocks = [
            (finished[:, columns].all(axis=1), np.sort(columns))
            for columns in (steadiest[:count] for count in range(len(steadiest), 0, -1))
        ]
        rows, columns = max(blocks, key=lambda block: block[0].sum() * len(block[1]))
        return self.select(self.datasets[rows], self.algorithms[columns] if rows.any() else [])

    def fits(self, dataset: str, algorithm: str) -> Array:
        cell = self.datasets.get_loc(dataset), self.algorithms.get_loc(algorithm)
        return np.asarray(self.values[cell].ravel())

    @cached_property
    def by_repeat(self) -> Array:
        return np.asarray(self.values.mean(axis=3))

    @cached_property
    def means(self) -> pd.DataFrame:
        return self._frame(self.by_repeat.mean(axis=2).round(DIGITS))

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The standard deviation of the repeats' means."""
        if self.values.shape[2] == 1:
            return self.means * np.nan
        return self._frame(self.by_repeat.std(axis=2, ddof=1))

    def _frame(self, values: Array) -> pd.DataFrame:
        return pd.DataFrame(values, self.datasets, self.algorithms)


def originals(entries: pd.DataFrame) -> pd.Index:
    """The keys of the datasets or algorithms that are not variants."""
    return entries.index[entries.index == entries["base"]]


def is_best(means: pd.DataFrame) -> pd.DataFrame:
    return means.eq(means.max(axis=1), axis=0)


def mean_ranks(means: pd.DataFrame) -> pd.Series:
    """1 is best, and ties share a rank."""
    return means.rank(axis=1, ascending=False).mean().round(DIGITS)


def by_family(means: pd.DataFrame, results: Results, skip_gaps: bool = False) -> pd.DataFrame:
    """Datasets cut from one table are not independent evidence, so each family gets one row."""
    families = results.datasets.loc[means.index, "family"]
    return means.groupby(families, sort=False).mean(skipna=skip_gaps).round(DIGITS)
