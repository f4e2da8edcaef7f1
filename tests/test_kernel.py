"""The kernel model that learns which columns matter."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score
from sklearn.utils.estimator_checks import check_estimator

from uscboost.kernel import WeightedKernelClassifier


def rings(rows, seed=0):
    """Two columns decide, and neither shows it in its mean. Eight are noise."""
    X = np.random.default_rng(seed).normal(size=(rows, 10))
    return X, (np.hypot(X[:, 0], X[:, 1]) < 0.6).astype(int)


def test_it_is_a_scikit_learn_classifier():
    results = check_estimator(WeightedKernelClassifier(), on_skip=None, on_fail=None)
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


def test_without_rounds_it_is_scikit_learns_kernel_ridge():
    (X, y), (new, _) = rings(200), rings(1200, seed=1)
    theirs = KernelRidge(alpha=0.03, kernel="rbf", gamma=0.5 / X.var(axis=0).sum())
    expected = theirs.fit(X, y - y.mean()).predict(new) + y.mean() - 0.5
    assert WeightedKernelClassifier(0).fit(X, y).decision_function(new) == pytest.approx(expected)


@pytest.mark.parametrize("rounds", [0, 1])
def test_a_round_stretches_each_column_by_the_slope_of_the_fit_before(rounds):
    X, y = rings(150)
    score = WeightedKernelClassifier(rounds).fit(X, y).decision_function
    slopes = np.linalg.norm([score(X + h) - score(X - h) for h in 1e-4 * np.eye(10)], axis=1)
    found = WeightedKernelClassifier(rounds + 1).fit(X, y).stretches_
    assert found / found.sum() == pytest.approx(slopes / slopes.sum(), rel=1e-4)


def test_rounds_find_the_columns_that_matter():
    (X, y), (new, truth) = rings(400), rings(2000, seed=1)
    plain, weighted = (
        average_precision_score(truth, WeightedKernelClassifier(n).fit(X, y).decision_function(new))
        for n in (0, 2)
    )
    assert weighted > plain + 0.3


def test_a_large_class_is_sampled_and_a_small_one_kept_whole():
    X, y = rings(300)
    model = WeightedKernelClassifier(n_centres=100, random_state=0).fit(X, y)
    assert len(model.centres_) == 100 + y.sum()
    assert model.share_ == y.sum() / (100 + y.sum())


@pytest.mark.parametrize("value", [0.0, 0.1])
def test_constant_columns_give_the_share_of_positives(value):
    model = WeightedKernelClassifier().fit(np.full((20, 2), value), [1] * 5 + [0] * 15)
    assert model.decision_function([[value, value]]) == pytest.approx([0.25 - 0.5])
