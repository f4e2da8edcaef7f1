from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from helpers import run_here, toy_dataset, toy_study
from uscboost import AdaBoostClassifier, CARTClassifier, RUSBoostClassifier, USCBoostClassifier
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.backends import LocalBackend
from uscboost.bench.runner import run_study
from uscboost.bench.splits import CrossValidation
from uscboost.bench.variants import variants


def spy(log):
    class Spy(DummyClassifier):
        def fit(self, X, y):
            log.append((X.copy(), y.copy()))
            X[:] = 0  # which must not reach the next algorithm
            return super().fit(X, y)

    return Spy()


def numbered_rows():
    return replace(toy_dataset(rows=120), features=pd.DataFrame({"row": np.arange(120.0)}))


def test_all_algorithms_get_the_same_stratified_shuffled_folds():
    first, second = [], []
    run_here(toy_study([numbered_rows()], a=spy(first), b=spy(second)))
    rows = [frozenset(X[:, 0]) for X, _ in first]
    assert rows == [frozenset(X[:, 0]) for X, _ in second]
    assert len(set(rows)) == 6
    assert {(len(y), y.sum()) for _, y in first} == {(80, 20)}
    assert sorted(row for training in rows[:3] for row in set(range(120)) - training) == list(
        range(120)
    )


def test_a_cell_does_not_depend_on_what_else_ran_or_on_the_workers():
    alone = run_here(toy_study([toy_dataset("b")], usc=USCBoostClassifier())).folds
    crowd = toy_study(
        [toy_dataset("a"), toy_dataset("b")], rus=RUSBoostClassifier(), usc=USCBoostClassifier()
    )
    together = run_study(crowd, LocalBackend(2)).folds
    assert together.to_csv() == run_here(crowd).folds.to_csv()
    assert together.query("dataset == 'b' and algorithm == 'usc'").to_csv(
        index=False
    ) == alone.to_csv(index=False)


def test_the_seed_changes_the_results():
    study = toy_study()
    other = replace(study, cv=CrossValidation(3, 2, seed=1))
    assert run_here(study).folds.to_csv() != run_here(other).folds.to_csv()


def test_the_rounds_kept_are_stored():
    easy = replace(toy_dataset(), features=pd.DataFrame({"a": toy_dataset().labels}))
    folds = run_here(toy_study([easy], ada=AdaBoostClassifier(n_estimators=50))).folds
    assert folds["n_rounds"].tolist() == [1] * 6


def test_gaps_are_filled_from_the_training_rows_alone():
    dataset, log = numbered_rows(), []
    dataset.features.loc[:9, "row"] = np.nan

    class Spy(LogisticRegression):
        def fit(self, X, y):
            log.append(X[:, 0].copy())
            return super().fit(X, y)

    study = toy_study([dataset], repeats=1, spy=Spy())
    run_here(study)
    assert len(log) == 3
    for fold, seen in enumerate(log):
        training = dataset.features["row"][study.split(0, 0, fold).train]
        assert seen.tolist() == training.fillna(training.median()).tolist()


@pytest.mark.parametrize(("share", "swapped"), [(0.1, 2), (0.3, 6)])
def test_noise_swaps_training_labels_in_pairs_and_spares_the_test_fold(share, swapped):
    dataset, log = numbered_rows(), []
    study = toy_study(list(variants(dataset, [0, share], [], CrossValidation())), spy=spy(log))
    folds = run_here(study).folds
    for (clean_X, clean), (noisy_X, noisy) in zip(log[:6], log[6:], strict=True):
        assert (clean_X == noisy_X).all()
        assert ((clean > noisy).sum(), (clean < noisy).sum()) == (swapped, swapped)
    assert set(folds["tp"] + folds["fn"]) == {10}
    assert folds["noise"].tolist() == [0] * 6 + [share] * 6


def test_a_smaller_copy_keeps_the_class_ratio():
    whole, smaller = variants(toy_dataset(rows=200), [], [40, 500], CrossValidation())
    assert (whole.counts.tolist(), smaller.counts.tolist()) == ([150, 50], [30, 10])


def test_one_failing_fit_does_not_stop_the_rest():
    class Picky(DummyClassifier):
        def fit(self, X, y):
            if X[0, 0] != 0:
                raise ArithmeticError("row 0 is missing")
            return super().fit(X, y)

    results = run_here(toy_study([numbered_rows()], picky=Picky(), fine=DummyClassifier()))
    failed = results.folds[results.folds["status"] == "failed"]
    assert (len(results.folds), failed["algorithm"].tolist()) == (12, ["picky"] * 2)
    assert failed["f1"].isna().all()
    assert results.failures["message"].tolist() == ["ArithmeticError: row 0 is missing"] * 2


def test_estimators_in_a_grid_are_seeded():
    pipeline = Pipeline([("model", DummyClassifier())])
    grid = {"model": [DummyClassifier(strategy="uniform")]}
    study = replace(toy_study(), algorithms=[Algorithm("dice", "dice", pipeline, grid)])
    assert run_here(study).folds.to_csv() == run_here(study).folds.to_csv()


def test_an_argument_named_steps_does_not_make_a_pipeline():
    class Stepper(DummyClassifier):
        steps = 100

    assert run_here(toy_study(stepper=Stepper())).failures.empty


def test_with_more_classes_a_tie_goes_to_the_largest():
    # Nothing tells the rows apart, so each class's booster votes for the rest.
    labels = np.repeat([0, 1, 2], [18, 24, 18])
    blank = replace(
        toy_dataset(),
        features=pd.DataFrame({"a": np.ones(60)}),
        labels=labels,
        classes=("a", "b", "c"),
    )
    results = run_here(toy_study([blank], ada=AdaBoostClassifier()))
    assert set(results.confusion.query("rows > 0")["predicted"]) == {"b"}
    assert set(results.timings["rows_fitted"]) == {3 * 2 * 40}  # a second tree each, not kept


def test_a_sweep_takes_lists_and_dicts_and_records_the_other_arguments():
    weights = [{0: 1, 1: 5}, "balanced", "balanced"]
    variants = list(Algorithm("lr", "lr", LogisticRegression(C=3)).sweep({"class_weight": weights}))
    assert [variant.estimator.class_weight for variant in variants] == [None, *weights[:2]]
    assert variants[1].describe()["numbers"]["C"] == 3


def test_a_sweep_tells_one_feature_from_all_of_them():
    swept = Algorithm("t", "t", CARTClassifier(max_features=1.0)).sweep({"max_features": [1, 1.0]})
    assert [repr(variant.estimator.max_features) for variant in swept] == ["1.0", "1"]


def test_a_library_that_would_take_every_core_gets_one():
    class Greedy(DummyClassifier):  # as LightGBM is
        def __init__(self, n_jobs=None):
            self.n_jobs = n_jobs

    def threads(estimator):
        model = Algorithm("a", "a", Pipeline([("last", estimator)])).model(0, ["no", "yes"])
        return model[-1].n_jobs

    assert [threads(Greedy()), threads(Greedy(4)), threads(LogisticRegression())] == [1, 4, None]
