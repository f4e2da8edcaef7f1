"""Whether new rows are like those that a model was trained on."""

import numpy as np
import pandas as pd

from uscboost.arrays import Array

_LEAST_SHIFT = 0.25  # of the rows; in a large file, far smaller shifts would be significant
_KOLMOGOROV = 1.95  # the critical value at 0.001

Profile = tuple[Array, Array, int]  # quantiles, the share of values up to each, and their count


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
    by_chance = _KOLMOGOROV * np.sqrt(1 / len(values) + 1 / count)
    low, high = points[0], points[-1]
    far_out = (values < 2 * low - high) | (values > 2 * high - low)  # which a few rows can show
    if distance <= max(_LEAST_SHIFT, by_chance) and far_out.mean() < 0.1:
        return ""
    return (
        f"Column '{numbers.name}' has shifted. It runs from {values[0]:g} to {values[-1]:g} with "
        f"median {np.median(values):g}, and in training ran from {low:g} to {high:g} with median "
        f"{points[10]:g}. Check its unit and how it was read."
    )


def emptiness(column: pd.Series) -> str:
    """A warning if it has no value, in too many rows for chance."""
    empty = len(column) >= 10 and not column.count()
    return f"Column '{column.name}' is empty in every row." if empty else ""


def _shares(values: Array, points: Array) -> Array:
    """Of sorted values, those below each point and those up to it."""
    places = [np.searchsorted(values, points, side) for side in ("left", "right")]
    return np.asarray(np.concatenate(places) / len(values))
