"""Columns remade for a goal's baselines. Saved files refer to this module."""

from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA

from uscboost.arrays import Array

_KNOTS = 200
_STEP = 1.5  # between the two values of a yes-or-no column, however rare one is


class TameScaler(TransformerMixin, BaseEstimator):
    """Scales columns so that no long tail or rare category rules the distances between rows.

    A value becomes the mean of its normal score, which tames a skew, and its z-score, squashed to
    within ±3, which keeps the gaps. Values beyond the training rows' count as their extremes.
    """

    def fit(self, X: Array, y: Any = None) -> Self:
        self.curves_ = [_curve(column) for column in np.transpose(X)]
        return self

    def transform(self, X: Array) -> Array:
        pairs = zip(np.transpose(X), self.curves_, strict=True)
        return np.array([np.interp(column, *curve) for column, curve in pairs]).T


def _curve(column: Array) -> tuple[Array, Array]:
    """Some of a column's values, and what they become."""
    values, counts = np.unique(column, return_counts=True)
    if len(values) <= 2:
        scores = _STEP * np.arange(len(values))
    else:
        z = (values - column.mean()) / (column.std() or 1.0)
        scores = ndtri((counts.cumsum() - counts / 2) / len(column)) + z / np.hypot(1, z / 3)
        scores /= np.repeat(scores, counts).std()
    # Evenly by score, which is closest where the curve bends: in the tails.
    kept = np.unique(scores.searchsorted(np.linspace(scores[0], scores[-1], _KNOTS)))
    return values[kept], scores[kept] - np.average(scores, weights=counts)


class WithRamps(TransformerMixin, BaseEstimator):
    """Appends a ramp between each two quantiles of a column, so that a linear model can bend.

    A penalty on the ramps' weights keeps the curve near a line, where one on splines' would not.
    """

    def __init__(self, n_ramps: int = 8) -> None:
        self.n_ramps = n_ramps

    def fit(self, X: Array, y: Any = None) -> Self:
        levels = np.linspace(0, 1, self.n_ramps + 1)
        ramps = [
            (place, low, high)
            for place, column in enumerate(X.T)
            if len(np.unique(column)) > 2
            for low, high in pairwise(np.unique(np.quantile(column, levels)))
        ]
        places, self.lows_, self.highs_ = np.reshape(ramps, (-1, 3)).T
        self.places_ = places.astype(int)
        return self

    def transform(self, X: Array) -> Array:
        # In place, since the result is many times the table's size.
        wide = X[:, np.r_[: X.shape[1], self.places_]]
        ramps = wide[:, X.shape[1] :]
        ramps.clip(self.lows_, self.highs_, out=ramps)
        ramps -= self.lows_
        ramps *= _STEP / (self.highs_ - self.lows_)
        return np.asarray(wide)


class WithComponents(TransformerMixin, BaseEstimator):
    """Appends up to `n_components` principal components, where PCA would refuse a narrow table."""

    def __init__(self, n_components: int = 20) -> None:
        self.n_components = n_components

    def fit(self, X: Array, y: Any = None) -> Self:
        with np.errstate(invalid="ignore"):  # of a constant table's shares of variance
            pca = PCA(min(self.n_components, *X.shape), random_state=0).fit(X)
        # Where columns are collinear the last components are rounding noise, which trees would cut.
        self.axes_ = pca.components_[pca.explained_variance_ratio_ > 1e-7].T
        return self

    def transform(self, X: Array) -> Array:
        return np.hstack([X, X @ self.axes_])
