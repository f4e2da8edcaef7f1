"""Robust USCBoost: our own variant, which is no part of the paper. See docs/robust.md."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.base import DEFAULT_DEPTH, VotingEnsemble
from uscboost.ensemble.learners import Learner, Sample, Vote, is_own_tree
from uscboost.ensemble.undersampling import majority_quota, proportional, with_minority
from uscboost.rules import NOT_NEGATIVE, POSITIVE, Rule, number, one_of
from uscboost.trees.classifiers import CARTClassifier
from uscboost.trees.smoothing import smooth_leaves

_LEAST_HARDNESS = 0.05  # no majority row is ever out of the draw


class RobustUSCBoostClassifier(VotingEnsemble):
    """Undersampling that seeks out hard majority rows, and that wrong labels cannot take over.

    USCBoost multiplies a row's weight each time a tree gets it wrong, so mislabelled rows come to
    fill its samples. Here hardness is the mean error of the trees so far, which cannot exceed 1,
    and it decides only a majority row's chance of being drawn. All trees vote softly and equally.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5 that sees 70% of
        the features at each split.
    n_estimators : int, default=10
        The number of members.
    sampling_strategy : float, default=0.33
        The sample's minority/majority ratio.
    focus : float, default=1.5
        A majority row's chance grows as its hardness to this power. 0 draws uniformly.
    jitter : bool, default=True
        Multiply the sample's weights by random factors, so that no one row shapes every tree.
    smoothing : float or None, default=1.0
        Estimate each leaf again from all training rows, and pull it towards its parent as this many
        more rows would. None keeps the leaves. It applies to our own trees only.
    threshold : "auto" or float, default="auto"
        The mean probability, in (0, 1), above which a row is called minority. "auto" is lower the
        fewer minority rows there are, since trees know those rows better than they will know new
        ones.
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
    threshold_ : float
        The threshold in use.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the impurity removed.

    References
    ----------
    This is our own variant of the method in J. Wang and J. Yan, "Classification algorithm based on
    undersampling and cost-sensitiveness for unbalanced data", Journal of Computer Applications
    41(1), 2021.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = RobustUSCBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **VotingEnsemble._rules,
        "sampling_strategy": POSITIVE,
        "focus": number("a number in [0, 10]", lambda value: 0 <= value <= 10),
        "jitter": one_of(True, False),
        "smoothing": NOT_NEGATIVE | one_of(None),
        "threshold": number("a number in (0, 1)", lambda value: 0 < value < 1) | one_of("auto"),
    }
    _vote: Vote = "soft"

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        sampling_strategy: float = 0.33,
        focus: float = 1.5,
        jitter: bool = True,
        smoothing: float | None = 1.0,
        threshold: float | str = "auto",
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.sampling_strategy = sampling_strategy
        self.focus = focus
        self.jitter = jitter
        self.smoothing = smoothing
        self.threshold = threshold

    def _default_tree(self) -> Any:
        return CARTClassifier(DEFAULT_DEPTH, max_features=0.7)

    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        training, rng, members = learner.training, learner.rng, []
        minority, majority = training.minority, training.majority
        quota = majority_quota(len(minority), len(majority), self.sampling_strategy)
        # Halfway, on a log scale, between balancing the sample's classes and leaving them be.
        in_sample = np.where(
            training.signs > 0, weights, weights * math.sqrt(len(minority) / quota)
        )
        balanced = weights / np.bincount(training.labels, weights)[training.labels]
        errors = np.full(len(majority), 0.5)
        for t in range(self.n_estimators):
            chances = (errors / (t + 1) + _LEAST_HARDNESS) ** self.focus
            sample = with_minority(training, proportional(majority, chances, quota, rng), in_sample)
            if self.jitter:
                jittered = sample.weights * rng.standard_exponential(len(sample.weights))
                sample = Sample(sample.rows, jittered / jittered.sum())
            member = learner.fit(sample)
            if self.smoothing is not None and is_own_tree(member):
                X = member._matrix(training.table)
                p = smooth_leaves(member.tree_, X, training.labels, balanced, self.smoothing)
                errors += p[majority, training.positive]
            else:
                errors += (1 + learner.votes(member, "soft")[majority]) / 2
            members.append(member)
        self.threshold_ = _threshold(len(minority)) if self.threshold == "auto" else self.threshold
        return members, [1.0] * len(members)

    def _decision(self, minority_vote: Array) -> Array:
        """Scale the odds so that the threshold becomes an even vote."""
        even = 2 * float(self.threshold_) - 1
        return super()._decision((minority_vote - even) / (1 - minority_vote * even))


def _threshold(n_minority: int) -> float:
    """Fitted on the development families, whose minorities stay below 500 rows."""
    log_odds = 0.3 * math.log(min(n_minority, 500) / 125)
    return 1 / (1 + math.exp(-log_odds))
