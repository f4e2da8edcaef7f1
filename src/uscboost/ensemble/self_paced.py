"""Self-paced Ensemble (Liu and others, 2020), in our reading."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.base import VotingEnsemble
from uscboost.ensemble.learners import Learner, Vote
from uscboost.ensemble.undersampling import from_strata, strata_of, with_minority
from uscboost.rules import COUNT, Rule


class SelfPacedEnsembleClassifier(VotingEnsemble):
    """A mean vote of balanced trees, whose majority rows get harder from round to round.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The number of members.
    n_bins : int, default=5
        The majority is cut into this many bins of equal width by hardness, which is the ensemble's
        probability of the wrong class.
    pos_label : label, default=None
        The class to treat as the minority. None means the one with fewer rows.
    random_state : int or RandomState, default=None
        Seeds the samples and the members.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    pos_label_ : label
        The class that was treated as the minority.
    estimators_ : list of classifiers
        The members.
    estimator_weights_ : ndarray of shape (n_members,)
        Their weights in the vote.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the impurity removed.

    References
    ----------
    Z. Liu and others, "Self-paced ensemble for highly imbalanced massive data classification",
    2020. The details are our reading.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = SelfPacedEnsembleClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {**VotingEnsemble._rules, "n_bins": COUNT}
    _vote: Vote = "soft"

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        n_bins: int = 5,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.n_bins = n_bins

    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        training, members = learner.training, []
        wrong_sum = np.zeros(len(weights))
        for t in range(self.n_estimators):
            hardness = wrong_sum / max(t, 1)  # all equal in round 1, which makes its draw uniform
            bins = strata_of(training.majority, self._bin_numbers(hardness[training.majority]))
            pace = math.tan(math.pi * t / (2 * (self.n_estimators - 1))) if t else 1.0
            claims = np.array([1 / (hardness[rows].mean() + pace) for rows in bins])
            chosen = from_strata(bins, claims, len(training.minority), learner.rng)
            members.append(learner.fit(with_minority(training, chosen, weights)))
            wrong_sum += (1 + learner.votes(members[-1], "soft")) / 2
        return members, [1.0] * len(members)

    def _bin_numbers(self, hardness: Array) -> Array:
        inner_edges = np.linspace(hardness.min(), hardness.max(), self.n_bins + 1)[1:-1]
        return np.asarray(inner_edges.searchsorted(hardness, "right"))
