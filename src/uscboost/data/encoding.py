"""A table as numbers: the schema learned from training rows, and the rows encoded by it.

Our estimators use this directly. `data.encoder` wraps it as a pipeline's step, for any model.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from uscboost.arrays import Array

MAX_INDICATORS = 100  # for one column; its rarer categories share one more


@dataclass(frozen=True)
class Nominal:
    """What training showed of a nominal column."""

    categories: dict[Any, int]  # with their numbers
    indicator: Array  # the one-hot column of each number and, last, of a missing value; or -1
    new: float = np.nan  # the number of a category that training did not see

    @classmethod
    def learn(cls, column: pd.Series, trust_declared: bool) -> "Nominal":
        values = _categorical(column)
        counts = np.bincount(values.codes + np.int64(1), minlength=len(values.categories) + 1)
        n_missing, counts, categories = counts[0], counts[1:], values.categories.tolist()
        if not trust_declared:
            categories, counts = list(compress(categories, counts)), counts[counts > 0]
        common = np.sort(np.argsort(-counts, kind="stable")[:MAX_INDICATORS])
        indicator = np.full(len(categories) + 1, len(common))
        indicator[common] = np.arange(len(common))
        indicator[-1] = len(common) + (len(categories) > len(common)) if n_missing else -1
        return cls({category: code for code, category in enumerate(categories)}, indicator)

    def with_new_as_rare(self) -> "Nominal":
        """A gap can mean something, so a new category must not pass for one."""
        size = len(self.categories)
        rare = MAX_INDICATORS if size > MAX_INDICATORS else -1
        if rare == self.indicator[-1]:  # neither has an indicator
            return self
        return replace(self, indicator=np.insert(self.indicator, size, rare), new=size)

    def codes(self, column: pd.Series) -> Array:
        """Category numbers, and NaN for a gap."""
        values = _categorical(column)
        known = [self.categories.get(category, self.new) for category in values.categories.tolist()]
        return np.asarray(np.take([*known, np.nan], values.codes))

    def numbered(self, column: pd.Series) -> pd.Categorical:
        """With two more categories, for new ones and for gaps, which CatBoost would refuse."""
        size = len(self.categories)
        codes = np.nan_to_num(replace(self, new=size).codes(column), nan=size + 1)
        return pd.Categorical.from_codes(codes.astype(int), range(size + 2))


@dataclass(frozen=True)
class Schema:
    """Which columns of a table are nominal, and their categories."""

    n_columns: int
    nominal: dict[int, Nominal] = field(default_factory=dict)
    dtype: Any = np.float32  # our trees'; other estimators get float64

    @classmethod
    def learn(
        cls, frame: pd.DataFrame, trust_declared: bool = True, dtype: Any = np.float32
    ) -> "Schema":
        """Text and category columns are nominal.

        Without `trust_declared`, a category that a dtype lists but no row holds is dropped: in
        cross-validation it could have come from the test fold.
        """
        if _all_numbers(frame):
            return cls(frame.shape[1], {}, dtype)
        nominal = {
            position: Nominal.learn(column, trust_declared)
            for position, (_, column) in enumerate(frame.items())
            if _is_nominal(column)
        }
        return cls(frame.shape[1], nominal, dtype)

    def encode(self, frame: pd.DataFrame) -> "EncodedTable":
        if not self.nominal and _all_numbers(frame):
            return EncodedTable(as_floats(frame.to_numpy(), self.dtype, frame.columns), self)
        values = np.empty(frame.shape)
        for position, (name, column) in enumerate(frame.items()):
            if position in self.nominal:
                values[:, position] = self.nominal[position].codes(column)
                continue
            try:
                values[:, position] = column.to_numpy(np.float64, na_value=np.nan)
            except (TypeError, ValueError) as error:
                raise ValueError(f"Column {name!r} must hold numbers: {error}") from error
        return EncodedTable(as_floats(values, self.dtype, frame.columns), self)

    @cached_property
    def n_categories(self) -> Array:
        """For each column; 0 for a numeric one."""
        counts = np.zeros(self.n_columns, np.int64)
        for position, nominal in self.nominal.items():
            counts[position] = max(len(nominal.indicator) - 1, 1)
        return counts

    @cached_property
    def sources(self) -> Array:
        """For each one-hot column, the table column that it comes from."""
        widths = np.ones(self.n_columns, np.int64)
        for position, nominal in self.nominal.items():
            widths[position] = nominal.indicator.max() + 1
        return np.repeat(np.arange(self.n_columns), widths)


@dataclass(frozen=True)
class EncodedTable:
    """Encoded rows. Our estimators accept one as X, so a fold is encoded once for all of them."""

    values: Array  # of the schema's dtype; a nominal column holds category numbers
    schema: Schema

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> "EncodedTable":
        return EncodedTable(self.values[rows], self.schema)

    def take(self, rows: Array) -> "EncodedTable":
        """These rows, with their part of the one-hot matrix if that is already made."""
        part = EncodedTable(self.values.take(rows, axis=0), self.schema)
        if self.schema.nominal and "one_hot" in vars(self):
            vars(part)["one_hot"] = self.one_hot.take(rows, axis=0)
        return part

    def astype(self, dtype: Any) -> "EncodedTable":
        if self.schema.dtype == dtype:
            return self
        return EncodedTable(as_floats(self.values, dtype), replace(self.schema, dtype=dtype))

    @cached_property
    def one_hot(self) -> Array:
        """The values with each nominal column spread over indicators."""
        if not self.schema.nominal:
            return self.values
        out = np.zeros((len(self), len(self.schema.sources)), self.values.dtype)
        starts = np.searchsorted(self.schema.sources, np.arange(self.schema.n_columns))
        for position, start in enumerate(starts):
            column = self.values[:, position]
            if nominal := self.schema.nominal.get(position):
                indicator = nominal.indicator[np.where(np.isnan(column), -1, column).astype(int)]
                rows = np.flatnonzero(indicator >= 0)
                out[rows, start + indicator[rows]] = 1.0
            else:
                out[:, start] = column
        return out


def from_other_frames(table: Any) -> Any:
    """A table or column of polars or Arrow as pandas', with its names. Others stay as they are."""
    return table.to_pandas() if hasattr(type(table), "to_pandas") else table


def as_floats(values: Array, dtype: Any, names: Any = None) -> Array:
    """NaN is allowed and infinity is not."""
    with np.errstate(over="ignore"):
        values = np.ascontiguousarray(values, dtype)
    if (infinite := np.isinf(values)).any():
        position = int(infinite.any(axis=0).argmax())
        name = position if names is None else names[position]
        raise ValueError(f"Column {name!r} holds infinity or a value too large for {values.dtype}.")
    return values


def _categorical(column: pd.Series) -> pd.Categorical:
    return column.array if isinstance(column.dtype, pd.CategoricalDtype) else pd.Categorical(column)


def _all_numbers(frame: pd.DataFrame) -> bool:
    """Are all its columns plain numpy ones, whose only gaps are NaN?"""
    return all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes)


def _is_nominal(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if column.dtype.kind in "mM":
        raise ValueError(
            f"Column {column.name!r} holds dates or times. Make it numeric or drop it."
        )
    numeric = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
    return pd.api.types.infer_dtype(column) not in numeric
