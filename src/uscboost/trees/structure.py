"""A fitted tree, in the one form that CART and C4.5 both take, and prediction from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import frozen, helper, int64, kernel

# Children are consecutive and come after their parent. A leaf is its own first child and has an
# infinite threshold, so that descending needs no test for leaves.
NODE = np.dtype(
    [
        ("feature", np.uint32),
        ("first_child", np.uint32),
        ("n_children", np.uint32),
        ("nominal", np.bool_),  # one child for each category; otherwise left is <= threshold
        ("threshold", np.float64),
        ("share", np.float64),  # how much of a row comes here if the parent's value is missing
    ],
    align=True,
)
_BLOCK = 256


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
    if len(trees) == 1:
        nodes, proba = trees[0].nodes, trees[0].proba
    else:  # as bytes, since numpy compares every field of every structured array that it joins
        nodes = np.concatenate([tree.nodes.view(np.uint8) for tree in trees]).view(NODE)
        proba = np.concatenate([tree.proba for tree in trees])
    sizes = np.array([len(tree.nodes) for tree in trees])
    out = np.zeros(len(X))
    _sum_votes(nodes, proba, sizes, alphas, positive, soft, frozen(X), out)
    return out


@helper
def make_leaf(nodes: Array, index: int) -> None:
    node = nodes[index]
    node["feature"] = 0
    node["first_child"] = index
    node["n_children"] = 0
    node["nominal"] = False
    node["threshold"] = np.inf


@helper
def _descend(nodes: Array, X: Array, at: Array) -> None:
    """Move each row to its leaf, or to the first node whose value it lacks.

    All rows take one step at a time, which lets the processor overlap their loads.
    """
    for row in range(len(X)):
        at[row] = 0
    moving = True
    while moving:
        moving = False
        for row in range(len(X)):
            node = nodes[at[row]]
            value = X[row, node["feature"]]
            if not np.isnan(value):
                branch = np.uint32(value if node["nominal"] else value > node["threshold"])
                child = node["first_child"] + branch
                moving |= child != at[row]
                at[row] = child


@helper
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
            branch = int64(value if node["nominal"] else value > node["threshold"])
            pending.append((first + branch, share))
    return total


@kernel
def _predict_proba(nodes: Array, proba: Array, X: Array, out: Array) -> None:
    at = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        block = X[start : start + _BLOCK]
        _descend(nodes, block, at)
        for row in range(len(block)):
            for label in range(proba.shape[1]):
                if nodes[at[row]]["n_children"]:
                    out[start + row, label] = _blend(nodes, proba, label, at[row], block[row])
                else:
                    out[start + row, label] = proba[at[row], label]


@kernel
def _sum_votes(
    all_nodes: Array,
    all_proba: Array,
    sizes: Array,
    alphas: Array,
    positive: int,
    soft: bool,
    X: Array,
    out: Array,
) -> None:
    at = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        block, totals, root = X[start : start + _BLOCK], out[start : start + _BLOCK], 0
        for tree in range(len(sizes)):
            nodes, proba = all_nodes[root:], all_proba[root:]
            root += sizes[tree]
            _descend(nodes, block, at)
            for row in range(len(block)):
                p = proba[at[row], positive]
                if nodes[at[row]]["n_children"]:
                    p = _blend(nodes, proba, positive, at[row], block[row])
                totals[row] += alphas[tree] * (2.0 * (p if soft else p > 0.5) - 1.0)
