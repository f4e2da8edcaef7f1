import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score, specificity_score
from sklearn import metrics

from uscboost.bench.metrics import (
    METRICS,
    RECALLS,
    confusion_matrix,
    count_metrics,
    precision_curve,
)


@given(st.integers(0, 2**32), st.sampled_from([2, 2, 4]))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_metrics_equal_scikit_learns_and_imbalanced_learns(seed, k):
    rng = np.random.default_rng(seed)
    truth = np.r_[np.arange(k), rng.choice(k, 30, p=rng.dirichlet(np.ones(k)))]
    predicted = rng.choice(k, len(truth), p=rng.dirichlet(np.full(k, 0.5)))
    average = "binary" if k == 2 else "macro"
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, predicted, average=average, zero_division=0
    )
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "precision": precision,
        "recall": recall,
        "specificity": specificity_score(truth, predicted, average=average),
        "f1": f1,
        "gmean": geometric_mean_score(truth, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
    }
    ours = count_metrics(confusion_matrix(truth, predicted, k))
    assert {name: ours[name] for name in expected} == pytest.approx(expected)

    scores, targets = rng.random((len(truth), k)).round(1), np.eye(k)[truth]  # with many ties
    if k == 2:
        scores, targets = scores[:, 1], truth
    theirs = (
        metrics.roc_auc_score(targets, scores),
        metrics.average_precision_score(targets, scores),
    )
    ours = [METRICS[name].compute(truth, scores) for name in ("roc_auc", "average_precision")]
    assert ours == pytest.approx(theirs)

    shares = rng.multinomial(4, np.ones(k) / k, len(truth)) / 4  # with some of 0 and 1
    theirs = metrics.brier_score_loss(truth, shares), metrics.log_loss(truth, shares)
    ours = [METRICS[name].compute(truth, shares) for name in ("brier", "log_loss")]
    assert ours == pytest.approx(theirs)


def test_the_curve_holds_the_precision_at_which_each_recall_is_first_reached():
    curve = precision_curve(np.array([1, 0, 0, 1]), np.array([0.9, 0.8, 0.7, 0.6]))
    assert curve.tolist() == np.where(RECALLS <= 0.5, 1.0, 0.5).tolist()


def test_always_predicting_the_majority_scores_nothing():
    scores = count_metrics(np.array([[90, 0], [10, 0]]))
    assert [scores[name] for name in ("gmean", "f1", "precision", "balanced_accuracy")] == [
        0,
        0,
        0,
        0.5,
    ]


def test_g_mean_is_not_the_arithmetic_mean():
    scores = count_metrics(confusion_matrix([0, 0, 1, 0, 1, 1], [0, 0, 0, 0, 0, 1], 2))
    assert scores["gmean"] == pytest.approx(0.577, abs=5e-4)
    assert [scores[name] for name in ("tp", "fp", "fn", "tn")] == [1, 0, 2, 3]


def test_four_classes_on_paper():
    scores = count_metrics(np.array([[90, 10, 0, 0], [20, 30, 0, 0], [10, 0, 10, 0], [8, 0, 0, 2]]))
    assert scores["balanced_accuracy"] == pytest.approx(0.55)
    assert scores["accuracy"] == pytest.approx(0.733, abs=5e-4)
    assert scores["gmean"] == pytest.approx((0.9 * 0.6 * 0.5 * 0.2) ** 0.25)
