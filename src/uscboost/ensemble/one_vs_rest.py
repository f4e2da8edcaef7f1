"""Run a two-class method on more classes."""

from typing import Any, Self

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.metaestimators import available_if

from uscboost.arrays import Array


class OneVsRest(OneVsRestClassifier):
    """Gives a tie to the larger class, and not to the one whose name sorts first.

    Ties are common, since a booster that stops at its first tree scores only -1 or 1.
    """

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        self._largest_first = np.argsort(-np.unique(y, return_counts=True)[1], kind="stable")
        return self

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """A row that every class's model disowns is equally likely to be in each."""
        with np.errstate(invalid="ignore"):
            shares: Array = super().predict_proba(X)
        shares[~(shares.sum(axis=1) > 0)] = 1 / len(self.classes_)
        return shares

    def predict(self, X: Any) -> Array:
        score = self.decision_function if hasattr(self, "decision_function") else self.predict_proba
        best = score(X)[:, self._largest_first].argmax(axis=1)
        return np.asarray(self.classes_[self._largest_first[best]])
