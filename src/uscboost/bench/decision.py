"""Calibrated models, their blend and its threshold. Saved files refer to this module."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, logit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from uscboost.arrays import Array
from uscboost.bench.answers import Answers
from uscboost.data.encoder import Encoder

BLEND = "blend"  # its key among a study's algorithms
_MARGIN = 1e-3  # keeps the log odds of 0 and 1 finite, and every order as it is
_PRIOR_ROWS = 5  # imagined rows, shared equally among the members of a blend
_LEAST_SHARE = 0.05  # of the largest weight; a lighter member is not worth its time to predict


@dataclass(frozen=True, eq=False)
class Calibrated:
    """A fitted model, and the sigmoid that makes probabilities of its scores."""

    key: str
    encoder: Encoder
    model: Any
    slope: float = 1.0
    intercept: float = 0.0

    def calibrated_on(self, truth: Array, scores: Array) -> Self:
        """Platt's method. CalibratedClassifierCV drops the inner scores, and may reverse ranks."""
        odds, counts = self._odds(scores), np.bincount(truth)
        middle, spread = odds.mean(), odds.std() or 1.0
        rows = np.column_stack([(odds - middle) / spread, np.ones(len(odds))])
        targets = np.array([1 / (counts[0] + 2), (counts[1] + 1) / (counts[1] + 2)])[truth]

        def loss(line: Array) -> tuple[float, Array]:
            z = rows @ line
            return ((1 - targets) * z - log_expit(z)).sum(), (expit(z) - targets) @ rows

        start, bounds = [1.0, logit(truth.mean())], [(1e-3, None), (None, None)]
        slope, height = minimize(loss, start, jac=True, bounds=bounds).x
        slope /= spread
        return type(self)(self.key, self.encoder, self.model, slope, height - slope * middle)

    def probabilities(self, scores: Array) -> Array:
        return np.asarray(expit(self.slope * self._odds(scores) + self.intercept))

    def predict(self, X: Any) -> Array:
        return self.probabilities(
            Answers(self.model, self.encoder.transform(X), X.shape[0], 2).scores
        )

    def _odds(self, scores: Array) -> Array:
        if hasattr(self.model, "decision_function"):
            return scores.clip(-1e6, 1e6)
        return np.asarray(logit(_MARGIN + (1 - 2 * _MARGIN) * scores))


class Decision(ClassifierMixin, BaseEstimator):
    """Flags the rows whose mean calibrated probability is above the threshold."""

    classes_ = np.arange(2)

    def __init__(
        self,
        members: Sequence[Calibrated] = (),
        weights: Sequence[float] = (),
        threshold: float = 0.5,
    ) -> None:
        self.members = members
        self.weights = weights
        self.threshold = threshold

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self.members)

    def fit(self, X: Any, y: Any) -> NoReturn:
        raise TypeError("A model that was chosen for a goal is fitted by running `compare` again.")

    def predict_proba(self, X: Any) -> Array:
        positive = np.dot(self.weights, [member.predict(X) for member in self.members]).clip(0, 1)
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Array:
        return (self.predict_proba(X)[:, 1] > self.threshold).astype(int)


def blend_weights(truth: Array, probabilities: Array) -> Array:
    """The weights of the mean with the least log loss. `probabilities` has a row for each member.

    A few positives cannot say which member is best, so a Dirichlet prior evens the weights out.
    """
    of_truth = np.where(truth, probabilities, 1 - probabilities).clip(1e-15)

    def loss(logs: Array) -> tuple[float, Array]:
        weights = softmax(logs)
        blended = weights @ of_truth
        credit = weights * (of_truth @ (1 / blended)) + _PRIOR_ROWS / len(weights)
        value = -np.log(blended).sum() - _PRIOR_ROWS * log_softmax(logs).mean()
        return value, weights * credit.sum() - credit

    weights = softmax(minimize(loss, np.zeros(len(of_truth)), jac=True, method="L-BFGS-B").x)
    weights[weights < _LEAST_SHARE * weights.max()] = 0
    return np.asarray(weights / weights.sum())
