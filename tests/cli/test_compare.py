import io
import json
from contextlib import redirect_stdout
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers import write_method
from uscboost.api import compare
from uscboost.cli.main import main

QUICK = ["n_jobs=1", "cache=null"]
rng = np.random.default_rng(0)
RICH = np.arange(120) % 4 == 0
TABLE = pd.DataFrame(
    {
        "hours": (rng.normal(size=120) + 4 * RICH).round(2),
        "job": ["only once", None, *rng.choice(["clerk", "smith"], 118)],
        "zip": rng.choice(["007", "010"], 120),
        "owner": rng.random(120) < 0.5,
        "${income}": np.where(RICH, ">50K", "<=50K"),
    }
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    file, out, model = folder / "données (1) ${x}.csv", folder / "o ${u}t", folder / "new/m.joblib"
    TABLE.to_csv(file, index=False, sep=";", decimal=",")
    flags = ["--target", "${income}", "--nominal", "zip", "--out", out, "--save-model", model]
    with redirect_stdout(io.StringIO()) as said:
        assert main(["compare", str(file), "cv.repeats=2", *map(str, flags), *QUICK]) == 0
    return SimpleNamespace(file=file, out=out, model=joblib.load(model), said=said.getvalue())


def test_the_terminal_and_the_report_name_the_positive_class_and_the_leader(run):
    assert "The positive class is '>50K' (30), against '<=50K' (90). IR 3.00." in run.said
    assert "5-fold cross-validation 2 times" in run.said
    report = (run.out / "report.html").read_text(encoding="utf-8")
    assert "The positive class is &#39;&gt;50K&#39;" in report
    best = pd.read_csv(run.out / "leaderboard.csv").nlargest(1, "f1", keep="all")
    assert best["algorithm"].tolist() == ["adaboost", "uscboost"]
    assert "AdaBoost ties with USCBoost on F1" in report
    assert "AdaBoost ties with USCBoost on F1" in run.said
    assert str(run.file.parent) not in report + (run.out / "run.json").read_text(encoding="utf-8")


def test_the_stored_config_repeats_the_run(run, tmp_path, capsys):
    moved = tmp_path / "moved"
    moved.mkdir()
    for file in run.out.iterdir():
        (moved / file.name).write_bytes(file.read_bytes())
    assert main(["verify", str(moved), "n_jobs=1"]) == 0
    assert "All 40 fits agree" in capsys.readouterr().out


def test_the_python_call_gives_the_same_fits(run):
    features = TABLE.drop(columns="${income}").astype({"zip": "category"})
    folds = compare(features, TABLE["${income}"], repeats=2).folds
    stored = pd.read_csv(run.out / "folds.csv")
    pd.testing.assert_frame_equal(folds, stored, check_dtype=False)


def test_the_saved_model_predicts_the_users_labels_on_the_file_as_pandas_reads_it(run):
    rows = pd.read_csv(run.file, sep=";")  # decimal commas stay text, and 007 becomes 7
    assert (run.model.predict(rows) == TABLE["${income}"]).mean() > 0.9
    read = run.model[0].transform(rows)
    assert read["zip"].tolist() == TABLE["zip"].tolist()
    assert read["hours"].tolist() == TABLE["hours"].tolist()


def test_the_saved_model_takes_other_columns_spellings_and_categories(run):
    rows = pd.DataFrame(
        {
            "extra": [1, 2, 3],
            "OWNER ": ["TRUE", "false", None],
            "zip": [7, 10, 99],
            "job": [" Clerk", "pilot", "?"],
            "hours": [4.5, -0.5, 0.1],
        }
    )
    with pytest.warns(UserWarning, match="did not see in 1 of 3 rows"):
        assert run.model.predict(rows).tolist() == [">50K", "<=50K", "<=50K"]
    assert run.model[0].transform(rows[:1]).loc[0].tolist() == [4.5, "clerk", "007", "True"]
    with pytest.raises(ValueError, match="Unknown column 'hours'"):
        run.model.predict(rows[:1].drop(columns="hours"))


def test_four_classes_are_all_evaluated_and_predicted(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "algorithms").mkdir()
    (tmp_path / "algorithms/echo.yaml").write_text("echo:\n  _target_: echo_method.Echo\n")
    (tmp_path / "echo_method.py").write_text(
        "from sklearn.dummy import DummyClassifier\n\n"
        "class Echo(DummyClassifier):\n"
        "    def predict(self, X):\n"
        "        return X[:, 0]\n"
    )
    # Of 100, 50, 20 and 10 rows, the one feature has 90, 30, 10 and 2 right.
    guess = np.repeat([0, 1, 1, 2, 2, 3, 3, 0], [90, 10, 30, 20, 10, 10, 2, 8])
    kind = np.repeat(list("abcd"), [100, 50, 20, 10])
    pd.DataFrame({"guess": guess, "kind": kind}).to_csv("k.csv", index=False)
    arguments = "k.csv --target kind --out out --save-model m -cd . algorithms=[echo,adaboost]"
    assert main(["compare", *arguments.split(), "cv=single", *QUICK]) == 0
    assert "All 4 classes are evaluated" in capsys.readouterr().out
    board = pd.read_csv("out/leaderboard.csv", index_col="algorithm")
    assert board.loc["echo", "balanced_accuracy"] == pytest.approx(0.55)
    assert board.loc["echo", "accuracy"] == pytest.approx(0.733, abs=1e-3)
    assert json.loads((tmp_path / "out/run.json").read_bytes())["protocol"]["repeats"] == 1
    assert joblib.load("m").predict(pd.DataFrame({"guess": [0, 1]})).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("t.csv --target y", "At most 3 folds would work: set cv.folds=3"),
        ("t.csv --target y --positive maybe", "Unknown class 'maybe'"),
        ("t.csv --target y --save-model ./t.csv", "would overwrite the data"),
        ("t.csv --target y --save-model t.csv/model", "not a writable folder"),
        ("t.csv --target y --save-model .", "is a folder"),
        ("t.csv --target y cv.folds=3 --out o --save-model o/folds.csv", "Give the model another"),
        ("t.csv --target y datasets=[pima]", "compare takes one table"),
        ("openml:pima", "as in openml:37"),
    ],
)
def test_bad_input_is_refused_before_any_fit(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"x": TABLE["hours"], "y": ["yes"] * 3 + ["no"] * 117}).to_csv("t.csv")
    assert main(["compare", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["t.csv"]


def test_a_config_and_a_call_agree_on_labels_columns_and_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = TABLE[["job", "hours"]].assign(id=range(120), rare=1 - RICH)
    rows[["id", "job", "hours", "rare"]].to_csv("t.csv", index=False)
    (tmp_path / "algorithms").mkdir()
    (tmp_path / "algorithms/picky.yaml").write_text(
        """picky:
  _target_: sklearn.pipeline.make_pipeline
  _args_:
    - _target_: sklearn.compose.ColumnTransformer
      transformers:
        - [hours, passthrough, [2]]
        - [job, {_target_: sklearn.preprocessing.OneHotEncoder, handle_unknown: ignore}, [job]]
    - {_target_: sklearn.linear_model.LogisticRegression, class_weight: {0: 1000, 1: 1}}
"""
    )
    forest = "algorithms=[picky,balanced_bagging] cv.repeats=1 metric=recall"
    arguments = f"t.csv --target rare --out out --save-model m -cd . {forest}"
    assert main(["compare", *arguments.split(), *QUICK]) == 0
    columns = make_column_transformer(
        ("passthrough", [2]), (OneHotEncoder(handle_unknown="ignore"), ["job"])
    )
    picky = make_pipeline(columns, LogisticRegression(class_weight={0: 1000, 1: 1}))
    X, models = pd.read_csv("t.csv"), {"picky": picky, "balanced_bagging": "BalancedBagging"}
    y = X.pop("rare")
    with pytest.warns(UserWarning, match="identifier"):
        called = compare(X, y, models, repeats=1)
    pd.testing.assert_frame_equal(called.folds, pd.read_csv("out/folds.csv"), check_dtype=False)
    pd.testing.assert_frame_equal(called.scores, pd.read_parquet("out/scores.parquet"))
    assert joblib.load("m").predict(X).tolist() == picky.fit(X, y).predict(X).tolist()


def test_three_question_marks_can_stand_for_a_gap(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = TABLE[["hours", "owner"]].astype(str)
    rows.loc[:2, "hours"] = "???"
    rows.to_csv("t.csv", index=False)
    arguments = "t.csv --target owner --missing ??? --out o algorithms=[cart] cv=single"
    assert main(["compare", *arguments.split(), *QUICK]) == 0
    assert "Missing values: 3." in capsys.readouterr().out
    assert main(["verify", "o", "n_jobs=1"]) == 0


def test_a_long_error_is_cut_short_in_the_terminal_and_whole_in_the_results(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    code = (
        "import sklearn.dummy\nclass Loud(sklearn.dummy.DummyClassifier):\n"
        "    def fit(self, X, y):\n        raise ValueError('no ' * 70_000)"
    )
    write_method(tmp_path, "loud", code, "Loud")
    TABLE.to_csv("t.csv", index=False)
    arguments = "compare t.csv --target owner --out o -cd . algorithms=[cart,loud] cv=single"
    assert main([*arguments.split(), *QUICK]) == 1
    assert len(capsys.readouterr().out) < 5000
    assert len(pd.read_csv("o/messages.csv")["message"][0]) > 200_000
    assert main([*arguments.split(), *QUICK, "may_fail=[loud]"]) == 0
