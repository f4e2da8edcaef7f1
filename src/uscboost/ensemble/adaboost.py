"""AdaBoost (Freund and Schapire, 1997)."""

from collections.abc import Mapping
from typing import Any, ClassVar

from uscboost.ensemble.boosting import Booster, Update
from uscboost.ensemble.learners import Training, Vote
from uscboost.rules import Rule, one_of


class AdaBoostClassifier(Booster):
    """AdaBoost for two classes.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    algorithm : {"SAMME", "SAMME.R"}, default="SAMME"
        "SAMME" is discrete AdaBoost. In "SAMME.R", scikit-learn's default up to 1.5, each member
        votes with its log odds, and needs `predict_proba`.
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
    Y. Freund and R. Schapire, "A decision-theoretic generalization of on-line learning and an
    application to boosting", 1997.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = AdaBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **Booster._rules,
        "algorithm": one_of("SAMME", "SAMME.R"),
    }
    algorithm = "SAMME"  # for models saved without it

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        algorithm: str = "SAMME",
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.algorithm = algorithm

    @property
    def _vote(self) -> Vote:
        return "log_odds" if self.algorithm == "SAMME.R" else "hard"

    def _update(self, training: Training) -> Update:
        return Update(step="SAMME.R") if self.algorithm == "SAMME.R" else Update()
