"""Rows made by SMOTE or its kin, each of which lies on the line between two rows of its class."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from uscboost.arrays import Array
from uscboost.data.cells import is_nominal

_SAMPLE = 50  # rows of a class
_NEIGHBOURS = 40
_MOST_COLUMNS = 50
_STRAIGHT = -1 + 1e-11  # a cosine
_EXCESS = 10  # lines; rows crowded on a curve line up too, but in every class


def synthetic_notes(
    columns: dict[str, pd.Series], labels: Array, classes: Sequence[object]
) -> Iterator[str]:
    numeric = [column.to_numpy() for column in columns.values() if not is_nominal(column)]

    @cache
    def lines(label: int) -> int:
        rows = np.flatnonzero(labels == label)
        # Whole numbers were rounded off the line, and SMOTE takes no gaps.
        fractional = (each for each in (values[rows] for values in numeric) if _has_fractions(each))
        chosen = list(islice(fractional, _MOST_COLUMNS))
        return _lines(np.array(chosen, np.float64).T) if len(chosen) > 1 else 0

    sizes = np.bincount(labels)
    for label, size in enumerate(sizes):
        peers = [other for other in np.flatnonzero(sizes > 0.8 * size) if other != label]
        if peers and lines(label) > _EXCESS and lines(label) > _EXCESS + min(map(lines, peers)):
            yield (
                f"Warning: many '{classes[label]}' rows lie exactly between two others, as those "
                "from SMOTE do. If the table was oversampled, use it as it was before: synthetic "
                "rows distort every score and probability."
            )
            return


def _has_fractions(values: Array) -> bool:
    return bool(np.isfinite(values).all() and (values % 1).any() and np.ptp(values))


def _lines(rows: Array) -> int:
    """In how many directions the sampled rows lie between two of their neighbours.

    A rule, such as tax in proportion to price, puts many rows on lines, but all in one direction.
    """
    rows = np.ascontiguousarray(rows / np.ptp(rows, axis=0))
    sample = rows[np.linspace(0, len(rows) - 1, min(_SAMPLE, len(rows)), dtype=int)]
    directions = set()
    for row in sample:
        distances = cdist([row], rows)[0]
        apart = np.flatnonzero(distances)
        near = apart[np.argsort(distances[apart])[:_NEIGHBOURS]]
        ways = (rows[near] - row) / distances[near, None]
        for nearer, farther in np.argwhere(ways @ ways.T < _STRAIGHT)[:1]:
            if not _is_simple(distances[near[nearer]] / distances[near[farther]]):
                directions.add(tuple(abs(ways[nearer]).round(3)))
    return len(directions)


def _is_simple(ratio: float) -> bool:
    """Rounded measurements line up by chance, at even steps. SMOTE's steps are random."""
    return abs(Fraction(ratio).limit_denominator(20) - ratio) < 1e-4
