"""Grow a CART tree with exact Gini splits."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import helper, int64, kernel
from uscboost.trees.ranking import Ranked
from uscboost.trees.structure import NODE, Tree, make_leaf
from uscboost.trees.tally import Scratch, clear, new_scratch, tally

_PURE = float(np.finfo(np.float64).eps)
_TIE = 1e-12  # impurities this close, relatively, differ by rounding alone
_CELLS_WORTH_THREADS = 200_000
_NO_MISSING, _MISSING_LEFT, _MISSING_RIGHT = 0, 1, 2


class _Growth(NamedTuple):
    """A tree while it grows, breadth first."""

    max_depth: int
    seed: int
    weights: Array
    size: Array  # one element: the nodes made so far
    nodes: Array
    counts: Array
    spans: Array  # (nodes, 3): a node's start and stop in `rows`, and its depth
    rows: Array
    node_labels: Array  # the open node's labels and weights, gathered once for all features
    node_weights: Array
    impurities: Array  # each feature's best split of the open node: its impurity,
    cuts: Array  # and (the last code that goes left, where missing values go)


def grow_cart(ranked: Ranked, weights: Array, max_depth: int, seed: int, threads: int = 1) -> Tree:
    """Grow a tree on the rows of positive weight. `seed` breaks ties between features."""
    n_rows, n_features = ranked.X.shape
    capacity = min(2 * n_rows, 2 << min(max_depth, 40))
    growth = _Growth(
        max_depth,
        seed,
        weights,
        np.zeros(1, np.int64),
        np.zeros(capacity, NODE),
        np.zeros((capacity, ranked.n_classes)),
        np.empty((capacity, 3), np.int64),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows),
        np.empty(n_features),
        np.empty((n_features, 2), np.int64),
    )
    if threads > 1 and ranked.X.size >= _CELLS_WORTH_THREADS:
        _grow_with_threads(ranked, growth, threads)
    else:
        _grow_until(ranked, growth, new_scratch(ranked), 0, n_rows + 1)
    counts = growth.counts[: growth.size[0]].copy()
    nodes = growth.nodes.view(np.uint8)[: len(counts) * NODE.itemsize].copy().view(NODE)
    return Tree(nodes, counts, counts / counts.sum(axis=1, keepdims=True))


def _grow_with_threads(ranked: Ranked, growth: _Growth, threads: int) -> None:
    """Share out the features of large nodes. One thread sums a feature, so results are equal."""
    scratches = [new_scratch(ranked) for _ in range(threads)]
    large, node = _CELLS_WORTH_THREADS // ranked.X.shape[1], 0
    with ThreadPoolExecutor(threads) as pool:
        while (node := _grow_until(ranked, growth, scratches[0], node, large)) < growth.size[0]:
            search = partial(_search, ranked, growth, node, threads)
            list(pool.map(search, range(threads), scratches))
            _split(ranked, growth, node)
            node += 1


@kernel
def _grow_until(ranked: Ranked, growth: _Growth, scratch: Scratch, node: int, large: int) -> int:
    """Grow from `node` on. Stop at the end, or on opening a node of `large` rows, and name it."""
    if node == 0:
        _plant(growth)
    while node < growth.size[0]:
        if _open(ranked, growth, node):
            if growth.spans[node, 1] - growth.spans[node, 0] >= large:
                break
            _search(ranked, growth, node, int64(1), int64(0), scratch)
            _split(ranked, growth, node)
        node += 1
    return node


@helper
def _plant(growth: _Growth) -> None:
    count = 0
    for row in range(len(growth.weights)):
        growth.rows[count] = row
        count += growth.weights[row] > 0.0
    growth.spans[0, 0], growth.spans[0, 1], growth.spans[0, 2] = 0, count, 0
    growth.size[0] = 1


@helper
def _open(ranked: Ranked, growth: _Growth, node: int) -> bool:
    """Weigh a node's classes, and say whether to look for a split."""
    make_leaf(growth.nodes, node)
    rows, counts = growth.rows[growth.spans[node, 0] : growth.spans[node, 1]], growth.counts[node]
    labels, weights = growth.node_labels, growth.node_weights
    for i in range(len(rows)):
        labels[i], weights[i] = ranked.labels[rows[i]], growth.weights[rows[i]]
        counts[labels[i]] += weights[i]
    if growth.spans[node, 2] >= growth.max_depth:
        return False
    total, gini = 0.0, 0.0
    for label in range(len(counts)):
        total += counts[label]
    for label in range(len(counts)):
        gini += counts[label] / total * (1.0 - counts[label] / total)
    for i in range(len(rows)):
        weights[i] /= total  # products of tiny weights would underflow
    return gini > _PURE


@kernel
def _search(
    ranked: Ranked, growth: _Growth, node: int, stride: int, first: int, scratch: Scratch
) -> None:
    """Find the best split of the open node on every `stride`-th feature."""
    rows = growth.rows[growth.spans[node, 0] : growth.spans[node, 1]]
    labels, weights = growth.node_labels, growth.node_weights
    for feature in range(first, len(ranked.n_codes), stride):
        codes, n_codes = ranked.codes[feature], ranked.n_codes[feature]
        if ranked.n_classes == 2:  # the literal gives a second copy with its loops unrolled
            best = _best_split(codes, n_codes, rows, labels, weights, 2, scratch)
        else:
            best = _best_split(codes, n_codes, rows, labels, weights, ranked.n_classes, scratch)
        growth.impurities[feature], growth.cuts[feature, 0], growth.cuts[feature, 1] = best


@helper
def _best_split(
    codes: Array,
    n_codes: int,
    rows: Array,
    labels: Array,
    weights: Array,
    n_classes: int,
    scratch: Scratch,
) -> tuple[float, int, int]:
    count = tally(codes, n_codes, rows, labels, weights, n_classes, scratch)
    has_missing = False
    for label in range(n_classes):
        has_missing |= scratch.histogram[n_codes * n_classes + label] > 0.0
    best, best_code, best_side = np.inf, 0, _NO_MISSING
    for side in range(_MISSING_RIGHT * has_missing, has_missing - 1, -1):
        for label in range(n_classes):
            missing = scratch.histogram[n_codes * n_classes + label]
            scratch.left[label] = missing if side == _MISSING_LEFT else 0.0
            scratch.right[label] = missing if side == _MISSING_RIGHT else 0.0
        # With the missing values on the right, every known value may go left.
        n_cuts = count if side == _MISSING_RIGHT else count - 1
        impurity, code = _best_cut(count, n_cuts, n_classes, scratch)
        if impurity < best * (1.0 - _TIE):
            best, best_code, best_side = impurity, code, side
    clear(scratch.histogram, scratch.present, count, n_codes, n_classes)
    return best, best_code, best_side


@helper
def _best_cut(count: int, n_cuts: int, n_classes: int, scratch: Scratch) -> tuple[float, int]:
    """Each side is summed from its own end: total minus left would cancel small weights away."""
    histogram, present, right_impurity = scratch.histogram, scratch.present, scratch.per_cut
    left, right = scratch.left, scratch.right
    for cut in range(count - 1, -1, -1):
        right_impurity[np.uint64(cut)] = _weighted_gini(right, n_classes)
        for label in range(n_classes):
            right[label] += histogram[np.uint64(present[np.uint64(cut)] * n_classes + label)]
    best, to_beat, best_code = np.inf, np.inf, 0
    for cut in range(n_cuts):
        for label in range(n_classes):
            left[label] += histogram[np.uint64(present[cut] * n_classes + label)]
        impurity = _weighted_gini(left, n_classes) + right_impurity[cut]
        if impurity < to_beat:
            best, to_beat, best_code = impurity, impurity * (1.0 - _TIE), present[cut]
    return best, best_code


@helper
def _weighted_gini(weights: Array, n_classes: int) -> float:
    """Half of weight times Gini impurity, in a form that subtracts nothing."""
    total, pairs = weights[0], 0.0
    for label in range(1, n_classes):
        pairs += total * weights[label]
        total += weights[label]
    return float(pairs / total)


@helper
def _choose_feature(impurities: Array, seed: int) -> int:
    """The feature of least impurity, by lot among ties; -1 if none can split."""
    best = np.inf
    for impurity in impurities:
        best = min(best, impurity)
    chosen, highest_lot = -1, np.uint64(0)
    for feature in range(len(impurities)):
        if best < np.inf and impurities[feature] <= best * (1.0 + _TIE):
            lot = _scramble(_scramble(np.uint64(seed)) + np.uint64(feature))
            if lot >= highest_lot:
                chosen, highest_lot = feature, lot
    return chosen


@helper
def _scramble(state: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def _split(ranked: Ranked, growth: _Growth, node: int) -> None:
    """Apply the best split that `_search` found, if there is one."""
    feature = _choose_feature(growth.impurities, (growth.seed << 31) + node)
    if feature < 0:
        return
    start, stop, depth = growth.spans[node, 0], growth.spans[node, 1], growth.spans[node, 2]
    rows, side = growth.rows[start:stop], growth.cuts[feature, 1]
    n_left, threshold = _partition(
        ranked, feature, growth.cuts[feature, 0], side == _MISSING_LEFT, rows, growth.node_labels
    )
    left = growth.size[0]
    growth.size[0] += 2
    split = growth.nodes[node]
    split["feature"], split["threshold"] = feature, threshold
    split["first_child"], split["n_children"] = left, 2
    # Where training saw no missing value, one follows the larger side, as in scikit-learn.
    missing_left = 2 * n_left > len(rows) if side == _NO_MISSING else side == _MISSING_LEFT
    growth.nodes[left]["share"] = missing_left
    growth.nodes[left + 1]["share"] = not missing_left
    spans = growth.spans
    spans[left, 0], spans[left, 1], spans[left, 2] = start, start + n_left, depth + 1
    spans[left + 1, 0], spans[left + 1, 1], spans[left + 1, 2] = start + n_left, stop, depth + 1


@helper
def _partition(
    ranked: Ranked, feature: int, cut: int, missing_left: bool, rows: Array, spare: Array
) -> tuple[int, float]:
    """Put the left rows first, in order. Return their number and the midpoint of the gap."""
    codes, missing = ranked.codes[feature], ranked.n_codes[feature]
    n_left, n_right, next_code = 0, 0, missing
    for i in range(len(rows)):
        row, code = rows[i], int64(codes[rows[i]])
        goes_left = (code <= cut) | (missing_left & (code == missing))
        rows[np.uint64(n_left)] = spare[np.uint64(n_right)] = row
        n_left += int(goes_left)
        n_right += 1 - int(goes_left)
        next_code = min(next_code, code if code > cut else missing)
    for i in range(n_right):
        rows[n_left + i] = spare[i]
    below, above = -np.inf, np.inf
    for row in rows:  # X is far from the cache, so read only the two codes beside the cut
        if codes[row] == cut:
            below = max(below, ranked.X[row, feature])
        elif codes[row] == next_code and next_code != missing:
            above = min(above, ranked.X[row, feature])
    return n_left, below / 2.0 + above / 2.0
