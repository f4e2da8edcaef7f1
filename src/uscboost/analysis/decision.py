"""What a run with a goal says of each model's decisions, and which model to use."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from uscboost.analysis.remembered import remembered
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import (
    falls_short,
    gaps,
    held_rates,
    leaderboard,
    requirement_verdicts,
)
from uscboost.analysis.statistics import LEVEL, Estimate, corrected_t
from uscboost.arrays import Array
from uscboost.bench.decision import BLEND
from uscboost.bench.goals import Goal
from uscboost.bench.metrics import METRICS, Counts, Metric
from uscboost.bench.results import FIT, Results
from uscboost.bench.threshold import cuts

NOBODY, EVERYBODY = "Flag nobody", "Flag everybody"
_RATES = {"flagged": [1, 1, 0, 0], "caught": [1, 0, 0, 0], "false_alarms": [0, 1, 0, 0]}
# What each rule makes of a fit's tp, fp, fn and tn.
_RULES = {NOBODY: np.eye(4)[[2, 3, 2, 3]], EVERYBODY: np.eye(4)[[0, 1, 0, 1]]}
_ALWAYS_RIGHT, _ALWAYS_WRONG = np.eye(4)[[0, 3, 0, 3]], np.eye(4)[[2, 1, 2, 1]]
_DRAWS, _ENDS = 2000, [LEVEL / 2, 1 - LEVEL / 2]
_UNEVEN = 1.5  # the largest test over the smallest


def recommended(results: Results) -> str | None:
    """The blend, unless another is better beyond chance.

    The best of many on the same test rows is partly the luckiest, and does worse on new rows.
    """
    board, goal = leaderboard(results), Goal.read(results.run["goal"])
    if board.empty:
        return None
    leader = str(board.index[0])
    if BLEND not in board.index[1:]:
        return leader
    if goal.held:
        rates = held_rates(results, goal)
        first, blend = rates.loc[leader], rates.loc[BLEND]
        # Ranking above a blend that falls short is not enough: few flags cannot be shown short.
        if falls_short(results)[BLEND]:
            return leader if first["met"] or first["low"] > blend["high"] else BLEND
        if blend["met"] and not first["met"]:
            return BLEND
    beyond_chance = gaps(results, leader).loc[BLEND, "p"] * (len(board) - 1) <= LEVEL  # Bonferroni
    return leader if beyond_chance else BLEND


def per_thousand(results: Results, key: str) -> dict[str, Estimate]:
    """The rows flagged, caught and falsely flagged, and the positives that there are to catch."""

    def count(name: str, rule: Array, most: float) -> Estimate:
        found = _estimate(results, key, lambda counts: _rate(name, counts @ rule), pooled=True)
        return Estimate(*np.clip(found[:3], 0, most))

    everybody = {name: count(name, _RULES[EVERYBODY], 1000) for name in _RATES}
    own = {name: count(name, np.eye(4), everybody[name].high) for name in _RATES}
    return {"positives": everybody["caught"]} | own


def per_thousand_by_fit(results: Results, key: str) -> dict[str, Array]:
    """The positives and the rows flagged, in each test alone."""
    counts = _fold_counts(results, key)
    positives = _rate("caught", counts @ _RULES[EVERYBODY])
    return {"positives": positives, "flagged": _rate("flagged", counts)}


def uneven_sizes(results: Results, key: str) -> tuple[int, int] | None:
    """Of the smallest and the largest test, if a mean over the tests may misdescribe their rows."""
    sizes = _fold_counts(results, key).sum(axis=1)
    return (sizes.min(), sizes.max()) if sizes.max() > _UNEVEN * sizes.min() else None


def lead_over_no_model(results: Results, key: str) -> tuple[str, Estimate]:
    """The best of the rules that need no model, and the lead over it.

    With a required recall or precision, that is the lead in precision over flagging everybody.
    """
    goal, folds = Goal.read(results.run["goal"]), _fold_counts(results, key)
    metric = METRICS["precision"] if goal.held else goal.metric

    def merit(counts: Array) -> Array:
        return _metric(metric, counts) * (1 if metric.higher_is_better else -1)

    pooled = goal.held == "precision" or bool(uneven_sizes(results, key))
    tests = _summed(folds) if pooled else folds
    name, rule = max(reversed(_rules(goal).items()), key=lambda pair: merit(tests @ pair[1]).mean())
    estimate = partial(_estimate, results, key, pooled=pooled)

    def lead(model: Array) -> Estimate:
        return estimate(lambda counts: merit(counts @ model) - merit(counts @ rule))

    possible = lead(_ALWAYS_WRONG).low, lead(_ALWAYS_RIGHT).high
    return name, Estimate(*np.clip(lead(np.eye(4))[:3], *possible))


def decisions(results: Results, all_pooled: bool = False) -> pd.DataFrame:
    """The leaderboard, then the rules that need no model. Counts are for 1,000 rows.

    What ranks is a mean over folds, as its tests need. Counts, recall and precision are otherwise
    pooled: in a mean, a fold with one flag weighs as much as one with fifty.
    """
    board, goal = leaderboard(results), Goal.read(results.run["goal"])
    counts = {key: _fold_counts(results, key) for key in board.index}
    counts |= {name: counts[board.index[0]] @ rule for name, rule in _rules(goal).items()}
    shares = [name for name in ("recall", "precision") if name != goal.column]
    rows = {
        key: {name: _rate(name, _summed(folds))[0] for name in _RATES}
        | {goal.column: _metric(goal.metric, _summed(folds) if all_pooled else folds).mean()}
        | {name: _metric(METRICS[name], _summed(folds))[0] for name in shares}
        for key, folds in counts.items()
    }
    table = pd.DataFrame(rows).T.join(board[["average_precision", "brier"]])
    return table.assign(requirement=requirement_verdicts(results, goal)) if goal.held else table


def trade_off(rows: pd.DataFrame, goal: Goal) -> pd.DataFrame:
    """What each threshold would have given on these test rows."""
    thresholds, counts = cuts(rows["label"].to_numpy(), rows["score"].to_numpy())
    four = np.column_stack([each[:, 1] for each in counts])
    frame = pd.DataFrame({name: _rate(name, four) for name in _RATES})
    frame.insert(0, "threshold", thresholds.clip(0, 1))
    for name, metric in (
        {m: METRICS[m] for m in ("recall", "precision")} | {goal.column: goal.metric}
    ).items():
        frame[name] = metric.compute(counts)
    return frame.assign(reached=goal.reached(counts)) if goal.held else frame


def reliability(rows: pd.DataFrame, bins: int = 8) -> pd.DataFrame:
    """Mean probability against the share of positives, in bins that expect equally many."""
    rows = rows.sort_values("score", kind="stable")
    expected = rows["score"].cumsum() / rows["score"].sum()
    groups = rows.groupby(np.minimum((bins * expected).astype(int), bins - 1))
    return groups.agg(
        probability=("score", "mean"), positives=("label", "sum"), rows=("label", "size")
    )


def importances(results: Results, key: str) -> pd.DataFrame:
    """The loss of ROC AUC from shuffling each column, over the fits, largest first."""
    found = results.of_first(results.detail("importance"))
    groups = found[found["algorithm"] == key].groupby("name", sort=False)["value"]
    return groups.agg(["mean", "min", "max"]).sort_values("mean", ascending=False, kind="stable")


def _rules(goal: Goal) -> dict[str, Array]:
    """Both extremes have a G-mean of 0, where a coin has 0.5. No other goal gains by a coin."""
    coin = {"Flag half at random": (_RULES[NOBODY] + _RULES[EVERYBODY]) / 2}
    return _RULES | coin if goal.name == "gmean" else _RULES


def _summed(counts: Array) -> Array:
    return np.asarray(counts.sum(axis=0, keepdims=True))


def _rate(name: str, counts: Array) -> Array:
    return np.asarray(1000 * counts @ _RATES[name] / counts.sum(axis=1))


def _metric(metric: Metric, counts: Array) -> Array:
    return np.asarray(metric.compute(Counts.of(counts[:, [3, 1, 2, 0]].reshape(-1, 2, 2))))


def _estimate(
    results: Results, key: str, measure: Callable[[Array], Array], pooled: bool = False
) -> Estimate:
    """Of something that is measured on each fit's four counts or, if pooled, on their sums."""
    counts, ratio = _fold_counts(results, key), results.datasets["test_to_train"].iloc[0]
    if len(counts) > 1:
        by_fit = _jackknifed(measure, counts) if pooled else measure(counts)
        value, low, high = corrected_t(by_fit, ratio)[:3]
    else:  # resampling the test rows is drawing from their four counts
        draws = np.random.default_rng(0).multinomial(counts.sum(), counts[0] / counts.sum(), _DRAWS)
        value, (low, high) = measure(counts)[0], np.quantile(measure(draws), _ENDS)
    # Both have no width where no test made a mistake, however few the rows were. And stratified
    # folds share the table's rate of positives, so their spread hides the luck of that rate.
    plausible = [_plausible_by_row(results, counts)]
    if results.datasets["grouped"].iloc[0]:
        plausible += remembered(results, f"groups {key}", lambda: _plausible_by_group(results, key))
    for seen, draws in plausible:
        scaled = draws * seen.sum() / draws.sum(axis=1, keepdims=True)
        below, above = np.quantile(measure(scaled) - measure(seen[None]), _ENDS)
        low, high = min(low, value + below), max(high, value + above)
    return Estimate(value, low, high)


def _jackknifed(measure: Callable[[Array], Array], counts: Array) -> Array:
    """A value for each fit, whose mean is the pooled one and whose spread is the jackknife's."""
    total = _summed(counts)
    without = measure(total - counts)
    return np.asarray(measure(total) + (len(counts) - 1) * (without.mean() - without))


def _plausible_by_row(results: Results, counts: Array) -> tuple[Array, Array]:
    """The summed counts, and draws of the shares that they allow under Jeffreys' prior."""
    rows = sum(results.datasets["counts"].iloc[0])
    seen = counts.sum(axis=0) * min(1, rows / counts.sum())  # repeats add no rows
    return seen, np.random.default_rng(0).gamma(seen + 0.5, size=(_DRAWS, 4))


def _plausible_by_group(results: Results, key: str) -> list[tuple[Array, Array]]:
    """The same with a random weight for each group: ten rows of a patient are not ten patients."""
    rows = results.test_rows(key)
    if "group" not in rows:  # earlier results do not have it
        return []
    rows = rows.merge(results.folds[[*FIT, "threshold"]])
    flagged, positive = rows["score"] > rows["threshold"], rows["label"] == 1
    cells = pd.DataFrame(np.eye(4)[2 * ~flagged + ~positive])
    groups = cells.groupby(rows["group"]).sum().to_numpy()
    # The design effect: how many rows tell as much of the rate of positives as one lone row would.
    surprises = (positive - positive.mean()).groupby(rows["group"]).sum()
    effect = (surprises**2).sum() / (len(rows) * positive.var(ddof=0))
    kinds, times = np.unique(groups, axis=0, return_counts=True)
    weights = np.random.default_rng(0).gamma(np.r_[times, [0.5] * 4], size=(_DRAWS, len(kinds) + 4))
    return [(groups.sum(axis=0), weights @ np.r_[kinds, effect * np.eye(4)])]


def _fold_counts(results: Results, key: str) -> Array:
    """A row for each fit, in the order of `Counts`."""
    dataset = results.datasets.index[0]
    fits = [Scores.of(results, name).fits(dataset, key) for name in Counts._fields]
    return np.column_stack(fits).astype(int)
