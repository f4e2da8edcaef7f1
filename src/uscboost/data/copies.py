"""Rows that are identical, which flatter a model that is tested on a copy of what it has seen."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom

from uscboost.arrays import Array
from uscboost.data.advice import Advice

_MANY = 0.25  # of the rows of a class: copies beyond that share get a warning


def identical_rows(columns: dict[str, pd.Series], labels: Array) -> Array:
    """A number for each row, shared by the rows with the same features and label."""
    numbers = labels.astype(np.int64)
    for column in columns.values():
        codes, values = pd.factorize(column.array, use_na_sentinel=False)
        numbers, distinct = pd.factorize(numbers * len(values) + codes)
        if len(distinct) == len(numbers):
            break
    return np.asarray(numbers, np.int64)


def joined(groups: Array, others: Array) -> Array:
    """The smallest groups that split none of either kind."""
    size = 2 * len(groups)
    links = coo_array((np.ones(len(groups)), (groups, others + len(groups))), (size, size))
    parts = connected_components(links, directed=False)[1]
    return np.asarray(pd.factorize(parts[groups])[0], np.int64)


def copy_notes(
    copies: Array, labels: Array, classes: Sequence[object], groups: Array | None
) -> Iterator[str]:
    """`copies` is what `identical_rows` gives."""
    repeated = pd.Index(copies).duplicated()
    if not repeated.any():
        return
    sizes, repeats = np.bincount(labels), np.bincount(labels, repeated)
    own, others = repeats / sizes, (repeats.sum() - repeats) / (len(labels) - sizes)
    # By chance it is the large class that repeats itself. An oversampled one may fill half a table.
    telling = (repeats >= 10) & (sizes < 0.6 * len(labels))
    note = f"identical to an earlier one: {repeated.sum():,}."
    if groups is not None and len(np.unique(groups * len(copies) + copies)) == copies.max() + 1:
        yield f"Rows {note} No split has them in both training and test."
    else:
        yield Advice(
            f"{'Warning: rows' if (telling & (own > _MANY)).any() else 'Rows'} {note} If they are "
            "copies, they flatter the scores: with --group-duplicates, no split has them in both "
            "training and test."
        )
    for label in np.flatnonzero(telling & (own > others + 0.1))[:1]:
        yield (
            f"Warning: {own[label]:.0%} of the '{classes[label]}' rows repeat an earlier row, and "
            f"{others[label]:.0%} of the others. If the table was oversampled, use it as it was "
            "before: the copies distort every score and probability."
        )


def shared_row_notes(copies: Array, labels: Array, n_training: int) -> Iterator[str]:
    """Of the test rows that training has too. The training rows come first."""
    training, test = slice(n_training), slice(n_training, None)
    shared = np.isin(copies[test], copies[training])
    if not shared.any():
        return
    # A fresh row matches a training row about as often as one of those matches another.
    twins = pd.Index(copies[training]).duplicated(keep=False)
    rates = np.bincount(labels[training], twins) / np.bincount(labels[training])
    sizes = np.bincount(labels[test])
    harmless = np.clip(binom.isf(0.001, sizes, rates), 0.01 * sizes, _MANY * sizes)
    telling = (np.bincount(labels[test], shared) > harmless).any()
    yield (
        f"{'Warning: rows' if telling else 'Rows'} identical to a training row: {shared.sum():,} "
        f"of {len(shared):,}. If they are copies, they flatter the scores."
    )
