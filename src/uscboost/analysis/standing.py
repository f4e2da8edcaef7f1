"""Which algorithm leads a run, and which others cannot be told from it."""

from dataclasses import dataclass

import pandas as pd

from uscboost.analysis.pooled import pooled
from uscboost.analysis.scores import Scores, by_family, mean_ranks
from uscboost.analysis.statistics import across, alike, pairs_within
from uscboost.bench.results import Results

HEADLINE_METRICS = ["f1", "gmean", "balanced_accuracy", "average_precision", "accuracy"]


@dataclass(frozen=True)
class Standing:
    leader: str
    mean: float
    alike: list[str]
    behind: list[str]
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
    leader, *others = ranked.sort_values(["rank", "loss"]).index
    if len(scores.datasets) == 1:
        pairs, untestable = within(results, scores, scores.datasets[0]), ""
    else:
        result = across(means)
        pairs, untestable = result.pairs, result.untestable
    close = alike(pairs, leader)
    return Standing(
        leader,
        by_family(scores.means, results)[leader].mean(),
        [key for key in others if key in close],
        [key for key in others if key not in close],
        len(scores.datasets),
        len(means),
        untestable,
    )


def within(results: Results, scores: Scores, dataset: str) -> pd.DataFrame:
    """Corrected t-tests among the algorithms that finished a dataset, the better one as `a`."""
    scores = scores.merits
    order = scores.means.loc[dataset].dropna().sort_values(ascending=False, kind="stable").index
    fits = pd.DataFrame({key: scores.fits(dataset, key) for key in order})
    return pairs_within(fits, results.datasets.loc[dataset, "test_to_train"])


def leaderboard(results: Results) -> pd.DataFrame:
    """Each algorithm's means over the families of datasets, best first on the run's metric."""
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
    return board.rename_axis("algorithm")
