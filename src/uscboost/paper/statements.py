"""What the paper states, and how its wins are counted."""

from collections.abc import Callable

import numpy as np

from uscboost.analysis.scores import DIGITS
from uscboost.analysis.statistics import LEVEL, Estimate
from uscboost.arrays import Array

BASELINES = ("adaboost", "adacost", "rusboost")
WINS_CLAIMED = {"f1": 6, "gmean": 9}  # of ten

CLAIMS = {
    "C1": "USCBoost has the highest F1 on 6 of the 10 datasets",
    "C2": "USCBoost has the highest G-mean on 9 of the 10 datasets",
    "C3": "USCBoost's accuracy is mostly no better than AdaBoost's, and on some sets lower",
    "C4": "USCBoost's F1 is slightly below AdaBoost's on vowel_3 and anneal_1_2",
    "C5": "USCBoost's F1 is far below AdaBoost's on Letter_2",
    "C6": "USCBoost's F1 is clearly above RUSBoost's on Letter_2",
    "C7": "Keeping more majority rows, or oversampling the minority, would fix Letter_2",
    "C8": "Undersampling lowers the cost of training",
    "C9": "USCBoost inherits AdaBoost's sensitivity to noise",
}

# The paper's words as differences in F1. These limits are ours.
FAR, CLEAR = 0.10, 0.05
# On these datasets, USCBoost's F1 less the rival's lies between the two limits.
F1_GAPS = {
    "C4": (["vowel_3", "anneal_1_2"], "adaboost", -FAR, 0.0),
    "C5": (["letter_2"], "adaboost", -np.inf, -FAR),
    "C6": (["letter_2"], "rusboost", CLEAR, np.inf),
}
FEWEST_REPEATS = 3  # for an interval
ONLY_POSSIBLE = "A match shows what is possible, and not what the authors did."


def wins_needed(metric: str, n_datasets: int) -> int:
    """The paper's share of wins, rounded up."""
    return -(-WINS_CLAIMED[metric] * n_datasets // 10)


def wins(candidates: Array, baselines: Array) -> Array:
    """On how many datasets (axis 0) each candidate (axis 1) is at least as good as every baseline.

    A shared first place counts, which favours the paper.
    """
    to_match = baselines.max(axis=1, keepdims=True)
    return np.asarray((candidates.round(DIGITS) >= to_match.round(DIGITS)).sum(axis=0))


def resampled(runs: Array, count: Callable[[Array], Array]) -> Estimate:
    """A count over datasets (axis 0) from means over repeats (last axis), with its interval."""
    value, repeats = float(count(runs.mean(axis=-1))), runs.shape[-1]
    if repeats < FEWEST_REPEATS:
        return Estimate(value, -np.inf, np.inf)
    draws = np.random.default_rng(0).integers(repeats, size=(len(runs), 2000, repeats))
    means = np.array([run[..., draw].mean(axis=-1) for run, draw in zip(runs, draws, strict=True)])
    low, high = np.quantile(count(means), [LEVEL / 2, 1 - LEVEL / 2], method="inverted_cdf")
    return Estimate(value, min(low, value), max(high, value))
