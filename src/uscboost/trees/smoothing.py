"""Estimate a grown tree's probabilities again, from more rows than it was grown on."""

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.jit import frozen, helper, int64, kernel
from uscboost.trees.structure import Tree, branch_of, depth_of, descend


def smooth_leaves(tree: Tree, X: Array, labels: Array, weights: Array, strength: float) -> Array:
    """Change `tree.proba` in place, and return the new probabilities of the rows.

    A node of n rows keeps n / (n + strength) of its own class shares, and takes the rest from its
    parent.
    """
    leaves = _smooth(tree.nodes, tree.proba, frozen(X), labels, weights, float(strength))
    return tree.proba.take(leaves, axis=0)


@kernel
def _smooth(
    nodes: Array, proba: Array, X: Array, labels: Array, weights: Array, strength: float
) -> Array:
    n_classes = proba.shape[1]
    at, sums = np.empty(len(X), np.uint32), np.empty((len(nodes), n_classes + 2))
    sums.fill(0.0)  # a weight for each class, then their sum, then the number of rows
    descend(nodes, depth_of(nodes), X, at)
    for row in range(len(X)):
        at[row] = leaf = _follow_to_leaf(nodes, int64(at[row]), X, row)
        sums[leaf, labels[row]] += weights[row]
        sums[leaf, n_classes] += weights[row]
        sums[leaf, n_classes + 1] += 1.0
    parents = np.empty(len(nodes), np.int64)
    parents[0] = 0
    for index in range(len(nodes) - 1, -1, -1):
        first = int64(nodes[index]["first_child"])
        for child in range(first, first + nodes[index]["n_children"]):
            parents[child] = index
            for column in range(n_classes + 2):
                sums[index, column] += sums[child, column]
    for index in range(len(nodes)):
        total, n_rows = sums[index, n_classes], sums[index, n_classes + 1]
        own = n_rows / (n_rows + strength) if index else 1.0
        for label in range(n_classes):
            inherited = proba[parents[index], label]
            share = own * (sums[index, label] / total) + (1.0 - own) * inherited
            proba[index, label] = share if total > 0.0 else inherited
    return at


@helper
def _follow_to_leaf(nodes: Array, index: int, X: Array, row: int) -> int:
    """A row that lacks a value goes where most of it would."""
    while nodes[index]["n_children"]:
        node = nodes[index]
        value, first = X[row, node["feature"]], int64(node["first_child"])
        index = first
        if np.isnan(value):
            for child in range(first, first + node["n_children"]):
                if nodes[child]["share"] > nodes[index]["share"]:
                    index = child
        else:
            index += branch_of(node, value)
    return index
