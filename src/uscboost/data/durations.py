"""Durations as pandas, Python and spreadsheets write them: 1 days 02:30:00 and 26:30:00."""

import re
from collections.abc import Collection
from math import nan

SECONDS = "seconds"  # no cell has this unit, since `split_unit` gives the singular

# With one colon, 26:30 could be hours or minutes.
_AFTER_HOURS = r":([0-5]\d):([0-5]\d(?:[.,]\d+)?)"
_DURATION = re.compile(rf"(?=.)(?:(-?\d+) days?(?:,? |$))?(?:([+-]?)(\d+){_AFTER_HOURS})?")
_TIME_OF_DAY = re.compile(rf"(?:[01]?\d|2[0-4]){_AFTER_HOURS}")


def may_be_duration(word: str) -> bool:
    return bool(_DURATION.fullmatch(word))


def are_durations(words: Collection[str]) -> bool:
    """Whether most of the words are. Times of day are not, and whole days are plain amounts.

    >>> [are_durations(words) for words in (["2:30:00", "26:30:00"], ["2:30:00"], ["2 days"])]
    [True, False, False]
    """
    found = list(filter(may_be_duration, words))
    return (
        2 * len(found) > len(words)
        and any(":" in word for word in found)
        and not all(map(_TIME_OF_DAY.fullmatch, found))
    )


def read_seconds(word: str) -> float:
    """NaN for any other word. pandas 3.0.0 would misread those that follow one with nanoseconds."""
    if not (match := _DURATION.fullmatch(word)):
        return nan
    days, sign, hours, minutes, seconds = match.groups("0")
    clock = 3600 * float(hours) + 60 * float(minutes) + float(seconds.replace(",", "."))
    return 86400 * float(days) + (-clock if sign == "-" else clock)
