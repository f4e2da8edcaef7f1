"""AdaCost (Fan, Stolfo, Zhang and Chan, 1999)."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.boosting import COST_RULES, Booster, Update, class_costs
from uscboost.ensemble.learners import Training
from uscboost.rules import Rule


class AdaCostClassifier(Booster):
    """AdaBoost whose costly rows start heavier, gain weight faster and lose it more slowly.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    minority_cost : float, default=1.0
        The cost of a minority row, in [0, 1].
    majority_cost : float or "inverse", default=0.5
        The cost of a majority row, in [0, 1]. "inverse" is 1 over the imbalance ratio.
    step : {"error", "fan"}, default="error"
        A round's weight comes from its error, as in AdaBoost, or from Fan's cost-weighted margin.
        Fan's is often negative, and such a round is dropped.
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
    W. Fan, S. Stolfo, J. Zhang and P. Chan, "AdaCost: misclassification cost-sensitive boosting",
    1999.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = AdaCostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {**Booster._rules, **COST_RULES}

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        minority_cost: float = 1.0,
        majority_cost: float | str = 0.5,
        step: str = "error",
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.minority_cost = minority_cost
        self.majority_cost = majority_cost
        self.step = step

    def _check_arguments(self) -> None:
        super()._check_arguments()
        if self.minority_cost == 0 and self.majority_cost == 0:
            raise ValueError(
                "minority_cost and majority_cost cannot both be 0: "
                "AdaCost's first weights are in proportion to them."
            )

    def _update(self, training: Training) -> Update:
        return Update(class_costs(self.minority_cost, self.majority_cost, training), self.step)

    def _first_weights(self, training: Training, weights: Array) -> Array:
        minority, majority = class_costs(self.minority_cost, self.majority_cost, training)
        return np.where(training.signs > 0, weights * minority, weights * majority)
