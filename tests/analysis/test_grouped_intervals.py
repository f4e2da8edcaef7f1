"""Rows of one group are not independent, and the intervals must not count them so."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

from helpers import goal_study, run_here, toy_dataset
from uscboost.analysis.decision import per_thousand
from uscboost.bench.details import resamples
from uscboost.bench.metrics import METRICS
from uscboost.data.sources import DatasetSpec, load_own

PATIENTS = 200  # of whom every fourth is ill


def visits(each=10, apart=0.0, with_test_file=False):
    people = toy_dataset(rows=PATIENTS)
    features = people.features.assign(a=people.features["a"] + apart * people.labels)
    number = np.arange(PATIENTS)
    held_out = number >= PATIENTS // 2 if with_test_file else None
    table = replace(people, features=features, groups=number, held_out=held_out)
    table = table.take(number.repeat(each))
    return replace(table, features=table.features.reset_index(drop=True))


def stored(dataset, folder, repeats=1):
    folds = 5 if dataset.held_out is None else 1
    results = run_here(goal_study(dataset, "cost:3", {"bayes": GaussianNB()}, folds, repeats))
    results.write_frames(folder)
    return replace(results, folder=folder)


def jeffreys(count, of):
    return 1000 * np.array(stats.beta.interval(0.95, count + 0.5, of - count + 0.5))


def accuracies(truth, groups, predicted):
    answers = SimpleNamespace(model=None, n_classes=truth.max() + 1, labels=predicted)
    return np.array(list(resamples(METRICS["accuracy"], truth, groups, answers, 0).values()))


@pytest.mark.parametrize("repeats", [1, 2])
def test_the_rate_of_positives_has_the_interval_of_the_patients(repeats, tmp_path):
    found = per_thousand(stored(visits(), tmp_path, repeats), "bayes")
    assert found["positives"][1:3] == pytest.approx(jeffreys(50, PATIENTS), rel=0.03)


def test_each_count_on_a_test_file_has_the_interval_of_its_patients(tmp_path):
    results = stored(visits(with_test_file=True), tmp_path)
    tp, fp, fn, _ = results.folds[["tp", "fp", "fn", "tn"]].to_numpy(float)[0] / 10
    assert len({tp, fp, fn}) == 3
    counts = {"positives": tp + fn, "flagged": tp + fp, "caught": tp, "false_alarms": fp}
    for name, found in per_thousand(results, "bayes").items():
        assert found[1:3] == pytest.approx(jeffreys(counts[name], 100), abs=10)


def test_no_false_alarm_among_200_patients_is_not_none_among_2000(tmp_path):
    found = per_thousand(stored(visits(apart=50), tmp_path), "bayes")["false_alarms"]
    assert found[:3] == pytest.approx([0, 0, jeffreys(0, PATIENTS)[1]], rel=0.15)


@pytest.mark.parametrize("groups", [np.arange(1000), np.arange(1000) // 20])
def test_groups_that_differ_in_nothing_widen_no_rate(groups, tmp_path):
    results = stored(replace(toy_dataset(rows=1000), groups=groups), tmp_path)
    found = per_thousand(results, "bayes")["positives"]
    assert found[1:3] == pytest.approx(jeffreys(250, 1000), rel=0.02)


def test_results_that_were_stored_without_their_groups_count_rows(tmp_path):
    results, file = stored(visits(), tmp_path), tmp_path / "labels.parquet"
    pd.read_parquet(file).drop(columns="group").to_parquet(file)
    found = per_thousand(results, "bayes")["positives"]
    assert found[1:3] == pytest.approx(jeffreys(500, 2000), rel=0.02)


@pytest.mark.parametrize(
    ("groups", "independent"),
    [(np.arange(1000) // 10, 100), (np.arange(1000), 1000), (np.zeros(1000, int), 1000)],
    ids=["patients", "lone rows", "one group"],
)
def test_the_bootstrap_has_the_binomial_error_of_what_is_independent(groups, independent):
    patient, order = np.arange(1000) // 10, np.random.default_rng(0).permutation(1000)
    truth, is_wrong = (patient % 4 == 0).astype(int), patient % 5 == 0
    draws = accuracies(truth[order], 7 + groups[order], (truth ^ is_wrong)[order])
    assert draws.mean() == pytest.approx(0.8, abs=0.01)
    assert draws.std() == pytest.approx(np.sqrt(0.8 * 0.2 / independent), rel=0.15)


@pytest.mark.parametrize("seed", range(5))
def test_every_resample_of_groups_has_every_class(seed):
    rng = np.random.default_rng(seed)
    truth, groups = np.r_[1, 2, np.zeros(40, int)], rng.integers(8, size=42)
    for label in range(3):  # always naming it is right at least once
        assert accuracies(truth, groups, np.full(42, label)).min() > 0


def test_a_run_resamples_the_groups_of_its_test_file(tmp_path):
    results = stored(visits(with_test_file=True), tmp_path)
    tp, fp, fn, tn = results.folds[["tp", "fp", "fn", "tn"]].to_numpy(float)[0] / 10
    error = 10 * np.sqrt(3**2 * tp * fn / (tp + fn) + fp * tn / (fp + tn))  # of two binomials
    assert results.detail("resample")["value"].std() == pytest.approx(error, rel=0.15)


@pytest.mark.parametrize(
    ("names", "flags", "expected"),
    [
        (["p", "a", "p", "a"], {"group": "who"}, [0, 1, 0, 1]),
        (["p", None, "p", None], {"group": "who"}, [0, 1, 0, 2]),
        (["Dee", "dee", "p", "Dee"], {"group": "who"}, [0, 0, 1, 0]),
        (["Dee", "dee", "p", "Dee"], {"group": "who", "keep_spelling": True}, [0, 1, 2, 0]),
        (None, {"group": "who"}, [0, 1, 2, 3]),
        (None, {"drop": ["who"], "group_duplicates": True}, [0, 1, 2, 2]),
        (["p", "q", "q", "r"], {"group": "who", "group_duplicates": True}, [0, 1, 1, 1]),
    ],
)
def test_a_test_file_gives_its_own_groups(names, flags, expected, tmp_path):
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    rows = {"x": np.arange(12) / 7, "y": np.arange(12) % 2, "who": list("abcd") * 3}
    pd.DataFrame(rows).to_csv(train, index=False)
    rows = {"x": [5.5, 6.5, 7.5, 7.5], "y": [0, 0, 1, 1]} | ({"who": names} if names else {})
    pd.DataFrame(rows).to_csv(test, index=False)
    dataset = load_own("data", DatasetSpec(file=str(train), test=str(test), target="y", **flags))
    assert pd.factorize(dataset.groups[12:])[0].tolist() == expected
    assert not set(dataset.groups[12:]) & set(dataset.groups[:12])
