"""What the paper states, and how its wins are counted."""

import numpy as np

from uscboost.analysis.scores import DIGITS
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


def wins(candidates: Array, baselines: Array) -> Array:
    """On how many datasets (axis 0) each candidate (axis 1) is at least as good as every baseline.

    A shared first place counts, which favours the paper.
    """
    to_match = baselines.max(axis=1, keepdims=True)
    return np.asarray((candidates.round(DIGITS) >= to_match.round(DIGITS)).sum(axis=0))
