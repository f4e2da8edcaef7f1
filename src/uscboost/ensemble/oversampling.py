"""Synthetic minority rows: SMOTE and, for nominal columns, SMOTE-NC (Chawla and others, 2002)."""

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable
from uscboost.ensemble.learners import Training


class Smote:
    """Makes rows between a minority row and its nearest minority neighbours."""

    def __init__(self, training: Training, k_neighbors: int, rng: np.random.Generator) -> None:
        minority, self._rng = training.table[training.minority], rng
        self._dtype = minority.values.dtype
        self._nominal = minority.schema.n_categories > 0
        self._numbers = filled(minority.values[:, ~self._nominal]).astype(float)
        self._neighbours = _nearest(minority, k_neighbors)
        categories = minority.values[:, self._nominal]
        self._modes, self._n_modes = _commonest(categories[self._neighbours])

    def rows(self, count: int, starts: Array | None = None) -> Array:
        """`starts` are the places, among the minority, of the rows that new ones start from."""
        origins = self._rng.choice(len(self._numbers) if starts is None else starts, count)
        made = np.empty((count, len(self._nominal)), self._dtype)
        made[:, ~self._nominal] = self._numbers_towards_a_neighbour(origins)
        made[:, self._nominal] = self._categories_of_most_neighbours(origins)
        return made

    def _numbers_towards_a_neighbour(self, origins: Array) -> Array:
        chosen = self._rng.integers(self._neighbours.shape[1], size=len(origins))
        start = self._numbers.take(origins, axis=0)
        end = self._numbers.take(self._neighbours[origins, chosen], axis=0)
        return np.asarray(start + self._rng.random((len(origins), 1)) * (end - start))

    def _categories_of_most_neighbours(self, origins: Array) -> Array:
        """Ties are settled at random."""
        n_modes = self._n_modes.take(origins, axis=0)
        chosen = (self._rng.random(n_modes.shape) * n_modes).astype(int)
        return np.asarray(self._modes[origins[:, None], chosen, np.arange(n_modes.shape[1])])


def filled(values: Array) -> Array:
    """With column medians for missing values, so that distances can be measured."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    return np.where(missing, pd.DataFrame(values).median().fillna(0).to_numpy(values.dtype), values)


def _nearest(table: EncodedTable, k_neighbors: int) -> Array:
    """Each row's neighbours. A different category counts as the median spread of the numbers."""
    if len(table) == 1:
        return np.zeros((1, 1), int)  # a lone row can only be repeated
    indicators = table.schema.n_categories[table.schema.sources] > 0
    points = filled(table.one_hot).astype(float)
    spread = np.median(points[:, ~indicators].std(axis=0)) if not indicators.all() else 0.0
    points[:, indicators] *= (spread or 1.0) / np.sqrt(2)
    search = NearestNeighbors(n_neighbors=min(k_neighbors, len(points) - 1)).fit(points)
    return np.asarray(search.kneighbors(return_distance=False))


def _commonest(categories: Array) -> tuple[Array, Array]:
    """Order (rows, neighbours, columns) with the commonest categories first, and count those.

    A missing category is one more category.
    """
    named = np.nan_to_num(categories, nan=-1)
    votes = np.zeros(named.shape, int)
    for neighbour in range(named.shape[1]):
        votes += named == named[:, [neighbour]]
    ordered = np.take_along_axis(categories, np.argsort(-votes, axis=1, kind="stable"), axis=1)
    return ordered, (votes == votes.max(axis=1, keepdims=True)).sum(axis=1)
