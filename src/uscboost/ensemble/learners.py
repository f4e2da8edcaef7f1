"""Fit an ensemble's members: our trees directly, any other classifier through its own fit."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.base import clone

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable
from uscboost.trees.classifiers import C45Classifier, CARTClassifier
from uscboost.trees.ranking import Ranked
from uscboost.trees.structure import sum_votes

# For a member's probability p of the minority: ±1, 2p - 1, or half of ln(p / (1 - p)).
Vote = Literal["hard", "soft", "log_odds"]

EPSILON = float(np.finfo(np.float64).eps)
_ONE = np.ones(1)


class Training(NamedTuple):
    """The rows that an ensemble learns from."""

    table: EncodedTable
    classes: Array
    positive: int  # the minority's place in `classes`
    labels: Array  # places in `classes`
    signs: Array  # +1 for the minority and -1 for the majority
    minority: Array  # row numbers
    majority: Array


class Sample(NamedTuple):
    """What one member is fitted on."""

    rows: Array | None  # None for all of them
    weights: Array  # of `rows`, then of `synthetic`; they sum to 1
    synthetic: Array | None = None  # made-up minority rows, as values of a EncodedTable


def is_own_tree(estimator: Any) -> bool:
    """A subclass may override fit, so it does not count."""
    return type(estimator) in (CARTClassifier, C45Classifier)


class Learner:
    """Fits copies of one estimator on samples of one training set."""

    def __init__(self, estimator: Any, training: Training, rng: np.random.Generator) -> None:
        self.estimator = estimator
        self.training = training
        self.rng = rng
        self.rows_fitted = 0
        self._ranked_whole: Ranked | None = None

    def fit(self, sample: Sample) -> Any:
        seed = int(self.rng.integers(2**31))
        self.rows_fitted += len(sample.weights)
        if is_own_tree(self.estimator):
            return self._grow(sample, seed)
        table, labels = self._select(sample)
        member = seeded(self.estimator, seed)
        # With a mean of 1: a penalty such as SVC's is weighed against their sum.
        weights = sample.weights * len(sample.weights)
        member.fit(table.one_hot, self.training.classes[labels], sample_weight=weights)
        return member

    def votes(self, member: Any, vote: Vote) -> Array:
        """The member's vote on every training row."""
        return weighted_votes([member], _ONE, self.training.positive, vote, self.training.table)

    def _select(self, sample: Sample) -> tuple[EncodedTable, Array]:
        table, labels = self.training.table, self.training.labels
        if sample.rows is not None:
            table, labels = table.take(sample.rows), labels[sample.rows]
        if sample.synthetic is not None:
            table = EncodedTable(np.concatenate([table.values, sample.synthetic]), table.schema)
            labels = np.append(labels, np.full(len(sample.synthetic), self.training.positive))
        return table, labels

    def _grow(self, sample: Sample, seed: int) -> Any:
        member = object.__new__(type(self.estimator))  # clone() costs more than a small tree
        vars(member).update(vars(self.estimator), random_state=seed)
        vars(member).pop("feature_names_in_", None)  # had the user's tree been fitted before
        table, labels = self._select(sample)
        whole = table is self.training.table
        ranked = self._ranked_whole if whole else None
        if ranked is None:
            ranked = member._rank(member._matrix(table), labels, 2)
            self._ranked_whole = ranked if whole else None
        member.classes_, member.n_features_in_ = self.training.classes, table.shape[1]
        member._schema, member._is_fitted = table.schema, True
        member.tree_ = member._grow(ranked, table.schema.n_categories, sample.weights, seed)
        return member


def weighted_votes(
    members: Sequence[Any], alphas: Array, positive: int, vote: Vote, table: EncodedTable
) -> Array:
    """The sum of alpha * h(x), where h is above 0 for the minority."""
    if is_own_tree(members[0]) and vote != "log_odds":
        trees = [member.tree_ for member in members]
        return sum_votes(trees, alphas, positive, vote == "soft", members[0]._matrix(table))
    total = np.zeros(len(table))
    for member, alpha in zip(members, alphas, strict=True):
        total += alpha * _votes(member, positive, vote, table)
    return total


def _votes(member: Any, positive: int, vote: Vote, table: EncodedTable) -> Array:
    if vote == "hard" or not hasattr(member, "predict_proba"):
        return np.where(member.predict(table.one_hot) == member.classes_[positive], 1.0, -1.0)
    if is_own_tree(member):
        proba: Array = member.tree_.predict_proba(member._matrix(table))
    else:
        proba = member.predict_proba(table.one_hot)
    if vote == "soft":
        return 2.0 * proba[:, positive] - 1.0
    logs: Array = np.log(np.maximum(proba, EPSILON))
    return np.asarray((logs[:, positive] - logs[:, 1 - positive]) / 2.0)


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy with `seed` as every random_state in it."""
    copy = clone(estimator)
    names = [name for name in copy.get_params() if name.split("__")[-1] == "random_state"]
    return copy.set_params(**dict.fromkeys(names, seed))
