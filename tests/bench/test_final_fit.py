"""The model to use, whose members are fitted on all rows beside the folds."""

import os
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
