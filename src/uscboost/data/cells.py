"""What people type in cells: gaps, and spellings of one word.

Text is worked on once for each different value, in plain Python: a call to pandas' string methods
costs as much as hundreds of words, and a table may have thousands of columns.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.numerals import read_number
from uscboost.errors import InputError

NA_WORDS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "<null>")
MISSING = ("", "?", *NA_WORDS)
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_WHOLE = re.compile(r"(-?\d+)(?:[.,]00?)?")  # three zeros could be thousands
_SPACES = re.compile("[\\s\x00\u200b\ufeff]+")


class NumberStyle(NamedTuple):
    """How one column of text writes its numbers."""

    decimal: str = ""
    unit: str = ""
    gaps: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()  # such as <0.01
    ledger: bool = False  # so (5) is -5


@dataclass(frozen=True)
class Notation:
    """How one table writes its cells."""

    decimal: str = ""  # empty where each column must show its own
    missing: tuple[str, ...] = ()  # beside MISSING
    keep_na: bool = False
    styles: Mapping[str, NumberStyle] | None = None  # by column

    def texts(self, column: pd.Series, known: Collection[str] = ()) -> pd.Series:
        """The cells as categories of trimmed text. A `known` or declared category is no gap."""
        if is_nested(column):
            raise InputError(f"Column '{column.name}' holds lists or records, not single values.")
        usual = ("",) if is_nominal(column) else ("", "?") if self.keep_na else MISSING
        gaps = set(usual).union(*map(_spellings, self.missing)).difference(known)
        codes, values = pd.factorize(column.array)
        words = map(trimmed, np.asarray(values, object))
        return recoded(codes, [None if word in gaps else word for word in words], column)

    def stored_numbers(self, column: pd.Series) -> pd.Series | None:
        """The column as floats, if it holds numbers or durations and no text."""
        if is_duration(column):
            return pd.to_timedelta(column).dt.total_seconds().astype(np.float64)
        if column.dtype.kind not in "iuf" and (
            column.dtype != object or pd.api.types.infer_dtype(column) not in _NUMBER_KINDS
        ):
            return None
        values = column.to_numpy(np.float64, na_value=np.nan)
        numbers = pd.Series(values, column.index, name=column.name, copy=False)
        # -99.9 in 32 bits is another number than in 64.
        is_single = column.dtype.kind == "f" and column.dtype.itemsize == 4
        codes = np.array(self.gap_codes(), np.float32 if is_single else np.float64)
        return numbers.mask(np.isin(values, codes)) if len(codes) else numbers

    def gap_codes(self) -> list[float]:
        """The numbers among `missing`. They need not be typed with the table's decimal mark."""
        marks = ",." if self.decimal == "," else ".,"
        readings = ([read_number(word, mark) for mark in marks] for word in self.missing)
        codes = (other if isnan(own) else own for own, other in readings)
        return [code for code in codes if not isnan(code)]


def _spellings(gap: str) -> list[str]:
    """pandas saves the code -999 as -999.0 in a column that has empty cells."""
    if not (whole := _WHOLE.fullmatch(word := trimmed(gap))):
        return [word]
    return [whole[1] + zeros for zeros in ("", ".0", ",0", ".00", ",00")]


def is_nominal(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_nested(column: pd.Series) -> bool:
    return bool(column.dtype == object and not all(map(pd.api.types.is_hashable, column)))


def is_duration(column: pd.Series) -> bool:
    if column.dtype == object:
        return bool(pd.api.types.infer_dtype(column.dropna()) == "timedelta")
    return bool(column.dtype.kind == "m")


def categories_of(texts: pd.Series) -> list[str]:
    return list(texts.dtype.categories.tolist())


def counts_of(texts: pd.Series) -> Array:
    """The rows that hold each category."""
    codes = texts.array.codes
    return np.bincount(codes[codes >= 0], minlength=len(texts.dtype.categories))


def spread(values: Sequence[float], texts: pd.Series) -> pd.Series:
    """From a number for each category, the number for each row."""
    return pd.Series(np.append(values, np.nan)[texts.array.codes], texts.index, name=texts.name)


def truth_values(texts: pd.Series) -> pd.Series | None:
    """Ones and zeros, if every word is true or false."""
    words = [word.lower() for word in categories_of(texts)]
    return spread([w == "true" for w in words], texts) if set(words) <= {"true", "false"} else None


def recoded(codes: Array, words: Sequence[str | None], like: pd.Series) -> pd.Series:
    """A column with the word at each code. Equal words become one category."""
    categories = sorted({word for word in words if word is not None})
    places: dict[str | None, int] = {word: place for place, word in enumerate(categories)}
    merged = np.array([*(places.get(word, -1) for word in words), -1])
    values = pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype="str"))
    return pd.Series(values, like.index, name=like.name, copy=False)


def trimmed(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # a spreadsheet stores the code 7 as 7.0
        value = int(value)
    return _SPACES.sub(" ", normalize("NFC", str(value))).strip()


def loose(word: str) -> str:
    """A word without what differs between spellings: letter case and width, and a final stop."""
    return normalize("NFKC", word).casefold().removesuffix(".") or word


def merge_spellings(texts: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    """Give each word its commonest spelling. Also return the spellings that were replaced."""
    words, commonest = categories_of(texts), dict[str, str]()
    for place in np.argsort(-counts_of(texts), kind="stable"):
        commonest.setdefault(loose(words[place]), words[place])
    if len(commonest) == len(words):
        return texts, {}
    usual = [commonest[loose(word)] for word in words]
    replaced = {old: new for old, new in zip(words, usual, strict=True) if old != new}
    return recoded(texts.array.codes, usual, texts), replaced
