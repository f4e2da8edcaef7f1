"""Find a node's best split, by Gini impurity or by entropy."""

import math

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import helper
from uscboost.trees.tally import Scratch, clear, list_present

NO_MISSING, MISSING_LEFT, MISSING_RIGHT = 0, 1, 2
_TIE = 1e-12  # impurities this close, relatively, differ by rounding alone


@helper
def best_split(
    histogram: Array,
    codes: Array,
    n_codes: int,
    rows: Array,
    n_classes: int,
    entropy: bool | None,
    scratch: Scratch,
) -> tuple[float, int, int]:
    """One feature's least impurity, the last code that goes left, and where missing values go."""
    count = list_present(histogram, codes, n_codes, rows, n_classes, scratch)
    has_missing = False
    for label in range(n_classes):
        has_missing |= histogram[n_codes * n_classes + label] > 0.0
    best, best_code, best_side = np.inf, 0, NO_MISSING
    for side in range(MISSING_RIGHT * has_missing, has_missing - 1, -1):
        for label in range(n_classes):
            missing = histogram[n_codes * n_classes + label]
            scratch.left[label] = missing if side == MISSING_LEFT else 0.0
            scratch.right[label] = missing if side == MISSING_RIGHT else 0.0
        # With the missing values on the right, every known value may go left.
        n_cuts = count if side == MISSING_RIGHT else count - 1
        impurity, code = _best_cut(histogram, count, n_cuts, n_classes, entropy, scratch)
        if impurity < best * (1.0 - _TIE):
            best, best_code, best_side = impurity, code, side
    clear(histogram, scratch.present, count, n_codes, n_classes)
    return best, best_code, best_side


@helper
def _best_cut(
    histogram: Array,
    count: int,
    n_cuts: int,
    n_classes: int,
    entropy: bool | None,
    scratch: Scratch,
) -> tuple[float, int]:
    """Each side is summed from its own end: total minus left would cancel small weights away."""
    present, right_impurity = scratch.present, scratch.per_cut
    left, right = scratch.left, scratch.right
    for cut in range(count - 1, -1, -1):
        right_impurity[np.uint64(cut)] = _impurity(right, n_classes, entropy)
        for label in range(n_classes):
            right[label] += histogram[np.uint64(present[np.uint64(cut)] * n_classes + label)]
    best, to_beat, best_code = np.inf, np.inf, 0
    for cut in range(n_cuts):
        for label in range(n_classes):
            left[label] += histogram[np.uint64(present[cut] * n_classes + label)]
        impurity = _impurity(left, n_classes, entropy) + right_impurity[cut]
        if impurity < to_beat:
            best, to_beat, best_code = impurity, impurity * (1.0 - _TIE), present[cut]
    return best, best_code


@helper
def _impurity(weights: Array, n_classes: int, entropy: bool | None) -> float:
    """None is a type of its own, so Gini's compiled code holds no trace of entropy."""
    if entropy is None:
        return _weighted_gini(weights, n_classes)
    return _weighted_entropy(weights, n_classes)


@helper
def _weighted_entropy(weights: Array, n_classes: int) -> float:
    """Weight times entropy. Each class in turn joins the others, so that nothing cancels."""
    total, information = weights[0], 0.0
    for label in range(1, n_classes):
        lighter, heavier = min(total, weights[label]), max(total, weights[label])
        total += weights[label]
        if lighter > 0.0:
            odds = lighter / heavier
            information += total * math.log1p(odds) - lighter * math.log(odds)
    return information


@helper
def _weighted_gini(weights: Array, n_classes: int) -> float:
    """Half of weight times Gini impurity, in a form that subtracts nothing."""
    total, pairs = weights[0], 0.0
    for label in range(1, n_classes):
        pairs += total * weights[label]
        total += weights[label]
    return float(pairs / total)


@helper
def choose_feature(impurities: Array, share: float, seed: int) -> int:
    """The offered feature of least impurity, at random among ties; -1 if no feature can split."""
    best, best_offered = np.inf, np.inf
    for feature in range(len(impurities)):
        best = min(best, impurities[feature])
        if share < 1.0 and _is_offered(feature, share, seed):
            best_offered = min(best_offered, impurities[feature])
    restricted = best_offered < np.inf  # if no offered feature can split, any other may
    best = best_offered if restricted else best
    chosen, highest_lot = -1, np.uint64(0)
    for feature in range(len(impurities)):
        if best < np.inf and impurities[feature] <= best * (1.0 + _TIE):
            lot = _scramble(_scramble(np.uint64(seed)) + np.uint64(feature))
            if lot >= highest_lot and (not restricted or _is_offered(feature, share, seed)):
                chosen, highest_lot = feature, lot
    return chosen


@helper
def _is_offered(feature: int, share: float, seed: int) -> bool:
    """Whether this node may use the feature: at random, with a chance of `share`."""
    lot = _scramble(_scramble(np.uint64(~seed)) + np.uint64(feature))
    return bool(lot < share * 2.0**64)


@helper
def _scramble(state: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))
