"""SMOTEBoost (Chawla, Lazarevic, Hall and Bowyer, 2003), in our reading."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.boosting import Booster, Sampler
from uscboost.ensemble.learners import Sample, Training, Vote
from uscboost.ensemble.oversampling import Smote
from uscboost.rules import COUNT, POSITIVE, Rule


class SMOTEBoostClassifier(Booster):
    """Boosting with soft votes, each round on all rows and fresh synthetic minority rows.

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
    N. Chawla, A. Lazarevic, L. Hall and K. Bowyer, "SMOTEBoost: improving prediction of the
    minority class in boosting", 2003. The details are our reading.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = SMOTEBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **Booster._rules,
        "sampling_strategy": POSITIVE,
        "k_neighbors": COUNT,
    }
    _vote: Vote = "soft"

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        sampling_strategy: float = 1.0,
        k_neighbors: int = 5,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.sampling_strategy = sampling_strategy
        self.k_neighbors = k_neighbors

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        smote, count = Smote(training, self.k_neighbors, rng), self._shortfall(training)
        return lambda weights, last_votes: with_synthetic(weights, smote.rows(count))

    def _shortfall(self, training: Training) -> int:
        return max(0, int(self.sampling_strategy * len(training.majority)) - len(training.minority))


def with_synthetic(weights: Array, synthetic: Array) -> Sample:
    """Each new row weighs as much as the average row."""
    shares = np.append(weights * len(weights), np.ones(len(synthetic)))
    return Sample(None, shares / len(shares), synthetic)
