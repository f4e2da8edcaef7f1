"""The step before a model: raw rows in, the form that the model takes out."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from uscboost.arrays import Array
from uscboost.data.encoding import Schema

# raw: the DataFrame. table: for our estimators. matrix: one-hot. filled: one-hot, without NaN.
Form = Literal["raw", "table", "matrix", "filled"]


class Encoder(TransformerMixin, BaseEstimator):
    """Learns categories, and medians to fill gaps, from the rows that it is fitted on."""

    def __init__(self, form: Form = "table") -> None:
        self.form = form

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.schema_ = Schema.learn(X, trust_declared=False)
        if self.form == "filled":
            columns = pd.DataFrame(self.schema_.encode(X).one_hot, copy=False)
            self.medians_: Array = columns.median().fillna(0.0).to_numpy(np.float32)
        return self

    def transform(self, X: pd.DataFrame) -> Any:
        if self.form == "raw":
            X = X.copy()
            for position, nominal in self.schema_.nominal.items():
                column = X.iloc[:, position].astype("category")
                X.isetitem(position, column.cat.set_categories(list(nominal.categories)))
            return X
        table = self.schema_.encode(X)
        if self.form == "table":
            return table
        matrix = table.one_hot
        return (
            np.where(np.isnan(matrix), self.medians_, matrix) if self.form == "filled" else matrix
        )
