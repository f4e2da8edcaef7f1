"""Columns that give the label away: an outcome recorded later, or whose row it is."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.advice import Advice, few, flag
from uscboost.data.cells import is_nominal

LEAK_WARNING = "Warning: the label can be read from one column alone"
_ERRORS = 0.05  # of the smallest class's rows
_FEWEST = 5  # rows of a class, or for each value; fewer stand apart by chance
_MANY = 20  # repeated values, before they may be people or places


def leak_notes(
    columns: dict[str, pd.Series], labels: Array, copies: Array, groups: Array | None
) -> Iterator[str]:
    """`copies` is what `identical_rows` gives."""
    smallest = np.bincount(labels).min()
    if smallest < _FEWEST:
        return
    allowed, original = int(_ERRORS * smallest), ~pd.Index(copies).duplicated()
    leaks = [
        name
        for name, column in columns.items()
        if _by_values(column, labels, allowed, original, groups)
        or _by_range(column, labels, allowed)
    ]
    if leaks:
        note = (
            f"{LEAK_WARNING}: {few(leaks)}. If that is not known at the time of prediction, "
            f"add {flag('drop', leaks[0])}."
        )
        if (columns[leaks[0]].value_counts() > 1).sum() >= _MANY:
            note += f" If it says whose row it is, add {flag('group', leaks[0])} instead."
        yield Advice(note)


def _by_values(
    column: pd.Series, labels: Array, allowed: int, original: Array, groups: Array | None
) -> bool:
    values = column.array.codes if is_nominal(column) else column.to_numpy()
    needed = _FEWEST * len(np.unique(values))
    if needed > len(values):
        return False
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    # A value of one row and its copies always agrees with that row, so those count as one value.
    shared = np.where(np.bincount(codes, original)[codes] > 1, codes + 1, 0)
    return _outvoted(shared, labels) <= allowed and needed <= _cases(codes, groups)


def _by_range(column: pd.Series, labels: Array, allowed: int) -> bool:
    """This also finds a class that only has gaps, since they lie in no other's range."""

    def stands_apart(members: Array) -> bool:
        own = np.sort(values[members])
        inside = (values >= own[allowed]) & (values <= own[-1 - allowed])
        return bool(inside.any() and (inside & ~members).sum() <= allowed)

    if is_nominal(column):
        return False
    values, n_classes = column.to_numpy(), labels.max() + 1
    return (any if n_classes == 2 else all)(stands_apart(labels == k) for k in range(n_classes))


def _cases(codes: Array, groups: Array | None) -> int:
    """A patient's height is one case, however many rows repeat it."""
    if groups is None:
        return len(codes)
    of_group = np.zeros(groups.max() + 1, codes.dtype)
    of_group[groups] = codes
    return len(of_group) if (of_group[groups] == codes).all() else len(codes)


def _outvoted(codes: Array, labels: Array) -> int:
    """The rows whose class is not the commonest one among rows with their code."""
    n_classes = labels.max() + 1
    sizes = np.bincount(codes * n_classes + labels, minlength=(codes.max() + 1) * n_classes)
    return len(codes) - int(sizes.reshape(-1, n_classes).max(axis=1).sum())
