"""Weigh a node's rows by code and class: the step that CART and C4.5 share."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from uscboost.arrays import Array
from uscboost.trees.jit import helper, int64
from uscboost.trees.ranking import Ranked


class Scratch(NamedTuple):
    """One thread's working memory. `histogram` and the marks are all zero between uses."""

    histogram: Array  # weight at code * n_classes + class
    present: Array  # the codes that the node holds, ascending
    marks: Array  # a bit for each code
    marked_words: Array  # a bit for each word of `marks`
    per_cut: Array
    left: Array  # a weight for each class
    right: Array


def new_scratch(ranked: Ranked) -> Scratch:
    size = int(ranked.n_codes.max()) + 1
    return Scratch(
        np.zeros(size * ranked.n_classes),
        np.empty(size, np.uint32),
        np.zeros((size >> 6) + 1, np.int64),
        np.zeros((size >> 12) + 1, np.int64),
        np.empty(size),
        np.empty(ranked.n_classes),
        np.empty(ranked.n_classes),
    )


@helper
def tally(
    codes: Array,
    n_codes: int,
    rows: Array,
    labels: Array,
    weights: Array,
    n_classes: int,
    scratch: Scratch,
) -> int:
    """Fill the histogram, list the codes of known values in `present` and return their number.

    `labels` and `weights` run parallel to `rows`. The caller must `clear` afterwards.
    """
    histogram = scratch.histogram
    for i in range(len(rows)):
        histogram[np.uint64(codes[rows[i]] * n_classes + labels[i])] += weights[i]
    if n_codes <= 3 * len(rows):
        return _list_by_scan(histogram, n_codes, n_classes, scratch.present)
    return _list_by_marks(
        codes, n_codes, rows, scratch.marks, scratch.marked_words, scratch.present
    )


@helper
def clear(histogram: Array, present: Array, count: int, n_codes: int, n_classes: int) -> None:
    for label in range(n_classes):
        for i in range(count):
            histogram[np.uint64(present[i] * n_classes + label)] = 0.0
        histogram[n_codes * n_classes + label] = 0.0


@helper
def _list_by_scan(histogram: Array, n_codes: int, n_classes: int, present: Array) -> int:
    count = 0
    for code in range(n_codes):
        weight = 0.0
        for label in range(n_classes):
            weight += histogram[np.uint64(code * n_classes + label)]
        present[np.uint64(count)] = code
        count += weight > 0.0
    return count


@helper
def _list_by_marks(
    codes: Array, n_codes: int, rows: Array, marks: Array, marked_words: Array, present: Array
) -> int:
    """For a node much smaller than its column: a two-level bitmap sorts its codes."""
    for i in range(len(rows)):
        code = int64(codes[rows[i]])
        marks[code >> 6] |= 1 << (code & 63)
        marked_words[code >> 12] |= 1 << ((code >> 6) & 63)
    count = 0
    for group in range((n_codes >> 12) + 1):
        words, marked_words[group] = marked_words[group], 0
        while words:
            word = (group << 6) + trailing_zeros(words)
            words &= words - 1
            bits, marks[word] = marks[word], 0
            while bits:
                present[np.uint64(count)] = (word << 6) + trailing_zeros(bits)
                bits &= bits - 1
                count += 1
    return count - 1 if present[count - 1] == n_codes else count
