"""What a user wants of a model's decisions, and the threshold that serves it best."""

import warnings
from dataclasses import dataclass
from functools import partial
from math import inf, log10, nan
from typing import Self

import numpy as np

from uscboost.arrays import Array
from uscboost.bench.metrics import METRICS, Counts, Metric
from uscboost.bench.threshold import best_of, cuts
from uscboost.errors import InputError

_PLAIN = ("f1", "gmean", "mcc", "balanced_accuracy")
_TRADED = {"recall": "precision", "precision": "recall"}  # one is held, and the other maximised
_FEWEST_FLAGGED = 10  # fewer rows can be all positive by luck


@dataclass(frozen=True)
class Goal:
    name: str
    value: float = 0.0

    @classmethod
    def read(cls, text: object) -> Self:
        name, colon, number = str(text).lower().partition(":")
        try:
            value = float(number)
        except ValueError:
            value = nan
        if name in _PLAIN and not colon:
            return cls(name)
        if (name == "cost" and 0 < value < inf) or (name in _TRADED and 0 < value <= 1):
            return cls(name, value)
        raise InputError(
            f"Cannot read the goal '{text}'. Choose {', '.join(_PLAIN)}, cost:20 (a miss costs 20 "
            "false alarms), recall:0.8 or precision:0.5 (at least that much, up to 1)."
        )

    def __str__(self) -> str:
        return f"{self.name}:{self.value:.12g}" if self.value else self.name

    @property
    def column(self) -> str:
        """The metric that ranks the models."""
        return _TRADED.get(self.name, self.name)

    @property
    def held(self) -> str:
        """The metric that must reach `value`, if there is one."""
        return self.name if self.name in _TRADED else ""

    @property
    def metric(self) -> Metric:
        if self.name != "cost":
            return METRICS[self.column]
        cost = partial(_cost, self.value)
        return Metric("cost per 1,000 rows", "labels", cost, higher_is_better=False)

    def threshold(self, truth: Array, probabilities: Array) -> float:
        # Labels alone are noisy, and the sigmoid may fit badly. A limit is met on labels alone.
        shares = truth if self.held else (truth + probabilities) / 2
        thresholds, counts = cuts(shares, probabilities)
        merits = self.metric.compute(counts) * (1 if self.metric.higher_is_better else -1)
        if self.held:
            reached = self.reached(counts)
            if reached.max() < self.value:
                message = f"No threshold gives a {self.held} of {self.value:g} on the inner folds."
                warnings.warn(f"{message} The nearest is used.", stacklevel=1)
            merits = np.where(reached >= min(self.value, reached.max()), merits, -inf)
            # Ties can lie far apart, and the middle one would give away needless errors.
            merits = np.where(merits == merits.max(), reached, -inf)
        return shortened(float(np.clip(best_of(thresholds, merits), 0.0, 1.0)), probabilities)

    def reached(self, counts: Counts) -> Array:
        """The held metric at each threshold, or 0 where too few rows show it."""
        enough = self.enough((counts.tp + counts.fp)[:, 1], (counts.tp + counts.fn)[:, 1])
        return np.asarray(METRICS[self.held].compute(counts) * enough)

    def enough(self, flagged: Array, positives: Array) -> Array:
        """Whether that many flags can show that the held metric is reached."""
        fewest = np.minimum(positives, _FEWEST_FLAGGED) if self.held == "precision" else 0
        return np.asarray(flagged >= fewest)


def shortened(threshold: float, probabilities: Array) -> float:
    """Rounded as far as it can be without reaching a probability, so that it can be stated exactly.

    It keeps three digits after any leading nines, as rows crowd near 1 just as they do near 0.
    """
    nines = int(-log10(1 - threshold)) if threshold < 1 else 0
    for digits in range(3 + nines, 17):
        short = float(f"{threshold:.{digits}g}")
        low, high = sorted([threshold, short])
        if not ((low <= probabilities) & (probabilities <= high)).any():
            return short
    return threshold


def _cost(of_a_miss: float, counts: Counts) -> Array:
    rows = (counts.tp + counts.fn).sum(axis=-1)
    errors = of_a_miss * counts.fn[..., 1] + counts.fp[..., 1]
    return np.asarray(1000 * errors / np.maximum(rows, 1))
