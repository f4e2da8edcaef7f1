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

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    sampling_strategy : float, default=1.0
        The minority/majority ratio up to which rows are made.
    k_neighbors : int, default=5
        SMOTE's neighbours; fewer are used where the minority is too small.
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
    After Chen Shengling and others, 2018, which we know only as the USCBoost paper describes it.
    The details are our reading.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = HardSMOTEBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        smote, count = Smote(training, self.k_neighbors, rng), self._shortfall(training)

        def sample(weights: Array, last_votes: Array | None) -> Sample:
            votes = np.ones(0) if last_votes is None else last_votes[training.minority]
            missed = np.flatnonzero(votes <= 0)
            return with_synthetic(weights, smote.rows(count, missed if len(missed) else None))

        return sample
