"""`uscboost run` takes a goal too, on bundled data."""

from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from uscboost.cli.main import main
from uscboost.data.screening import unfit_for_learning

pytestmark = pytest.mark.usefixtures("empty_folder")
QUICK = "cv.folds=2 cv.repeats=1 n_jobs=1 cache=null out=out".split()
TUNED = "This run tunes each threshold, which our copy of the paper does not describe."


def test_one_dataset_of_whole_numbers_gets_an_answer(capsys):
    assert main(["run", *QUICK, "datasets=haberman", "algorithms=cart", "goal=recall:0.8"]) == 0
    said = capsys.readouterr().out
    assert "Of every 1,000 rows, 265 (" in said  # 81 of its 306 patients died
    assert "with thresholds chosen" not in said


@pytest.mark.parametrize("dtype", ["int64", "uint8", "Int64", "float32"])
def test_row_numbers_are_known_in_any_dtype(dtype):
    falling = pd.Series(np.arange(200, 0, -1), name="n", dtype=dtype)
    assert unfit_for_learning(falling) == "an identifier"
    assert unfit_for_learning(falling.sample(frac=1, random_state=0)) == ""


def test_ranks_over_datasets_name_the_goal(capsys):
    chosen = ["datasets=[haberman,ecoli_5]", "algorithms=[cart,adaboost]", "goal=cost:5"]
    assert main(["run", *QUICK, *chosen]) == 0
    said = capsys.readouterr().out
    assert "cross-validation, with thresholds chosen for the goal cost:5" in said
    assert "At thresholds chosen for the goal cost:5, " in said


@pytest.mark.parametrize("change", ["goal=f1", "threshold=tuned", "seed=0"])
def test_a_verdict_says_if_thresholds_were_tuned(change, capsys):
    chosen = ["datasets=[vowel_3,anneal_1_2]", "algorithms=[uscboost,adaboost]", "n_estimators=2"]
    assert main(["run", *QUICK, *chosen, change]) == 0
    for text in (capsys.readouterr().out, Path("out/claims.md").read_text("utf-8")):
        assert "C4" in text
        assert (TUNED in text) == (change != "seed=0")


def answered(capsys, *overrides):
    """The lines before the table, the files behind them, and the saved model's scores."""
    flags = ["--target", "state", "--goal", "recall:0.8", "--save-model", "model"]
    assert main(["compare", "t.csv", *flags, *QUICK, "n_estimators=2", *overrides]) == 0
    said = capsys.readouterr().out
    lines = said[said.index("flag a row") : said.index("Algorithm  ")].splitlines()
    files = [Path(f"out/{name}.csv").read_text("utf-8") for name in ("decision", "importance")]
    files += [Path(f"out/{name}.png").read_bytes() for name in ("trade_off", "reliability")]
    model = joblib.load("model")
    scores = model.predict_proba(pd.read_csv("t.csv")).tolist()
    return set(lines), (files, scores, model[-1].threshold_)


@pytest.mark.slow
@pytest.mark.parametrize("algorithms", ["[cart,adaboost,logistic]", "cart"])
def test_variants_change_neither_the_answer_nor_the_model(algorithms, capsys):
    X, y = make_classification(200, 4, weights=[0.8], class_sep=0.5, random_state=1)
    pd.DataFrame(X, columns=[*"abcd"]).assign(state=y).to_csv("t.csv", index=False)
    lines, rest = answered(capsys, f"algorithms={algorithms}")
    varied = ["noise=[0.4]", "rows=[60]", "+sweep.cart.max_depth=[1,9]"]
    more_lines, same = answered(capsys, f"algorithms={algorithms}", *varied)
    assert same == rest
    assert lines <= more_lines
    assert sorted(" ".join(line.split()[:3]) for line in more_lines - lines) == [
        "On t (200",
        "This leaves the",
        "With 40% of",
    ]
