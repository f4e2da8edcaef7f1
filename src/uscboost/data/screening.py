"""What would mislead a comparison: identifiers, dates and free text."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from uscboost.data.advice import Advice, few, flag
from uscboost.data.cells import categories_of, counts_of, is_nominal

_ENOUGH = 20  # values, before "all different" means anything
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z]|^(index|row|obs)$)|[a-z](ID|Id)$")
_CODE_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|zip|(zip|post|postal)?(?<!of.)code)$)|[a-z](ID|Id|Zip|(?<!Of)Code)$"
)
_ROWS_PER_CODE = 10  # with fewer, categories have little to teach
_ROW_NAMES = re.compile(r"(?i)row[ ._]?(names?|num|number|no)|unnamed: 0(\.\d+)?|\.\.\.1")
_DATE_NAME = re.compile(r"(?i:(^|[^a-z])(date|datetime|timestamp)($|[^a-z]))|[a-z]Date$")
_YEAR_NAME = re.compile(r"(?i)year|time")
_SERIES_NAME = re.compile(r"(?i)(age|year|month|week|day|time)s?")
_DIGIT = re.compile(r"\d")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATES = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})",
    rf"\d\d?[-. ]*{_MONTH}[-., ]*\d{{2,4}}",
    rf"{_MONTH}[-. ]+(?:\d\d?,? )?\d{{2,4}}",
]
_ANY_ENDING = r"(?:[ T,.].*)?"
_DATE = f"(?:{'|'.join(_DATES)}){_ANY_ENDING}"
_CLOCK = rf"\d\d?:\d\d(?::\d\d)?{_ANY_ENDING}"
_YEAR = r"(?:19|20)\d\d"
_PERIOD = rf"{_YEAR}(?:[-/]|[- ]?[QW])\d\d?|(?:\d\d?[-/]|Q[1-4][-/ ]?){_YEAR}"
_DATE_OR_CLOCK = re.compile(f"(?i){_DATE}|{_CLOCK}")
_DATE_OR_PERIOD = re.compile(f"(?i:{_DATE})|{_PERIOD}")


def unfit_for_learning(column: pd.Series) -> str:
    """What the column is, if it tells rows apart and describes none; otherwise empty."""
    if _ROW_NAMES.fullmatch(str(column.name)) and column.nunique() >= min(_ENOUGH, len(column)):
        return "an identifier"
    if not is_nominal(column):
        return "an identifier" if _is_serial(column) else ""
    if _is_mostly(_DATE_OR_CLOCK, column):
        return "a date or time"
    words, counts = categories_of(column), counts_of(column)
    if len(words) < _ENOUGH:
        return ""
    if len(words) > 0.5 * counts.sum() and np.mean([word.count(" ") for word in words]) >= 3:
        return "free text"
    return "an identifier" if len(words) > 0.9 * counts.sum() else ""


def possible_amount(texts: pd.Series) -> str:
    """An example, if many categories could be amounts in a form that is not read, as Rp9,900."""
    words = categories_of(texts)
    if len(words) < _ENOUGH or _ID_NAME.search(str(texts.name)):
        return ""
    with_digits = list(filter(_DIGIT.search, words))
    return with_digits[len(with_digits) // 2] if 2 * len(with_digits) > len(words) else ""


def may_be_codes(column: pd.Series) -> bool:
    """Whether its numbers may name things, as postcodes do. Two read alike either way."""
    if is_nominal(column) or not _CODE_NAME.search(str(column.name)):
        return False
    values = column.dropna().unique()
    return 2 < len(values) <= column.count() / _ROWS_PER_CODE and not (values % 1).any()


def tells_time(column: pd.Series) -> bool:
    """Whether it could put the rows in order, which a time of day cannot."""
    named = _DATE_NAME.search(str(column.name)) or _YEAR_NAME.fullmatch(str(column.name))
    return bool(named) or (is_nominal(column) and _is_mostly(_DATE_OR_PERIOD, column))


def _is_mostly(form: re.Pattern[str], column: pd.Series) -> bool:
    matches, counts = [bool(form.fullmatch(w)) for w in categories_of(column)], counts_of(column)
    return bool(counts[matches].sum() > 0.9 * counts.sum())


def dates_as_features(columns: dict[str, pd.Series]) -> Iterator[str]:
    if dates := [name for name in columns if _DATE_NAME.search(name)]:
        yield f"Warning: named like a date, and used as a feature: {few(dates)}."


def shared_identifiers(kept: dict[str, pd.Series], aside: dict[str, pd.Series]) -> Iterator[str]:
    """A warning of the first column by which several rows seem to be about one thing."""
    repeated = [n for n, column in kept.items() if _ID_NAME.search(n) and not column.is_unique]
    repeated += [
        name
        for name, column in aside.items()
        if _ID_NAME.search(name) and column.nunique() < 0.9 * column.count()
    ]
    if repeated:
        yield Advice(
            f"Warning: '{repeated[0]}' is named like an identifier, and has repeated values. If "
            f"rows that share one belong together, add {flag('group', repeated[0])}."
        )


def _is_serial(column: pd.Series) -> bool:
    values = column.to_numpy(np.float64)
    if len(values) < _ENOUGH or (values[:_ENOUGH] % 1 != 0).any():
        return False
    if _ID_NAME.search(str(column.name)):
        return bool(column.nunique() > 0.9 * len(values))
    steps = np.diff(values)
    steps *= np.sign(np.median(steps))
    # Row numbers have gaps where rows were filtered out, and start again where files were joined.
    # An age that starts again is that of a second series, such as the men's after the women's.
    restarts = 0 if _SERIES_NAME.fullmatch(str(column.name)) else 1
    in_order = (steps < 0).sum() <= restarts and (steps != 0).all()
    return bool(in_order and np.median(steps) <= 10)
