"""Durations as pandas, Python and spreadsheets write them: 1 days 02:30:00 and 26:30:00."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

SECONDS = "seconds"  # no cell has this unit, since `split_unit` gives the singular

# With one colon, 26:30 could be hours or minutes.
_AFTER_HOURS = r":[0-5][0-9]:[0-5][0-9](?:[.,][0-9]+)?"
_DAYS = r"-?[0-9]+ days?"
_DURATION = re.compile(rf"(?:{_DAYS},? \+?|-)?[0-9]+{_AFTER_HOURS}|{_DAYS}")
_TIME_OF_DAY = re.compile(rf"(?:[01]?[0-9]|2[0-4]){_AFTER_HOURS}")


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


def in_seconds(words: Sequence[str]) -> list[float]:
    """NaN for any other word, of which pandas would make something: it takes 5 for nanoseconds."""
    sure = [
        word.replace(", ", " ").replace(",", ".") if may_be_duration(word) else None
        for word in words
    ]
    return list(pd.to_timedelta(sure, errors="coerce").total_seconds())
