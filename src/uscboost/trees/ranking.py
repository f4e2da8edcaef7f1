"""Sort each column once, so that growing a tree needs only counting."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import frozen, helper, int64, kernel

_MISSING = 0xFFFFFFFF
_SIGN = 0x80000000
_INFINITY = 0x7F800000
_KEYS_A_SORT = 1 << 16  # sorting several short columns in one call saves Python's overhead


class Ranked(NamedTuple):
    """Training rows with each value replaced by its place in its column's order."""

    X: Array  # (rows, features), float32
    labels: Array  # (rows,), class numbers
    n_classes: int
    codes: Array  # (features, rows); a missing value has the code n_codes[feature]
    n_codes: Array  # (features,)
    values: Array  # (features, codes): the value behind each code; empty when runs are merged


def rank(X: Array, labels: Array, n_classes: int, merge_runs: bool, threads: int = 1) -> Ranked:
    """Rank the columns of X.

    With `merge_runs`, neighbouring values that hold rows of one and the same class share a code.
    Gini impurity is concave along such a run, so no cut inside it beats both of its ends, for any
    weights and any subset of the rows. That loses nothing, and leaves a column with at most two
    codes for each minority row, plus one.
    """
    n_rows, n_features = X.shape
    ranked = Ranked(
        frozen(X),
        labels.astype(np.uint32),
        n_classes,
        np.empty((n_features, n_rows), np.uint32),
        np.empty(n_features, np.int64),
        np.empty((n_features, 0 if merge_runs else n_rows), np.float32),
    )
    _transpose_sortable(ranked.X.view(np.uint32), ranked.codes)
    width = max(1, _KEYS_A_SORT // n_rows)

    def rank_block(first: int) -> None:
        keys = np.empty((min(width, n_features - first), n_rows), np.uint64)
        _pack_keys(ranked.codes, first, keys)
        keys.sort(axis=1)
        _assign_codes(ranked, first, keys)

    blocks = range(0, n_features, width)
    if threads > 1 and len(blocks) > 1:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(rank_block, blocks))
    else:
        for first in blocks:
            rank_block(first)
    return ranked


@helper
def _sortable(bits: int) -> int:
    """An integer that sorts as the float with these bits does; -0 equals 0 and NaN comes last."""
    magnitude = bits & (_SIGN - 1)
    if magnitude > _INFINITY:
        return _MISSING
    return _SIGN - magnitude if bits & _SIGN else _SIGN + magnitude


@kernel
def _transpose_sortable(bits: Array, out: Array) -> None:
    n_rows, n_features = bits.shape
    for start in range(0, n_rows, 128):  # a tile stays in the processor's cache
        for feature in range(n_features):
            for row in range(np.uint64(start), np.uint64(min(start + 128, n_rows))):
                out[feature, row] = _sortable(bits[row, feature])


@kernel
def _pack_keys(sortable: Array, first: int, keys: Array) -> None:
    """Value in the high half and row in the low: a plain sort is far faster than argsort."""
    for column in range(keys.shape[0]):
        for row in range(keys.shape[1]):
            keys[column, row] = (int64(sortable[first + column, row]) << 32) | row


@kernel
def _assign_codes(ranked: Ranked, first: int, keys: Array) -> None:
    for column in range(keys.shape[0]):
        feature = first + column
        order, codes = keys[column], ranked.codes[feature]
        known = len(order)
        while known > 0 and order[known - 1] >> 32 == _MISSING:
            known -= 1
        if ranked.values.shape[1]:
            count = _code_values(order[:known], ranked.X, feature, codes, ranked.values[feature])
        else:
            count = _code_runs(order[:known], ranked.labels, codes)
        for position in range(known, len(order)):
            codes[np.uint32(order[position])] = count
        ranked.n_codes[feature] = count


@helper
def _code_values(order: Array, X: Array, feature: int, codes: Array, values: Array) -> int:
    code, previous = -1, np.uint32(_MISSING)
    for key in order:
        row, value = np.uint32(key), np.uint32(key >> 32)
        code += value != previous
        previous = value
        codes[row] = code
        values[code] = X[row, feature]
    return code + 1


@helper
def _code_runs(order: Array, labels: Array, codes: Array) -> int:
    code, previous_label, start = -1, -1, 0
    while start < len(order):
        label = int64(labels[np.uint32(order[start])])
        stop, mixed = start + 1, False
        while stop < len(order) and order[stop] >> 32 == order[start] >> 32:
            mixed |= labels[np.uint32(order[stop])] != label
            stop += 1
        code += mixed | (label != previous_label)
        previous_label = -1 if mixed else int(label)
        for position in range(start, stop):
            codes[np.uint32(order[position])] = code
        start = stop
    return code + 1
