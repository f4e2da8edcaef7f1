"""Whether new rows are like those that a model was trained on."""

from math import sqrt

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.data.cells import categories_of, counts_of, is_nominal

LEAST_SHIFT = 0.25  # of the rows; in a large file, far smaller shifts would be significant
_KOLMOGOROV = 1.95  # the critical value at 0.001

Profile = tuple[Array, Array, int]  # quantiles, the share of values up to each, and their count
Mix = tuple[dict[str | None, float], int]  # the shares of gaps and common categories, and the rows


def profile(numbers: pd.Series) -> Profile | None:
    values = np.sort(numbers.dropna().to_numpy(np.float64))
    if not len(values):
        return None
    points = np.quantile(values, np.linspace(0, 1, 21), method="nearest")
    return points, _shares(values, points), len(values)


def shift(numbers: pd.Series, trained: Profile) -> str:
    """A warning if the column's values lie elsewhere than in training; otherwise empty."""
    points, shares, count = trained
    values = np.sort(numbers.dropna().to_numpy(np.float64))
    if not len(values):
        return emptiness(numbers)
    distance = np.abs(_shares(values, points) - shares).max()
    low, high = points[0], points[-1]
    far = far_out(values, low, high)  # which a few rows can show
    if distance <= _tolerance(len(values), count) and far.mean() < 0.1:
        return ""
    return (
        f"Column '{numbers.name}' has shifted. It runs from {values[0]:g} to {values[-1]:g} with "
        f"median {np.median(values):g}, and in training ran from {low:g} to {high:g} with median "
        f"{points[10]:g}. Check its unit and how it was read."
    )


def far_out(values: Array, low: float, high: float) -> Array:
    """Which values lie further outside the range than it is wide."""
    return (values < 2 * low - high) | (values > 2 * high - low)


def mix(column: pd.Series) -> Mix:
    counts: dict[str | None, int] = {None: len(column) - column.count()}
    if is_nominal(column):
        words, sizes = categories_of(column), counts_of(column)
        counts |= {words[place]: sizes[place] for place in np.argsort(-sizes)[:100]}
    return {word: count / max(len(column), 1) for word, count in counts.items()}, len(column)


def changed_mix(column: pd.Series, trained: Mix | None) -> str:
    """A warning if gaps or a category have another share than in training; otherwise empty."""
    if trained is None or column.empty:
        return ""
    (before, count), now = trained, mix(column)[0]
    changes = {word: abs(now.get(word, 0) - before.get(word, 0)) for word in now | before}
    word = max(changes, key=changes.__getitem__)
    if changes[word] <= _tolerance(len(column), count):
        return ""
    what = "empty" if word is None else f"'{word}'"
    return (
        f"Column '{column.name}' has shifted. It is {what} in {now.get(word, 0):.0%} of the rows, "
        f"against {before.get(word, 0):.0%} in training."
    )


def emptiness(column: pd.Series) -> str:
    """A warning if it has no value, in too many rows for chance."""
    empty = len(column) >= 10 and not column.count()
    return f"Column '{column.name}' is empty in every row." if empty else ""


def _tolerance(rows: int, trained_rows: int) -> float:
    return max(LEAST_SHIFT, _KOLMOGOROV * sqrt(1 / rows + 1 / trained_rows))


def _shares(values: Array, points: Array) -> Array:
    """Of sorted values, those below each point and those up to it."""
    places = [np.searchsorted(values, points, side) for side in ("left", "right")]
    return np.asarray(np.concatenate(places) / len(values))
