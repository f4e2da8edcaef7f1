"""What every classifier here shares: checking its arguments and reading X, y and weights."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable, Schema, as_floats, from_other_frames
from uscboost.rules import Rule


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier for arrays and DataFrames, with missing values and nominal columns."""

    _rules: ClassVar[Mapping[str, Rule]] = {}
    _is_fitted = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_fitted

    @property
    def _dtype(self) -> Any:
        """In which the rows are held. Our trees take float32, as scikit-learn's do."""
        return np.float32

    def _check_arguments(self) -> None:
        for name, rule in self._rules.items():
            if not rule.accepts(value := getattr(self, name)):
                raise ValueError(f"{name} must be {rule.wanted}, not {value!r}.")

    def _read_training(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[EncodedTable, Array, Array]:
        """Set `classes_`. Return the rows of positive weight with their labels and weights."""
        self._is_fitted = False  # an old tree must never meet the new columns
        self._check_arguments()
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        table = self._read_table(X, learn=True)
        self.classes_, labels = _number_classes(y)
        if len(labels) != len(table):
            raise ValueError(
                f"X and y have inconsistent numbers of samples: {len(table)} and {len(labels)}."
            )
        if sample_weight is None:
            return table, labels, np.ones(len(labels))
        weights = _read_weights(sample_weight, len(labels))
        kept = weights > 0
        return (
            (table, labels, weights) if kept.all() else (table[kept], labels[kept], weights[kept])
        )

    def _read_table(self, X: Any, learn: bool = False) -> EncodedTable:
        if not learn and not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        X = from_other_frames(X)
        dtype = self._dtype if learn else self._schema.dtype
        if isinstance(X, EncodedTable) or (type(X) is np.ndarray and _is_plain(X)):
            # On small data scikit-learn's checks would cost as much as the fit.
            named = hasattr(self, "feature_names_in_")
            if learn and not named:
                self.n_features_in_ = X.shape[1]
            elif named or X.shape[1] != self.n_features_in_:
                validate_data(self, X, reset=learn, skip_check_array=True)
        elif isinstance(X, pd.DataFrame) and X.size:
            validate_data(self, X, reset=learn, skip_check_array=True)
        elif not learn and self._schema.nominal:
            X = validate_data(self, X, reset=False, dtype=object, ensure_all_finite=False)
        else:
            X = validate_data(self, X, reset=learn, dtype=dtype, ensure_all_finite="allow-nan")
        if isinstance(X, EncodedTable):
            X = X.astype(dtype)
        if learn:
            self._schema: Schema = _schema_of(X, dtype)
        if isinstance(X, EncodedTable):
            return X
        if isinstance(X, pd.DataFrame) or self._schema.nominal:
            return self._schema.encode(pd.DataFrame(X))
        return EncodedTable(as_floats(X, dtype), self._schema)


def generator(random_state: Any) -> np.random.Generator:
    """A generator from whatever scikit-learn accepts as `random_state`."""
    if not isinstance(random_state, Integral | np.random.Generator):
        random_state = check_random_state(random_state).randint(2**31 - 1)
    return np.random.default_rng(random_state)


def _is_plain(X: Array) -> bool:
    return X.ndim == 2 and X.size > 0 and X.dtype.kind in "biuf"


def _schema_of(X: Any, dtype: Any) -> Schema:
    if isinstance(X, EncodedTable):
        return X.schema
    if isinstance(X, pd.DataFrame):
        return Schema.learn(X, dtype=dtype)
    return Schema(X.shape[1], dtype=dtype)


def _number_classes(y: Any) -> tuple[Array, Array]:
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuU"):
        y = np.asarray(y) if isinstance(y, pd.Series) else column_or_1d(y, warn=True)
        if pd.isna(y).any():
            raise ValueError("Input y contains NaN: every row needs a label.")
        check_classification_targets(y)
    labels, classes = pd.factorize(y, sort=True) if y.dtype == object else (None, np.unique(y))
    return classes, np.searchsorted(classes, y) if labels is None else labels


def _read_weights(sample_weight: Any, n_rows: int) -> Array:
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_rows, sample_weight)
    weights: Array = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows.")
    if weights.min() < 0:
        raise ValueError("Negative values in sample_weight are not allowed.")
    if not weights.any():
        raise ValueError("sample_weight is all zero: at least one weight must be positive.")
    # By a power of two, which is exact: sums can no longer overflow.
    scaled: Array = np.ldexp(weights, -np.frexp(weights.max())[1])
    return scaled
