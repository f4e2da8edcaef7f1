"""What a release offered and stored must work for ever. Its fixtures are never regenerated."""

import pickle
import re
import runpy
import shutil
from pathlib import Path

import joblib
import pandas as pd
import pytest
from sklearn.base import clone

from uscboost.cli.main import main

RELEASED = Path(__file__).parent / "fixtures/released"
STORED = RELEASED / "stored"
ROWS = pd.read_csv(RELEASED / "loans.csv", na_values=[-999]).head(30)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def assert_predicts_as_it_did(name, model, X):
    expected = pd.read_csv(STORED / "predictions.csv")
    assert model.predict(X).tolist() == expected[f"{name} label"].tolist()
    assert model.predict_proba(X)[:, 0] == pytest.approx(expected[f"{name} probability"], abs=1e-7)


@pytest.mark.slow
def test_a_users_program_prints_what_it_did(tmp_path, monkeypatch, capsys):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True, ignore=lambda *_: ["stored"])
    monkeypatch.chdir(tmp_path)
    runpy.run_path("program.py")
    printed = re.sub(r", 'Rows identical[^']*'", "", capsys.readouterr().out)  # a newer note
    assert printed == (RELEASED / "printed.txt").read_text()


@pytest.mark.parametrize("file", sorted(STORED.glob("*.joblib")), ids=lambda file: file.stem)
def test_a_saved_model_predicts_what_it_did(file):
    assert_predicts_as_it_did(file.stem, joblib.load(file), ROWS)


def test_a_clone_that_was_stored_before_its_fit_can_be_fitted():
    model, X = joblib.load(STORED / "logistic.joblib"), ROWS[["income", "age", "job"]]
    expected = clone(model).fit(X, ROWS["state"]).predict_proba(X)
    del model[0].categories_  # the release's clones had only their arguments
    assert model.fit(X, ROWS["state"]).predict_proba(X) == pytest.approx(expected)


def test_pickled_classifiers_predict_what_they_did():
    for name, model in pickle.loads((STORED / "classifiers.pickle").read_bytes()).items():
        assert_predicts_as_it_did(name, model, ROWS[["income", "age", "job"]])
        assert repr(model).startswith(name)  # which reads every argument, new ones too


@pytest.mark.parametrize(
    ("run", "pages"),
    [
        ("grades", []),
        ("sweep", ["variants.md", "cost.md", "noise.md", "published.md", "claims.md"]),
        ("readings", ["readings.md", "claims.md"]),
    ],
)
def test_stored_results_are_drawn_with_their_old_numbers(run, pages, tmp_path):
    shutil.copytree(STORED / run, tmp_path, dirs_exist_ok=True)
    assert main(["report", str(tmp_path)]) == 0
    for file in (STORED / run).glob("*.csv"):
        old = pd.read_csv(file)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / file.name)[list(old)], old)
    assert [page for page in pages if not (tmp_path / page).exists()] == []


@pytest.mark.parametrize("run", ["sweep", "readings"])
def test_a_stored_config_still_gives_its_results(run, monkeypatch):
    monkeypatch.chdir(RELEASED)
    assert main(["verify", f"stored/{run}", "n_jobs=1"]) == 0
