"""Grow a C4.5 tree."""

from statistics import NormalDist

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.c45_flow import branch_rows, divide, undivided, weigh_classes, weight_and_errors
from uscboost.trees.c45_prune import collapse, prune
from uscboost.trees.c45_split import SMALL, choose_split
from uscboost.trees.jit import int64, kernel
from uscboost.trees.ranking import Ranked
from uscboost.trees.structure import NODE, Tree, make_leaf
from uscboost.trees.tally import Scratch, new_scratch


def grow_c45(
    ranked: Ranked,
    n_categories: Array,
    weights: Array,
    max_depth: int,
    min_leaf: float,
    confidence: float | None,
) -> Tree:
    """Grow, collapse and (given a `confidence`) prune. A numeric feature has 0 categories."""
    weights = weights * (len(weights) / weights.sum())
    rows = weights.nonzero()[0].astype(np.uint32)
    weights = weights[rows]
    scratch = new_scratch(ranked)
    # Enough for most trees. Nominal splits and missing values leave no useful upper bound.
    capacity, size = 2 * len(rows) + 16 * int(n_categories.max()), -1
    while size < 0:
        nodes, counts = np.zeros(capacity, NODE), np.empty((capacity, ranked.n_classes))
        size = _grow(
            ranked, n_categories, rows, weights, max_depth, min_leaf, scratch, nodes, counts
        )
        capacity *= 4
    collapse(nodes[:size], counts)
    if confidence is not None:
        z = NormalDist().inv_cdf(1.0 - confidence)
        prune(ranked, rows, weights, nodes[:size], counts, confidence, z)
    order = np.zeros(size, np.int64)
    size = _list_reachable(nodes, order)
    tree = Tree(np.zeros(size, NODE), counts[order[:size]], np.empty((size, ranked.n_classes)))
    _finish(nodes, order, tree)
    return tree


@kernel
def _grow(
    ranked: Ranked,
    n_categories: Array,
    all_rows: Array,
    all_weights: Array,
    max_depth: int,
    min_leaf: float,
    scratch: Scratch,
    nodes: Array,
    counts: Array,
) -> int:
    """Return the number of nodes, or -1 if `nodes` is too short."""
    size = 1
    pending = [(int64(0), int64(0), undivided(all_rows, all_weights), int64(0))]
    while pending:
        index, branch, parts, depth = pending.pop()
        rows, weights = branch_rows(parts, branch)
        make_leaf(nodes, index)
        weigh_classes(ranked.labels, rows, weights, counts[index])
        total, errors = weight_and_errors(counts[index])
        if depth >= max_depth or errors < SMALL or total < 2.0 * min_leaf - SMALL:
            continue
        feature, cut = choose_split(ranked, n_categories, rows, weights, total, min_leaf, scratch)
        if feature < 0:
            continue
        n_children = n_categories[feature] or 2
        if size + n_children > len(nodes):
            return -1
        node = nodes[index]
        node["feature"], node["nominal"] = feature, n_categories[feature] > 0
        node["threshold"], node["first_child"], node["n_children"] = cut, size, n_children
        below = divide(ranked.X, node, rows, weights)
        for child in range(n_children):
            pending.append((int64(size + child), int64(child), below, depth + 1))
        size += n_children
    return size


@kernel
def _list_reachable(nodes: Array, order: Array) -> int:
    """List, breadth first, the nodes that pruning left attached."""
    size, done = 1, 0
    while done < size:
        node = nodes[order[done]]
        for child in range(node["n_children"]):
            order[size] = node["first_child"] + child
            size += 1
        done += 1
    return size


@kernel
def _finish(nodes: Array, order: Array, tree: Tree) -> None:
    """Renumber the nodes and give them probabilities. An empty leaf takes its parent's."""
    size, counts = 1, tree.counts
    for label in range(counts.shape[1]):
        tree.proba[0, label] = counts[0, label] / weight_and_errors(counts[0])[0]
    tree.nodes[0] = nodes[0]
    for index in range(len(tree.nodes)):
        n_children = int64(tree.nodes[index]["n_children"])
        tree.nodes[index]["first_child"] = size if n_children else index
        total = weight_and_errors(counts[index])[0]
        for child in range(size, size + n_children):
            weight = weight_and_errors(counts[child])[0]
            tree.nodes[child] = nodes[order[child]]
            tree.nodes[child]["share"] = weight / total if total > 0.0 else 1.0 / n_children
            for label in range(counts.shape[1]):
                own = counts[child, label] / weight
                tree.proba[child, label] = own if weight > 0.0 else tree.proba[index, label]
        size += n_children
