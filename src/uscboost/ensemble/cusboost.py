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
    estimator, n_estimators, pos_label, random_state
        As for `AdaBoostClassifier`.
    n_clusters : int
        For k-means, which runs once, on unscaled columns.
    cluster_share : float in (0, 1] or "balance"
        Its authors' code keeps half. The USCBoost paper describes the share that balances the
        classes.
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
