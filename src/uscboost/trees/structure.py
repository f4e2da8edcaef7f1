"""A fitted tree, in the one form that CART and C4.5 both take, and prediction from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import allocating_helper, frozen, helper, int64, kernel

# Nodes are stored breadth first. A leaf is its own first child and has an
# infinite threshold, so that descending needs no test for leaves.
NODE = np.dtype(
    [
        ("feature", np.uint32),
        ("first_child", np.uint32),
        ("n_children", np.uint32),
        ("nominal", np.uint32),  # one child for each category; otherwise left is <= threshold
        ("threshold", np.float64),
        ("share", np.float64),  # how much of a row comes here if the parent's value is missing
    ],
    align=True,
)
_BLOCK = 256
_CACHED_VALUES = 1 << 19


class Tree(NamedTuple):
    nodes: Array
    counts: Array  # (nodes, classes): training weight
    proba: Array  # (nodes, classes)

    def predict_proba(self, X: Array) -> Array:
        out = np.empty((len(X), self.proba.shape[1]))
        _predict_proba(self.nodes, self.proba, frozen(X), out)
        return out

    def n_leaves(self) -> int:
        return int((self.nodes["n_children"] == 0).sum())

    def importances(self, n_features: int, impurity: Callable[[Array], Array]) -> Array:
        """Each feature's share of the weighted impurity that the splits removed."""
        weighted = self.counts.sum(axis=1) * impurity(self.proba)
        removed = np.zeros(n_features)
        for index in np.flatnonzero(self.nodes["n_children"]):
            feature, first, count = self.nodes[index].item()[:3]
            removed[feature] += max(weighted[index] - weighted[first : first + count].sum(), 0.0)
        return removed / (removed.sum() or 1.0)


def sum_votes(trees: Sequence[Tree], alphas: Array, positive: int, soft: bool, X: Array) -> Array:
    """Sum alpha * h(x) over two-class trees, with h = 2p - 1 if `soft` and otherwise its sign."""
    X, totals = frozen(X), np.zeros(len(X))
    step = max(_BLOCK, _CACHED_VALUES // X.shape[1])
    for start in range(0, len(X), step):  # every tree reads these rows while they are in the cache
        rows, out = X[start : start + step], totals[start : start + step]
        for tree, alpha in zip(trees, alphas.tolist(), strict=True):
            _add_votes(tree.nodes, tree.proba, alpha, positive, soft, rows, out)
    return totals


@helper
def make_leaf(nodes: Array, index: int) -> None:
    node = nodes[index]
    node["feature"] = 0
    node["first_child"] = index
    node["n_children"] = 0
    node["nominal"] = False
    node["threshold"] = np.inf


@kernel
def finished_tree(grown: Array, grown_counts: Array) -> tuple[Array, Array, Array]:
    """A Tree's fields, from the nodes that are still attached to the root.

    An empty leaf takes its parent's probabilities.
    """
    order, parents = np.empty(len(grown), np.int64), np.empty(len(grown), np.int64)
    order[0], parents[0], size, index = 0, 0, 1, 0
    while index < size:
        node = grown[order[index]]
        for child in range(node["n_children"]):
            order[size], parents[size] = node["first_child"] + child, index
            size += 1
        index += 1
    n_classes = grown_counts.shape[1]
    nodes, counts, proba = (
        np.empty(size, NODE),
        np.empty((size, n_classes)),
        np.empty((size, n_classes)),
    )
    next_child = 1
    for index in range(size):
        nodes[index] = grown[order[index]]
        nodes[index]["first_child"] = next_child if nodes[index]["n_children"] else index
        next_child += nodes[index]["n_children"]
        total = 0.0
        for label in range(n_classes):
            counts[index, label] = grown_counts[order[index], label]
            total += counts[index, label]
        for label in range(n_classes):
            proba[index, label] = (
                counts[index, label] / total if total else proba[parents[index], label]
            )
    return nodes, counts, proba


@helper
def branch_of(node: Array, value: float) -> int:
    """The child that a known value takes. Only the kind of split is branched on: it repeats."""
    if node["nominal"]:
        return int64(value)
    return int64(value > node["threshold"])


@helper
def descend(nodes: Array, depth: int, X: Array, at: Array) -> None:
    """Move each row to its leaf, or to the first node whose value it lacks.

    All rows take one step at a time, which lets the processor overlap their loads.
    """
    for row in range(len(X)):
        at[row] = 0
    for _ in range(depth):
        for row in range(len(X)):
            node = nodes[at[row]]
            value = X[row, node["feature"]]
            if not np.isnan(value):
                at[row] = node["first_child"] + branch_of(node, value)


@helper
def depth_of(nodes: Array) -> int:
    depth, level_end, next_end = 0, 1, 1
    for index in range(len(nodes)):
        if index == level_end:
            depth, level_end = depth + 1, next_end
        next_end += nodes[index]["n_children"]
    return depth


@allocating_helper
def _blend(nodes: Array, proba: Array, label: int, start: int, x: Array) -> float:
    """The probability of `label` for a row that lacks values and so follows several branches."""
    total = 0.0
    pending = [(int64(start), 1.0)]
    while pending:
        index, share = pending.pop()
        node = nodes[index]
        value, first = x[node["feature"]], int64(node["first_child"])
        if node["n_children"] == 0:
            total += share * proba[index, label]
        elif np.isnan(value):
            for child in range(first, first + node["n_children"]):
                if nodes[child]["share"] > 0.0:
                    pending.append((int64(child), share * nodes[child]["share"]))
        else:
            pending.append((first + branch_of(node, value), share))
    return total


@kernel
def _predict_proba(nodes: Array, proba: Array, X: Array, out: Array) -> None:
    at, depth = np.empty(_BLOCK, np.uint32), depth_of(nodes)
    for start in range(0, len(X), _BLOCK):
        block = X[start : start + _BLOCK]
        descend(nodes, depth, block, at)
        for row in range(len(block)):
            for label in range(proba.shape[1]):
                if nodes[at[row]]["n_children"]:
                    out[start + row, label] = _blend(nodes, proba, label, at[row], block[row])
                else:
                    out[start + row, label] = proba[at[row], label]


@kernel
def _add_votes(
    nodes: Array, proba: Array, alpha: float, positive: int, soft: bool, X: Array, out: Array
) -> None:
    votes = np.empty(len(nodes))
    for index in range(len(nodes)):
        is_leaf = nodes[index]["n_children"] == 0
        votes[index] = alpha * _vote(proba[index, positive], soft) if is_leaf else np.nan
    at, depth = np.empty(_BLOCK, np.uint32), depth_of(nodes)
    for start in range(0, len(X), _BLOCK):
        block, totals = X[start : start + _BLOCK], out[start : start + _BLOCK]
        descend(nodes, depth, block, at)
        for row in range(len(block)):
            vote = votes[at[row]]
            if np.isnan(vote):
                vote = alpha * _vote(_blend(nodes, proba, positive, at[row], block[row]), soft)
            totals[row] += vote


@helper
def _vote(p: float, soft: bool) -> float:
    return 2.0 * (p if soft else p > 0.5) - 1.0
