"""Synthetic minority rows, from imbalanced-learn's SMOTE and SMOTENC."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors

from uscboost.arrays import Array
from uscboost.ensemble.learners import Training

_VALUES_A_CALL = 2_000_000  # bounds SMOTENC's memory, which grows with rows times categories


class Smote:
    """Makes rows between a minority row and its nearest minority neighbours."""

    def __init__(self, training: Training, k_neighbors: int, rng: np.random.Generator) -> None:
        minority, self._rng = training.table[training.minority], rng
        self._nominal = minority.schema.n_categories > 0
        # A missing category is one more category, -1, while rows are made.
        self._values = np.where(
            self._nominal, np.nan_to_num(minority.values, nan=-1), filled(minority.values)
        )
        indicators = self._nominal[minority.schema.sources]
        points = filled(minority.one_hot).astype(float)
        # SMOTENC's distance: a different category counts as the median spread of the numbers.
        spread = np.median(points[:, ~indicators].std(axis=0)) if not indicators.all() else 0.0
        points[:, indicators] *= (spread or 1.0) / np.sqrt(2)
        self._neighbours = np.zeros((1, 1), int)  # a lone row can only be repeated
        if len(points) > 1:
            search = NearestNeighbors(n_neighbors=min(k_neighbors, len(points) - 1))
            self._neighbours = search.fit(points).kneighbors(return_distance=False)
        width = sum(len(np.unique(column)) for column in self._values.T[self._nominal])
        self._rows_a_call = max(1, _VALUES_A_CALL // (width + len(self._nominal)))

    def rows(self, count: int, starts: Array | None = None) -> Array:
        """`starts` are the places, among the minority, of the rows that new ones start from."""
        starts = np.arange(len(self._values)) if starts is None else starts
        sizes = [
            min(self._rows_a_call, count - done) for done in range(0, count, self._rows_a_call)
        ]
        return np.concatenate([self._values[:0], *(self._make(size, starts) for size in sizes)])

    def batches(self, size: int, rounds: int) -> Iterator[Array]:
        """Fresh rows for each round, made several rounds at a time since each call is slow."""
        together = max(1, min(rounds, self._rows_a_call // max(size, 1)))
        while True:
            yield from np.split(self.rows(size * together), together)

    def _make(self, count: int, starts: Array) -> Array:
        from imblearn.over_sampling import SMOTE, SMOTENC  # slow to import, and seldom needed

        # SMOTE starts from as many leading rows as it is given neighbours for. It also wants a
        # second class and a numeric column, so it gets a row and a column that are thrown away.
        X = np.pad(np.concatenate([self._values[starts], self._values]), ((0, 1), (0, 1)), "edge")
        X[:, -1] = 0.0
        y = np.arange(len(X)) < len(X) - 1
        arguments = {
            "sampling_strategy": {1: len(X) - 1 + count},
            "k_neighbors": _KnownNeighbours(self._neighbours[starts] + len(starts)),
            "random_state": int(self._rng.integers(2**31)),
        }
        nominal = np.flatnonzero(self._nominal).tolist()
        sampler = SMOTENC(nominal, **arguments) if nominal else SMOTE(**arguments)
        made = sampler.fit_resample(X, y.astype(int))[0][len(X) :, :-1].astype(self._values.dtype)
        return np.where(self._nominal & (made < 0), np.float32(np.nan), made)


class _KnownNeighbours(BaseEstimator):
    """Stands in for a neighbour search, so that the search is done once a fit."""

    def __init__(self, neighbours: Array) -> None:
        self.neighbours = neighbours

    def fit(self, X: Any) -> Self:
        return self

    def kneighbors(self, X: Any, return_distance: bool = False) -> Array:
        """A real search gives each row itself first."""
        return np.column_stack([np.arange(len(self.neighbours)), self.neighbours])

    kneighbors_graph = kneighbors  # imbalanced-learn asks that it exist, and never calls it


def filled(values: Array) -> Array:
    """With column medians for missing values, so that distances can be measured."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    return np.where(missing, pd.DataFrame(values).median().fillna(0).to_numpy(values.dtype), values)
