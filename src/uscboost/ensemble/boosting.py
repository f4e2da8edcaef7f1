"""The boosting loop. A method is a choice of sample, vote and cost."""

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from uscboost.arrays import Array
from uscboost.ensemble.base import VotingEnsemble
from uscboost.ensemble.learners import EPSILON, Learner, Sample, Training
from uscboost.rules import UNIT, one_of
from uscboost.trees.jit import kernel

# Given the weights and the last tree's votes (None in round 1), choose this round's rows.
Sampler = Callable[[Array, Array | None], Sample]

COST_RULES = {
    "minority_cost": UNIT,
    "majority_cost": UNIT | one_of("inverse"),
    "step": one_of("error", "fan"),
}
_PERFECT = 1e-10
_ROUNDING = 1e-12  # after an update the last tree's error is 1/2, give or take this
_SLOTS = 512
_SMALLEST_WEIGHT = 1e-300  # a weight of exactly 0 could never recover


class Update(NamedTuple):
    """How a round is scored and the weights are moved."""

    costs: tuple[float, float] | None = None  # (minority, majority)
    step: str = "error"  # "fan", or as scikit-learn 1.5 boosts: "SAMME" or "SAMME.R"
    error_on: str = "all"

    @property
    def smallest_weight(self) -> float:
        return EPSILON if self.step in ("SAMME", "SAMME.R") else _SMALLEST_WEIGHT


def class_costs(minority: float, majority: float | str, training: Training) -> tuple[float, float]:
    if majority == "inverse":
        majority = min(1.0, len(training.minority) / len(training.majority))
    return float(minority), float(majority)


class Booster(VotingEnsemble):
    """By default AdaBoost: every round takes all rows, and there are no costs."""

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler | None:
        return None

    def _update(self, training: Training) -> Update:
        return Update()

    def _first_weights(self, training: Training, weights: Array) -> Array:
        return weights

    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        training = learner.training
        sampler, update = self._sampler(training, learner.rng), self._update(training)
        betas, floor = _betas(update.costs), update.smallest_weight
        weights = self._first_weights(training, weights)
        weights = np.maximum(weights / weights.sum(), floor)
        members: list[Any] = []
        alphas: list[float] = []
        first = votes = None
        for _ in range(self.n_estimators):
            sample = sampler(weights, votes) if sampler else Sample(None, weights)
            member = learner.fit(sample)
            first = member if first is None else first
            votes = learner.votes(member, self._vote)
            scored = np.where(votes > 0.0, 1.0, -1.0) if self._vote == "log_odds" else votes
            if update.error_on == "sample":
                error, edge = _score(*_sample_votes(training, sample, scored), betas)
            else:
                error, edge = _score(weights, training.signs, scored, betas)
            alpha, perfect = _step(update.step, error, edge)
            if alpha > _ROUNDING:
                members.append(member)
                alphas.append(alpha)
                if perfect:
                    break
                weights = _reweigh(weights, training.signs, votes, betas, alpha, floor)
            elif sampler is None or update.step == "SAMME":
                # Without a new sample the tree would repeat. imbalanced-learn stops even with one.
                break
        if not members:
            message = "No boosting round earned a positive weight; the first tree is kept alone."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
            return [first], [1.0]
        return members, alphas


def _step(step: str, error: float, edge: float) -> tuple[float, bool]:
    """A tree's weight in the vote, and whether it is so good that boosting ends."""
    if step == "SAMME.R":
        return 1.0, error == 0.0
    if step == "SAMME":  # our weights are half of the library's, which gives a perfect tree 1
        return (0.5, True) if error == 0.0 else (_alpha(error), False)
    if error <= _PERFECT:
        return _alpha(_PERFECT), True
    return _alpha(max((1.0 - edge) / 2.0, _PERFECT) if step == "fan" else error), False


def _alpha(error: float) -> float:
    error = min(error, 1.0 - _PERFECT)
    return 0.5 * math.log((1.0 - error) / error)


def _betas(costs: tuple[float, float] | None) -> Array:
    """AdaCost's β, at [is the row in the majority, is the vote on it wrong]."""
    if costs is None:
        return np.ones((2, 2))
    return np.array([[(1.0 - cost) / 2.0, (1.0 + cost) / 2.0] for cost in costs])


def _sample_votes(training: Training, sample: Sample, votes: Array) -> tuple[Array, Array, Array]:
    """The weights, signs and votes of the sample's real rows."""
    signs = training.signs[sample.rows]
    weights = sample.weights[: len(signs)]
    return weights / weights.sum(), signs, votes[sample.rows]


@kernel
def _score(weights: Array, signs: Array, votes: Array, betas: Array) -> tuple[float, float]:
    """The weighted error, and AdaCost's r."""
    error, edge = 0.0, 0.0
    for i in range(len(weights)):
        margin = signs[i] * votes[i]
        error += weights[i] * (1.0 - margin) / 2.0
        edge += weights[i] * margin * betas[int(signs[i] < 0.0), int(margin <= 0.0)]
    return error, edge


@kernel
def _reweigh(
    weights: Array, signs: Array, votes: Array, betas: Array, alpha: float, floor: float
) -> Array:
    updated = np.empty(len(weights))
    # A tree casts few different votes, so a small hash table saves most exponentials.
    exponents, factors, total = np.empty(_SLOTS), np.empty(_SLOTS), 0.0
    exponents.fill(0.0)
    factors.fill(1.0)
    for i in range(len(weights)):
        margin = signs[i] * votes[i]
        exponent = -alpha * margin * betas[np.uint64(signs[i] < 0.0), np.uint64(margin <= 0.0)]
        slot = np.uint64(int(exponent * 1e9) & (_SLOTS - 1))
        if exponents[slot] != exponent:
            exponents[slot], factors[slot] = exponent, math.exp(exponent)
        updated[i] = weights[i] * factors[slot]
        total += updated[i]
    for i in range(len(weights)):
        share = updated[i] / total
        updated[i] = share if share > floor else floor
    return updated
