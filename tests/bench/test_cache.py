import importlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold

from helpers import run_here, toy_dataset, toy_study
from uscboost import AdaBoostClassifier, CARTClassifier, USCBoostClassifier
from uscboost.bench import fingerprint
from uscboost.bench.splits import CrossValidation


def refitted(study, cache):
    """How many fits of each cell did not come from the cache."""
    timings = run_here(study, cache).timings
    return timings[~timings["cached"]].groupby(["dataset", "algorithm"]).size().to_dict()


def forget_the_code():
    """As a new process would."""
    for function in (fingerprint._reachable, fingerprint._source, fingerprint._source_digest):
        function.cache_clear()


def test_a_second_run_fits_nothing_and_gives_the_same(tmp_path):
    first, second = (run_here(toy_study(), tmp_path) for _ in range(2))
    assert second.timings["cached"].all()
    for frame in ("folds", "curves", "confusion"):
        assert getattr(first, frame).to_csv() == getattr(second, frame).to_csv()
    assert first.row_scores.frame().equals(second.row_scores.frame())
    (file,) = tmp_path.iterdir()
    assert len([json.loads(line[9:]) for line in file.read_text().split("\n") if line]) == 6


def test_one_more_algorithm_or_repeat_costs_only_its_own_fits(tmp_path):
    run_here(toy_study(usc=USCBoostClassifier()), tmp_path)
    larger = toy_study(repeats=3, ada=AdaBoostClassifier(), usc=USCBoostClassifier())
    assert refitted(larger, tmp_path) == {("toy", "ada"): 9, ("toy", "usc"): 3}


def test_a_fit_that_kept_no_scores_serves_only_a_run_that_wants_none(tmp_path):
    without = replace(toy_study(), keep_scores=False)
    assert run_here(without, tmp_path).row_scores is None
    assert refitted(without, tmp_path) == {}
    assert refitted(toy_study(), tmp_path) == {("toy", "usc"): 6}
    assert len(run_here(toy_study(), tmp_path).row_scores.frame()) == 2 * 60


def test_one_changed_value_recomputes_only_its_dataset(tmp_path):
    run_here(toy_study([toy_dataset("a"), toy_dataset("b")]), tmp_path)
    changed = toy_dataset("b")
    changed.features.iloc[7, 1] += 1e-3
    assert refitted(toy_study([toy_dataset("a"), changed]), tmp_path) == {("b", "usc"): 6}


@pytest.mark.parametrize(
    "change",
    [
        "nested argument",
        "seed",
        "folds",
        "label",
        "class name",
        "noise",
        "splitter",
        "scorer",
        "version",
    ],
)
def test_whatever_decides_a_result_is_in_its_key(change, tmp_path, monkeypatch):
    study = toy_study(usc=USCBoostClassifier(CARTClassifier(2)))
    run_here(study, tmp_path)
    if change == "nested argument":
        study = toy_study(usc=USCBoostClassifier(CARTClassifier(3)))
    elif change == "label":
        study = replace(study, datasets=[replace(toy_dataset(), labels=toy_dataset().labels[::-1])])
    elif change == "class name":  # which a class_weight may name
        study = replace(study, datasets=[replace(toy_dataset(), classes=("yes", "no"))])
    elif change == "noise":
        study = replace(study, datasets=[replace(toy_dataset(), settings={"noise": 0.2})])
    elif change == "splitter":
        study = replace(study, cv=CrossValidation(3, 2, splitter=StratifiedKFold(3)))
    elif change == "scorer":
        study = replace(study, scorers={"jaccard": get_scorer("jaccard")})
    elif change == "version":
        monkeypatch.setattr(fingerprint.metadata, "version", lambda name: "99")
    else:
        study = replace(
            study, cv=CrossValidation(3, 2, 1) if change == "seed" else CrossValidation(2, 3)
        )
    assert refitted(study, tmp_path) == {("toy", "usc"): 6}


def test_a_change_in_a_users_code_recomputes_only_their_method(tmp_path, monkeypatch):
    (tmp_path / "tuned_constants.py").write_text("SMOOTHING = 1\n")
    (tmp_path / "tuned_method.py").write_text(
        "from sklearn.naive_bayes import GaussianNB\n"
        "class Mine(GaussianNB):\n"
        "    def fit(self, X, y):\n"
        "        from tuned_constants import SMOOTHING\n"
        "        return super().fit(X * SMOOTHING, y)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    study = toy_study(mine=importlib.import_module("tuned_method").Mine(), usc=USCBoostClassifier())
    run_here(study, tmp_path / "cache")
    for name in ("tuned_method.py", "tuned_constants.py"):
        forget_the_code()
        assert refitted(study, tmp_path / "cache") == {}
        (tmp_path / name).write_text((tmp_path / name).read_text() + "CHANGED = True\n")
        forget_the_code()
        assert refitted(study, tmp_path / "cache") == {("toy", "mine"): 6}


def test_our_key_covers_the_kernels_and_not_the_other_methods():
    used = fingerprint.modules_used(toy_study().algorithms[0])
    assert {"uscboost.trees.tally", "uscboost.ensemble.undersampling"} <= used
    assert not {"uscboost.ensemble.cusboost", "uscboost.report.tables"} & used


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda content: content[:-9], 1),
        (lambda content: content.replace(b"[0,1,", b"[0,1,1"), 1),
        (lambda content: b"\xff\x00" * 50, 6),
    ],
)
def test_a_damaged_entry_is_recomputed(damage, lost, tmp_path):
    expected = run_here(toy_study(), tmp_path).folds.to_csv()
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert refitted(toy_study(), tmp_path) == {("toy", "usc"): lost}
    again = run_here(toy_study(), tmp_path)
    assert again.timings["cached"].all()
    assert again.folds.to_csv() == expected


def test_failures_are_not_cached(tmp_path):
    assert len(run_here(toy_study(bad=LogisticRegression(C=-1)), tmp_path).failures) == 6
    assert not list(tmp_path.iterdir())


def test_two_runs_can_share_a_cache(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: run_here(toy_study(repeats=20), tmp_path), range(2)))
    third = run_here(toy_study(repeats=20), tmp_path)
    assert third.timings["cached"].all()
    assert len({results.folds.to_csv() for results in [*runs, third]}) == 1


def test_a_value_that_only_the_config_shows_is_in_the_key(tmp_path):
    for recipe in ("k=1", "k=7"):
        study = replace(toy_study(), algorithms=[replace(toy_study().algorithms[0], recipe=recipe)])
        assert refitted(study, tmp_path) == {("toy", "usc"): 6}


@pytest.mark.parametrize("line", ["import uscboost", "from uscboost import CUSBoostClassifier"])
def test_a_users_module_that_wraps_ours_depends_on_our_code(line, tmp_path, monkeypatch):
    name = f"wrapper{len(line)}"
    (tmp_path / f"{name}.py").write_text(line)
    monkeypatch.syspath_prepend(tmp_path)
    assert {"uscboost.ensemble.cusboost", "uscboost.ensemble.boosting"} <= fingerprint._reachable(
        name
    )
