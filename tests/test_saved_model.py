"""What users do with a model, besides predicting."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import uscboost
from uscboost.cli.main import main

rng = np.random.default_rng(0)
KINDS = np.arange(300) % 6 // 2
X = pd.DataFrame({"size": rng.normal(KINDS), "age": rng.normal(size=300)})
WORDS = np.array(["ok", "late", "fraud"])[KINDS]


def saved(y, **arguments):
    return uscboost.compare(X, y, [LogisticRegression()], repeats=1, **arguments).model


@pytest.mark.parametrize(
    ("y", "positive", "again"),
    [
        (WORDS, ["fraud"], WORDS),
        (WORDS, ["fraud", "late"], WORDS),
        (WORDS, ["fraud"], np.where(KINDS == 2, "fraud", "not fraud")),
        (KINDS, [2], KINDS),
        (KINDS, [1, 2], KINDS.astype(float)),
        (KINDS // 2, [1], KINDS == 2),
    ],
)
def test_a_model_fitted_again_knows_which_labels_are_positive(y, positive, again):
    model = clone(saved(y, positive=positive)).fit(X, again)
    peer = LogisticRegression().fit(X, np.isin(y, positive))
    name = model[-1].labels[1]
    assert (model.predict(X) == name).tolist() == peer.predict(X).tolist()
    place = model.classes_.tolist().index(name)
    assert model.predict_proba(X)[:, place] == pytest.approx(peer.predict_proba(X)[:, 1])
    weights = X["age"].abs()
    assert model.score(X, again, sample_weight=weights) == pytest.approx(
        peer.score(X, np.isin(y, positive), weights)
    )


@pytest.mark.parametrize(
    ("y", "positive", "again", "cause"),
    [
        (KINDS // 2, None, KINDS // 2 + 1, "Unknown class '2'"),
        (WORDS, ["fraud", "late"], np.where(X["age"] > 1, "lost", WORDS), "Unknown class 'lost'"),
        (WORDS, None, np.where(X["age"] > 1, "lost", WORDS), "Unknown class 'lost'"),
        (WORDS, "fraud", KINDS, "Every label counts as 'not fraud'"),
        (WORDS, "fraud", [None, *WORDS[1:]], "Rows without one: 1"),
    ],
)
def test_a_model_is_not_fitted_again_on_labels_that_it_cannot_name(y, positive, again, cause):
    with pytest.raises(ValueError, match=cause):
        saved(y, positive=positive).fit(X, again)


def saved_from_file(table, arguments):
    table.to_csv("rows.csv", index=False)
    common = "compare rows.csv --target state --save-model m.joblib cv.repeats=1 n_jobs=1"
    assert main([*common.split(), *arguments.split()]) == 0
    return joblib.load("m.joblib")


@pytest.mark.usefixtures("empty_folder")
def test_a_model_fitted_again_on_its_own_file_is_the_same_model():
    table = X.assign(
        size=[f"${value:,.0f}" for value in 1000 * X["size"]],
        zone=100 * (np.arange(300) % 7),
        fine=KINDS,
        state=KINDS // 2,
    )
    model = saved_from_file(table, "--nominal zone --drop fine algorithms=[logistic]")
    for dtype in (None, str, object):
        rows = pd.read_csv("rows.csv", dtype=dtype)
        for table in (rows, rows.rename(columns=str.upper)):
            again = clone(model).fit(table, KINDS // 2)
            assert again.predict_proba(rows) == pytest.approx(model.predict_proba(rows))


@pytest.mark.usefixtures("empty_folder")
@pytest.mark.parametrize("rows", [60, 900])
def test_a_model_fitted_again_is_tuned_on_all_of_the_new_rows(rows):
    tuned = "algorithms=[cart] +algorithms.cart.grid={max_depth:[1,2]} threshold=tuned"
    model = saved_from_file(X.assign(state=KINDS // 2), tuned)
    before = model.predict(X)
    assert clone(model).fit(X, KINDS // 2).predict(X).tolist() == before.tolist()

    # Only the last rows have positives, and it takes two cuts to find them.
    place = np.arange(rows) * 30 // rows
    new, y = pd.DataFrame({"size": place, "age": 0.0}), np.isin(place, [21, 22, 23, 24]).astype(int)
    fitted = model.fit(new, y)[-1].estimator_
    assert fitted.estimator_.best_params_ == {"max_depth": 2}
    assert np.isfinite(fitted.threshold_)
    assert model.predict(new).tolist() == y.tolist()


@pytest.mark.parametrize("name", ["age", "zone"])
def test_a_model_fitted_again_takes_a_category_of_numbers_as_nominal(name):
    y, zones = KINDS // 2, pd.Categorical(np.arange(300) % 4)
    model = saved(y).fit(rows := X.assign(**{name: zones}), y)
    peer = LogisticRegression().fit(one_hot := pd.get_dummies(rows), y)
    assert model.predict_proba(rows) == pytest.approx(peer.predict_proba(one_hot))


@pytest.mark.parametrize(
    "write",
    [
        lambda numbers: numbers.map("{} kg".format),
        lambda numbers: numbers.map("${:,.2f}".format),
        lambda numbers: numbers.astype(str).where(numbers > 4000, "<4001"),
        lambda numbers: pd.to_timedelta(numbers, "s"),
        lambda numbers: pd.to_timedelta(numbers, "s").astype(str),
    ],
    ids=["unit", "currency", "bound", "duration", "duration as text"],
)
def test_a_model_fitted_again_remembers_how_a_new_column_is_written(write):
    y, numbers = KINDS // 2, (5000 + 1000 * X["size"]).astype(int).clip(lower=4000)
    rows = X[["age"]].assign(new=write(numbers))
    plain = saved(y).fit(clean := rows.assign(new=numbers), y)
    model = saved(y).fit(rows, y)
    assert model.predict_proba(rows).tolist() == plain.predict_proba(clean).tolist()
    with pytest.raises(ValueError, match="'new' holds numbers, but"):  # until the next fit
        model.fit(clean, y).predict(rows)


def test_a_fit_without_a_column_does_not_change_the_next_fit():
    model = saved(y := KINDS // 2)
    before = model.predict_proba(X)
    model.fit(X.drop(columns="size"), y).fit(X.astype(str), y)
    assert model.predict_proba(X) == pytest.approx(before)


def test_a_model_fitted_again_takes_an_array_or_other_columns():
    y, wider = KINDS // 2, X.drop(columns="age").assign(new=rng.normal(KINDS))
    of_array = uscboost.compare(X.to_numpy(), y, [LogisticRegression()], repeats=1).model
    for model, rows in ((of_array, X.to_numpy()[::-1]), (saved(y), wider)):
        peer = LogisticRegression().fit(rows, y)
        assert model.fit(rows, y).predict_proba(rows) == pytest.approx(peer.predict_proba(rows))


@pytest.mark.usefixtures("empty_folder")
def test_a_threshold_that_the_user_sets_is_used_and_saved(capsys):
    model = saved(WORDS, positive="fraud", goal="cost:5")
    probability, flagged = model.predict_proba(X)[:, 0], model.predict(X) == "fraud"
    model[-1].threshold_ = 0.6
    assert 0 < (probability > 0.6).sum() < flagged.sum()
    assert (model.predict(X) == "fraud").tolist() == (probability > 0.6).tolist()

    joblib.dump(model, "model.joblib")
    X.to_csv("rows.csv", index=False)
    assert main(["predict", "model.joblib", "rows.csv", "--out", "scored.csv"]) == 0
    assert "the threshold 0.6." in capsys.readouterr().out
    assert pd.read_csv("scored.csv")["prediction"].tolist() == model.predict(X).tolist()


def test_a_threshold_that_could_not_be_used_is_refused():
    model = saved(WORDS, positive="fraud", goal="cost:5")
    for value in (60, -0.1, np.nan):
        with pytest.raises(ValueError, match="from 0 to 1"):
            model[-1].threshold_ = value
    with pytest.raises(AttributeError, match="for a goal"):
        saved(WORDS, positive="fraud")[-1].threshold_ = 0.6


@pytest.mark.parametrize(("goal", "cause"), [("cost:5", "`compare` again"), (None, "class 'lost'")])
def test_a_model_is_unchanged_by_a_fit_that_it_refuses(goal, cause):
    model = saved(WORDS, positive=["fraud", "late"], goal=goal)
    before, labels = model.predict_proba(X), np.where(KINDS == 0, "lost", WORDS)
    with pytest.raises((TypeError, ValueError), match=cause):
        model.fit(X[["age", "size"]], labels)
    assert model.predict_proba(X).tolist() == before.tolist()


def test_the_model_is_the_one_compared_though_the_estimator_is_changed_later():
    booster = uscboost.USCBoostClassifier(estimator=uscboost.CARTClassifier(max_depth=3))
    asked_at_once = uscboost.compare(X, KINDS // 2, [booster], repeats=1).model
    result = uscboost.compare(X, KINDS // 2, [booster], repeats=1)
    booster.set_params(estimator__max_depth=1)
    assert result.model.predict_proba(X).tolist() == asked_at_once.predict_proba(X).tolist()


def test_editing_a_results_tables_changes_nothing_that_is_saved(tmp_path):
    def stored(folder):
        return {file.name: file.read_bytes() for file in result.save(folder).parent.glob("*.csv")}

    unconverged = LogisticRegression(max_iter=1)  # for messages
    result = uscboost.compare(X, KINDS // 2, [unconverged], repeats=1)
    before = stored(tmp_path / "before")
    for name in ("leaderboard", "folds", "confusion", "messages", "scores"):
        table = getattr(result, name)
        table["mine"] = table[table.select_dtypes("number").columns] = 0
    assert stored(tmp_path / "after") == before
