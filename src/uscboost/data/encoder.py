"""The pipeline step before a model: rows in, the form that the model takes out."""

from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from uscboost.arrays import Array
from uscboost.data.encoding import Schema

Form = Literal[
    "table",  # an EncodedTable of float32, for our estimators
    "exact_table",  # one of float64, for our ensembles of another library's members
    "matrix",  # float64, with nominal columns one-hot
    "filled",  # the same, without NaN
    "coded",  # a DataFrame that any library takes: its names and categories are numbers
    "raw",  # the DataFrame of numbers and categories
    "given",  # the caller's own table, untouched
]
OUR_FORMS = ("table", "exact_table")
ARRAY_FORMS = ("matrix", "filled")


class Encoder(TransformerMixin, BaseEstimator):
    """Learns categories, and medians to fill gaps, from the rows that it is fitted on."""

    new_as_rare = False  # older files lack it

    def __init__(self, form: Form = "table", new_as_rare: bool = False) -> None:
        self.form = form
        self.new_as_rare = new_as_rare

    def __sklearn_is_fitted__(self) -> bool:
        return self.form == "given" or hasattr(self, "schema_")

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        if self.form == "given":
            return self
        dtype = np.float32 if self.form == "table" else np.float64
        self.schema_ = Schema.learn(X, trust_declared=False, dtype=dtype)
        if self.new_as_rare:
            apart = {place: each.with_new_as_rare() for place, each in self.schema_.nominal.items()}
            self.schema_ = replace(self.schema_, nominal=apart)
        if self.form == "filled":
            columns = pd.DataFrame(self.schema_.encode(X).one_hot, copy=False)
            self.medians_: Array = columns.median().fillna(0.0).to_numpy(dtype)
        return self

    def transform(self, X: pd.DataFrame) -> Any:
        if self.form == "given":
            return X
        if self.form == "raw":
            X = X.copy()
            for position, nominal in self.schema_.nominal.items():
                column = X.iloc[:, position].astype("category")
                X.isetitem(position, column.cat.set_categories(list(nominal.categories)))
            return X
        table = self.schema_.encode(X)
        if self.form == "coded":
            frame = pd.DataFrame(table.values)
            for position, nominal in self.schema_.nominal.items():
                frame[position] = nominal.numbered(X.iloc[:, position])
            return frame
        if self.form in OUR_FORMS:
            return table
        matrix = table.one_hot
        return (
            np.where(np.isnan(matrix), self.medians_, matrix) if self.form == "filled" else matrix
        )
