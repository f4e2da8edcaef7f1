"""The margin ensemble of Feng, Huang and Ren (2018), in our reading."""

from typing import Any

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.base import VotingEnsemble
from uscboost.ensemble.learners import Learner, Sample
from uscboost.ensemble.undersampling import with_minority


class MarginEnsembleClassifier(VotingEnsemble):
    """A plain vote of balanced trees, which favour majority rows that bagging is unsure of.

    `n_estimators` bagged trees rank the majority and are thrown away; as many more are kept.
    The parameters are those of `AdaBoostClassifier`.
    """

    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        training, rng = learner.training, learner.rng
        n_minority, n_majority = len(training.minority), len(training.majority)
        votes = np.zeros(len(weights))
        for _ in range(self.n_estimators):
            drawn = weights * np.bincount(
                rng.integers(len(votes), size=len(votes)), minlength=len(votes)
            )
            votes += learner.votes(learner.fit(Sample(None, drawn / drawn.sum())), soft=False)
        shuffled = rng.permutation(training.majority)  # so that ties fall by lot
        ranking = shuffled[np.argsort(np.abs(votes[shuffled]), kind="stable")]
        members = []
        for tree in range(self.n_estimators):
            tenths = tree % 10 + 1
            pool = ranking[: n_minority + tenths * max(n_majority - n_minority, 0) // 10]
            members.append(
                learner.fit(with_minority(training, rng.choice(pool, n_minority), weights))
            )
        return members, [1.0] * len(members)
