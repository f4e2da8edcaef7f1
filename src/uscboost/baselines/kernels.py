"""Two kernel models. Saved files refer to this module."""

from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import check_random_state, check_scalar, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from uscboost.arrays import Array

_BATCH = 500  # rows scored at once, whose kernel then stays small
_TYPICAL_DISTANCE = 1 / 3  # between two rows, as a root mean square


class LaplaceRidgeClassifier(ClassifierMixin, BaseEstimator):
    """Ridge regression on two classes with the kernel exp(-distance), for scaled columns.

    After each fit, a column is stretched by the root mean square of the fit's slope along it, and
    the model is fitted again, `n_rounds` times. This is the diagonal recursive feature machine of
    Radhakrishnan, Beaglehole, Pandit and Belkin (Science, 2024). A fit takes cubic time, so it
    draws at most `n_centres` rows of each class. A row weighs 1 / sqrt(the size of its class).
    """

    def __init__(
        self,
        n_rounds: int = 2,
        ridge: float = 0.1,
        n_centres: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_rounds = n_rounds
        self.ridge = ridge
        self.n_centres = n_centres
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=0)
        check_scalar(self.ridge, "ridge", Real, min_val=0, include_boundaries="neither")
        check_scalar(self.n_centres, "n_centres", Integral, min_val=1)
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if (found := len(self.classes_)) != 2:
            raise ValueError(f"Only binary classification is supported. y has {found} class(es).")
        rng = check_random_state(self.random_state)
        drawn = [rng.permutation(np.flatnonzero(y == label))[: self.n_centres] for label in (0, 1)]
        rows = np.sort(np.concatenate(drawn))
        distances = self._solve(X[rows], y[rows], np.ones(X.shape[1]))
        for _ in range(self.n_rounds):
            distances = self._solve(X[rows], y[rows], self._steepness(distances))
        return self

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        fitted = _kernel_sums(_laplace, X * self.stretches_, self.centres_, self.coefficients_)
        return np.asarray(self.share_ + fitted - 0.5)

    def predict(self, X: Any) -> Array:
        flagged = self.decision_function(X) > 0
        return np.asarray(self.classes_[flagged.astype(int)])

    def _solve(self, X: Array, y: Array, stretches: Array) -> Array:
        typical = np.sqrt(2 * X.var(axis=0) @ stretches**2) or 1.0
        self.stretches_ = stretches * _TYPICAL_DISTANCE / typical
        weights = np.bincount(y)[y] ** -0.5
        self.centres_, self.share_ = X * self.stretches_, np.average(y, weights=weights)
        distances: Array = euclidean_distances(self.centres_)
        system = np.exp(-distances)
        system[np.diag_indices(len(y))] += self.ridge * weights.mean() / weights
        # Symmetric, and LAPACK takes the transpose without a copy.
        self.coefficients_ = cho_solve(cho_factor(system.T, overwrite_a=True), y - self.share_)
        return distances

    def _steepness(self, distances: Array) -> Array:
        """Along each column, at the centres, and up to a common factor."""
        # The kernel has a cusp, and no slope, at a row itself and at its copies.
        pulls = np.exp(-distances) / np.where(distances > 1e-6, distances, np.inf)
        pulls *= self.coefficients_
        slopes = pulls @ self.centres_ - pulls.sum(axis=1)[:, None] * self.centres_
        return np.asarray(np.linalg.norm(slopes, axis=0) * self.stretches_)


class BatchedSVC(SVC):
    """SVC with the same scores, from matrix products. libsvm takes one pair of rows at a time."""

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        if self.kernel != "rbf" or len(self.classes_) > 2:
            return np.asarray(super().decision_function(X))
        X = validate_data(self, X, dtype=np.float64, reset=False)
        kernel = partial(rbf_kernel, gamma=self._gamma)
        sums = _kernel_sums(kernel, X, self.support_vectors_, self.dual_coef_[0])
        return np.asarray(sums + self.intercept_[0])


def _laplace(X: Array, centres: Array) -> Array:
    kernel: Array = euclidean_distances(X, centres)
    return np.exp(np.negative(kernel, out=kernel), out=kernel)


def _kernel_sums(kernel: Callable[..., Array], X: Array, centres: Array, weights: Array) -> Array:
    batches = gen_batches(len(X), _BATCH)
    return np.concatenate([kernel(X[rows], centres) @ weights for rows in batches])
