"""The model to use, whose members are fitted on all rows beside the folds."""

import os
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import uscboost
from helpers import Signed, Unsendable, goal_study, toy_dataset, write_method
from uscboost.bench.backends import LocalBackend
from uscboost.bench.cache import Cache
from uscboost.bench.runner import run_study
from uscboost.bench.training import Training
from uscboost.cli.main import main
from uscboost.saved_model import refit

DATA = toy_dataset(rows=120)
SMALL_ONLY = """
from sklearn.naive_bayes import GaussianNB

class SmallOnly(GaussianNB):
    def fit(self, X, y):
        if len(y) == 120:
            raise MemoryError("too many rows")
        return super().fit(X, y)
"""
UNEASY = """
import warnings
from sklearn.naive_bayes import GaussianNB

class Uneasy(GaussianNB):
    def fit(self, X, y):
        if len(y) >= 120:
            warnings.warn("No <b>convergence</b>.")
        return super().fit(X, y)
"""
WARNED = "Fitting the model to use gave a warning: "


def members(model):
    return {member.key: member.model for member in model[-1].estimator_.members}


@pytest.mark.slow
def test_workers_fit_the_same_model_as_this_process_even_if_every_fold_is_cached(tmp_path):
    chosen = {"signed": Signed(), "unsendable": Unsendable(), "usc": uscboost.USCBoostClassifier()}
    study = goal_study(DATA, "f1", chosen, folds=2)
    alone = refit(study, "blend")
    for cached in (False, True):
        final = Training.on_all_rows(study)
        results = run_study(study, LocalBackend(2), Cache(tmp_path, study), final=final)
        model = refit(study, "blend", final)
        assert results.timings["cached"].tolist() == [cached] * 8
        assert members(model)["signed"].process_ != os.getpid()
        assert members(model)["signed"].rows_ == 120
        assert members(model)["unsendable"].process_ == os.getpid()
        assert model[-1].threshold_ == alone[-1].threshold_
        assert np.array_equal(*(each.predict_proba(DATA.features) for each in (model, alone)))


def test_python_is_told_of_a_member_that_fails_only_on_all_rows():
    exec(SMALL_ONLY, names := {})
    chosen = {"small": names["SmallOnly"](), "a": LogisticRegression(), "b": DummyClassifier()}
    with pytest.warns(UserWarning, match="small failed on all rows.*too many rows"):
        result = uscboost.compare(DATA.features, DATA.labels, chosen, goal="f1", folds=2)
    assert result.messages.empty
    assert "a" in members(result.model)
    assert "small" not in members(result.model)


@pytest.mark.parametrize(
    ("others", "said", "saved"),
    [
        (",logistic,cart", "the blend to use lacks it", True),
        ("", "there is no model to use", False),
    ],
)
def test_the_command_says_so_and_keeps_its_report(
    others, said, saved, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is restored afterwards
    write_method(Path("mine"), "small_only", SMALL_ONLY, "SmallOnly")
    DATA.features.assign(y=DATA.labels).to_csv("t.csv", index=False)
    command = "compare t.csv --target y --goal f1 --config-dir mine --out out --save-model model"
    settings = [f"algorithms=[small_only{others}]", "cv.folds=2", "n_jobs=1", "cache=null"]
    assert main([*command.split(), *settings]) == 1
    sentence = f"failed on all rows, so {said}. MemoryError: too many rows"
    assert sentence in capsys.readouterr().out
    assert sentence in Path("out/report.html").read_text("utf-8")
    assert Path("model").exists() == saved


def test_python_is_told_of_a_member_that_warns_only_on_all_rows():
    exec(UNEASY, names := {})
    chosen = {"uneasy": names["Uneasy"](), "other": LogisticRegression()}
    with pytest.warns(UserWarning, match=f"{WARNED}No <b>convergence"):
        result = uscboost.compare(DATA.features, DATA.labels, chosen, goal="f1", folds=2)
    assert result.messages.empty
    assert "uneasy" in members(result.model)
    assert str(result).count(WARNED) == 1


def test_the_blend_does_not_warn_for_a_method_that_it_gives_no_weight():
    exec(UNEASY, names := {})
    chosen = {"uneasy": names["Uneasy"](priors=[1, 0]), "other": LogisticRegression()}
    easy = toy_dataset(rows=1000)
    easy.features["a"] += 10 * easy.labels
    study = goal_study(easy, "f1", chosen, folds=2)
    final = Training.on_all_rows(study)
    with warnings.catch_warnings(action="error"):
        assert list(members(refit(study, "blend", final))) == ["other"]
    assert "No <b>convergence</b>." in final.members["uneasy"].warned


def test_a_member_with_many_warnings_does_not_hide_those_of_another():
    class Wordy(LogisticRegression):
        def fit(self, X, y):
            for letter in "abcdef":
                warnings.warn(f"Remark {letter}.", stacklevel=1)
            return super().fit(X, y)

    exec(UNEASY, names := {})
    chosen = {"wordy": Wordy(), "uneasy": names["Uneasy"]()}
    with pytest.warns(UserWarning, match=WARNED) as caught:
        uscboost.compare(DATA.features, DATA.labels, chosen, goal="f1", folds=2)
    said = [str(each.message).removeprefix(WARNED) for each in caught]
    assert said == ["Remark a.", "No <b>convergence</b>.", "Remark b.", "Remark c.", "Remark d."]


def test_the_answer_keeps_the_warnings_of_the_model_to_use(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    write_method(Path("mine"), "uneasy", UNEASY, "Uneasy")
    DATA.features.assign(y=np.arange(120) % 4 == 0).to_csv("t.csv", index=False)
    command = "compare t.csv --target y --goal precision:1 --config-dir mine --out out"
    assert main([*command.split(), "algorithms=[uneasy]", "cv.folds=2", "n_jobs=1"]) == 0
    said = capsys.readouterr().out
    assert f"{WARNED}No threshold gives a precision of 1 " in said
    assert f"{WARNED}No <b>convergence</b>." in said
    (page := Path("out/report.html")).unlink()
    assert main(["report", "out"]) == 0
    assert f"{WARNED}No &lt;b&gt;convergence" in page.read_text("utf-8")
