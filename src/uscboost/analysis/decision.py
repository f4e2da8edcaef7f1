"""What a run with a goal says of each model's decisions, and which model to use."""

import numpy as np
import pandas as pd

from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import falls_short, gaps, leaderboard
from uscboost.analysis.statistics import LEVEL, Estimate, corrected_t
from uscboost.arrays import Array
from uscboost.bench.decision import BLEND
from uscboost.bench.goals import Goal
from uscboost.bench.metrics import METRICS, Counts, count_metrics
from uscboost.bench.results import Results
from uscboost.bench.threshold import cuts

NOBODY, EVERYBODY = "Flag nobody", "Flag everybody"
_RATES = {"flagged": [1, 1, 0, 0], "caught": [1, 0, 0, 0], "false_alarms": [0, 1, 0, 0]}


def recommended(results: Results) -> str | None:
    """The blend, unless another is better beyond chance.

    The best of many on the same test rows is partly the luckiest, and does worse on new rows.
    """
    board, goal = leaderboard(results), Goal.read(results.run["goal"])
    if board.empty:
        return None
    leader = str(board.index[0])
    if len(results.datasets) > 1 or BLEND not in board.index[1:] or falls_short(results)[BLEND]:
        return leader
    if goal.held and board.loc[leader, goal.held] < goal.value <= board.loc[BLEND, goal.held]:
        return BLEND
    beyond_chance = gaps(results, leader).loc[BLEND, "p"] * (len(board) - 1) <= LEVEL  # Bonferroni
    return leader if beyond_chance else BLEND


def per_thousand(results: Results, key: str) -> dict[str, Estimate]:
    """The rows flagged, caught and falsely flagged."""
    counts = _fold_counts(results, key)
    shares = 1000 * counts / counts.sum(axis=1, keepdims=True)
    test_to_train, estimates = results.datasets["test_to_train"].iloc[0], {}
    # Folds drawn from one table share its rate of positives. Later rows have their own.
    tp, fp, fn, tn = shares.mean(axis=0)
    most = {"caught": tp + fn, "false_alarms": fp + tn} if test_to_train else {}
    for name, members in _RATES.items():
        if len(counts) > 1:
            found = corrected_t(shares @ members, test_to_train)
        else:  # resampling the test rows is drawing from their four counts
            draws = np.random.default_rng(0).multinomial(counts.sum(), shares[0] / 1000, 2000)
            ends = np.quantile(1000 * draws @ members / counts.sum(), [LEVEL / 2, 1 - LEVEL / 2])
            found = Estimate(shares[0] @ members, *ends)
        estimates[name] = Estimate(*np.clip(found[:3], 0, most.get(name, 1000)))
    return estimates


def decisions(results: Results) -> pd.DataFrame:
    """The leaderboard, then two rules that need no model. Counts are for 1,000 rows."""
    board, goal = leaderboard(results), Goal.read(results.run["goal"])
    counts = {key: _fold_counts(results, key) for key in board.index}
    tp, fp, fn, tn = counts[board.index[0]].T
    zero = np.zeros_like(tp)
    counts[NOBODY] = np.column_stack([zero, zero, tp + fn, fp + tn])
    counts[EVERYBODY] = np.column_stack([tp + fn, fp + tn, zero, zero])
    rows = {}
    for name, folds in counts.items():
        confusions = folds[:, [3, 1, 2, 0]].reshape(-1, 2, 2)
        metrics = count_metrics(confusions, METRICS | {goal.column: goal.metric})
        shares = (1000 * folds / folds.sum(axis=1, keepdims=True)).mean(axis=0)
        rows[name] = {rate: shares @ members for rate, members in _RATES.items()}
        rows[name] |= {m: metrics[m].mean() for m in (goal.column, "recall", "precision")}
    return pd.DataFrame(rows).T.join(board[["average_precision", "brier"]])


def trade_off(rows: pd.DataFrame, goal: Goal) -> pd.DataFrame:
    """What each threshold would have given on these test rows."""
    thresholds, counts = cuts(rows["label"].to_numpy(), rows["score"].to_numpy())
    four = np.column_stack([each[:, 1] for each in counts])
    frame = pd.DataFrame({name: 1000 * four @ m / len(rows) for name, m in _RATES.items()})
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


def _fold_counts(results: Results, key: str) -> Array:
    """A row for each fit, in the order of `Counts`."""
    dataset = results.datasets.index[0]
    fits = [Scores.of(results, name).fits(dataset, key) for name in Counts._fields]
    return np.column_stack(fits).astype(int)
