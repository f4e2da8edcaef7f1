"""CatBoost, which needs the extra `boosters`. Saved files refer to this module."""

from typing import Any, Self

import pandas as pd
from catboost import CatBoostClassifier


class CatBoost(CatBoostClassifier):
    """Finds its `cat_features` by their dtype, as LightGBM does."""

    def fit(self, X: Any, y: Any = None, **arguments: Any) -> Self:
        if isinstance(X, pd.DataFrame) and "cat_features" not in self.get_params():
            arguments.setdefault("cat_features", list(X.select_dtypes("category")))
        super().fit(X, y, **arguments)
        return self

    def __sklearn_clone__(self) -> Self:
        """scikit-learn's own way fails if an argument is a list, such as `class_weights`."""
        return type(self)(**self.get_params())
