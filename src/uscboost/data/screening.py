"""Columns that would mislead a comparison: identifiers, dates, free text and leaks."""

import re

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.cells import categories_of, counts_of

_ENOUGH = 20  # values, before "all different" means anything
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z]|^index$|^unnamed: 0$)|[a-z](ID|Id)$")
_DATE_NAME = re.compile(r"(?i:(^|[^a-z])(date|datetime|timestamp)($|[^a-z]))|[a-z]Date$")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATES = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})",
    rf"\d\d?[-. ]*{_MONTH}[-., ]*\d{{2,4}}",
    rf"{_MONTH}[-. ]+(?:\d\d?,? )?\d{{2,4}}",
    r"\d\d?:\d\d(?::\d\d)?",
]
_DATE = rf"(?i)(?:{'|'.join(_DATES)})(?:[ T,.].*)?"
_LEAK_ERRORS = 0.05  # of the smallest class's rows


def unfit_for_learning(column: pd.Series) -> str:
    """What the column is, if it tells rows apart and describes none; otherwise empty."""
    if column.dtype != "category":
        return "an identifier" * _is_serial(column)
    words, counts = categories_of(column), counts_of(column)
    if counts[words.str.fullmatch(_DATE).to_numpy(bool)].sum() > 0.9 * counts.sum():
        return "a date or time"
    if len(words) < _ENOUGH:
        return ""
    if len(words) > 0.5 * counts.sum() and words.str.count(" ").mean() >= 3:
        return "free text"
    return "an identifier" * bool(len(words) > 0.9 * counts.sum())


def names_an_identifier(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def names_a_date(name: str) -> bool:
    return bool(_DATE_NAME.search(name))


def gives_label_away(column: pd.Series, labels: Array) -> bool:
    """Whether this column alone, or its gaps, tell the class of nearly every row."""
    counts = np.bincount(labels)
    if counts.min() < 5:  # so few rows stand apart by chance
        return False
    allowed = _LEAK_ERRORS * counts.min()
    if column.dtype == "category":
        codes = column.cat.codes.to_numpy(np.int64) + 1
        return bool(5 * codes.max() <= len(codes) and _outvoted(codes, labels) <= allowed)
    values = column.to_numpy()
    gaps = np.isnan(values)
    if gaps.any() and _outvoted(gaps.astype(np.int64), labels) <= allowed:
        return True
    apart = [1] if len(counts) == 2 else range(len(counts))
    return all(_overlap(values, labels == label) <= allowed for label in apart)


def _is_serial(column: pd.Series) -> bool:
    values = column.to_numpy()
    if len(values) < _ENOUGH or (values[:_ENOUGH] % 1 != 0).any():
        return False
    if names_an_identifier(str(column.name)):
        return bool(column.nunique() > 0.9 * len(values))
    steps = np.diff(values)
    return bool((steps > 0).all() and (steps == 1).mean() > 0.9)


def _outvoted(codes: Array, labels: Array) -> int:
    """The rows whose class is not the commonest one among rows with their code."""
    sizes = pd.DataFrame({"code": codes, "label": labels}).value_counts(sort=False)
    return len(codes) - int(sizes.groupby("code").max().sum())


def _overlap(values: Array, members: Array) -> int:
    """The rows that the range of the members' values puts on the wrong side."""
    own = values[members]
    inside = (values >= np.fmin.reduce(own)) & (values <= np.fmax.reduce(own))
    return int((inside != members).sum())
