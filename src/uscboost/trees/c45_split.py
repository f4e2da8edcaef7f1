"""Choose a node's split as C4.5 release 8 does. docs/methods.md states the rules."""

import math

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import helper
from uscboost.trees.ranking import Ranked, count_classes
from uscboost.trees.tally import LANES, Scratch, clear, list_present, weigh

SMALL = 1e-6  # J48 takes numbers this close as equal, and its trees depend on that
_MIN_GAP = 1e-5
_FLOAT32_STEP = float(np.finfo(np.float32).eps)
_TINY = 1e-100
_NO_SPLIT = -1.0
_LOG2_E = 1.0 / math.log(2.0)


@helper
def choose_split(
    ranked: Ranked,
    n_categories: Array,
    rows: Array,
    weights: Array,
    counts: Array,
    total: float,
    min_leaf: float,
    scratch: Scratch,
    labels: Array,
    found: Array,
) -> tuple[int, float]:
    """The feature to split on (-1 for none) and, for a numeric one, the threshold.

    `labels` (rows) and `found` (3, features) are room to work in.
    """
    n_classes = count_classes(ranked.many_classes)
    gains, ratios, cuts = found[0], found[1], found[2]
    for i in range(len(rows)):
        labels[i] = ranked.labels[rows[i]]
    at_node = _information(counts)
    for feature in range(len(n_categories)):
        if feature % LANES == 0:
            weigh(ranked.codes[feature:], rows, labels, weights, n_classes, scratch.histograms)
        histogram, codes = scratch.histograms[feature % LANES], ranked.codes[feature]
        n_codes, values = ranked.n_codes[feature], ranked.values[feature]
        count = list_present(histogram, codes, n_codes, rows, n_classes, scratch)
        known = _weigh_known(histogram, count, n_classes, scratch)
        min_side = max(min(0.1 * known / n_classes, 25.0), min_leaf)
        gain, branches, best, cut = _NO_SPLIT, 0.0, 0, np.inf
        if count > 1 and n_categories[feature]:
            gain, branches = _nominal_split(histogram, count, total, min_leaf, scratch)
        elif count > 1 and _has_rows(codes, n_codes, rows, 2.0 * min_side - SMALL):
            n_cuts = _admit_cuts(histogram, values, count, known, min_side, n_classes, scratch)
            if n_cuts:
                before = at_node if known > total - 1e-9 else _information(scratch.right)
                gain, best = _best_cut(
                    histogram, count, n_cuts, known, total, before, n_classes, scratch
                )
            if gain != _NO_SPLIT:
                branches = _xlog2x(scratch.per_cut[best]) + _xlog2x(known - scratch.per_cut[best])
                cut = _threshold(values, scratch.present[best], scratch.present[best + 1])
        clear(histogram, scratch.present, count, n_codes, n_classes)
        gains[feature], ratios[feature], cuts[feature] = gain, 0.0, cut
        if gain > 0.0:
            split_information = _xlog2x(total) - branches - _xlog2x(total - known)
            if split_information >= SMALL:
                ratios[feature] = gain * total / split_information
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
def _weigh_known(histogram: Array, count: int, n_classes: int, scratch: Scratch) -> float:
    """Put the class weights of the rows with a known value into `right`, and return their sum."""
    known = 0.0
    for label in range(n_classes):
        weight = 0.0
        for i in range(count):
            weight += histogram[np.uint64(scratch.present[i] * n_classes + label)]
        scratch.left[label], scratch.right[label] = 0.0, weight
        scratch.earlier[label] = 0.0
        known += weight
    return known


@helper
def _nominal_split(
    histogram: Array, count: int, total: float, min_leaf: float, scratch: Scratch
) -> tuple[float, float]:
    """The gain, and the sum of w log w over the branches."""
    n_classes = len(scratch.right)
    information, branches, large = _information(scratch.right), 0.0, 0
    for i in range(count):
        weight = 0.0
        for label in range(n_classes):
            part = histogram[scratch.present[i] * n_classes + label]
            information += _xlog2x(part)
            weight += part
        branches += _xlog2x(weight)
        large += weight > min_leaf - SMALL
    information -= branches
    gain = information / total if information >= SMALL else 0.0
    return gain if large >= 2 else _NO_SPLIT, branches


@helper
def _best_cut(
    histogram: Array,
    count: int,
    n_cuts: int,
    known: float,
    total: float,
    before: float,
    n_classes: int,
    scratch: Scratch,
) -> tuple[float, int]:
    """The highest gain of an admitted cut, less the penalty for having had a choice, and the cut.

    Logarithms are the cost here, so two exact shortcuts skip cuts that cannot be the best.
    """
    present, admitted = scratch.present, scratch.per_cut
    left, whole, earlier = scratch.left, scratch.right, scratch.earlier
    penalty = math.log(n_cuts) * _LOG2_E / total
    best_gain, best_cut, earlier_gain = max(penalty - 10 * SMALL, 0.0), -1, 0.0
    for cut in range(count - 1):
        # Gain is convex, so it has risen since the last measured cut by at most the weight moved
        # times the slope here. That slope is a logarithm, and log(x) <= x - 1.
        left_weight, rise = admitted[cut], 0.0
        for label in range(n_classes):
            left[label] += histogram[np.uint64(present[cut] * n_classes + label)]
            against = left_weight * (whole[label] - left[label]) + _TINY
            slope = left[label] * (known - left_weight) / against - 1.0
            rise += (left[label] - earlier[label]) * slope
        promising = rise * _LOG2_E > (best_gain - earlier_gain) * total
        if promising and left_weight and not _inside_run(histogram, cut, n_classes, scratch):
            after = _xlog2x(left_weight) + _xlog2x(known - left_weight)
            for label in range(n_classes):
                after -= _xlog2x(left[label]) + _xlog2x(whole[label] - left[label])
                earlier[label] = left[label]
            earlier_gain = (before - after) / total
            if earlier_gain > best_gain + SMALL:
                best_gain, best_cut = earlier_gain, cut
    return best_gain - penalty if best_gain - penalty >= SMALL else _NO_SPLIT, best_cut


@helper
def _inside_run(histogram: Array, cut: int, n_classes: int, scratch: Scratch) -> bool:
    """Gain is convex along a run of one class, so a cut inside one loses to a neighbour."""
    below, above = scratch.present[cut] * n_classes, scratch.present[cut + 1] * n_classes
    classes_beside = 0
    for label in range(n_classes):
        classes_beside += histogram[below + label] + histogram[above + label] > 0.0
    neighbours_admitted = cut > 0 and scratch.per_cut[cut - 1] > 0 and scratch.per_cut[cut + 1] > 0
    return bool(classes_beside == 1 and neighbours_admitted)


@helper
def _admit_cuts(
    histogram: Array,
    values: Array,
    count: int,
    known: float,
    min_side: float,
    n_classes: int,
    scratch: Scratch,
) -> int:
    """Count the admissible cuts. `per_cut` gets the left weight of each, and 0 for the others."""
    present, weight, n_cuts = scratch.present, 0.0, 0
    for cut in range(count - 1):
        for label in range(n_classes):
            weight += histogram[np.uint64(present[cut] * n_classes + label)]
        apart = _apart(values[present[cut]], values[present[cut + 1]])
        admissible = apart & (min(weight, known - weight) > min_side - SMALL)
        scratch.per_cut[cut] = weight if admissible else 0.0
        n_cuts += admissible
    scratch.per_cut[max(count - 1, 0)] = 0.0
    return n_cuts


@helper
def _apart(lower: np.float32, upper: np.float32) -> bool:
    excess = np.float64(upper) - np.float64(lower) - _MIN_GAP
    if abs(excess) > _FLOAT32_STEP * abs(upper):
        return bool(excess > 0.0)
    return _as_written(lower) + _MIN_GAP < _as_written(upper)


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
