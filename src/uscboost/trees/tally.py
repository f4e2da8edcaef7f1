"""Weigh a node's rows by code and class: the step that CART and C4.5 share."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from uscboost.arrays import Array
from uscboost.trees.jit import helper, int64, kernel
from uscboost.trees.ranking import count_classes

LANES = 4  # features weighed in one pass: their additions do not wait for each other
_CACHED_WEIGHTS = 1 << 17  # histograms that outgrow the processor's cache are filled one at a time


class Scratch(NamedTuple):
    """One thread's working memory. The histograms and marks are all zero between uses."""

    histograms: Array  # for each lane, the weight at code * n_classes + class
    present: Array  # the codes that the node holds, ascending
    marks: Array  # a bit for each code
    marked_words: Array  # a bit for each word of `marks`
    per_cut: Array
    left: Array  # a number for each class
    right: Array
    earlier: Array


@kernel
def new_scratch(n_codes: Array, many_classes: int | None) -> Scratch:
    size, n_classes = 1, count_classes(many_classes)
    for count in n_codes:
        size = max(size, count + 1)
    per_class = np.empty(3 * n_classes + 32)[16:]  # padded, or threads would share a cache line
    scratch = Scratch(
        np.empty((LANES, size * n_classes + 8)),
        np.empty(size, np.uint32),
        np.empty((size >> 6) + 1, np.int64),
        np.empty((size >> 12) + 17, np.int64),
        np.empty(size),
        per_class[:n_classes],
        per_class[n_classes : 2 * n_classes],
        per_class[2 * n_classes : 3 * n_classes],
    )
    scratch.histograms.fill(0.0)
    scratch.marks.fill(0)
    scratch.marked_words.fill(0)
    return scratch


@helper
def weigh(
    codes: Array, rows: Array, labels: Array, weights: Array, n_classes: int, histograms: Array
) -> None:
    """Fill a histogram for each of the first LANES features of `codes`. `clear` each after use.

    `labels` and `weights` run parallel to `rows`.
    """
    if len(codes) >= LANES and histograms.size <= _CACHED_WEIGHTS:
        for i in range(len(rows)):
            row, label, weight = rows[i], labels[i], weights[i]
            for lane in range(LANES):
                histograms[lane, np.uint64(codes[lane, row] * n_classes + label)] += weight
    else:
        for lane in range(min(len(codes), LANES)):
            histogram, column = histograms[lane], codes[lane]
            for i in range(len(rows)):
                histogram[np.uint64(column[rows[i]] * n_classes + labels[i])] += weights[i]


@helper
def list_present(
    histogram: Array, codes: Array, n_codes: int, rows: Array, n_classes: int, scratch: Scratch
) -> int:
    """List the codes of the node's known values in `present`, and return their number."""
    if n_codes <= 3 * len(rows):
        return _list_by_scan(histogram, n_codes, n_classes, scratch.present)
    return _list_by_marks(
        codes, n_codes, rows, scratch.marks, scratch.marked_words, scratch.present
    )


@helper
def clear(histogram: Array, present: Array, count: int, n_codes: int, n_classes: int) -> None:
    for i in range(count):
        for label in range(n_classes):
            histogram[np.uint64(present[i] * n_classes + label)] = 0.0
    for label in range(n_classes):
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
