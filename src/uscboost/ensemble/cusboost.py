"""CUSBoost (Rayhan and others, 2017), in our reading."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from uscboost.arrays import Array
from uscboost.ensemble.boosting import Booster, Sampler
from uscboost.ensemble.learners import Sample, Training
from uscboost.ensemble.oversampling import filled
from uscboost.ensemble.undersampling import from_strata, strata_of, with_minority
from uscboost.rules import COUNT, SHARE, Rule, one_of


class CUSBoostClassifier(Booster):
    """Boosting, each round on the minority and a random share of every cluster of the majority.

    Parameters
    ----------
    estimator : classifier, default=None
        Any classifier whose fit takes `sample_weight`. None means CART of depth 5.
    n_estimators : int, default=10
        The most rounds. `estimators_` holds those that were kept.
    n_clusters : int, default=23
        For k-means, which runs once, on unscaled columns.
    cluster_share : float or "balance", default=0.5
        The share of each cluster to keep, in (0, 1]. Its authors' code keeps half. The USCBoost
        paper describes the share that balances the classes.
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
    F. Rayhan and others, "CUSBoost: cluster-based under-sampling with boosting for imbalanced
    classification", 2017. The details are our reading.

    Examples
    --------
    >>> X, y = [[row] for row in range(12)], ["no"] * 9 + ["yes"] * 3
    >>> model = CUSBoostClassifier(random_state=0).fit(X, y)
    >>> model.predict([[0], [11]]).tolist()
    ['no', 'yes']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        **Booster._rules,
        "n_clusters": COUNT,
        "cluster_share": SHARE | one_of("balance"),
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        n_clusters: int = 23,
        cluster_share: float | str = 0.5,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            estimator, n_estimators=n_estimators, pos_label=pos_label, random_state=random_state
        )
        self.n_clusters = n_clusters
        self.cluster_share = cluster_share

    def _sampler(self, training: Training, rng: np.random.Generator) -> Sampler:
        majority = training.majority
        k_means = KMeans(min(self.n_clusters, len(majority)), random_state=int(rng.integers(2**31)))
        # It warns where rows repeat and clusters stay empty, which does no harm here.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            clusters = strata_of(
                majority, k_means.fit_predict(filled(training.table.one_hot[majority]))
            )
        sizes = np.array([len(cluster) for cluster in clusters])
        count = len(training.minority)
        if not isinstance(self.cluster_share, str):
            count = max(1, round(self.cluster_share * len(majority)))

        def sample(weights: Array, last_votes: Array | None) -> Sample:
            return with_minority(training, from_strata(clusters, sizes, count, rng), weights)

        return sample
