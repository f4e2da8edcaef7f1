"""Grow a C4.5 tree."""

from statistics import NormalDist
from typing import Any

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.c45_flow import branch_rows, divide, undivided, weigh_classes, weight_and_errors
from uscboost.trees.c45_prune import collapse, prune
from uscboost.trees.c45_split import SMALL, choose_split
from uscboost.trees.jit import allocating_helper, helper, int64, kernel
from uscboost.trees.ranking import Ranked, count_classes
from uscboost.trees.structure import NODE, Tree, finished_tree, make_leaf
from uscboost.trees.tally import Scratch, new_scratch

_NORMAL = NormalDist()


def grow_c45(
    ranked: Ranked,
    n_categories: Array,
    weights: Array,
    max_depth: int,
    min_leaf: float,
    confidence: float | None,
) -> Tree:
    """Grow, collapse and (given a `confidence`) prune. A numeric feature has 0 categories."""
    z = _NORMAL.inv_cdf(1.0 - confidence) if confidence else 0.0
    return Tree(
        *_build(tuple(ranked), n_categories, weights, max_depth, min_leaf, confidence or 0.0, z)
    )


@kernel
def _build(
    fields: tuple[Any, ...],
    n_categories: Array,
    all_weights: Array,
    max_depth: int,
    min_leaf: float,
    confidence: float,
    z: float,
) -> tuple[Array, Array, Array]:
    """Takes and returns plain tuples, which cross from Python several times faster."""
    ranked = Ranked(*fields)
    rows, weights = _weighted_rows(all_weights)
    scratch = new_scratch(ranked.n_codes, ranked.many_classes)
    # Nominal splits and missing values leave no useful bound on the size, so try until it fits.
    capacity = 2 * len(rows) + 256
    while True:
        nodes, counts = (
            np.empty(capacity, NODE),
            np.empty((capacity, count_classes(ranked.many_classes))),
        )
        size = _grow(
            ranked, n_categories, rows, weights, max_depth, min_leaf, scratch, nodes, counts
        )
        if size > 0:
            break
        capacity *= 8
    collapse(nodes[:size], counts)
    if confidence:
        prune(ranked, rows, weights, nodes[:size], counts, confidence, z)
    _set_shares(nodes[:size], counts)
    return finished_tree(nodes[:size], counts)


@allocating_helper
def _weighted_rows(all_weights: Array) -> tuple[Array, Array]:
    """The rows of positive weight, with weights that sum to their number."""
    rows, weights = np.empty(len(all_weights), np.uint32), np.empty(len(all_weights))
    count, total = 0, 0.0
    for row in range(len(all_weights)):
        rows[count], weights[count] = row, all_weights[row]
        count += all_weights[row] > 0.0
        total += all_weights[row]
    for i in range(count):
        weights[i] *= count / total
    return rows[:count], weights[:count]


@allocating_helper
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
    size, labels, found = 1, np.empty(len(all_rows), np.uint32), np.empty((3, len(n_categories)))
    pending = [(int64(0), int64(0), undivided(all_rows, all_weights), int64(0))]
    while pending:
        index, branch, parts, depth = pending.pop()
        rows, weights = branch_rows(parts, branch)
        make_leaf(nodes, index)
        weigh_classes(ranked.labels, rows, weights, counts[index])
        total, errors = weight_and_errors(counts[index])
        if depth >= max_depth or errors < SMALL or total < 2.0 * min_leaf - SMALL:
            continue
        feature, cut = choose_split(
            ranked,
            n_categories,
            rows,
            weights,
            counts[index],
            total,
            min_leaf,
            scratch,
            labels,
            found,
        )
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


@helper
def _set_shares(nodes: Array, counts: Array) -> None:
    """A row that lacks a value is shared among the branches as the training weight was."""
    nodes[0]["share"] = 1.0
    for index in range(len(nodes)):
        first, n_children = nodes[index]["first_child"], nodes[index]["n_children"]
        total = 0.0
        for child in range(first, first + n_children):
            total += weight_and_errors(counts[child])[0]
        for child in range(first, first + n_children):
            weight = weight_and_errors(counts[child])[0]
            nodes[child]["share"] = weight / total if total > 0.0 else 1.0 / n_children
