"""Oblique columns for trees to cut. Saved files refer to this module."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA

from uscboost.arrays import Array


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
