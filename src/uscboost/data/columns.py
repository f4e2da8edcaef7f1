"""Decide whether a column holds numbers or categories, and refuse one that is in between."""

import shlex

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.cells import (
    Notation,
    categories_of,
    counts_of,
    decimal_marks,
    read_numbers,
    spread,
)
from uscboost.errors import InputError

_WITH_UNIT = r"^[-+(<>~]?[$€£¥]? ?(-?[0-9](?:[0-9., ]*[0-9])?)[^0-9]{0,8}$"
_MANY = 10  # different numbers; fewer may well be codes


def typed(column: pd.Series, notation: Notation) -> pd.Series:
    """Floats, or categories of text."""
    numbers = notation.stored_numbers(column)
    if numbers is None:
        texts = notation.texts(column)
        if column.dtype == "category" or not _is_numeric(texts):
            return texts
        numbers = _parsed(texts, notation.decimal)
    return _finite(numbers)


def as_numbers(column: pd.Series, notation: Notation) -> pd.Series:
    """For a column that is known to hold numbers."""
    if column.dtype == bool:
        return column.astype(float)
    numbers = notation.stored_numbers(column)
    return _finite(
        _parsed(notation.texts(column), notation.decimal) if numbers is None else numbers
    )


def flag(name: str, value: object) -> str:
    """As it would be typed. Without the =, a value like -inf would be taken for a flag."""
    return f"--{name}{'=' if str(value).startswith('-') else ' '}{shlex.quote(str(value))}"


def _is_numeric(texts: pd.Series) -> bool:
    """Whether most rows, or most of many values, are numbers, be it with a unit."""
    words, counts = categories_of(texts), counts_of(texts)
    plain = _are_numbers(words)
    numberlike = plain | _are_numbers(words.str.replace(_WITH_UNIT, r"\1", regex=True))
    return bool(
        2 * counts[plain].sum() >= counts.sum() or numberlike.sum() > max(_MANY, len(words) / 2)
    )


def _are_numbers(words: pd.Series) -> Array:
    return np.asarray(read_numbers(words, ".").notna() | read_numbers(words, ",").notna())


def _parsed(texts: pd.Series, decimal: str) -> pd.Series:
    words = categories_of(texts)
    numbers = read_numbers(words, decimal or _own_decimal(words, texts.name))
    if len(stray := words[numbers.isna()]):
        rows = texts[texts.isin(stray)]
        word, name = rows.iloc[0], texts.name
        marks = decimal_marks(pd.Series([word]))[0]
        advice = (
            f"{flag('decimal', marks.pop())} if that is the file's decimal mark"
            if marks
            else f"{flag('missing', word)} if it stands for no value"
        )
        raise InputError(
            f"Column '{name}' holds numbers, but '{word}' in data row {rows.index[0] + 1:,} is not "
            f"one (such cells: {len(rows):,} of {texts.count():,}). Correct the cells, or add "
            f"{advice}, {flag('nominal', name)} if the values are categories, "
            f"or {flag('drop', name)}."
        )
    return spread(numbers, texts)


def _own_decimal(words: pd.Series, name: object) -> str:
    marks, either = decimal_marks(words)
    if not marks and len(either):
        raise InputError(
            f"Column '{name}' holds '{either.iloc[0]}', where the mark could set off decimals or "
            "thousands. Name the decimal mark: --decimal . or --decimal ,"
        )
    return "," if marks == {","} else "."


def _finite(numbers: pd.Series) -> pd.Series:
    if (huge := np.abs(numbers.to_numpy()) > np.finfo(np.float32).max).any():
        row, value = next(iter(numbers[huge].items()))
        raise InputError(
            f"Column '{numbers.name}' holds {value} in data row {row + 1:,}, which is too large to "
            f"fit on. Correct it, or add {flag('missing', value)} or {flag('drop', numbers.name)}."
        )
    return numbers
