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
    estimator, n_estimators, pos_label, random_state
        As for `AdaBoostClassifier`.
    minority_cost : float in [0, 1]
    majority_cost : float in [0, 1] or "inverse"
        "inverse" is 1 over the imbalance ratio.
    step : "error" or "fan"
        A round's weight comes from its error, as in AdaBoost, or from Fan's cost-weighted margin.
        Fan's is often negative, which ends boosting early.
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
