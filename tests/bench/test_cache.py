import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold

from helpers import Scripted, run_here, toy_dataset, toy_study
from uscboost import AdaBoostClassifier, CARTClassifier, USCBoostClassifier
from uscboost.bench import code
from uscboost.bench.builder import build_study
from uscboost.bench.fingerprint import cell_keys
from uscboost.bench.splits import CrossValidation


def refitted(study, cache):
    """How many fits of each cell did not come from the cache."""
    timings = run_here(study, cache).timings
    return timings[~timings["cached"]].groupby(["dataset", "algorithm"]).size().to_dict()


def forget_the_code():
    """As a new process would."""
    for function in (code._content, code._sources_under, code.code_digest):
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
        "threshold",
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
    elif change == "threshold":
        study = replace(study, threshold="tuned")
    elif change == "version":
        monkeypatch.setattr(code, "_version", lambda name: "99")
    else:
        study = replace(
            study, cv=CrossValidation(3, 2, 1) if change == "seed" else CrossValidation(2, 3)
        )
    assert refitted(study, tmp_path) == {("toy", "usc"): 6}


def test_a_tuned_threshold_is_tuned_again_for_another_metric(tmp_path):
    study = replace(toy_study(), threshold="tuned")
    first, again = run_here(study, tmp_path), run_here(study, tmp_path)
    assert again.timings["cached"].all()
    assert first.folds.equals(again.folds)
    assert refitted(replace(study, metric="gmean"), tmp_path) == {("toy", "usc"): 6}


USERS_CODE = {
    "maker.py": "import importlib\nfrom kit.parts import first\n"
    "def Model():\n    importlib.import_module('late')\n    return first(1)\n",
    "kit/__init__.py": "",
    "kit/parts.py": "from sklearn.naive_bayes import GaussianNB\n"
    "from sklearn.pipeline import make_pipeline\n"
    "from sklearn.preprocessing import FunctionTransformer\n"
    "def first(k):\n"
    "    return make_pipeline(FunctionTransformer(lambda X: X[:, :k]), GaussianNB())\n",
    "late.py": "",
    "kit/unpackaged/constants.py": "",
}


@pytest.mark.parametrize("edited", USERS_CODE)
def test_a_change_in_any_file_of_the_users_refits_only_their_method(edited, tmp_path, monkeypatch):
    for name, text in USERS_CODE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("maker", "kit", "kit.parts", "late"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    methods = {"mine": {"_target_": "maker.Model"}, "usc": {"_object_": USCBoostClassifier()}}
    study = build_study({"algorithms": methods, "cv": {"repeats": 1}}, [toy_dataset()])
    forget_the_code()
    run_here(study, tmp_path / "cache")
    forget_the_code()
    assert refitted(study, tmp_path / "cache") == {}
    (tmp_path / edited).write_text(USERS_CODE[edited] + "CHANGED = True\n")
    forget_the_code()
    assert refitted(study, tmp_path / "cache") == {("toy", "mine"): 5}


@pytest.mark.parametrize(
    ("edited", "stale"),
    [
        ("c45_split.py", {"usc", "wrapper"}),
        ("cusboost.py", {"wrapper"}),
        ("metrics.py", {"usc", "wrapper", "linear"}),
        ("tables.py", set()),
    ],
)
def test_a_change_in_our_code_refits_what_may_run_it(edited, stale, tmp_path, monkeypatch):
    methods = {
        "usc": USCBoostClassifier(),
        "linear": LogisticRegression(),
        "wrapper": Scripted([[0.0] * 9]),
    }
    study, content = toy_study(**methods), code._content
    forget_the_code()
    before = cell_keys(study)
    forget_the_code()
    with monkeypatch.context() as patch:
        patch.setattr(code, "_content", lambda file: content(file) * (file.name != edited))
        after = cell_keys(study)
    forget_the_code()
    assert {key for i, key in enumerate(methods) if before[0, i] != after[0, i]} == stale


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
