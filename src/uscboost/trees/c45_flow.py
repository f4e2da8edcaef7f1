"""How rows flow through a C4.5 split: one that lacks the value takes every branch, in part."""

from typing import NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.trees.c45_split import SMALL
from uscboost.trees.jit import allocating_helper, helper, int64
from uscboost.trees.structure import branch_of


class Parts(NamedTuple):
    """A node's rows grouped by branch, with those that lack the value last."""

    rows: Array
    weights: Array
    starts: Array  # of each branch, and of the missing rows
    shares: Array  # each branch's share of the known weight


@allocating_helper
def undivided(rows: Array, weights: Array) -> Parts:
    """All rows as branch 0, to start a walk."""
    starts, shares = np.empty(2, np.int64), np.empty(1)
    starts[0], starts[1], shares[0] = 0, len(rows), 1.0
    return Parts(rows, weights, starts, shares)


@allocating_helper
def divide(X: Array, node: Array, rows: Array, weights: Array) -> Parts:
    n_branches = int64(node["n_children"])
    branches, cursors = np.empty(len(rows), np.uint32), np.empty(n_branches + 1, np.int64)
    starts, shares = np.empty(n_branches + 1, np.int64), np.empty(n_branches)
    cursors.fill(0)
    shares.fill(0.0)
    known = 0.0
    for i in range(len(rows)):
        value = X[rows[i], node["feature"]]
        if np.isnan(value):
            branches[i] = n_branches
        else:
            branches[i] = branch_of(node, value)
            shares[branches[i]] += weights[i]
            known += weights[i]
        cursors[branches[i]] += 1
    start = 0
    for branch in range(n_branches + 1):
        starts[branch] = start
        start += cursors[branch]
        cursors[branch] = starts[branch]
    for branch in range(n_branches):
        shares[branch] = shares[branch] / known if known > 0.0 else 1.0 / n_branches
    parts = Parts(np.empty(len(rows), np.uint32), np.empty(len(rows)), starts, shares)
    for i in range(len(rows)):
        place = cursors[branches[i]]
        parts.rows[place], parts.weights[place] = rows[i], weights[i]
        cursors[branches[i]] += 1
    return parts


@allocating_helper
def branch_rows(parts: Parts, branch: int) -> tuple[Array, Array]:
    """Built one branch at a time: with many branches, all copies of the missing rows are huge."""
    start, stop, missing = parts.starts[branch], parts.starts[branch + 1], parts.starts[-1]
    share = parts.shares[branch]
    if missing == len(parts.rows) or share <= SMALL:
        return parts.rows[start:stop], parts.weights[start:stop]
    own = stop - start
    size = own + len(parts.rows) - missing
    rows, weights = np.empty(size, np.uint32), np.empty(size)
    for i in range(size):
        source = start + i if i < own else missing + i - own
        rows[i] = parts.rows[source]
        weights[i] = parts.weights[source] * (1.0 if i < own else share)
    return rows, weights


@allocating_helper
def other_rows(parts: Parts, branch: int) -> tuple[Array, Array]:
    """All but those of one branch."""
    start, own = parts.starts[branch], parts.starts[branch + 1] - parts.starts[branch]
    rows, weights = np.empty(len(parts.rows) - own, np.uint32), np.empty(len(parts.rows) - own)
    for i in range(len(rows)):
        source = i if i < start else i + own
        rows[i], weights[i] = parts.rows[source], parts.weights[source]
    return rows, weights


@helper
def weigh_classes(labels: Array, rows: Array, weights: Array, counts: Array) -> None:
    counts.fill(0.0)
    for i in range(len(rows)):
        counts[labels[rows[i]]] += weights[i]


@helper
def weight_and_errors(counts: Array) -> tuple[float, float]:
    """A node's weight, and how much of it a leaf there would get wrong."""
    total, largest = 0.0, 0.0
    for label in range(len(counts)):
        total += counts[label]
        largest = max(largest, counts[label])
    return total, total - largest
