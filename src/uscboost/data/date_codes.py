"""Numbers that spell dates in a way that makes their size a false order."""

import re

import numpy as np

from uscboost.arrays import Array
from uscboost.data.cells import trimmed


def misleading_code(numbers: Array) -> str:
    """What they look like, or nothing if they can go by size."""
    if _end_in_years(numbers) or _end_in_short_years(numbers):
        return "dates with the year last"
    return "months or weeks without a leading zero" if _lack_zeros(numbers) else ""


def _are_years(numbers: Array) -> bool:
    return bool(((numbers >= 1900) & (numbers < 2100)).all())


def _end_in_years(numbers: Array) -> bool:
    """As 31012024 and 01.2024 do."""
    digits = (numbers * 10_000).round() if (numbers % 1).any() else numbers
    before, years = np.divmod(digits, 10_000)
    return _are_years(years) and len(set(before)) > 1


def _end_in_short_years(numbers: Array) -> bool:
    """As 310124 does. Of the two ends, the year is taken to be the one that varies less."""
    first, middle, last = numbers // 10_000, numbers // 100 % 100, numbers % 100
    month, day = sorted([first.max(), middle.max()])
    is_date = min(first.min(), middle.min()) >= 1 and month <= 12 and day <= 31
    return bool(is_date and np.ptp(last) < np.ptp(first))


def _lack_zeros(numbers: Array) -> bool:
    """As 2024.9 does beside 2024.11, and 20249 beside 202411."""
    parts = []
    for number in numbers:
        if not (found := re.fullmatch(r"(\d{4})\.?([1-9]\d?)", trimmed(number))):
            return False
        parts.append(found.groups())
    years, periods = np.array(parts, int).T
    # With its zero, .20 would be read as .2 too. But no year has a week 60.
    return bool(_are_years(years) and 10 < periods.max() <= 53 and {6, 7, 8, 9} & set(periods))
