from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold, StratifiedKFold, StratifiedShuffleSplit, check_cv

from helpers import run_here, toy_dataset, toy_study
from uscboost.bench import splits
from uscboost.bench.builder import build_study
from uscboost.bench.splits import CrossValidation
from uscboost.errors import InputError


class Fixed:
    def __init__(self, *splits):
        self.splits = splits

    def split(self, X, y, groups):
        return self.splits


def test_any_splitter_decides_the_rows_and_the_tests_correction():
    splitter = StratifiedShuffleSplit(3, train_size=40, test_size=8)
    results = run_here(replace(toy_study(), cv=CrossValidation(3, 2, splitter=splitter)))
    tested = results.row_scores.frame().groupby(["repeat", "fold"])["row"].agg(frozenset)
    assert (tested.map(len).tolist(), tested.nunique()) == ([8] * 6, 6)
    assert results.datasets["test_to_train"].tolist() == [0.2]
    assert splitter.random_state is None


def test_a_splitters_own_folds_are_scikit_learns():
    dataset, splitter = toy_dataset(), StratifiedKFold(3)
    study = replace(toy_study(), cv=CrossValidation(3, 1, splitter=splitter))
    for fold, theirs in enumerate(splitter.split(dataset.features, dataset.labels)):
        assert all(map(np.array_equal, study.split(0, 0, fold), theirs))


@pytest.mark.filterwarnings("ignore:The groups parameter")
@pytest.mark.parametrize(
    ("splitter", "message"),
    [
        (KFold(4), "gives 4 splits, and cv.folds is 2"),
        (Fixed(*[(range(40), range(39, 60))] * 2), "both training and test"),
        (Fixed(*[(range(40), [41, 42])] * 2), "test rows of split 0 have none of class 'yes'"),
        (Fixed(*[(range(41), range(41, 60))] * 2), "has a group in both"),
    ],
)
def test_splits_that_would_mislead_are_refused(splitter, message):
    dataset = replace(toy_dataset(), groups=np.arange(60) // 2)
    with pytest.raises(InputError, match=message):
        CrossValidation(2, 1, splitter=splitter).splits(dataset, 0)


@pytest.mark.parametrize("seed", range(30))
def test_groups_are_dealt_whenever_each_class_is_in_enough_of_them(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    kinds = [[0, 1]] * (both := rng.integers(6)) + [[0], [1]] * (5 - both) + [[seed % 2]] * 2
    labels = [np.repeat(kind, rng.integers(1, 9, len(kind))) for kind in kinds]
    groups = np.repeat(rng.permutation(len(kinds)) * 3, list(map(len, labels)))
    labels = np.concatenate(labels)
    if seed % 3:  # scikit-learn's greedy splitter then never finds a way
        monkeypatch.setattr(splits, "_ATTEMPTS", 0)
    dealt = splits.stratified(labels, groups, 5, seed)
    assert sorted(np.concatenate([split.test for split in dealt])) == list(range(len(labels)))
    for train, test in dealt:
        assert set(labels[test]) == {0, 1}
        assert not set(groups[train]) & set(groups[test])
        assert len(train) + len(test) == len(labels)


def test_unshuffled_folds_are_those_of_scikit_learns_cv_5():
    config = {"algorithms": {"a": {"_object_": DummyClassifier()}}, "unshuffled": True}
    study = build_study(config, [dataset := toy_dataset()])
    theirs = check_cv(5, dataset.labels, classifier=True).split(dataset.features, dataset.labels)
    for fold, (_, test) in enumerate(theirs):
        assert study.split(1, 0, fold).test.tolist() == study.split(1, 9, fold).test.tolist()
        assert study.split(1, 0, fold).test.tolist() == test.tolist()
        assert study.split(0, 0, fold).test.tolist() != test.tolist()
