"""CART and C4.5 as scikit-learn classifiers."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from joblib import effective_n_jobs
from scipy.special import entr
from sklearn.utils.validation import check_is_fitted

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable
from uscboost.rules import COUNT, POSITIVE, SHARE, THREADS, Rule, number, one_of
from uscboost.trees.base import TreeClassifier
from uscboost.trees.c45 import grow_c45
from uscboost.trees.cart import grow_cart
from uscboost.trees.ranking import Ranked, rank
from uscboost.trees.structure import Tree

_IMPURITIES = {
    "gini": lambda p: (p * (1 - p)).sum(axis=1),
    "entropy": lambda p: entr(p).sum(axis=1),
}


class CARTClassifier(TreeClassifier):
    """A binary tree with exact splits, which are those of scikit-learn's tree.

    Text and category columns of a DataFrame are one-hot encoded. Missing values go to the side
    that suits them best.

    Parameters
    ----------
    max_depth : int, default=None
        The greatest tree depth. None sets no limit.
    criterion : {"gini", "entropy"}, default="gini"
        The impurity that a split lowers.
    max_features : float, default=1.0
        Each feature is offered to each split with this chance, in (0, 1], as in a random forest.
    random_state : int or RandomState, default=None
        Draws those features, and chooses among features that split equally well.
    n_jobs : int, default=None
        Threads, used on large inputs only. The tree does not depend on it.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    tree_ : Tree
        The nodes, as arrays.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the impurity removed.

    References
    ----------
    L. Breiman, J. Friedman, R. Olshen and C. Stone, "Classification and Regression Trees", 1984.

    Examples
    --------
    >>> CARTClassifier().fit([[1], [2], [8]], ["low", "low", "high"]).predict([[4], [6]]).tolist()
    ['low', 'high']
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        "max_depth": COUNT | one_of(None),
        "criterion": one_of(*_IMPURITIES),
        "max_features": SHARE,
        "n_jobs": THREADS,
    }
    criterion = "gini"  # for models saved without it

    def __init__(
        self,
        max_depth: int | None = None,
        *,
        criterion: str = "gini",
        max_features: float = 1.0,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_depth = max_depth
        self.criterion = criterion
        self.max_features = max_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity removed."""
        check_is_fitted(self)
        sources = self._schema.sources
        shares = self.tree_.importances(len(sources), _IMPURITIES[self.criterion])
        return np.bincount(sources, shares, self.n_features_in_)

    @property
    def _threads(self) -> int:
        return 1 if self.n_jobs is None else int(effective_n_jobs(self.n_jobs))

    def _matrix(self, table: EncodedTable) -> Array:
        return table.one_hot

    def _rank(self, matrix: Array, labels: Array, n_classes: int) -> Ranked:
        return rank(matrix, labels, n_classes, merge_runs=True, threads=self._threads)

    def _grow(self, ranked: Ranked, n_categories: Array, weights: Array, seed: int) -> Tree:
        depth, share = self._depth_limit, float(self.max_features)
        return grow_cart(ranked, weights, depth, self.criterion, share, seed, self._threads)


class C45Classifier(TreeClassifier):
    """Quinlan's C4.5, release 8, which grows the trees of Weka's J48.

    Text and category columns of a DataFrame are split one branch a category. A row with a missing
    value goes down every branch. Weights are scaled to sum to the number of rows.

    Parameters
    ----------
    max_depth : int, default=None
        The greatest tree depth. None sets no limit.
    min_leaf_weight : float, default=2.0
        At least two branches of a split must weigh this much (J48's -M).
    confidence : float or None, default=0.25
        In (0, 0.5]; lower prunes more (J48's -C). None does not prune (J48's -U).
    random_state : int or RandomState, default=None
        Ignored, since C4.5 draws nothing. It lets C4.5 stand in for any other tree.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    tree_ : Tree
        The nodes, as arrays.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the impurity removed.

    References
    ----------
    J. R. Quinlan, "C4.5: Programs for Machine Learning", 1993.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"sky": ["sun", "rain", "fog"] * 4})
    >>> C45Classifier().fit(X, ["go", "stay", "stay"] * 4).get_n_leaves()
    3
    """

    _rules: ClassVar[Mapping[str, Rule]] = {
        "max_depth": COUNT | one_of(None),
        "min_leaf_weight": POSITIVE,
        "confidence": number("a number in (0, 0.5]", lambda value: 0 < value <= 0.5) | one_of(None),
    }

    def __init__(
        self,
        max_depth: int | None = None,
        *,
        min_leaf_weight: float = 2.0,
        confidence: float | None = 0.25,
        random_state: Any = None,
    ) -> None:
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.confidence = confidence
        self.random_state = random_state

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the entropy removed."""
        check_is_fitted(self)
        return self.tree_.importances(self.n_features_in_, _IMPURITIES["entropy"])

    def _matrix(self, table: EncodedTable) -> Array:
        return table.values

    def _rank(self, matrix: Array, labels: Array, n_classes: int) -> Ranked:
        return rank(matrix, labels, n_classes, merge_runs=False)

    def _grow(self, ranked: Ranked, n_categories: Array, weights: Array, seed: int) -> Tree:
        min_leaf = float(self.min_leaf_weight)
        confidence = None if self.confidence is None else float(self.confidence)
        return grow_c45(ranked, n_categories, weights, self._depth_limit, min_leaf, confidence)
