"""With a goal, a category that training did not see is not taken for a gap."""

from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

from uscboost import C45Classifier
from uscboost.cli.main import main
from uscboost.data.encoder import Encoder

NEW = pd.DataFrame({"shop": ["never seen", None]})

pytestmark = pytest.mark.usefixtures("empty_folder")


def orders(n_shops, seed=0):
    """Nine in ten orders without a shop are bad, and one in ten of any shop's."""
    rng = np.random.default_rng(seed)
    gap = rng.random(2000) < 0.1
    shops = pd.Series([f"s{each}" for each in rng.integers(n_shops, size=2000)]).mask(gap)
    bad = rng.random(2000) < np.where(gap, 0.9, 0.1)
    return pd.DataFrame({"shop": shops, "x": rng.normal(size=2000), "bad": bad.astype(int)})


def compare(flags):
    quick = "--target bad --out out --save-model m n_jobs=1 cache=null cv.repeats=1"
    assert main(f"compare t.csv {quick} {flags}".split()) == 0


def predicted(rows):
    rows.to_csv("new.csv", index=False)
    assert main(["predict", "m", "new.csv", "--out", "scored.csv"]) == 0
    return pd.read_csv("scored.csv")["probability"]


@pytest.mark.parametrize("gaps", [0, 1])
@pytest.mark.parametrize("n_shops", [3, 100, 102])
def test_it_is_encoded_as_scikit_learn_encodes_an_unknown_one(n_shops, gaps):
    shops = [f"s{each:03}" for each in [*range(n_shops), *range(min(n_shops, 100))]]
    X = pd.DataFrame({"shop": pd.Series([*shops, *[None] * gaps], dtype=object)})
    peer = OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=2, sparse_output=False)
    expected = peer.fit(X.dropna()).transform(NEW[:1])[0]
    new, gap = Encoder("matrix", new_as_rare=True).fit(X).transform(NEW)
    assert new.tolist() == [*expected, *[0] * gaps]
    assert gap.tolist() == [*0 * expected, *[1] * gaps]


@pytest.mark.parametrize("n_shops", [5, 300])
@pytest.mark.parametrize("method", ["logistic", "additive", "cart"])
def test_it_does_not_get_the_risk_of_a_gap(method, n_shops):
    orders(n_shops).to_csv("t.csv", index=False)
    compare(f"--goal f1 algorithms=[{method}] cv.folds=2")
    rows = orders(n_shops, seed=1)
    gap = rows["shop"].isna()
    risk = predicted(rows.assign(shop="new " + rows["shop"]))
    assert risk[~gap].mean() < 0.25 < 0.4 < risk[gap].mean()


def test_c45_gives_it_the_shares_of_all_the_rows():
    X, y = pd.DataFrame({"shop": ["a"] * 30 + ["b"] * 10 + [None] * 4}), [0] * 30 + [1] * 14
    encoder = Encoder(new_as_rare=True).fit(X)
    tree = C45Classifier().fit(encoder.transform(X), y)
    risks = tree.predict_proba(encoder.transform(pd.DataFrame({"shop": ["b", "never seen"]})))
    assert risks[:, 1] == pytest.approx([1, 14 / 44])


def test_a_test_file_is_scored_as_the_saved_model_scores_it(capsys):
    orders(300).to_csv("t.csv", index=False)
    later = orders(600, seed=1)
    later.to_csv("later.csv", index=False)
    compare("--goal f1 algorithms=[logistic] --test later.csv")
    capsys.readouterr()
    ranked = roc_auc_score(later["bad"], predicted(later))
    assert "training did not see" in capsys.readouterr().err
    board = pd.read_csv(Path("out/leaderboard.csv")).set_index("algorithm")
    assert board.loc["logistic", "roc_auc"] == pytest.approx(ranked, abs=1e-4)
    assert ranked > 0.68


def test_without_a_goal_it_counts_as_missing():
    orders(5).to_csv("t.csv", index=False)
    compare("algorithms=[logistic] cv.folds=2")
    with pytest.warns(UserWarning, match="Column '(shop|x)'"):
        new, gap = joblib.load("m").predict_proba(NEW.assign(x=0.0))[:, 1]
    assert new == gap


def test_its_test_row_is_no_copy_of_a_training_row_with_a_gap(capsys):
    rows = orders(5).drop(columns="x")
    rows.to_csv("t.csv", index=False)
    rows.assign(shop="new " + rows["shop"]).to_csv("later.csv", index=False)
    compare("algorithms=[cart] --test later.csv")
    said = " ".join(capsys.readouterr().out.split())
    assert f"identical to a training row: {rows['shop'].isna().sum()} of 2,000" in said
