"""Whether new rows are like those that a model was trained on."""

from math import sqrt

import numpy as np
import pandas as pd
from scipy.special import bdtr

from uscboost.arrays import Array
from uscboost.data.cells import categories_of, counts_of, is_nominal

LEAST_SHIFT = 0.25  # of the rows; in a large file, far smaller shifts would be significant
_KOLMOGOROV = 1.95  # the critical value at 0.001
STRAY_WIDTHS = 10  # of the training range; a long tail often reaches one or two
_MEDIAN = 10  # its place among a profile's quantiles
ROUNDING = 1e-7  # of a number: what saving it with fewer digits may change

Profile = tuple[Array, Array, int]  # quantiles, the share of values up to each, and their count
Mix = tuple[dict[str | None, float], int]  # the shares of gaps and common categories, and the rows


def profile(numbers: pd.Series) -> tuple[Profile | None, Profile | None]:
    """Of all its values and, if one such as 0 fills most of the column, of the others."""
    values = _sorted(numbers)
    if (whole := _profile(values)) is None:
        return None, None
    rest = _without(values, whole[0][_MEDIAN])
    return whole, _profile(rest) if 2 * len(rest) < len(values) else None


def shift(numbers: pd.Series, trained: Profile, trained_rest: Profile | None) -> str:
    """A warning if the column's values lie elsewhere than in training; otherwise empty."""
    points, _, count = trained
    values = _sorted(numbers)
    if not len(values):
        return emptiness(numbers)
    opening = f"Column '{numbers.name}' has shifted."
    far = far_out(values, points[0], points[-1])  # which a few rows can show
    if _differs(values, trained) or far.mean() >= 0.1:
        return f"{opening} It {_evidence(values, trained)}"
    if trained_rest is None:
        return ""
    usual, (_, _, rest_count) = points[_MEDIAN], trained_rest
    rest = _without(values, usual)
    now, before = len(rest) / len(values), rest_count / count
    if _tenfold(now, len(values), before, count):
        return (
            f"{opening} It is other than {usual:g} in {_percent(now)} of its values, against "
            f"{_percent(before)} in training."
        )
    if len(rest) and _differs(rest, trained_rest):
        return f"{opening} Apart from {usual:g}, it {_evidence(rest, trained_rest)}"
    return ""


def strays(numbers: pd.Series, trained: Profile, trained_rest: Profile | None) -> str:
    """A warning if any value, such as a total, is nowhere near training's; otherwise empty."""
    low, high = trained[0][[0, -1]]
    if low == high or trained_rest:  # a sparse column's range rests on few values
        return ""
    is_far = far_out(numbers.to_numpy(np.float64), low, high, STRAY_WIDTHS)
    if not is_far.any():
        return ""
    far = numbers[is_far]
    return (
        f"Column '{numbers.name}' is far outside its training range, {low:g} to {high:g}, in "
        f"{len(far):,} of {len(numbers):,} rows, first in data row {far.index[0] + 1:,} with "
        f"{far.iloc[0]:g}. Check for a total, a slip or a code for no value."
    )


def far_out(values: Array, low: float, high: float, widths: int = 1) -> Array:
    """Which values lie outside the range by more than so many times its width."""
    margin = widths * (high - low)
    return (values < low - margin) | (values > high + margin)


def mix(column: pd.Series, most: int | None = 100) -> Mix:
    counts: dict[str | None, int] = {None: len(column) - column.count()}
    if is_nominal(column):
        words, sizes = categories_of(column), counts_of(column)
        counts |= {words[place]: sizes[place] for place in np.argsort(-sizes)[:most]}
    return {word: count / max(len(column), 1) for word, count in counts.items()}, len(column)


def changed_mix(column: pd.Series, trained: Mix | None) -> str:
    """A warning if gaps or a category have another share than in training; otherwise empty."""
    if trained is None or column.empty:
        return ""
    (before, count), now = trained, mix(column, most=None)[0]
    changes = {word: abs(now.get(word, 0) - before.get(word, 0)) for word in now | before}
    tolerance = _tolerance(len(column), count)
    shifted = [word for word in changes if changes[word] > tolerance] or [
        word for word in before if _tenfold(now.get(word, 0), len(column), before[word], count)
    ]
    if not shifted:
        return ""
    word = max(shifted, key=changes.__getitem__)
    what = "empty" if word is None else f"'{word}'"
    return (
        f"Column '{column.name}' has shifted. It is {what} in {_percent(now.get(word, 0))} of "
        f"the rows, against {_percent(before.get(word, 0))} in training."
    )


def emptiness(column: pd.Series) -> str:
    """A warning if it has no value, in too many rows for chance."""
    empty = len(column) >= 10 and not column.count()
    return f"Column '{column.name}' is empty in every row." if empty else ""


def _sorted(numbers: pd.Series) -> Array:
    return np.sort(numbers.dropna().to_numpy(np.float64))


def _profile(values: Array) -> Profile | None:
    if not len(values):
        return None
    points = np.quantile(values, np.linspace(0, 1, 2 * _MEDIAN + 1), method="nearest")
    return points, _shares(values, points), len(values)


def _without(values: Array, usual: float) -> Array:
    return np.asarray(values[np.abs(values - usual) > ROUNDING * abs(usual)])


def _differs(values: Array, trained: Profile) -> bool:
    points, shares, count = trained
    distance = np.abs(_shares(values, points) - shares).max()
    return bool(distance > _tolerance(len(values), count))


def _tenfold(share: float, rows: int, other_share: float, other_rows: int) -> bool:
    """Whether one share is ten times the other, and at least 1%, beyond chance."""
    (less, less_of), (more, more_of) = sorted([(share, rows), (other_share, other_rows)])
    if more < max(10 * less, 0.01):
        return False
    few, many = round(less * less_of), round(more * more_of)
    # 0.001 for a column, of which 100 categories are tested
    return bool(bdtr(few, few + many, less_of / (less_of + more_of)) < 1e-5)


def _evidence(values: Array, trained: Profile) -> str:
    (points, before, _), median = trained, np.median(values)
    text = (
        f"runs from {values[0]:g} to {values[-1]:g} with median {median:g}, and in training ran "
        f"from {points[0]:g} to {points[-1]:g} with median {points[_MEDIAN]:g}."
    )
    if np.isclose(median, points[_MEDIAN], rtol=0.1):  # that may show nothing of the shift
        now = _shares(values, points)
        widest = np.abs(now - before).argmax()
        cut = [f"{side} {point:g}" for side in ("below", "at most") for point in points][widest]
        text += (
            f" Of these values {_percent(now[widest])} are {cut}, against "
            f"{_percent(before[widest])} in training."
        )
    return f"{text} Check its unit and how it was read."


def _percent(share: float) -> str:
    return f"{100 * share:.1g}%" if share < 0.01 else f"{share:.0%}"


def _tolerance(rows: int, trained_rows: int) -> float:
    return max(LEAST_SHIFT, _KOLMOGOROV * sqrt(1 / rows + 1 / trained_rows))


def _shares(values: Array, points: Array) -> Array:
    """Of sorted values, those below each point and those up to it."""
    margin = ROUNDING * np.abs(points)
    below = values.searchsorted(points - margin)
    up_to = values.searchsorted(points + margin, "right")
    return np.asarray(np.concatenate([below, up_to]) / len(values))
