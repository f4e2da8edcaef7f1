"""The order of dates as people write them, or the reason that it is in doubt."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from uscboost.errors import InputError

_ADVICE = "Write times as numbers, or as 2024-01-31."
_EXCEL_MONTH = "%b-%y"
_RESPELLINGS = {r"^(Q[1-4])[-/ ]?(\d{4})$": r"\2\1", r"^(\d{4})[- ]?W(\d\d?)$": r"\1-W\2-1"}


def date_ranks(words: pd.Series, name: str) -> list[float]:
    """Every format that could have written the first word is tried on all of them."""
    spelled = words.replace(_RESPELLINGS, regex=True)
    with warnings.catch_warnings(action="ignore"):
        readings = {form: _read(spelled, form) for form in _formats(spelled[0])}
    form = max(readings, key=lambda form: readings[form].count())
    if (best := readings[form]).hasnans:
        word = words[best.isna()].iloc[0][:60]
        raise InputError(f"In the time column '{name}', '{word}' is not read as a date. {_ADVICE}")
    for doubt, others in _rivals(spelled, readings, form).items():
        if any(not other.hasnans and not other.rank().equals(best.rank()) for other in others):
            raise InputError(
                f"In the time column '{name}', dates such as '{words[0]}' could {doubt}, and "
                f"their order depends on it. {_ADVICE}"
            )
    return list(best.rank())


def _read(words: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(words, format=form, errors="coerce", utc=True)


def _rivals(
    words: pd.Series, readings: dict[str, pd.Series], form: str
) -> dict[str, list[pd.Series]]:
    """What else the words could mean, by the doubt that it raises."""
    best = readings[form]
    turned = {re.sub(r"^%[dm](.)%[dm](.)%y", r"%y\1%m\2%d", each) for each in readings}
    year_first = (_read(words, each) for each in turned.difference(readings))
    rivals = {
        "have the day or the month first": list(readings.values()),
        "have the year first": list(filter(_is_credible, year_first)),
    }
    # Days that are taken for years leave months out.
    if form == _EXCEL_MONTH and _widest_gap(12 * best.dt.year + best.dt.month) > 1:
        rivals["end in a day or in a year"] = [_read("2000 " + words, "%Y %b-%d")]  # a leap year
    # 68 is read as 2068 and 69 as 1969, which tears apart the years that lie around them.
    if "%y" in form and _widest_gap(best.dt.year) > 100 - np.ptp(best.dt.year):
        rivals["be in either century"] = [best.dt.year % 100]
    return rivals


def _widest_gap(numbers: pd.Series) -> int:
    return int(np.diff(np.unique(numbers)).max(initial=0))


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
    if re.fullmatch(r"[A-Za-z]{3}-\d\d", word):
        return [_EXCEL_MONTH]
    if re.match(r"\d{4}-W", word):
        return ["%G-W%V-%u"]
    if month := re.fullmatch(r"\d\d?([-/])\d{4}", word):
        return [f"%m{month[1]}%Y"]
    if re.match(r"\d{4}-\d\d", word):
        return ["ISO8601"]
    # pandas guesses no year of two digits, and never takes the day before the month after a year.
    whole = re.sub(r"^(\d\d?[-/. ]\w+[-/. ])\d\d\b", r"\g<1>2001", word)
    guesses = {guess_datetime_format(whole, first) for first in {False, not word[:4].isdigit()}}
    year = "%Y" if whole == word else "%y"
    return [guess.replace("%Y", year) for guess in guesses if guess] or ["ISO8601"]
