import numpy as np
import pytest

from helpers import invented_results
from uscboost.analysis.scores import Scores
from uscboost.analysis.standing import standing

TEN = [f"set{i}" for i in range(10)]


def test_a_family_counts_once():
    datasets = [f"set{i}" for i in range(12)]
    results = invented_results(
        datasets, "ba", 1, f1=lambda d, a: 0.5 + (a == "a") * (1 + int(d[3:])) / 100
    )
    assert standing(results, "f1").behind == ["b"]
    results.datasets["family"] = ["x", "y"] * 6
    assert "this run has 2" in standing(results, "f1").untestable


@pytest.mark.parametrize("datasets", [TEN, TEN[:1]])
def test_the_lowest_loss_leads(datasets):
    def score(d, a):
        return {"a": 0.3, "b": 0.1, "c": 0.2}[a]

    results = invented_results(datasets, "abc", 1, f1=score, brier=score)
    assert standing(results, "f1").leader == "a"
    state = standing(results, "brier")
    assert (state.leader, state.mean, state.behind) == ("b", pytest.approx(0.1), ["c", "a"])


def test_a_tie_in_rank_is_settled_by_the_mean_and_then_by_the_order():
    f1 = {"a": (0.5, 0.7), "b": (0.9, 0.6), "c": (0.9, 0.6), "d": (0.1, 0.1)}
    scores = {"f1": lambda dataset, key: f1[key][TEN.index(dataset)]}
    state = standing(invented_results(TEN[:2], "dacb", 1, **scores), "f1")
    assert (state.leader, state.tied) == ("c", ["b", "a"])  # each has a mean rank of 2
    assert standing(invented_results(TEN[:2], "da", 1, **scores), "f1").tied == []


@pytest.mark.parametrize(("failing", "ranked"), [(1, (9, 4)), (4, (10, 3))])
def test_ranking_drops_the_datasets_or_the_algorithm_whichever_loses_less(failing, ranked):
    def score(d, a):
        return np.nan if a == "b" and d in TEN[:failing] else 0.5

    means = Scores.main(invented_results(TEN, "abcd", 1, f1=score), "f1").complete().means
    assert (means.shape, means.isna().any(axis=None)) == (ranked, False)
