"""The order of rows in time, from a column of dates or numbers."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from uscboost.arrays import Array
from uscboost.data.cells import Notation, categories_of, is_nominal, spread, trimmed
from uscboost.data.columns import as_numbers
from uscboost.data.date_codes import misleading_code
from uscboost.data.numerals import is_number
from uscboost.errors import InputError

_ADVICE = "Write times as numbers, or as 2024-01-31."


def moments(column: pd.Series, notation: Notation) -> Array:
    """For each row, how many different times come before its own."""
    in_order = column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype)
    in_order |= is_nominal(column) and column.cat.ordered
    times = column if in_order else notation.stored_numbers(column)
    if times is None:
        texts = notation.texts(column.astype(object))
        words = categories_of(texts)
        if all(map(is_number, words)):
            times = as_numbers(column, notation)
        else:
            times = spread(_date_ranks(pd.Series(words), str(column.name)), texts)
    if times.hasnans:
        raise InputError(
            f"The time column '{column.name}' is empty in data row {times.isna().idxmax() + 1:,} "
            f"(such rows: {times.isna().sum():,}). Give every row a time."
        )
    ranks, distinct = pd.factorize(times, sort=True)
    if distinct.dtype.kind == "f" and (kind := misleading_code(distinct.to_numpy())):
        raise InputError(
            f"In the time column '{column.name}', numbers such as {column.iloc[0]} look like "
            f"{kind}, so their size is not their order. Write them as 2024-01-31."
        )
    return np.asarray(ranks, np.int64)


def span(column: pd.Series, ranks: Array) -> str:
    """Shows a misreading that no rule could."""
    first, last = map(trimmed, column.iloc[[ranks.argmin(), ranks.argmax()]])
    return f"'{column.name}' runs from {first} to {last}, in {ranks.max() + 1:,} different times."


def _date_ranks(words: pd.Series, name: str) -> list[float]:
    """Every format that could have written the first word is tried on all of them."""
    with warnings.catch_warnings(action="ignore"):
        formats = _formats(words[0])
        turned = {re.sub(r"^%[dm](.)%[dm](.)%y", r"%y\1%m\2%d", each) for each in formats}
        readings, year_first = (
            [pd.to_datetime(words, format=each, errors="coerce", utc=True) for each in some]
            for some in (formats, turned.difference(formats))
        )
    best = max(readings, key=pd.Series.count)
    if best.hasnans:
        word = words[best.isna()].iloc[0][:60]
        raise InputError(f"In the time column '{name}', '{word}' is not read as one. {_ADVICE}")
    rivals = {"day or the month": readings, "year": list(filter(_is_credible, year_first))}
    for first, others in rivals.items():
        if any(not other.hasnans and not other.rank().equals(best.rank()) for other in others):
            raise InputError(
                f"In the time column '{name}', dates such as '{words[0]}' could have the {first} "
                f"first, and their order depends on it. {_ADVICE}"
            )
    return list(best.rank())


def _is_credible(dates: pd.Series) -> bool:
    """Days that are taken for years span decades, and taken for months may all be January."""
    return bool(np.ptp(dates.dt.year) < 20 and dates.dt.month.nunique() > 1)


def _formats(word: str) -> list[str]:
    if clock := re.fullmatch(r"(?i)(.+) \d\d?:\d\d(:\d\d)?( ?)[AP]M", word):  # pandas fails on PM
        day, seconds, space = clock.groups()
        days = [each.replace("ISO8601", "%Y-%m-%d") for each in _formats(day)]
        return [f"{each} %I:%M{':%S' if seconds else ''}{space}%p" for each in days]
    if re.fullmatch(r"\d{4} ?-?Q[1-4]|[^\W\d]+[-. ]+\d{4}", word):  # 2024Q1, Jan 2024
        return ["mixed"]
    if month := re.fullmatch(r"\d\d?([-/])\d{4}", word):
        return [f"%m{month[1]}%Y"]
    if re.match(r"\d{4}-\d\d", word):
        return ["ISO8601"]
    # pandas guesses no year of two digits, and never takes the day before the month after a year.
    whole = re.sub(r"^(\d\d?[-/. ]\w+[-/. ])\d\d\b", r"\g<1>2001", word)
    guesses = {guess_datetime_format(whole, first) for first in {False, not word[:4].isdigit()}}
    year = "%Y" if whole == word else "%y"
    return [guess.replace("%Y", year) for guess in guesses if guess] or ["ISO8601"]
