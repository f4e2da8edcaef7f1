"""Sort each column once, so that growing a tree needs only counting."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import frozen, helper, int64, kernel

_MISSING = 0xFFFFFFFF
_SIGN = 0x80000000
_INFINITY = 0x7F800000
_SMALL_NUMBERS = 1024
_KEYS_A_SORT = 1 << 16  # sorting several short columns in one call saves Python's overhead


class Ranked(NamedTuple):
    """Training rows with each value replaced by its place in its column's order."""

    X: Array  # (rows, features), float32
    labels: Array  # (rows,), class numbers
    many_classes: int | None  # None for two; see count_classes
    codes: Array  # (features, rows); a missing value has the code n_codes[feature]
    n_codes: Array  # (features,)
    values: Array  # (features, codes): the value behind each code; empty when runs are merged


def rank(X: Array, labels: Array, n_classes: int, merge_runs: bool, threads: int = 1) -> Ranked:
    """Rank the columns of X.

    With `merge_runs`, neighbouring values that hold rows of one and the same class share a code.
    Gini impurity and entropy are concave along such a run, so no cut inside it beats both of its
    ends, for any weights and any subset of the rows. That loses nothing, and leaves a column with
    at most two codes for each minority row, plus one.
    """
    n_rows, n_features = X.shape
    X, labels = frozen(X), labels.astype(np.uint32)
    codes, n_codes = np.empty((n_features, n_rows), np.uint32), np.empty(n_features, np.int64)
    values = np.empty((n_features, 0 if merge_runs else n_rows), np.float32)
    to_sort = _code_without_sorting(X, labels, codes, codes.view(np.float32), n_codes, values)

    def sort_block(features: Array) -> None:
        keys = _pack_keys(codes, features)
        keys.sort(axis=1)
        _code_sorted(X, labels, features, keys, codes, n_codes, values)

    width = max(1, _KEYS_A_SORT // n_rows)
    blocks = [to_sort[first : first + width] for first in range(0, len(to_sort), width)]
    if threads > 1 and len(blocks) > 1:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(sort_block, blocks))
    else:
        for block in blocks:
            sort_block(block)
    return Ranked(X, labels, None if n_classes == 2 else n_classes, codes, n_codes, values)


@helper
def count_classes(many_classes: int | None) -> int:
    """None is a type of its own, so two classes get their own code, with its loops unrolled."""
    return 2 if many_classes is None else many_classes


@kernel
def _code_without_sorting(
    X: Array, labels: Array, codes: Array, columns: Array, n_codes: Array, values: Array
) -> Array:
    """Code the columns of small whole numbers, and list the others.

    `columns` is the memory of `codes`, as floats. It holds each column until that is coded.
    """
    n_rows, n_features = X.shape
    for start in range(0, n_rows, 128):  # a tile stays in the processor's cache
        tile = X[start : start + 128]
        for feature in range(n_features):
            column = columns[feature, start:]
            for row in range(len(tile)):
                column[row] = tile[row, feature]
    table, others, n_others = np.empty(_SMALL_NUMBERS, np.int64), np.empty(n_features, np.int64), 0
    for feature in range(n_features):
        span = _small_span(columns[feature])
        if span:
            n_codes[feature] = _code_by_table(
                columns[feature], labels, table[:span], codes[feature], values[feature]
            )
        else:
            others[n_others] = feature
            n_others += 1
    return others[:n_others]


@helper
def _small_span(column: Array) -> int:
    """One more than the largest value, if all are small whole numbers; otherwise 0."""
    largest, all_small = np.int32(0), True
    for row in range(len(column)):  # without an early exit, this loop takes eight rows a step
        value = column[row]
        whole = np.int32(value if (value >= 0) & (value < _SMALL_NUMBERS) else np.float32(0))
        all_small &= np.float32(whole) == value
        largest = max(largest, whole)
    return int64(largest) + 1 if all_small else 0


@helper
def _code_by_table(column: Array, labels: Array, table: Array, codes: Array, values: Array) -> int:
    """`table` first gathers, as bits, the classes at each value, and then holds its code."""
    for value in range(len(table)):
        table[value] = 0
    for row in range(len(column)):
        table[np.uint32(column[row])] |= 1 << labels[row] if labels[row] < 62 else 3
    code, previous = -1, 0
    for value in range(len(table)):
        classes = table[value]
        if classes:
            mixed = classes & (classes - 1) != 0
            code += len(values) > 0 or mixed or classes != previous
            previous, table[value] = classes, code
            if len(values):
                values[code] = value
    for row in range(len(column)):
        codes[row] = table[np.uint32(column[row])]
    return code + 1


@helper
def _sortable(bits: int) -> int:
    """An integer that sorts as the float with these bits does; -0 equals 0 and NaN comes last."""
    magnitude = bits & (_SIGN - 1)
    if magnitude > _INFINITY:
        return _MISSING
    return _SIGN - magnitude if bits & _SIGN else _SIGN + magnitude


@kernel
def _pack_keys(bits: Array, features: Array) -> Array:
    """Value in the high half and row in the low: a plain sort is far faster than argsort."""
    keys = np.empty((len(features), bits.shape[1]), np.uint64)
    for place in range(len(features)):
        column, packed = bits[features[place]], keys[place]
        for row in range(len(column)):
            packed[row] = (_sortable(column[row]) << 32) | row
    return keys


@kernel
def _code_sorted(
    X: Array,
    labels: Array,
    features: Array,
    keys: Array,
    codes: Array,
    n_codes: Array,
    values: Array,
) -> None:
    for place in range(len(features)):
        feature, order, known = features[place], keys[place], keys.shape[1]
        while known > 0 and order[known - 1] >> 32 == _MISSING:
            known -= 1
        if values.shape[1]:
            count = _code_values(order[:known], X, feature, codes[feature], values[feature])
        else:
            count = _code_runs(order[:known], labels, codes[feature])
        for position in range(known, len(order)):
            codes[feature, np.uint32(order[position])] = count
        n_codes[feature] = count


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
