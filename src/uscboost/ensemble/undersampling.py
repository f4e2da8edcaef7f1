"""Ways to choose majority rows, and to make a sample of them and the minority."""

import numpy as np

from uscboost.arrays import Array
from uscboost.ensemble.learners import Sample, Training


def majority_quota(n_minority: int, n_majority: int, sampling_strategy: float) -> int:
    """How many majority rows give this minority/majority ratio, rounded down."""
    return max(1, int(min(n_majority, n_minority / sampling_strategy + 1e-9)))


def uniform(rows: Array, count: int, rng: np.random.Generator) -> Array:
    """A draw without replacement."""
    return rows[rng.choice(len(rows), count, replace=False, shuffle=False)]


def heaviest(rows: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """The rows of greatest weight. Ties are drawn by lot, so file order decides nothing."""
    # Not np.partition: weights tie in their thousands, and that makes it slower than sorting.
    cutoff = np.sort(weights)[-count]
    above = rows[weights > cutoff]
    return np.concatenate([above, uniform(rows[weights == cutoff], count - len(above), rng)])


def proportional(rows: Array, weights: Array, count: int, rng: np.random.Generator) -> Array:
    """A draw without replacement, each next row with a chance in proportion to its weight."""
    arrival_times = rng.standard_exponential(len(rows)) / weights
    return rows.compress(arrival_times <= np.partition(arrival_times, count - 1)[count - 1])


def with_minority(training: Training, chosen: Array, weights: Array) -> Sample:
    """All minority rows and the chosen majority rows, in the data's order, at their weights."""
    rows = np.concatenate([training.minority, chosen])
    rows.sort()
    kept = weights[rows]
    return Sample(rows, kept / kept.sum())
