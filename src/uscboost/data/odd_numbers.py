"""Numbers that would mislead some methods: too close together, or too far from the rest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.advice import Advice, few, flag
from uscboost.data.cells import is_nominal
from uscboost.data.drift import ROUNDING, STRAY_WIDTHS, far_out

_ENOUGH = 20  # distinct values, before their range means anything
_SAMPLE = 2000  # rows
_LEAST_GAP = 1e-5  # C4.5's; scikit-learn's is 1e-7
_NINES = {round(10**n - less, 2) for n in range(2, 10) for less in (0.01, 0.1, 1, 2, 3)}
_GAP_CODES = {-9, *_NINES, *(-code for code in _NINES)}  # surveys have 997 and 998 beside 999


def number_warnings(columns: dict[str, pd.Series], labels: Array) -> Iterator[str]:
    numeric = {name: column for name, column in columns.items() if not is_nominal(column)}
    if blurred := [name for name, column in numeric.items() if _needs_more_digits(column)]:
        yield (
            "Warning: trees hold seven digits, too few to tell these columns' values apart: "
            f"{few(blurred)}. Subtract a constant from each, such as its smallest value."
        )
    counts = np.bincount(labels)
    drawn = max(_SAMPLE, len(counts) * counts.min())  # by RUSBoost; more rows leave fewer gaps
    if crowded := [name for name, column in numeric.items() if _lacks_gaps(column, drawn)]:
        yield (
            f"Warning: most values lie within 0.00001 of the next in: {few(crowded)}. RUSBoost's "
            "C4.5 cannot cut between those, and scikit-learn's trees have a like limit, so they "
            "may score too low. Use a smaller unit, or the logarithm."
        )
    if coded := {name: codes for name, column in numeric.items() if (codes := _far_codes(column))}:
        places = few([f"{' or '.join(codes)} in {name}" for name, codes in coded.items()])
        missing = flag("missing", next(iter(coded.values()))[0])
        yield Advice(
            "Warning: some numbers lie far from the rest, and may be codes for no value: "
            f"{places}. Codes mislead methods such as logistic regression. If these are codes, "
            f"empty the cells or add {missing}, which applies to every column."
        )


def possible_slip(column: pd.Series) -> float | None:
    """The furthest of up to three values at one end that are nowhere near the others."""
    if is_nominal(column):
        return None
    ascending = np.unique(column.dropna())
    for values in (ascending, ascending[::-1]):
        for n_others in range(max(_ENOUGH, len(values) - 3), len(values)):
            low, high = sorted(values[[0, n_others - 1]])
            if far_out(values[n_others], low, high, STRAY_WIDTHS):
                return None if _far_codes(column) else float(values[-1])  # codes have a warning
    return None


def _needs_more_digits(column: pd.Series) -> bool:
    values = column.to_numpy()[:: 1 + len(column) // _SAMPLE]
    distinct = np.unique(values.round(10))  # 0.1 + 0.2 is meant to be 0.3
    return bool(len(np.unique(distinct.astype(np.float32))) < 0.9 * len(distinct))


def _lacks_gaps(column: pd.Series, n_rows: int) -> bool:
    """Whether over half the values in so many rows form one run that C4.5 would not cut."""
    values = np.unique(column.iloc[:: max(1, len(column) // n_rows)].dropna())
    gaps = np.diff(values)
    gaps = gaps[gaps > ROUNDING * np.abs(values[1:])]  # less is noise, or wants more digits
    runs = np.diff(np.flatnonzero(np.r_[True, gaps > _LEAST_GAP, True])) - 1
    return bool(2 * runs.max() > len(gaps))


def _far_codes(column: pd.Series) -> list[str]:
    """Such as -999, if further from the other values than those are from each other."""
    values = column.to_numpy()
    if _GAP_CODES.isdisjoint(np.round([np.nanmin(values), np.nanmax(values)], 2)):
        return []
    coded = np.isin(values.round(2), list(_GAP_CODES))
    low, high = column[~coded].min(), column[~coded].max()
    far = coded & (low < high) & far_out(values, low, high)
    return [f"{code:.11g}" for code in np.unique(values[far].round(2))]
