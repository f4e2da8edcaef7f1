"""The kernel models and the rotation of a goal's baselines."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from uscboost.baselines.kernels import BatchedSVC, WeightedKernelClassifier
from uscboost.baselines.rotation import WithComponents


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


@pytest.mark.parametrize(("kernel", "n_classes"), [("rbf", 2), ("rbf", 3), ("poly", 2)])
def test_the_batched_svm_scores_as_libsvm_does(kernel, n_classes):
    (X, _), (new, _) = rings(200), rings(1200, seed=1)
    y = (X[:, 0] * 2).astype(int) % n_classes
    ours, theirs = (kind(kernel=kernel).fit(3 * X, y) for kind in (BatchedSVC, SVC))
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=1e-9)


def test_components_are_the_main_axes_without_those_of_rounding_noise():
    a, b = np.array([[3.0, -3, 3, -3], [1, 1, -1, -1]])
    X = np.column_stack([a, a, b]) / 10
    expected = np.column_stack([X, a * 2**0.5 / 10, b / 10])
    assert WithComponents().fit_transform(X) == pytest.approx(expected)
    assert WithComponents(1).fit_transform(X) == pytest.approx(expected[:, :4])
    assert WithComponents().fit_transform(0 * X).shape == X.shape
