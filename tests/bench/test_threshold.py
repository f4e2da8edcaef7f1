from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from helpers import run_here, toy_dataset, toy_study
from uscboost import USCBoostClassifier
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.splits import CrossValidation, derive_seed, stratified
from uscboost.bench.threshold import TUNABLE, TunedThreshold, best_thresholds
from uscboost.errors import InputError
from uscboost.saved_model import refit

PEERS = {
    "f1": metrics.f1_score,
    "gmean": lambda y, p: np.prod(metrics.recall_score(y, p, average=None)) ** 0.5,
    "mcc": metrics.matthews_corrcoef,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "accuracy": metrics.accuracy_score,
}


def tuned(dataset=None, metric="f1", **estimators):
    study = toy_study([dataset or toy_dataset(rows=120)], repeats=1, **estimators)
    return replace(study, threshold="tuned", metric=metric)


def test_a_worked_threshold():
    # From the top, F1 is 2/4, 2/5, 4/6, 6/7, 6/8 and 6/9. The fourth row is the last to flag.
    scores, truth = np.array([9, 8, 7, 6, 2, 1.0]), np.array([1, 0, 1, 1, 0, 0])
    assert best_thresholds(truth, scores, {"f1"}) == {"f1": 4.0}


@pytest.mark.parametrize("seed", range(4))
def test_no_threshold_is_better_by_scikit_learns_metrics(seed):
    rng = np.random.default_rng(seed)
    truth = (np.arange(40) % 4 == 0).astype(int)
    scores = 1 + rng.normal(truth * (seed - 1), 1.5).round() * [1, 2.3e-16][seed % 2]
    for name, threshold in best_thresholds(truth, scores, set(TUNABLE)).items():
        best = max(PEERS[name](truth, scores > cut) for cut in {-np.inf, *scores})
        assert PEERS[name](truth, scores > threshold) == pytest.approx(best)


def test_the_stored_threshold_is_from_inner_folds_and_gives_the_stored_counts():
    study = tuned(metric="gmean", linear=LogisticRegression())
    results, dataset = run_here(study), study.datasets[0]
    X, y, scores = dataset.features.to_numpy(), dataset.labels, results.row_scores.frame()
    for fit in results.folds.itertuples():
        train, test = study.split(0, 0, fit.fold)
        inner = stratified(y[train], None, 5, derive_seed(0, "toy", "linear", 0, fit.fold))
        held_out = cross_val_predict(
            LogisticRegression(), X[train], y[train], cv=inner, method="decision_function"
        )
        cuts = best_thresholds(y[train], held_out, {"gmean", "f1"})
        own = scores.loc[scores["fold"] == fit.fold, "score"].to_numpy()
        assert fit.threshold == pytest.approx(cuts["gmean"])
        assert fit.tp + fit.fp == (own > fit.threshold).sum()
        assert fit.gmean == fit.gmean_tuned
        assert fit.f1_tuned == pytest.approx(metrics.f1_score(y[test], own > cuts["f1"]))


def test_the_default_columns_are_those_of_a_run_without_tuning():
    study = tuned()
    with_it, without = run_here(study).folds, run_here(replace(study, threshold="default")).folds
    for name in ("f1", "gmean", "mcc"):
        assert with_it[f"{name}_default"].tolist() == without[name].tolist()
    assert with_it[["roc_auc", "n_rounds"]].equals(without[["roc_auc", "n_rounds"]])
    assert "threshold" not in without


def test_test_labels_move_no_threshold():
    class Halves:
        def split(self, X, y, groups):
            return [(range(60), range(60, 120))] * 2

    grid = Algorithm("usc", "usc", USCBoostClassifier(), {"n_estimators": [2, 5]})
    study = replace(tuned(), algorithms=[grid], cv=CrossValidation(2, 1, splitter=Halves()))
    labels = study.datasets[0].labels
    changed = replace(study.datasets[0], labels=np.r_[labels[:60], 1 - labels[60:]])
    first, second = run_here(study).folds, run_here(replace(study, datasets=[changed])).folds
    assert first[["threshold", "tuned"]].equals(second[["threshold", "tuned"]])
    assert first["f1"].tolist() != second["f1"].tolist()


def test_a_saved_model_keeps_its_threshold():
    study = tuned(metric="gmean", linear=LogisticRegression())
    model, X = refit(study, "linear"), pd.DataFrame({"a": np.linspace(-2, 3, 99), "b": 0.0})
    threshold = model[-1].estimator_.threshold_
    assert threshold < -0.3
    assert ((model.predict(X) == "yes") == (model.decision_function(X) > threshold)).all()


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (tuned(metric="roc_auc"), "cannot be tuned for roc_auc"),
        (tuned(replace(toy_dataset(), labels=np.arange(60) % 3, classes=tuple("abc"))), "two cl"),
        (replace(tuned(toy_dataset(rows=8)), cv=CrossValidation(2, 1)), "too little of one class"),
    ],
)
def test_what_has_no_threshold_is_refused(study, message):
    with pytest.raises(InputError, match=message):
        study.check()


class NeedsTheFirstRow(LogisticRegression):
    def fit(self, X, y):
        if X[0, 0] != 0:
            raise ValueError("Too few rows.")
        return super().fit(X, y)


def test_a_failed_inner_fit_leaves_the_choice_to_the_other_folds_or_to_the_method():
    X, y = np.arange(12.0)[:, None], np.array([0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1])
    even, odd = np.arange(0, 12, 2), np.arange(1, 12, 2)
    with pytest.warns(UserWarning, match="An inner fit failed.* Too few rows"):
        half = TunedThreshold(NeedsTheFirstRow(), "f1", [(even, odd), (odd, even)]).fit(X, y)
    # Of the odd rows, 7 and above are the positive ones, so the cut is between 5 and 7.
    assert half.threshold_ == pytest.approx(
        LogisticRegression().fit(X[even], y[even]).decision_function([[6.0]])[0]
    )
    with pytest.warns(UserWarning, match="An inner fit failed"):
        none = TunedThreshold(NeedsTheFirstRow(), "f1", [(odd, even)]).fit(X, y)
    assert none.predict(X).tolist() == LogisticRegression().fit(X, y).predict(X).tolist()
    assert np.isnan(none.threshold_)
