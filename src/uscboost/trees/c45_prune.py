"""Collapse and prune a grown C4.5 tree."""

import math

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.c45_flow import (
    branch_rows,
    divide,
    other_rows,
    undivided,
    weigh_classes,
    weight_and_errors,
)
from uscboost.trees.c45_split import SMALL
from uscboost.trees.jit import allocating_helper, helper, int64
from uscboost.trees.ranking import Ranked, count_classes
from uscboost.trees.structure import make_leaf

_SLACK = 0.1 + SMALL  # the simpler tree wins unless it is worse by more than this


@allocating_helper
def collapse(nodes: Array, counts: Array) -> None:
    """Make a leaf of each subtree that gets no more training rows right than a leaf would."""
    subtree_errors = np.empty(len(nodes))
    for index in range(len(nodes) - 1, -1, -1):
        as_leaf = weight_and_errors(counts[index])[1]
        first, n_children = nodes[index]["first_child"], nodes[index]["n_children"]
        subtree_errors[index] = 0.0 if n_children else as_leaf
        for child in range(first, first + n_children):
            subtree_errors[index] += subtree_errors[child]
        if subtree_errors[index] >= as_leaf - 1e-3:
            make_leaf(nodes, index)


@allocating_helper
def prune(
    ranked: Ranked,
    all_rows: Array,
    all_weights: Array,
    nodes: Array,
    counts: Array,
    confidence: float,
    z: float,
) -> None:
    """Bottom-up, replace a subtree by a leaf or by its largest branch where that seems no worse."""
    estimates, has_gaps = np.empty(len(nodes)), _has_gaps(ranked.X)
    pending = [(int64(0), int64(0), undivided(all_rows, all_weights), False)]
    while pending:
        index, branch, parts, children_done = pending.pop()
        rows, weights = branch_rows(parts, branch)
        node = nodes[index]
        first, n_children = int64(node["first_child"]), int64(node["n_children"])
        if not children_done:
            weigh_classes(ranked.labels, rows, weights, counts[index])
            estimates[index] = _estimate(counts[index], confidence, z)
            if n_children:
                pending.append((index, branch, parts, True))
                below = divide(ranked.X, node, rows, weights)
                for child in range(n_children):
                    pending.append((first + child, int64(child), below, False))
            continue
        as_subtree = 0.0
        for child in range(first, first + n_children):
            as_subtree += estimates[child]
        largest = _largest_child(counts, first, n_children)
        as_branch = estimates[index]
        if nodes[largest]["n_children"]:
            # Without gaps its own rows stay where they are, so only the others need sending down.
            sent = rows, weights
            if not has_gaps:
                sent = other_rows(divide(ranked.X, node, rows, weights), largest - first)
            held = counts, estimates, not has_gaps
            as_branch = _estimate_subtree(ranked, nodes, largest, sent, held, confidence, z)
        if estimates[index] < min(as_subtree, as_branch) + _SLACK:
            make_leaf(nodes, index)
        elif as_branch < as_subtree + _SLACK:
            nodes[index] = nodes[largest]
            pending.append((index, branch, parts, False))
        else:
            estimates[index] = as_subtree


@helper
def _has_gaps(X: Array) -> bool:
    found = False
    for value in X.flat:
        found |= np.isnan(value)
    return found


@helper
def _largest_child(counts: Array, first: int, n_children: int) -> int:
    """The last one on a tie, as in J48."""
    largest, largest_weight = first, 0.0
    for child in range(first, first + n_children):
        weight = weight_and_errors(counts[child])[0]
        if weight > largest_weight - SMALL:
            largest, largest_weight = child, weight
    return largest


@allocating_helper
def _estimate_subtree(
    ranked: Ranked,
    nodes: Array,
    root: int,
    sent: tuple[Array, Array],
    held: tuple[Array, Array, bool],
    confidence: float,
    z: float,
) -> float:
    """The estimated errors of the subtree at `root`, were it sent these rows and weights.

    `held` has each node's class weights and estimate, and whether it keeps those rows too.
    """
    held_counts, held_estimates, keeps_own = held
    total, counts = 0.0, np.empty(count_classes(ranked.many_classes))
    pending = [(int64(root), int64(0), undivided(*sent))]
    while pending:
        index, branch, parts = pending.pop()
        rows, weights = branch_rows(parts, branch)
        node = nodes[index]
        if keeps_own and not len(rows):
            total += held_estimates[index]
        elif node["n_children"]:
            below = divide(ranked.X, node, rows, weights)
            for child in range(int64(node["n_children"])):
                pending.append((node["first_child"] + child, int64(child), below))
        else:
            weigh_classes(ranked.labels, rows, weights, counts)
            for label in range(len(counts) * keeps_own):
                counts[label] += held_counts[index, label]
            total += _estimate(counts, confidence, z)
    return total


@helper
def _estimate(counts: Array, confidence: float, z: float) -> float:
    """A leaf's errors at the upper limit of their confidence interval."""
    n, errors = weight_and_errors(counts)
    if n < SMALL:
        return 0.0
    if errors >= 1.0:
        return errors + _added_errors(n, errors, z)
    at_zero = n * (1.0 - math.pow(confidence, 1.0 / n))
    return errors + at_zero + errors * (_added_errors(n, 1.0, z) - at_zero)


@helper
def _added_errors(n: float, errors: float, z: float) -> float:
    if errors + 0.5 >= n:
        return max(n - errors, 0.0)
    f = (errors + 0.5) / n
    spread = z * math.sqrt(f / n - f * f / n + z * z / (4.0 * n * n))
    return n * (f + z * z / (2.0 * n) + spread) / (1.0 + z * z / n) - errors
