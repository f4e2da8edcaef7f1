"""The margin ensemble of Feng, Huang and Ren (2018), in our reading."""

from typing import Any

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.base import VotingEnsemble
from uscboost.ensemble.learners import Learner, Sample
from uscboost.ensemble.undersampling import with_minority


class MarginEnsembleClassifier(VotingEnsemble):
    """A plain vote of balanced trees, which favour majority rows that bagging is unsure of.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        This many bagged members rank the majority and are thrown away, and as many more are kept.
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
    W. Feng, W. Huang and J. Ren, "Class imbalance ensemble learning based on the margin theory",
    2018. The details are our reading.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = MarginEnsembleClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        training, rng = learner.training, learner.rng
        n_minority, n_majority = len(training.minority), len(training.majority)
        votes = np.zeros(len(weights))
        for _ in range(self.n_estimators):
            drawn = weights * np.bincount(
                rng.integers(len(votes), size=len(votes)), minlength=len(votes)
            )
            votes += learner.votes(learner.fit(Sample(None, drawn / drawn.sum())), "hard")
        shuffled = rng.permutation(training.majority)  # so that ties fall at random
        ranking = shuffled[np.argsort(np.abs(votes[shuffled]), kind="stable")]
        members = []
        for tree in range(self.n_estimators):
            tenths = tree % 10 + 1
            pool = ranking[: n_minority + tenths * max(n_majority - n_minority, 0) // 10]
            members.append(
                learner.fit(with_minority(training, rng.choice(pool, n_minority), weights))
            )
        return members, [1.0] * len(members)
