"""Read new rows as a training table was read. Saved files refer to this module."""

import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from decimal import Decimal
from types import MappingProxyType
from typing import Any, Self

import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin

from uscboost.data.advice import few, together
from uscboost.data.cells import NA_WORDS, Notation, categories_of, is_nominal, loose, recoded
from uscboost.data.columns import as_numbers, typed
from uscboost.data.dataset import find_name, plain_name
from uscboost.data.drift import (
    LEAST_SHIFT,
    Mix,
    Profile,
    changed_mix,
    emptiness,
    mix,
    profile,
    shift,
    strays,
)
from uscboost.data.encoding import from_other_frames
from uscboost.data.header import column_names
from uscboost.data.screening import unfit_for_learning
from uscboost.errors import InputError

# Beside cells.NA_WORDS, pandas.read_csv takes these for gaps.
_GAPS_TO_PANDAS = {*NA_WORDS, "None", "-NaN", "-nan", "#NA"}
_PLAIN_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)")
_OTHER_TRUTH: dict[object, object] = {"false": 0, "true": 1, 0: "false", 1: "true"}


class PandasReadingWarning(UserWarning):
    """pandas may have read a column otherwise than training did."""


class FewRowsWarning(UserWarning):
    """Too few rows have a new category or a stray number for the column to have shifted."""


class RawColumns(TransformerMixin, BaseEstimator):
    """Picks the training columns by name, and reads their cells as the training file's were.

    Warns of a column whose values are unlike those of training.
    """

    layout: Mapping[str, Any] | None = None
    texts_: Sequence[str] = ()  # for a model that does its own encoding
    profiles_: Mapping[str, Profile | None] = MappingProxyType({})
    rests_: Mapping[str, Profile | None] = MappingProxyType({})
    mixes_: Mapping[str, Mix] = MappingProxyType({})
    whole_: Collection[str] = ()  # the columns of whole numbers
    _first: "RawColumns | None" = None  # as it was before it was fitted again

    def __init__(self, notation: Notation, layout: Mapping[str, Any] | None = None) -> None:
        self.notation = notation
        self.layout = layout

    def __sklearn_clone__(self) -> Self:
        return copy(self)  # with each column's kind, which new rows may not show

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """On a table that has been read: its columns are numbers, categories or plain text."""
        self.texts_ = [name for name, dtype in X.dtypes.items() if dtype == "str"]
        self.categories_: dict[str, Sequence[str] | None] = dict.fromkeys(X)
        profiles, rests, mixes, whole = {}, {}, {}, set()
        for name, column in X.items():
            if name in self.texts_:
                column = column.astype("category")
                if not unfit_for_learning(column):  # new identifiers are no news
                    self.categories_[name] = categories_of(column)
            elif is_nominal(column):
                column = column.cat.remove_unused_categories()  # such as a test file's
                self.categories_[name] = categories_of(column)
            elif not unfit_for_learning(column):
                profiles[name], rests[name] = profile(column)
                if not (column % 1 > 0).any():
                    whole.add(name)
            if name in profiles or self.categories_[name] is not None:
                mixes[name] = mix(column)
        self.profiles_, self.rests_, self.mixes_, self.whole_ = profiles, rests, mixes, whole
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> pd.DataFrame:
        """On raw rows, when a model is fitted again. Columns left out the first time stay out."""
        self._first = first = self._first or copy(self)
        frame, columns, styles = self._named(X), {}, dict(first.notation.styles or {})
        known = getattr(first, "categories_", {})  # older clones lack it
        names = dict.fromkeys((self.layout or {}).get("columns", known))
        respelled = {plain_name(name): name for name in names if name not in frame}
        with warnings.catch_warnings(action="ignore"):  # the rows need not be like the first
            for given, column in frame.items():
                name = given if given in names else respelled.get(plain_name(given), given)
                if name in known and not is_nominal(column):
                    columns[name] = first._read(column.rename(name))
                elif name in known or name not in names:
                    columns[name], style = typed(column, first.notation)
                    if style is not None:
                        styles[name] = style
            self.notation = replace(first.notation, styles=styles)
            return self.fit(pd.DataFrame(columns)).transform(X)

    def text_columns(self) -> tuple[str, ...]:
        known = self.categories_
        return tuple(name for name in known if known[name] is not None or name in self.texts_)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        frame = self._named(X)
        names, columns, problems = list(frame), {}, {}
        for name in self.categories_:
            try:
                found = name if name in frame else names[find_name("column", name, names)]
                columns[name] = self._read(frame[found].rename(name))
            except InputError as error:
                problems[name] = error
        if problems:
            raise together(problems)
        return pd.DataFrame(columns).reset_index(drop=True)

    def _named(self, X: Any) -> pd.DataFrame:
        X, width = from_other_frames(X), (self.layout or {}).get("array_width")
        if not isinstance(X, pd.DataFrame):
            if not width:
                raise TypeError("Pass a DataFrame: the model finds its columns by name.")
            X = pd.DataFrame(X.toarray() if issparse(X) else X)
            if X.shape[1] != width:
                raise ValueError(f"X has {X.shape[1]} columns, and the model was given {width}.")
        frame = X.set_axis(self._names(X.columns), axis=1)
        if frame.index.dtype.kind != "i" or not frame.index.is_unique:  # errors name a row by it
            frame = frame.reset_index(drop=True)
        return frame

    def _names(self, columns: pd.Index) -> list[str]:
        """Without a header, columns are known by their places, and the target may be left out."""
        layout = self.layout or {}
        if not layout.get("no_header") or list(columns) != list(range(len(columns))):
            return column_names(columns)
        features = [name for name in layout["columns"] if name != layout["target"]]
        for names in (layout["columns"], features):
            if len(names) == len(columns):
                return list(names)
        raise InputError(
            f"The model knows its columns by their places. It needs {len(features) + 1}, or "
            f"{len(features)} without the target, and the table has {len(columns)}."
        )

    def _read(self, column: pd.Series) -> pd.Series:
        known = self.categories_[column.name]
        if column.name not in self.texts_:
            return self._numbers(column) if known is None else self._categories(column, list(known))
        if known is None:
            return self.notation.texts(column.astype(object)).astype("str")
        return self._categories(column, list(known)).astype("str")

    def _numbers(self, column: pd.Series) -> pd.Series:
        name, numbers = column.name, as_numbers(column, self.notation)
        style = (self.notation.styles or {}).get(name, self.notation)
        stored = column.dtype.kind == "f"
        if stored and style.decimal == "," and name in self.whole_ and (numbers % 1 > 0).any():
            _warn_of_pandas(name, "has fractions, where a point set off thousands in training")
        if trained := self.profiles_.get(name):
            rest = self.rests_.get(name)
            shifted = shift(numbers, trained, rest)
            if warning := shifted or changed_mix(numbers, self.mixes_.get(name)):
                warnings.warn(warning, stacklevel=2)
            if not shifted and (warning := strays(numbers, trained, rest)):
                warnings.warn(warning, FewRowsWarning, stacklevel=2)
        return numbers

    def _categories(self, column: pd.Series, known: list[str]) -> pd.Series:
        """In the spelling that training had, if it had them."""
        name, exact, by_key = column.name, set(known), {self._key(word): word for word in known}
        if not is_nominal(column) and column.hasnans and (lost := exact & _GAPS_TO_PANDAS):
            _warn_of_pandas(name, f"has gaps, which may have been the category '{min(lost)}'")
        if column.dtype.kind in "biuf" and len(by_key) < len(known):
            _warn_of_pandas(name, "is not text, so codes such as 7 and 007 have become one")
        if set(by_key) in ({"false", "true"}, {0, 1}):  # databases export the one as the other
            by_key |= {_OTHER_TRUTH[key]: word for key, word in by_key.items()}
        texts = self.notation.texts(column.astype(object), exact)
        words = categories_of(texts)
        spelled = [word if word in exact else by_key.get(self._key(word), word) for word in words]
        read = recoded(texts.array.codes, spelled, texts)
        if unseen := [word for word in spelled if word not in exact]:
            count = texts.isin(unseen).sum()
            warnings.warn(
                f"Column '{name}' has categories that training did not see in {count:,} of "
                f"{len(texts):,} rows ({100 * count / len(texts):.3g}%): {few(unseen)}.",
                UserWarning if count > LEAST_SHIFT * len(texts) else FewRowsWarning,
                stacklevel=2,
            )
        if known and (warning := emptiness(read) or changed_mix(read, self.mixes_.get(name))):
            warnings.warn(warning, stacklevel=2)
        return read

    def _key(self, word: str) -> object:
        """pandas reads the codes 007, 250.10 and 2,5 as 7, 250.1 and 2.5."""
        number = word.replace(self.notation.decimal or ".", ".")
        return Decimal(number) if _PLAIN_NUMBER.fullmatch(number) else loose(word)


def _warn_of_pandas(name: str, sign: str) -> None:
    warnings.warn(
        f"Column '{name}' {sign}. If pandas read the file, pass dtype=str and "
        "keep_default_na=False, or use `uscboost predict`.",
        PandasReadingWarning,
        stacklevel=2,
    )
