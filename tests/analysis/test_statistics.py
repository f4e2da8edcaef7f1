from itertools import product

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from scipy import stats

from uscboost import CARTClassifier
from uscboost.analysis.scores import mean_ranks
from uscboost.analysis.statistics import Across, across, bars, corrected_t, pairs_within
from uscboost.bench.splits import stratified


def test_the_corrected_t_test_on_paper():
    # Mean 3 and variance 5/2, so the squared error is (1/5 + 1/4) · 5/2 = 9/8 and t = √8.
    # With 4 degrees of freedom, tables give 2.776 as the critical value, and
    # p = 1 − x(3 − x²)/2 for x = t/√(t² + 4).
    result, x = corrected_t(np.array([1.0, 2, 3, 4, 5]), 1 / 4), np.sqrt(8 / 12)
    margin = 2.776 * np.sqrt(9 / 8)
    assert result == pytest.approx((3, 3 - margin, 3 + margin, 1 - x * (3 - x**2) / 2), abs=1e-3)


def test_identical_and_constant_differences():
    assert corrected_t(np.zeros(5), 1 / 4) == (0, 0, 0, 1)
    assert corrected_t(np.full(5, 0.1), 1 / 4) == (0.1, 0.1, 0.1, 0)


def test_wilcoxon_and_holm_equal_scikit_posthocs():
    rng = np.random.default_rng(0)
    means = pd.DataFrame(rng.normal([0, 0.3, 0.8, 1.5], 0.6, (15, 4)), columns=list("abcd"))
    theirs = scikit_posthocs.posthoc_wilcoxon(
        means.melt(), val_col="value", group_col="variable", p_adjust="holm"
    )
    pairs = across(means).pairs
    assert pairs["p_holm"].tolist() == pytest.approx(
        [theirs.loc[p.a, p.b] for p in pairs.itertuples()]
    )


def wilcoxon_p(gaps):
    return across(pd.DataFrame({"a": gaps, "b": 0.0})).pairs["p"].item()


def test_a_sweep_with_tied_differences_has_its_exact_p():
    assert wilcoxon_p([1.0, *range(1, 14)]) == 2 / 2**14


@pytest.mark.parametrize("seed", range(8))
def test_wilcoxon_equals_a_count_of_every_choice_of_signs(seed):
    gaps = np.random.default_rng(seed).integers(-3, 6, 15).astype(float)
    untied = gaps[gaps != 0]
    ranks = stats.rankdata(abs(untied))
    sums = np.array(list(product([-1, 1], repeat=len(ranks)))) @ ranks
    assert wilcoxon_p(gaps) == pytest.approx(np.mean(abs(sums) >= abs(np.sign(untied) @ ranks)))


def test_friedman_and_a_clean_sweep_on_paper():
    # Rank sums of 8, 16 and 24 give 12/(8·3·4) · (64 + 256 + 576) − 3·8·4 = 16, and p = e^−8.
    result = across(pd.DataFrame(np.arange(1, 9)[:, None] * [0.1, 0.3, 0.2], columns=list("cab")))
    assert result.friedman == pytest.approx((16, np.exp(-8)))
    assert result.ranks.to_dict() == {"a": 1, "b": 2, "c": 3}
    assert result.pairs[["wins", "ties", "losses"]].to_numpy().tolist() == [[8, 0, 0]] * 3
    assert result.pairs["p_holm"].tolist() == pytest.approx([3 * 2 / 256] * 3)
    assert bars(result) == []


def test_identical_methods_share_a_rank_and_never_differ():
    column = np.linspace(0.5, 0.9, 10)
    result = across(pd.DataFrame({"a": column, "b": column, "c": column}))
    assert result.ranks.tolist() == [2, 2, 2]
    assert (result.friedman[1], *result.pairs["p_holm"]) == (1, 1, 1, 1)
    assert mean_ranks(pd.DataFrame({"a": [1], "b": [1], "c": [0]})).tolist() == [1.5, 1.5, 3]


@pytest.mark.parametrize("n_datasets", [1, 2, 5])
def test_a_test_that_cannot_apply_says_so(n_datasets):
    result = across(pd.DataFrame({"a": np.ones(n_datasets), "b": np.zeros(n_datasets)}))
    assert result.friedman is None
    assert "cannot apply: for 2 algorithms it needs at least 6" in result.untestable


def test_no_bar_spans_a_pair_that_differs():
    # a and c seem alike, but b lies between them and differs from a.
    pairs = pd.DataFrame({"a": list("aab"), "b": list("bcc"), "p_holm": [0.01, 0.5, 0.5]})
    ranks = pd.Series({"a": 1.0, "b": 2.0, "c": 3.0})
    assert bars(Across(ranks, None, pairs, "")) == [["b", "c"]]
    ends_differ = pairs.assign(p_holm=[0.5, 0.01, 0.5])
    assert bars(Across(ranks, None, ends_differ, "")) == [["a", "b"], ["b", "c"]]
    assert bars(Across(ranks, None, pairs.assign(p_holm=0.5), "")) == [["a", "b", "c"]]


def tree(X, y, new, seed):
    return CARTClassifier(2, max_features=0.5, random_state=seed).fit(X, y).predict(new)


def nearest_mean(X, y, new, seed):
    return new[:, 0] > (X[y].mean() + X[~y].mean()) / 2


def false_alarms(learner, repeats, own_features):
    """How often, in 200 datasets, the corrected test and the plain one call equals different."""
    rng, y = np.random.default_rng(0), np.arange(120) % 3 == 0
    splits = [pair for repeat in range(repeats) for pair in stratified(y, None, 5, repeat)]
    alarms = []
    for _ in range(200):
        X = rng.normal(y[:, None], 1, (120, 2))
        views = [X[:, :1], X[:, 1:]] if own_features else [X, X]
        fits = pd.DataFrame(
            [(learner(x[a], y[a], x[b], rng) == y[b]).mean() for x in views] for a, b in splits
        )
        plain = stats.ttest_rel(fits[0], fits[1]).pvalue
        alarms.append([pairs_within(fits, 1 / 4)["p_holm"].iloc[0] <= 0.05, plain <= 0.05])
    return np.mean(alarms, axis=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("learner", "repeats", "own_features"),
    [(tree, 10, False), (tree, 1, True), (nearest_mean, 10, True)],
)
def test_equal_methods_are_seldom_called_different_within_a_dataset(learner, repeats, own_features):
    """One method under two seeds, or each of two on its own, equally useful, feature."""
    corrected, _ = false_alarms(learner, repeats, own_features)
    assert corrected <= 0.05 + 2 * np.sqrt(
        0.05 * 0.95 / 200
    )  # the level, and the simulation's error


@pytest.mark.slow
def test_the_known_limit_with_unstable_learners_that_share_nothing():
    """docs/statistics.md quotes these rates."""
    assert false_alarms(tree, 10, True).tolist() == pytest.approx([0.10, 0.68], abs=0.02)


def test_equal_methods_are_seldom_called_different_across_datasets():
    rng = np.random.default_rng(0)
    results = [
        across(pd.DataFrame(rng.random((20, 1)) + rng.normal(0, 0.1, (20, 3)))) for _ in range(300)
    ]
    allowed = 15 + 2 * np.sqrt(300 * 0.05 * 0.95)
    assert sum((result.pairs["p_holm"] <= 0.05).any() for result in results) <= allowed
    assert sum(result.friedman[1] <= 0.05 for result in results) <= allowed
