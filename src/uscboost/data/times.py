"""The order of rows in time, from a column of dates or numbers."""

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.cells import Notation, categories_of, is_nominal, spread, trimmed
from uscboost.data.columns import as_numbers
from uscboost.data.date_codes import misleading_code
from uscboost.data.dates import date_ranks
from uscboost.data.numerals import is_number
from uscboost.errors import InputError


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
            times = spread(date_ranks(pd.Series(words), str(column.name)), texts)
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
