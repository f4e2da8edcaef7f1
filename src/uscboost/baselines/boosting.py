"""scikit-learn's histogram gradient boosting, mended. Saved files refer to this module."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from uscboost.arrays import Array


class Boosting(HistGradientBoostingClassifier):
    """Takes a column that is empty in the training rows, on which scikit-learn 1.9 fails.

    One with fewer values than a leaf is blanked too. No tree can cut it, and setting rows aside
    for early stopping may empty it.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Self:
        if isinstance(X, np.ndarray | pd.DataFrame):
            table = pd.DataFrame(X, copy=False)
            counts = table.select_dtypes("number").count()
            if len(thin := counts.index[counts < self.min_samples_leaf]):
                table[thin] = 0.0  # replaces the columns, and leaves the caller's alone
                X = table
        super().fit(X, y, sample_weight, **options)
        return self


class RoundedBoosting(Boosting):
    """On values rounded to float32, as other trees are.

    Its cuts can lie exactly on a training value. Unrounded, that value may change sides when it
    comes back from Excel or R with 15 digits.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Self:
        super().fit(_rounded(X), y, sample_weight, **options)
        return self

    def predict(self, X: Any) -> Array:
        return np.asarray(super().predict(_rounded(X)))

    def predict_proba(self, X: Any) -> Array:
        return np.asarray(super().predict_proba(_rounded(X)))

    def decision_function(self, X: Any) -> Array:
        return np.asarray(super().decision_function(_rounded(X)))


def _rounded(X: Any) -> Any:
    if isinstance(X, pd.DataFrame):  # with categorical_features, it gets the table as it is
        return X.astype(dict.fromkeys(X.select_dtypes("floating"), np.float32))
    return np.asarray(X, np.float32)
