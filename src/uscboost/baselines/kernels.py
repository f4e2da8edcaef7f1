"""Two models with a Gaussian kernel. Saved files refer to this module."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import check_random_state, check_scalar, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from uscboost.arrays import Array

_BATCH = 500  # rows scored at once, whose kernel then stays small


class WeightedKernelClassifier(ClassifierMixin, BaseEstimator):
    """Ridge regression on two classes with a Gaussian kernel, for scaled columns.

    After each fit, a column is stretched by the root mean square of the fit's slope along it, and
    the model is fitted again, `n_rounds` times. This is the diagonal recursive feature machine of
    Radhakrishnan, Beaglehole, Pandit and Belkin (Science, 2024). A fit takes cubic time, so it
    draws at most `n_centres` rows of each class.
    """

    def __init__(
        self,
        n_rounds: int = 2,
        ridge: float = 0.03,
        n_centres: int = 1200,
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
        kernel = self._solve(X[rows], y[rows], np.ones(X.shape[1]))
        for _ in range(self.n_rounds):
            kernel = self._solve(X[rows], y[rows], self._steepness(kernel))
        return self

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        fitted = _kernel_sums(X * self.stretches_, self.centres_, self.coefficients_, gamma=1.0)
        return np.asarray(self.share_ + fitted - 0.5)

    def predict(self, X: Any) -> Array:
        flagged = self.decision_function(X) > 0
        return np.asarray(self.classes_[flagged.astype(int)])

    def _solve(self, X: Array, y: Array, stretches: Array) -> Array:
        # So that the mean squared distance between two rows is 1.
        self.stretches_ = stretches / (np.sqrt(2 * X.var(axis=0) @ stretches**2) or 1.0)
        self.centres_, self.share_ = X * self.stretches_, y.mean()
        kernel: Array = rbf_kernel(self.centres_, gamma=1.0)
        factor = cho_factor(kernel + self.ridge * np.eye(len(y)), overwrite_a=True)
        self.coefficients_ = cho_solve(factor, y - self.share_)
        return kernel

    def _steepness(self, kernel: Array) -> Array:
        """Along each column, at the centres, and up to a common factor."""
        pulls = kernel * self.coefficients_
        slopes = pulls @ self.centres_ - pulls.sum(axis=1)[:, None] * self.centres_
        return np.asarray(np.linalg.norm(slopes, axis=0) * self.stretches_)


class BatchedSVC(SVC):
    """SVC with the same scores, from matrix products. libsvm takes one pair of rows at a time."""

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        if self.kernel != "rbf" or len(self.classes_) > 2:
            return np.asarray(super().decision_function(X))
        X = validate_data(self, X, dtype=np.float64, reset=False)
        sums = _kernel_sums(X, self.support_vectors_, self.dual_coef_[0], self._gamma)
        return np.asarray(sums + self.intercept_[0])


def _kernel_sums(X: Array, centres: Array, coefficients: Array, gamma: float) -> Array:
    kernels = (rbf_kernel(X[rows], centres, gamma) for rows in gen_batches(len(X), _BATCH))
    return np.concatenate([kernel @ coefficients for kernel in kernels])
