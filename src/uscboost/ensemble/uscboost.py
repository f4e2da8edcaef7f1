"""USCBoost (Wang and Yan, 2021), with each point that our copy leaves open as an argument."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.boosting import COST_RULES, Booster, Sampler, Update, class_costs
from uscboost.ensemble.learners import Sample, Training
from uscboost.ensemble.oversampling import Smote
from uscboost.ensemble.undersampling import heaviest, majority_quota, proportional, with_minority
from uscboost.rules import NOT_NEGATIVE, POSITIVE, Rule, one_of

_SELECTIONS = {"heaviest": heaviest, "proportional": proportional}


class USCBoostClassifier(Booster):
    """Boosting with AdaCost's update, each round on the minority and the heaviest majority rows.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    sampling_strategy : float, default=1.0
        The sample's minority/majority ratio. 0.25 keeps four majority rows for each minority row,
        or all there are.
    minority_oversampling : float, default=0.0
        Fresh SMOTE rows in each round, for each minority row. They count as minority rows in
        `sampling_strategy`, and each weighs as much as the average one. The paper suggests
        oversampling and does not try it.
    selection : {"heaviest", "proportional"}, default="heaviest"
        Take the heaviest majority rows, or draw them with chances in proportion to their weights.
    normalize : {"joint", "unit", "class_mass", "balanced"}, default="joint"
        The chosen majority rows keep their weights, or are scaled to sum to 1, to the whole
        majority's weight or to the minority's weight.
    minority_cost : float, default=1.0
        The cost of a minority row, in [0, 1].
    majority_cost : float or "inverse", default=0.5
        The cost of a majority row, in [0, 1]. "inverse" is 1 over the imbalance ratio.
    error_on : {"all", "sample"}, default="all"
        The rows on which a round's error is measured.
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
    J. Wang and J. Yan, "Classification algorithm based on undersampling and cost-sensitiveness for
    unbalanced data", Journal of Computer Applications 41(1), 2021. Our copy lacks its formulas, so
    they are our reading.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(500, weights=[0.9], random_state=0)
    >>> model = USCBoostClassifier(random_state=0).fit(X, y)
    >>> int(model.pos_label_), model.predict_proba(X).shape
    (1, (500, 2))
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **Booster._rules,
        **COST_RULES,
        "sampling_strategy": POSITIVE,
        "minority_oversampling": NOT_NEGATIVE,
        "selection": one_of(*_SELECTIONS),
        "normalize": one_of("joint", "unit", "class_mass", "balanced"),
        "error_on": one_of("all", "sample"),
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        sampling_strategy: float = 1.0,
        minority_oversampling: float = 0.0,
        selection: str = "heaviest",
        normalize: str = "joint",
        minority_cost: float = 1.0,
        majority_cost: float | str = 0.5,
        error_on: str = "all",
        step: str = "error",
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.sampling_strategy = sampling_strategy
        self.minority_oversampling = minority_oversampling
        self.selection = selection
        self.normalize = normalize
        self.minority_cost = minority_cost
        self.majority_cost = majority_cost
        self.error_on = error_on
        self.step = step

    def _update(self, training: Training) -> Update:
        costs = class_costs(self.minority_cost, self.majority_cost, training)
        return Update(costs, self.step, self.error_on)

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        minority, majority = training.minority, training.majority
        n_new = round(self.minority_oversampling * len(minority))
        quota = majority_quota(len(minority) + n_new, len(majority), self.sampling_strategy)
        select = _SELECTIONS[self.selection]
        smote = Smote(training, 5, rng) if n_new else None

        def sample(weights: Array, last_votes: Array | None) -> Sample:
            chosen = select(majority, weights[majority], quota, rng)
            if self.normalize != "joint":
                mass = 1.0
                if self.normalize == "class_mass":
                    mass = weights[majority].sum()
                elif self.normalize == "balanced":
                    mass = weights[minority].mean() * (len(minority) + n_new)
                weights = weights.copy()
                weights[chosen] = weights[chosen] / weights[chosen].sum() * mass
            real = with_minority(training, chosen, weights)
            if smote is None:
                return real
            shares = np.append(weights[real.rows], np.full(n_new, weights[minority].mean()))
            return Sample(real.rows, shares / shares.sum(), smote.rows(n_new))

        return sample
