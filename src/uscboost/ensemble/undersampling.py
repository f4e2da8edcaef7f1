"""Ways to choose majority rows, and to make a sample of them and the minority."""

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.learners import Sample, Training
from uscboost.trees.jit import kernel


def majority_quota(n_minority: int, n_majority: int, sampling_strategy: float) -> int:
    """How many majority rows give this minority/majority ratio, rounded down."""
    return max(1, int(min(n_majority, n_minority / sampling_strategy + 1e-9)))


def uniform(rows: Array, count: int, rng: np.random.Generator) -> Array:
    """A draw without replacement."""
    return _draw(rows.copy(), rng.random(count))


def heaviest(rows: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """The rows of greatest weight. Ties are drawn at random, so file order decides nothing."""
    ordered = weights.copy()
    ordered.sort()  # not partition: weights tie in their thousands, which makes that the slower
    return _down_to(rows, weights, ordered[-count], rng.random(count))


def proportional(rows: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """A draw without replacement, each next row with a chance in proportion to its weight."""
    arrival_times = rng.standard_exponential(len(rows)) / weights
    return rows.compress(arrival_times <= np.partition(arrival_times, count - 1)[count - 1])


def strata_of(rows: Array, numbers: Array) -> list[Array]:
    """The rows grouped by their numbers, lowest first."""
    return [rows[numbers == number] for number in np.unique(numbers)]


def from_strata(strata: list[Array], claims: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` rows, shared out among the strata in proportion to their claims.

    What a stratum is too small to give goes to the others. Fractions are settled at random.
    """
    sizes = np.array([len(stratum) for stratum in strata])
    count, full = min(count, sizes.sum()), np.zeros(len(strata), bool)
    quotas = count * claims / claims.sum()
    while (quotas > sizes + 1e-9).any():
        full |= quotas > sizes
        quotas = np.where(full, sizes, (count - sizes[full].sum()) * claims / claims[~full].sum())
    ends = np.floor(quotas.cumsum().round(9) + rng.random()).astype(int)
    taken = np.minimum(np.diff(ends, prepend=0), sizes)
    return np.concatenate([uniform(rows, n, rng) for rows, n in zip(strata, taken, strict=True)])


def with_minority(training: Training, chosen: Array, weights: Array) -> Sample:
    """All minority rows and the chosen majority rows, in the data's order, at their weights."""
    rows = np.concatenate([training.minority, chosen])
    rows.sort()
    return Sample(rows, _shares(weights, rows))


# Compiled, since on small data a handful of numpy calls takes as long as growing the tree.


@kernel
def _draw(pool: Array, lots: Array) -> Array:
    """One row for each lot in [0, 1), by the first steps of a shuffle of `pool`."""
    for i in range(len(lots)):
        j = i + int(lots[i] * (len(pool) - i))
        pool[i], pool[j] = pool[j], pool[i]
    return pool[: len(lots)]


@kernel
def _down_to(rows: Array, weights: Array, cutoff: float, lots: Array) -> Array:
    """As many rows as there are lots: all above the cutoff, and a draw of those at it."""
    chosen, tied = np.empty(len(lots) + 1, np.int64), np.empty(len(rows), np.int64)
    n_above, n_tied = 0, 0
    for i in range(len(rows)):
        chosen[n_above] = tied[n_tied] = rows[i]
        n_above += weights[i] > cutoff
        n_tied += weights[i] == cutoff
    for i, row in enumerate(_draw(tied[:n_tied], lots[n_above:])):
        chosen[n_above + i] = row
    return chosen[: len(lots)]


@kernel
def _shares(weights: Array, rows: Array) -> Array:
    shares, total = np.empty(len(rows)), 0.0
    for row in rows:
        total += weights[row]
    for i in range(len(rows)):
        shares[i] = weights[rows[i]] / total
    return shares
