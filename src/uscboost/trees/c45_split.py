"""Choose a node's split as C4.5 release 8 does. docs/methods.md states the rules."""

import math

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import helper
from uscboost.trees.ranking import Ranked
from uscboost.trees.tally import Scratch, clear, tally

SMALL = 1e-6  # J48 takes numbers this close as equal, and its trees depend on that
_MIN_GAP = 1e-5
_FLOAT32_STEP = float(np.finfo(np.float32).eps)
_NO_SPLIT = -1.0
_LOG2_E = 1.0 / math.log(2.0)


@helper
def choose_split(
    ranked: Ranked,
    n_categories: Array,
    rows: Array,
    weights: Array,
    total: float,
    min_leaf: float,
    scratch: Scratch,
) -> tuple[int, float]:
    """The feature to split on (-1 for none) and, for a numeric one, the threshold."""
    n_features, n_classes = len(n_categories), ranked.n_classes
    gains, ratios, cuts = np.empty(n_features), np.empty(n_features), np.empty(n_features)
    labels = np.empty(len(rows), np.uint32)
    for i in range(len(rows)):
        labels[i] = ranked.labels[rows[i]]
    for feature in range(n_features):
        codes, n_codes = ranked.codes[feature], ranked.n_codes[feature]
        count = tally(codes, n_codes, rows, labels, weights, n_classes, scratch)
        known = _weigh_known(count, n_classes, scratch)
        if n_categories[feature]:
            gain, branches, cuts[feature] = _nominal_split(count, total, min_leaf, scratch)
        else:
            min_side = max(min(0.1 * known / n_classes, 25.0), min_leaf)
            if _has_rows(codes, n_codes, rows, 2.0 * min_side - SMALL):
                values = ranked.values[feature]
                gain, branches, cuts[feature] = _numeric_split(
                    values, count, known, total, min_side, scratch
                )
            else:
                gain, branches = _NO_SPLIT, 0.0
        clear(scratch.histogram, scratch.present, count, n_codes, n_classes)
        split_information = _xlog2x(total) - branches - _xlog2x(total - known)
        gains[feature] = gain
        ratios[feature] = gain * total / split_information if split_information >= SMALL else 0.0
    feature = _best_ratio(gains, ratios, n_categories, len(ranked.labels))
    return feature, cuts[feature]


@helper
def _xlog2x(weight: float) -> float:
    return weight * math.log(weight) * _LOG2_E if weight >= SMALL else 0.0


@helper
def _information(class_weights: Array) -> float:
    """Weight times entropy, in bits."""
    total, parts = 0.0, 0.0
    for label in range(len(class_weights)):
        total += class_weights[label]
        parts += _xlog2x(class_weights[label])
    return _xlog2x(total) - parts


@helper
def _has_rows(codes: Array, missing: int, rows: Array, needed: float) -> bool:
    """J48 asks for enough rows with a known value, however much they weigh."""
    found = 0
    for i in range(len(rows)):
        found += codes[rows[i]] != missing
        if found >= needed:
            return True
    return False


@helper
def _weigh_known(count: int, n_classes: int, scratch: Scratch) -> float:
    """Put all rows with a known value on the right side, and return their weight."""
    known = 0.0
    for label in range(n_classes):
        weight = 0.0
        for i in range(count):
            weight += scratch.histogram[np.uint64(scratch.present[i] * n_classes + label)]
        scratch.left[label], scratch.right[label] = 0.0, weight
        known += weight
    return known


@helper
def _nominal_split(
    count: int, total: float, min_leaf: float, scratch: Scratch
) -> tuple[float, float, float]:
    """The gain, the sum of w log w over the branches, and no threshold."""
    n_classes = len(scratch.right)
    information, branches, large = _information(scratch.right), 0.0, 0
    for i in range(count):
        weight = 0.0
        for label in range(n_classes):
            part = scratch.histogram[scratch.present[i] * n_classes + label]
            information += _xlog2x(part)
            weight += part
        branches += _xlog2x(weight)
        large += weight > min_leaf - SMALL
    information -= branches
    gain = information / total if information >= SMALL else 0.0
    return gain if large >= 2 else _NO_SPLIT, branches, np.inf


@helper
def _numeric_split(
    values: Array, count: int, known: float, total: float, min_side: float, scratch: Scratch
) -> tuple[float, float, float]:
    """The gain after its penalty, the sum of w log w over the two sides, and the threshold."""
    histogram, present = scratch.histogram, scratch.present
    left, right, n_classes = scratch.left, scratch.right, len(scratch.left)
    n_cuts = _admit_cuts(values, count, known, min_side, scratch)
    admitted, before = scratch.per_cut, _information(right)
    best_gain, best_cut = 0.0, -1
    for cut in range(count - 1):
        classes_beside = 0
        for label in range(n_classes):
            part = histogram[np.uint64(present[cut] * n_classes + label)]
            following = histogram[np.uint64(present[cut + 1] * n_classes + label)]
            left[label] += part
            right[label] -= part
            classes_beside += part + following > 0.0
        # Gain is convex along a run of one class, so only the run's ends need their logarithms.
        inside_run = classes_beside == 1 and cut > 0 and admitted[cut - 1] and admitted[cut + 1]
        if admitted[cut] and not inside_run:
            gain = (before - _information(left) - _information(right)) / total
            if gain > best_gain + SMALL:
                best_gain, best_cut = gain, cut
    gain = best_gain - math.log(max(n_cuts, 1)) * _LOG2_E / total
    if gain < SMALL:
        return _NO_SPLIT, 0.0, np.inf
    branches = _xlog2x(admitted[best_cut]) + _xlog2x(known - admitted[best_cut])
    return gain, branches, _threshold(values, present[best_cut], present[best_cut + 1])


@helper
def _admit_cuts(values: Array, count: int, known: float, min_side: float, scratch: Scratch) -> int:
    """Count the admissible cuts. `per_cut` gets the left weight of each, and 0 for the others."""
    present, n_classes = scratch.present, len(scratch.left)
    weight, n_cuts = 0.0, 0
    for cut in range(count - 1):
        for label in range(n_classes):
            weight += scratch.histogram[np.uint64(present[cut] * n_classes + label)]
        lower, upper = values[present[cut]], values[present[cut + 1]]
        apart = upper - lower > 10 * _MIN_GAP or _as_written(lower) + _MIN_GAP < _as_written(upper)
        admissible = apart & (min(weight, known - weight) > min_side - SMALL)
        scratch.per_cut[cut] = weight if admissible else 0.0
        n_cuts += admissible
    scratch.per_cut[max(count - 1, 0)] = 0.0
    return n_cuts


@helper
def _as_written(value: np.float32) -> float:
    """The short decimal that became this float32, if there was one.

    In data with five decimals, such as glass, gaps sit exactly on the limit, and the last bits of
    the float64 decide what J48 does.
    """
    scale = math.pow(10.0, 6.0 - np.floor(math.log10(max(abs(float(value)), _MIN_GAP))))
    decimal = np.rint(value * scale) / scale
    return np.float64(decimal if np.float32(decimal) == value else value)


@helper
def _threshold(values: Array, below: int, above: int) -> float:
    """The largest training value not above the midpoint, allowing for float32's rounding."""
    low, high = int(below), int(above)
    lower, upper = np.float64(values[low]), np.float64(values[high])
    limit = (lower + upper) / 2.0 + max(SMALL, _FLOAT32_STEP * max(abs(lower), abs(upper)))
    while high - low > 1:
        middle = (low + high) >> 1
        if values[middle] <= limit:
            low = middle
        else:
            high = middle
    return np.float64(values[low])


@helper
def _best_ratio(gains: Array, ratios: Array, n_categories: Array, n_rows: int) -> int:
    many = 0.3 * n_rows - SMALL
    all_many = True
    for feature in range(len(gains)):
        all_many &= n_categories[feature] >= many and n_categories[feature] > 0
    gain_sum, counted = 0.0, 0
    for feature in range(len(gains)):
        few = n_categories[feature] == 0 or n_categories[feature] < many
        if gains[feature] != _NO_SPLIT and (few or all_many):
            gain_sum += gains[feature]
            counted += 1
    best, best_ratio = -1, 0.0
    for feature in range(len(gains) if counted else 0):
        if gains[feature] >= gain_sum / counted - 1e-3 and ratios[feature] > best_ratio + SMALL:
            best, best_ratio = feature, ratios[feature]
    return best
