"""RUSBoost (Seiffert, Khoshgoftaar, Van Hulse and Napolitano, 2010)."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.base import DEFAULT_DEPTH
from uscboost.ensemble.boosting import Booster, Sampler, Update
from uscboost.ensemble.learners import Sample, Training, Vote
from uscboost.ensemble.undersampling import majority_quota, uniform, with_minority
from uscboost.rules import POSITIVE, Rule, one_of
from uscboost.trees.classifiers import C45Classifier

_VOTES: dict[str, Vote] = {"soft": "soft", "SAMME": "hard", "SAMME.R": "log_odds"}


class RUSBoostClassifier(Booster):
    """Boosting, each round on the minority and a random draw of the majority.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means C4.5 of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    sampling_strategy : float, default=1.0
        The sample's minority/majority ratio. 0.25 keeps four majority rows for each minority row,
        or all there are.
    algorithm : {"soft", "SAMME", "SAMME.R"}, default="soft"
        With "soft", members vote with their probabilities, as its authors have it. The others are
        imbalanced-learn's. "SAMME" has hard votes, and stops at the first member that is no better
        than chance. "SAMME.R", its default up to 0.12, votes with log odds.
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
    C. Seiffert, T. Khoshgoftaar, J. Van Hulse and A. Napolitano, "RUSBoost: a hybrid approach to
    alleviating class imbalance", 2010.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = RUSBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **Booster._rules,
        "sampling_strategy": POSITIVE,
        "algorithm": one_of(*_VOTES),
    }
    algorithm = "soft"  # for models saved without it

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        sampling_strategy: float = 1.0,
        algorithm: str = "soft",
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.sampling_strategy = sampling_strategy
        self.algorithm = algorithm

    @property
    def _vote(self) -> Vote:
        return _VOTES[self.algorithm]

    def _update(self, training: Training) -> Update:
        return Update() if self.algorithm == "soft" else Update(step=self.algorithm)

    def _default_tree(self) -> Any:
        return C45Classifier(DEFAULT_DEPTH)

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        majority = training.majority
        quota = majority_quota(len(training.minority), len(majority), self.sampling_strategy)

        def sample(weights: Array, last_votes: Array | None) -> Sample:
            return with_minority(training, uniform(majority, quota, rng), weights)

        return sample
