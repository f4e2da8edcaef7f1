"""Boosting that holds seven digits, as other trees do. Saved files refer to this module."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from uscboost.arrays import Array


class RoundedBoosting(HistGradientBoostingClassifier):
    """scikit-learn's histogram gradient boosting, on values rounded to float32.

    Its cuts can lie exactly on a training value. Unrounded, that value may change sides when it
    comes back from Excel or R with 15 digits.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        super().fit(_rounded(X), y, sample_weight)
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
