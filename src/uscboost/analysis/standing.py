"""Which algorithm leads a run, and which others cannot be told from it."""

from dataclasses import dataclass

import pandas as pd
from scipy import special

from uscboost.analysis.pooled import pooled
from uscboost.analysis.remembered import remembered
from uscboost.analysis.scores import Scores, by_family, mean_ranks
from uscboost.analysis.statistics import LEVEL, across, alike, pairs_resampled, pairs_within
from uscboost.bench.goals import Goal
from uscboost.bench.results import Results

HEADLINE_METRICS = ["f1", "gmean", "balanced_accuracy", "average_precision", "accuracy"]
MET, MAY_FALL_SHORT, FALLS_SHORT = "met", "may fall short", "falls short"


@dataclass(frozen=True)
class Standing:
    leader: str
    mean: float
    alike: list[str]
    behind: list[str]
    tied: list[str]  # those with the leader's very rank
    n_datasets: int
    n_families: int
    untestable: str = ""


def standing(results: Results, metric: str) -> Standing | None:
    """On one dataset the best mean leads; on several, the best mean rank."""
    scores = Scores.main(results, metric).complete()
    if not scores.values.size:
        return None
    means = by_family(scores.merits.means, results)
    ranked = pd.DataFrame({"rank": mean_ranks(means), "loss": -means.mean()})
    ranked["short"] = falls_short(results)
    leader, *others = ranked.sort_values(["short", "rank", "loss"]).index
    if len(scores.datasets) == 1:
        pairs, untestable = within(results, scores, scores.datasets[0]), ""
    else:
        result = across(means)
        pairs, untestable = result.pairs, result.untestable
    close, places = alike(pairs, leader), ranked[["short", "rank"]]
    return Standing(
        leader,
        by_family(scores.means, results)[leader].mean(),
        [key for key in others if key in close],
        [key for key in others if key not in close],
        [key for key in others if places.loc[key].equals(places.loc[leader])],
        len(scores.datasets),
        len(means),
        untestable,
    )


def within(results: Results, scores: Scores, dataset: str) -> pd.DataFrame:
    """Tests among the algorithms that finished a dataset, the better one as `a`."""
    sign, scores = 1 if scores.higher_is_better else -1, scores.merits
    order = scores.means.loc[dataset].dropna().sort_values(ascending=False, kind="stable").index
    if len(draws := resamples(results, dataset)):
        return pairs_resampled(scores.means.loc[dataset, order], sign * draws)
    fits = pd.DataFrame({key: scores.fits(dataset, key) for key in order})
    return pairs_within(fits, results.datasets.loc[dataset, "test_to_train"])


def resamples(results: Results, dataset: str) -> pd.DataFrame:
    """The run's metric on each resample of a lone test set, by algorithm. Others have none."""
    drawn = results.detail("resample")
    return drawn[drawn["dataset"] == dataset].pivot(
        index="name", columns="algorithm", values="value"
    )


def gaps(results: Results, key: str) -> pd.DataFrame:
    """How far each other algorithm is behind this one on the only dataset, with an interval."""
    scores = Scores.main(results, results.run["metric"])
    pairs = within(results, scores, scores.datasets[0])
    ahead = pairs[pairs["b"] == key].set_index("a")
    turned = ahead.assign(difference=-ahead["difference"], low=-ahead["high"], high=-ahead["low"])
    both = pd.concat([turned, pairs[pairs["a"] == key].set_index("b")])
    return both[["difference", "low", "high", "p"]].astype(float)


def falls_short(results: Results) -> pd.Series:
    """For a goal that holds recall or precision: how far each algorithm misses it beyond chance."""
    goal = results.run.get("goal") and Goal.read(results.run["goal"])
    if not (goal and goal.held):
        return pd.Series(0.0, results.algorithms.index)
    rates = held_rates(results, goal)
    return (goal.value - rates["value"]).where(rates["high"] < goal.value, 0.0)


def requirement_verdicts(results: Results, goal: Goal) -> pd.Series:
    """Whether each algorithm met the required recall or precision."""
    verdicts = held_rates(results, goal)["met"].map({True: MET, False: MAY_FALL_SHORT})
    return verdicts.mask(falls_short(results) > 0, FALLS_SHORT)


def held_rates(results: Results, goal: Goal) -> pd.DataFrame:
    """The required recall or precision, its Clopper-Pearson interval, and whether it is `met`.

    The rate and its interval are 0 without a hit. Repeats add no rows, so their counts are means.
    """
    folds = results.of_first(results.folds)
    sums = folds.groupby("algorithm")[["tp", "fp", "fn"]].sum().astype(float)
    tp, fp, fn, repeats = sums["tp"], sums["fp"], sums["fn"], results.run["protocol"]["repeats"]
    wrong = fn if goal.held == "recall" else fp
    hits, errors, flagged = tp / repeats, wrong / repeats, (tp + fp) / repeats
    rates = pd.DataFrame(
        {
            "value": tp / (tp + wrong),  # of whole numbers, lest rounding miss a goal just met
            "low": special.betaincinv(hits, errors + 1, LEVEL / 2),
            "high": special.betaincinv(hits + 1, errors, 1 - LEVEL / 2).where(errors > 0, 1.0),
        }
    ).where(hits > 0, 0.0, axis=0)
    met = (rates["value"] >= goal.value) & goal.enough(flagged, (tp + fn) / repeats)
    return rates.assign(flagged=flagged, met=met)


def leaderboard(results: Results) -> pd.DataFrame:
    """Each algorithm's means over the families of datasets, best first on the run's metric."""
    return remembered(results, "leaderboard", lambda: _leaderboard(results)).copy()


def _leaderboard(results: Results) -> pd.DataFrame:
    metric = results.run["metric"]
    ranked = Scores.main(results, metric).complete()
    board = pd.DataFrame({"mean_rank": mean_ranks(by_family(ranked.merits.means, results))})
    for column in dict.fromkeys(
        [metric, *HEADLINE_METRICS, "fit_seconds", *results.run["metrics"]]
    ):
        means = Scores.of(results, column).select(ranked.datasets, ranked.algorithms).means
        board[column] = by_family(means, results).mean()
    for column, values in pooled(results).items():
        means = values.loc[ranked.datasets, ranked.algorithms]
        board[f"pooled_{column}"] = by_family(means, results).mean()
    board = board.sort_values(["mean_rank", metric], ascending=[True, not ranked.higher_is_better])
    board = board.loc[falls_short(results)[board.index].sort_values(kind="stable").index]
    return board.rename_axis("algorithm")
