"""What CART and C4.5 share as scikit-learn classifiers."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable
from uscboost.estimator import TableClassifier, generator
from uscboost.trees.ranking import Ranked
from uscboost.trees.structure import Tree

_UNLIMITED = 2**31


class TreeClassifier(TableClassifier, ABC):
    """A tree. Ensembles call `_rank` and `_grow` themselves, to check and sort their data once."""

    max_depth: int | None
    random_state: Any
    tree_: Tree

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The rows. Text and category columns are nominal, and values may be missing.
        y : array-like of shape (n_samples,)
            The labels.
        sample_weight : array-like of shape (n_samples,), default=None
            Rows of weight 0 are left out. None weighs all alike.

        Returns
        -------
        self
            The fitted tree.
        """
        table, labels, weights = self._read_training(X, y, sample_weight)
        ranked = self._rank(self._matrix(table), labels, len(self.classes_))
        seed = int(generator(self.random_state).integers(2**31))
        self.tree_ = self._grow(ranked, table.schema.n_categories, weights, seed)
        self._is_fitted = True
        return self

    def predict_proba(self, X: Any) -> Array:
        """Give each class its share of the training weight in the row's leaf.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.
        """
        table = self._read_table(X)
        return self.tree_.predict_proba(self._matrix(table))

    def predict(self, X: Any) -> Array:
        """Predict the heaviest class in the row's leaf, or the first in `classes_` on a tie.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Returns
        -------
        ndarray of shape (n_samples,)
            The labels.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def get_n_leaves(self) -> int:
        """Count the leaves.

        Returns
        -------
        int
            Their number, empty ones included.
        """
        check_is_fitted(self)
        return self.tree_.n_leaves()

    @property
    def _depth_limit(self) -> int:
        return min(int(self.max_depth or _UNLIMITED), _UNLIMITED)

    @abstractmethod
    def _matrix(self, table: EncodedTable) -> Array:
        """The form in which this tree takes nominal columns."""

    @abstractmethod
    def _rank(self, matrix: Array, labels: Array, n_classes: int) -> Ranked: ...

    @abstractmethod
    def _grow(self, ranked: Ranked, n_categories: Array, weights: Array, seed: int) -> Tree: ...
