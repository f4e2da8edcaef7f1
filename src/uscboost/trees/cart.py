"""Grow a CART tree with exact splits."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.cart_split import MISSING_LEFT, NO_MISSING, best_split, choose_feature
from uscboost.trees.jit import helper, int64, kernel, lean_kernel
from uscboost.trees.ranking import Ranked, count_classes
from uscboost.trees.structure import NODE, Tree, finished_tree, make_leaf
from uscboost.trees.tally import LANES, Scratch, new_scratch, weigh

_PURE = float(np.finfo(np.float64).eps)
_CELLS_WORTH_THREADS = 200_000


class _Growth(NamedTuple):
    """A tree while it grows, breadth first."""

    max_depth: int
    entropy: bool | None  # None for Gini impurity
    feature_share: float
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


def grow_cart(
    ranked: Ranked,
    weights: Array,
    max_depth: int,
    criterion: str,
    feature_share: float,
    seed: int,
    threads: int = 1,
) -> Tree:
    """Grow a tree on the rows of positive weight. `seed` settles what is done at random."""
    entropy = criterion == "entropy" or None
    if threads == 1 or ranked.X.size < _CELLS_WORTH_THREADS:
        return Tree(*_grow(tuple(ranked), weights, max_depth, entropy, feature_share, seed))
    # Share out the features of large nodes. One thread sums a feature, so the tree is the same.
    growth = _plant(ranked, weights, max_depth, entropy, feature_share, seed)
    scratches = [new_scratch(ranked.n_codes, ranked.many_classes) for _ in range(threads)]
    large, node = _CELLS_WORTH_THREADS // ranked.X.shape[1], 0
    with ThreadPoolExecutor(threads) as pool:
        while (node := _grow_until(ranked, growth, scratches[0], node, large)) < growth.size[0]:
            search = partial(_search, ranked, growth, node, threads)
            list(pool.map(search, range(threads), scratches))
            _split(ranked, growth, node)
            node += 1
    return Tree(*finished_tree(growth.nodes[: growth.size[0]], growth.counts))


@kernel
def _grow(
    fields: tuple[Any, ...],
    weights: Array,
    max_depth: int,
    entropy: bool | None,
    feature_share: float,
    seed: int,
) -> tuple[Array, Array, Array]:
    """Takes and returns plain tuples, which cross from Python several times faster."""
    ranked = Ranked(*fields)
    growth = _plant(ranked, weights, max_depth, entropy, feature_share, seed)
    scratch = new_scratch(ranked.n_codes, ranked.many_classes)
    node = int64(0)
    while node < growth.size[0]:
        if _open(ranked, growth, node):
            _search(ranked, growth, node, int64(1), int64(0), scratch)
            _split(ranked, growth, node)
        node += 1
    return finished_tree(growth.nodes[: growth.size[0]], growth.counts)


@kernel
def _plant(
    ranked: Ranked,
    weights: Array,
    max_depth: int,
    entropy: bool | None,
    feature_share: float,
    seed: int,
) -> _Growth:
    n_rows, n_features = ranked.X.shape
    capacity = min(2 * n_rows, 2 << min(max_depth, 40))
    growth = _Growth(
        max_depth,
        entropy,
        feature_share,
        seed,
        weights,
        np.empty(1, np.int64),
        np.empty(capacity, NODE),
        np.empty((capacity, count_classes(ranked.many_classes))),
        np.empty((capacity, 3), np.int64),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows),
        np.empty(n_features),
        np.empty((n_features, 2), np.int64),
    )
    count = 0
    for row in range(n_rows):
        growth.rows[count] = row
        count += weights[row] > 0.0
    growth.spans[0, 0], growth.spans[0, 1], growth.spans[0, 2] = 0, count, 0
    growth.size[0], growth.nodes[0]["share"] = 1, 1.0
    return growth


@kernel
def _grow_until(ranked: Ranked, growth: _Growth, scratch: Scratch, node: int, large: int) -> int:
    """Grow from `node` on. Stop at the end, or on opening a node of `large` rows, and name it."""
    while node < growth.size[0]:
        if _open(ranked, growth, node):
            if growth.spans[node, 1] - growth.spans[node, 0] >= large:
                break
            _search(ranked, growth, node, int64(1), int64(0), scratch)
            _split(ranked, growth, node)
        node += 1
    return node


@helper
def _open(ranked: Ranked, growth: _Growth, node: int) -> bool:
    """Weigh a node's classes, and say whether to look for a split."""
    make_leaf(growth.nodes, node)
    rows, counts = growth.rows[growth.spans[node, 0] : growth.spans[node, 1]], growth.counts[node]
    labels, weights = growth.node_labels, growth.node_weights
    for label in range(len(counts)):
        counts[label] = 0.0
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


@lean_kernel
def _search(
    ranked: Ranked, growth: _Growth, node: int, stride: int, first: int, scratch: Scratch
) -> None:
    """Find the open node's best split on each feature of every `stride`-th group of them."""
    n_classes = count_classes(ranked.many_classes)
    rows = growth.rows[growth.spans[node, 0] : growth.spans[node, 1]]
    labels, weights, n_features = growth.node_labels, growth.node_weights, len(ranked.n_codes)
    for group in range(first * LANES, n_features, stride * LANES):
        weigh(ranked.codes[group:], rows, labels, weights, n_classes, scratch.histograms)
        for feature in range(group, min(group + LANES, n_features)):
            histogram, codes = scratch.histograms[feature - group], ranked.codes[feature]
            best = best_split(
                histogram, codes, ranked.n_codes[feature], rows, n_classes, growth.entropy, scratch
            )
            growth.impurities[feature], growth.cuts[feature, 0], growth.cuts[feature, 1] = best


@lean_kernel
def _split(ranked: Ranked, growth: _Growth, node: int) -> None:
    """Apply the best split that `_search` found, if there is one."""
    feature = choose_feature(growth.impurities, growth.feature_share, (growth.seed << 31) + node)
    if feature < 0:
        return
    start, stop, depth = growth.spans[node, 0], growth.spans[node, 1], growth.spans[node, 2]
    rows, side = growth.rows[start:stop], growth.cuts[feature, 1]
    n_left, threshold = _partition(
        ranked, feature, growth.cuts[feature, 0], side == MISSING_LEFT, rows, growth.node_labels
    )
    left = growth.size[0]
    growth.size[0] += 2
    split = growth.nodes[node]
    split["feature"], split["threshold"] = feature, threshold
    split["first_child"], split["n_children"] = left, 2
    # Where training saw no missing value, one follows the larger side, as in scikit-learn.
    missing_left = 2 * n_left > len(rows) if side == NO_MISSING else side == MISSING_LEFT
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
