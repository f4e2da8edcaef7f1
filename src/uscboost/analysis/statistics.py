"""Significance tests, within a dataset and across datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from uscboost.analysis.scores import DIGITS, mean_ranks
from uscboost.arrays import Array

LEVEL = 0.05


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p: float = float("nan")  # two-sided, against 0


def corrected_t(differences: Array, test_to_train: float, level: float = LEVEL) -> Estimate:
    """Nadeau and Bengio's test of per-fold differences.

    Training sets overlap, so the variance of the mean never falls below the variance of one fold
    times the ratio of test to training rows.
    """
    return _t(differences, 1 / len(differences) + test_to_train, level)


def t_interval(values: Array) -> Estimate:
    """For the mean of independent values."""
    return _t(values, 1 / len(values), LEVEL)


def _t(values: Array, variance_factor: float, level: float) -> Estimate:
    mean, freedom = round(float(values.mean()), DIGITS), len(values) - 1
    if freedom == 0:
        return Estimate(mean, -np.inf, np.inf, 1.0)
    error = round(float(np.sqrt(variance_factor * values.var(ddof=1))), DIGITS)
    # The functions behind stats.t, whose own checks take a hundred times as long.
    p = 2 * special.stdtr(freedom, -abs(mean) / error) if error else float(mean == 0)
    margin = special.stdtrit(freedom, 1 - level / 2) * error
    return Estimate(mean, mean - margin, mean + margin, p)


def pairs_within(fits: pd.DataFrame, test_to_train: float) -> pd.DataFrame:
    """Test every pair of columns (algorithms) on one dataset's rows (fits)."""
    values = dict(zip(fits, fits.to_numpy().T, strict=True))
    rows = [
        (a, b, *corrected_t(values[a] - values[b], test_to_train)) for a, b in combinations(fits, 2)
    ]
    return with_holm(pd.DataFrame(rows, columns=["a", "b", "difference", "low", "high", "p"]))


def resampled_z(value: float, draws: Array) -> Estimate:
    """A normal interval, with the standard error that the bootstrap's draws show."""
    value, error = round(value, DIGITS), round(float(draws.std(ddof=1)), DIGITS)
    p = 2 * special.ndtr(-abs(value) / error) if error else float(value == 0)
    margin = special.ndtri(1 - LEVEL / 2) * error
    return Estimate(value, value - margin, value + margin, p)


def pairs_resampled(values: pd.Series, draws: pd.DataFrame) -> pd.DataFrame:
    """Test every pair of algorithms on one test set, of which `draws` has paired resamples."""
    rows = [
        (a, b, *resampled_z(values[a] - values[b], (draws[a] - draws[b]).to_numpy()))
        for a, b in combinations(values.index, 2)
    ]
    return with_holm(pd.DataFrame(rows, columns=["a", "b", "difference", "low", "high", "p"]))


@dataclass(frozen=True, eq=False)
class Across:
    """Algorithms compared over independent datasets."""

    ranks: pd.Series  # best first
    friedman: tuple[float, float] | None  # chi-squared and p
    pairs: pd.DataFrame  # a, b, wins, ties, losses, p, p_holm
    untestable: str  # why no pair could be found different, whatever the scores; or ""


def across(means: pd.DataFrame) -> Across:
    """`means` has a row for each dataset and a column for each algorithm."""
    n, k = means.shape
    ranks = mean_ranks(means).sort_values(kind="stable")
    values, rows = dict(zip(means, means.to_numpy().T, strict=True)), []
    for a, b in combinations(ranks.index, 2):
        gaps = (values[a] - values[b]).round(DIGITS)
        rows.append((a, b, (gaps > 0).sum(), (gaps == 0).sum(), (gaps < 0).sum(), _wilcoxon(gaps)))
    pairs = with_holm(pd.DataFrame(rows, columns=["a", "b", "wins", "ties", "losses", "p"]))
    friedman = None
    if k >= 3 and n >= 3:
        all_tied = (means.nunique(axis=1) == 1).all()
        friedman = (0.0, 1.0) if all_tied else tuple(stats.friedmanchisquare(*means.to_numpy().T))
    # A clean sweep has p = 2 / 2^n, and Holm multiplies the smallest p by the number of pairs.
    needed = int(np.ceil(np.log2(2 * max(len(pairs), 1) / LEVEL)))
    untestable = (
        f"The Wilcoxon test cannot apply: for {k} algorithms it needs at least {needed} "
        f"independent datasets, and this run has {n}."
    )
    return Across(ranks, friedman, pairs, untestable if n < needed else "")


def against_each(
    means: pd.DataFrame, key: str, units: Callable[[pd.DataFrame], pd.DataFrame]
) -> pd.DataFrame:
    """One column against each other one. `units` makes independent rows of a pair's."""
    rows = []
    for rival in means.columns.drop(key):
        if len(pair := means[[key, rival]].dropna()):
            gaps = np.subtract(*units(pair).to_numpy().T).round(DIGITS)
            signed = np.sign(gaps[gaps != 0]) * stats.rankdata(np.abs(gaps[gaps != 0]))
            effect = signed.sum() / max(np.abs(signed).sum(), 1)
            counts = (gaps > 0).sum(), (gaps == 0).sum(), (gaps < 0).sum()
            rows.append((rival, *counts, gaps.mean(), effect, _wilcoxon(gaps)))
    columns = ["rival", "wins", "ties", "losses", "difference", "effect", "p"]
    return with_holm(pd.DataFrame(rows, columns=columns).sort_values("difference", kind="stable"))


def alike(pairs: pd.DataFrame, key: str) -> list[str]:
    """The algorithms that the test cannot tell from this one."""
    close = pairs[pairs["p_holm"] > LEVEL]
    return [*close.loc[close["b"] == key, "a"], *close.loc[close["a"] == key, "b"]]


def bars(result: Across) -> list[list[str]]:
    """The longest stretches of the ranking within which no pair differs."""
    ranks = result.ranks
    differing = result.pairs[result.pairs["p_holm"] <= LEVEL]
    better, worse = ranks[differing["a"]].to_numpy(), ranks[differing["b"]].to_numpy()
    found: list[list[str]] = []
    for start in ranks:
        end = worse[better >= start].min(initial=np.inf)
        stretch = list(ranks.index[(ranks >= start) & (ranks < end)])
        if len(stretch) > 1 and not (found and stretch[-1] in found[-1]):
            found.append(stretch)
    return found


def _wilcoxon(gaps: Array) -> float:
    """Exact. SciPy's turns to an approximation if gaps tie, or if there are more than 50."""
    gaps = gaps[gaps != 0]
    ranks = (2 * stats.rankdata(np.abs(gaps))).astype(int)  # doubled, since ties give halves
    smaller_sum = min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum())
    # The chance of each sum up to that one, when a coin decides whether each rank is added.
    chances = np.zeros(smaller_sum + 1)
    chances[0] = 1.0
    for rank in ranks:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def with_holm(pairs: pd.DataFrame) -> pd.DataFrame:
    """scikit-posthocs corrects only its own tests, and has no corrected t-test."""
    ascending = pairs["p"].astype(float).sort_values()
    scaled = ascending * np.arange(len(pairs), 0, -1)
    return pairs.assign(p_holm=scaled.cummax().clip(upper=1.0))
