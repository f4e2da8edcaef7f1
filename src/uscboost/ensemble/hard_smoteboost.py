"""SMOTE on hard rows, after Chen Shengling and others (2018). The details are our reading."""

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.boosting import Sampler
from uscboost.ensemble.learners import Sample, Training
from uscboost.ensemble.oversampling import Smote
from uscboost.ensemble.smoteboost import SMOTEBoostClassifier, with_synthetic


class HardSMOTEBoostClassifier(SMOTEBoostClassifier):
    """SMOTEBoost whose new rows start from the minority rows that the last tree got wrong.

    In round 1, and after a tree that got them all right, they start from any minority row.
    The parameters are those of `SMOTEBoostClassifier`.
    """

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        smote, count = Smote(training, self.k_neighbors, rng), self._shortfall(training)

        def sample(weights: Array, last_votes: Array | None) -> Sample:
            votes = np.ones(0) if last_votes is None else last_votes[training.minority]
            missed = np.flatnonzero(votes <= 0)
            return with_synthetic(weights, smote.rows(count, missed if len(missed) else None))

        return sample
