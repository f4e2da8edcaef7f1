"""--time and --test."""

import re
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import TimeSeriesSplit

import uscboost
from uscboost.cli.main import main
from uscboost.data.periods import forward
from uscboost.data.sources import DatasetSpec, load_own
from uscboost.errors import InputError

rng = np.random.default_rng(0)
N = 600
RARE = rng.random(N) < 0.25
DAYS = pd.Series(pd.Timestamp("2023-11-05") + pd.to_timedelta(np.arange(N) // 5, "D"))
TABLE = pd.DataFrame(
    {
        "day": DAYS,
        # What marks a positive turns round for the last sixth of the rows.
        "x": (rng.normal(size=N) + 3 * RARE * np.where(np.arange(N) < 500, 1, -1)).round(3),
        "shop": rng.choice(["007", "A", "B"], N),
        "state": np.where(RARE, "bad", "good"),
    }
)

pytestmark = pytest.mark.usefixtures("empty_folder")


def compare(flags):
    quick = "--target state --out out n_jobs=1 cache=null algorithms=[cart,uscboost]"
    return main(f"compare t.csv {quick} {flags}".split())


@pytest.mark.parametrize("seed", range(20))
def test_periods_follow_each_other_and_split_no_moment_or_group(seed):
    rng = np.random.default_rng(seed)
    times = rng.geometric(rng.uniform(0.05, 0.7), 80)
    groups = rng.integers(60, size=80) if seed % 2 else None
    splits = list(forward(times, groups, 4))
    assert len(splits) == min(4, len(set(times)) - 1)
    for train, test in splits:
        assert times[train].max(initial=0) < times[test].min()
        assert test.tolist() == np.flatnonzero(np.isin(times, times[test])).tolist()
        assert groups is None or not set(groups[train]) & set(groups[test])
    tested = np.concatenate([test for _, test in splits])
    assert sorted(tested) == np.flatnonzero(times >= times[tested].min()).tolist()


def test_without_ties_the_periods_are_scikit_learns():
    ours, theirs = forward(np.arange(60), None, 5), TimeSeriesSplit(5).split(range(60))
    assert [list(map(list, s)) for s in ours] == [list(map(list, s)) for s in theirs]


def test_a_list_of_splits_is_refused_in_one_short_line():
    with pytest.raises(InputError, match="whole number") as refusal:
        uscboost.compare(TABLE[["x"]], RARE, "cart", folds=list(TimeSeriesSplit().split(RARE)))
    assert len(str(refusal.value)) < 200


def test_time_shows_what_shuffled_folds_hide(capsys):
    TABLE.sample(frac=1, random_state=0).to_csv("t.csv", index=False)
    assert compare("cv.repeats=1") == 0
    assert "seems to have times, in: day. Shuffled folds" in capsys.readouterr().out
    assert compare("--time day") == 0
    said, fits = capsys.readouterr().out, pd.read_csv("out/folds.csv")
    assert "Shuffled" not in said
    assert "'day' runs from 2023-11-05 to 2024-03-03, in 120 different times." in said
    recalls = fits.query("algorithm == 'uscboost'")["recall"].tolist()
    assert min(recalls[:4]) > 0.6 > 0.2 > recalls[4]
    f1 = fits.pivot_table("f1", "fold", "algorithm")
    f1 = f1[f1.mean().sort_values().index]
    low, high = stats.ttest_rel(f1.iloc[:, 1], f1.iloc[:, 0]).confidence_interval()
    assert f"({low:.3f} to {high:.3f})".replace("-", "−") in said
    assert main(["verify", "out", "n_jobs=1"]) == 0


@pytest.mark.parametrize("folds", [5, 1])
def test_the_answer_gives_the_range_of_single_periods(capsys, folds):
    """Periods of 100 rows. A clean gap marks the positives, but for the last period's."""
    bad = np.concatenate([np.arange(100) < n for n in (50, 30, 10, 40, 20, 25)])
    marked = bad & (np.arange(N) < 505)
    table = TABLE[["day"]].assign(x=9 * marked + np.arange(N) % 97 / 97, state=bad)
    table.to_csv("t.csv", index=False)
    assert compare(f"--time day --goal f1 algorithms=[cart] cv.folds={folds}") == 0
    said = " ".join(capsys.readouterr().out.split())
    ranges = "100 to 400 of every 1,000 rows were 'True' and it flagged 50 to 400."
    assert (ranges in said, "5 periods together" in said) == (folds == 5,) * 2
    assert ("single periods" in said) == (folds == 5)


def test_shuffled_folds_are_not_called_periods(capsys):
    TABLE.drop(columns="day").to_csv("t.csv", index=False)
    assert compare("--goal f1 algorithms=[cart]") == 0
    assert "periods" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("cv.repeats=1", ["folds"] * 5),
        ("--time day", ["periods"] * 5),
        ("--time day cv.folds=1", []),
        ("--test later.csv", []),
    ],
)
def test_captions_name_the_splits_that_the_run_has(flags, named):
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[300:400].to_csv("later.csv", index=False)
    assert compare(f"{flags} --goal f1 algorithms=[cart]") == 0
    page = Path("out/report.html").read_text("utf-8")
    shown = re.sub("<[^>]*>", "", page)
    captions = "for all|span the|Means over the|summed over the|over the test"
    assert re.findall(rf"(?:{captions}) (folds|periods)", shown) == named
    assert ("Pooled F1" in shown) == bool(named)


def test_one_test_set_is_not_said_to_have_folds_that_lower_a_mean():
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[500:].assign(x=-9).to_csv("later.csv", index=False)
    assert compare("--test later.csv") == 0
    assert pd.read_csv("out/folds.csv")["gmean"].tolist() == [0, 0]
    assert "some folds" not in Path("out/report.html").read_text("utf-8")


def test_periods_that_score_zero_are_not_called_folds(capsys):
    TABLE.assign(x=TABLE["x"].mask(TABLE.index >= 500, -9)).to_csv("t.csv", index=False)
    assert compare("--time day") == 0
    assert "| Periods at 0, of 5 |" in Path("out/table3.md").read_text("utf-8")
    written = [Path("out", name).read_text("utf-8") for name in ("table3.md", "table3.tex")]
    for text in [capsys.readouterr().out, *written]:
        assert "some periods" in text
        assert not re.search(r"\bfolds\b(?!=)", text, re.IGNORECASE)


def with_returning_customers(share):
    """This share of each period's 100 rows are one customer's. All others come once."""
    customer = np.where(np.arange(N) % 100 < 100 * share, -1, np.arange(N))
    return TABLE.assign(customer=customer)


@pytest.mark.parametrize(
    ("share", "opening", "left"),
    [(0, None, None), (0.2, "A", "80.0%"), (0.5, "A", "50.0%"), (0.6, "Warning: a", "40.0%")],
)
def test_the_past_that_groups_take_from_training_is_stated(share, opening, left, capsys):
    with_returning_customers(share).to_csv("t.csv", index=False)
    assert compare("--time day --group customer --goal f1 algorithms=[cart]") == 0
    said = capsys.readouterr().out
    found = re.findall(r"(A|Warning: a) period's groups .*? leaves (\S+) of the past", said)
    # A warning is repeated in the answer.
    assert found == [(opening, left)] * {None: 0, "A": 1, "Warning: a": 2}[opening]
    assert "each predicted from the earlier rows of other groups" in said
    assert not re.search("all that came before|groups stay in one|group in one fold", said)


def test_groups_that_leave_no_past_are_named_as_the_cause():
    X = TABLE[["day", "x"]]
    with (
        pytest.warns(UserWarning, match=r"leaves 0\.0% of the past.*groups= and time="),
        pytest.raises(InputError, match="groups are left out of its training rows"),
    ):
        uscboost.compare(X, RARE, "cart", time="day", groups=TABLE["shop"])


def test_a_period_without_positives_gives_fewer_periods_or_the_cause(capsys):
    quiet = TABLE.assign(state=TABLE["state"].mask(TABLE.index.isin(range(200, 300)), "good"))
    quiet.to_csv("t.csv", index=False)
    assert compare("--time day cv.folds=5") == 2
    assert "none of class 'bad'. Set cv.folds=4." in capsys.readouterr().err
    assert compare("--time day cv.repeats=3") == 2
    result = uscboost.compare(quiet.drop(columns="state"), quiet["state"], "cart", time="day")
    assert len(result.folds) == 4


@pytest.mark.parametrize("flags", ["", "cv.folds=3", "--group shop"])
@pytest.mark.parametrize(
    ("bad_rows", "cause"),
    [
        (range(402, 600, 3), "earliest 400 of 600 rows. If it was not recorded then"),
        (range(0, 148, 3), "latest 450 of 600 rows. If their outcome is not known yet"),
    ],
)
def test_a_class_that_only_some_times_have_is_named_as_the_cause(bad_rows, cause, flags, capsys):
    state = np.where(TABLE.index.isin(bad_rows), "bad", "good")
    TABLE.assign(state=state).sample(frac=1, random_state=0).to_csv("t.csv", index=False)
    assert compare(f"--time day {flags}") == 2
    assert f"Class 'bad' is absent from the {cause}" in " ".join(capsys.readouterr().err.split())


def test_a_splitter_may_stand_for_the_folds():
    result = uscboost.compare(TABLE[["x"]].to_numpy(), RARE, "cart", folds=TimeSeriesSplit(2))
    assert result.scores.groupby("fold")["row"].min().tolist() == [200, 400]
    assert result.model.predict(TABLE[["x"]].to_numpy()).mean() == pytest.approx(
        RARE.mean(), abs=0.01
    )


def test_a_test_file_is_read_as_the_training_file_and_scores_the_saved_model(capsys):
    TABLE[:300].to_csv("t.csv", index=False)
    later = TABLE[300:500].assign(shop="007", extra=1).iloc[:, ::-1]
    later.to_csv("later.csv", index=False, sep=";", decimal=",")
    assert compare("--test later.csv --save-model m metric=accuracy") == 0
    said = capsys.readouterr().out
    assert "The test file has 200 more rows" in said
    assert "did not see" not in said
    board = pd.read_csv("out/leaderboard.csv", index_col="algorithm")["accuracy"]
    rows = TABLE[300:500].assign(shop="007")
    assert (joblib.load("m").predict(rows) == rows["state"]).mean() == pytest.approx(board.max())
    draws = pd.read_csv("out/details.csv").query("algorithm == 'cart'")["value"]
    assert draws.std() == pytest.approx(np.sqrt(board["cart"] * (1 - board["cart"]) / 200), rel=0.2)
    assert "paired bootstrap" in said


@pytest.mark.parametrize(("new", "opening"), [(1, ""), (50, ""), (51, "Warning: ")])
def test_new_categories_hold_back_the_answer_only_above_a_quarter_of_the_rows(new, opening, capsys):
    rows = TABLE.assign(x=TABLE["x"] + TABLE.index / 1e6)  # so that no two are identical
    rows[:300].to_csv("t.csv", index=False)
    later = rows[300:500].copy()
    later.loc[later.index[:new], "shop"] = [f"new {i}" for i in range(new)]
    later.to_csv("later.csv", index=False)
    assert compare("--test later.csv --goal f1 algorithms=[cart] --save-model m") == 0
    said = " ".join(capsys.readouterr().out.split())
    unseen = f"Column 'shop' has categories that training did not see in {new} of 200 rows"
    assert f"Test file: {opening}{unseen}" in said
    assert ("Check each warning" in said) == bool(opening)
    # There, no score shows what they cost.
    assert main(["predict", "m", "later.csv", "--out", "scored.csv"]) == 0
    assert f"Warning: {unseen}" in capsys.readouterr().err


def write_counts(name, counts):
    """A file with so many rows of the classes bad, good and odd."""
    state = np.repeat(["bad", "good", "odd"][: len(counts)], counts)
    x = np.random.default_rng(counts).normal(size=len(state)) + (state == "bad")
    pd.DataFrame({"x": x, "state": state}).sample(frac=1, random_state=0).to_csv(name, index=False)


@pytest.mark.parametrize(
    ("training", "test", "said"),
    [
        ((300, 300), (50, 950), "'bad' is 5% of its rows, against 50% in training"),
        ((50, 950), (300, 300), "'bad' is 50% of its rows, against 5% in training"),
        ((900, 1000), (1810, 1000), "'bad' is 64.4% of"),  # odds of 0.9 and 1.81
        ((900, 1000), (1790, 1000), ""),
        ((1000, 2000), (490, 2000), "'bad' is 19.7% of"),
        ((1000, 2000), (510, 2000), ""),
        ((20, 180), (2, 98), ""),  # a fifth of the odds, but chance gives that once in 100 times
        ((100, 450, 450), (100, 750, 150), "'odd' is 15% of its rows, against 45% in training"),
    ],
)
def test_a_test_file_with_other_shares_of_the_classes_gets_a_warning(training, test, said):
    write_counts("t.csv", training)
    write_counts("later.csv", test)
    positive = ("bad",) if len(training) == 2 else ()
    spec = DatasetSpec(file="t.csv", test="later.csv", target="state", positive=positive)
    found = [note for note in load_own("data", spec).notes if "of its rows, against" in note]
    assert [note.startswith(f"Test file: Warning: {said}") for note in found] == [True] * bool(said)


def test_a_balanced_training_file_holds_back_the_answer(capsys):
    write_counts("t.csv", (250, 300))
    write_counts("later.csv", (100, 900))
    assert compare("--test later.csv --goal gmean algorithms=[logistic]") == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "10% of its rows, against 45.5%" in said[said.index("Check each warning below first") :]


def test_a_stray_value_in_a_test_file_is_named_without_holding_back_the_answer():
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE.assign(x=TABLE["x"].mask(TABLE.index == 304, -999))[300:500].to_csv("u.csv", index=False)
    notes = load_own("t", DatasetSpec(file="t.csv", target="state", test="u.csv")).notes
    (stray,) = [note for note in notes if "first in data row 5 with -999." in note]
    assert stray.startswith("Test file: Column 'x' is far outside")


@pytest.mark.parametrize("flags", ["", "--goal cost:5"])
def test_the_saved_model_is_the_very_one_that_the_test_file_measured(flags):
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[300:].to_csv("later.csv", index=False)
    seeded = "algorithms=[balanced_bagging,extra_trees]"
    assert compare(f"--test later.csv --save-model m {seeded} {flags}") == 0
    key = "blend" if "goal" in flags else pd.read_csv("out/leaderboard.csv")["algorithm"][0]
    tested = pd.read_parquet("out/scores.parquet").query("algorithm == @key")
    fold = pd.read_csv("out/folds.csv", index_col="algorithm").loc[key]
    model = joblib.load("m")
    np.testing.assert_allclose(model.predict_proba(TABLE[300:])[:, 0], tested["score"], atol=1e-9)
    assert (model.predict(TABLE[300:]) == "bad").sum() == fold["tp"] + fold["fp"]


def test_the_columns_of_a_test_file_move_neither_the_saved_model_nor_its_threshold():
    """Its rows are joined to the training table, with their categories and their gaps."""
    TABLE[:300].to_csv("t.csv", index=False)
    usual = TABLE[300:]
    odd = usual.assign(x=(usual["x"] + 50).mask(usual.index % 3 == 0), shop=["0", None, "B"] * 100)
    models = []
    for later in (usual, odd):
        later.to_csv("later.csv", index=False)
        assert compare("--test later.csv --goal f1 --save-model m algorithms=[extra_trees]") == 0
        models.append(joblib.load("m"))
    rows = pd.concat([usual, odd])
    with warnings.catch_warnings(action="ignore"):  # of the odd rows
        np.testing.assert_array_equal(*(model.predict_proba(rows) for model in models))
    assert models[0][-1].threshold_ == models[1][-1].threshold_


@pytest.mark.parametrize(("later", "shared"), [(280, 20), (300, 0), (None, 0)])
def test_groups_in_both_files_are_counted_and_not_said_to_be_apart(later, shared, capsys):
    table = TABLE.assign(patient=[f"{row // 10:03}" for row in range(N)])
    table[:300].to_csv("t.csv", index=False)
    (table[later:] if later else TABLE[300:]).to_csv("later.csv", index=False)
    assert compare("--test later.csv --group patient algorithms=[cart]") == 0
    said = capsys.readouterr().out + Path("out/report.html").read_text()
    assert ("group is also in the training file" in said) == bool(shared)
    assert not shared or f"training file: {shared}." in said
    assert "each group in one fold" not in said


@pytest.mark.parametrize("keep_spelling", [False, True])
def test_a_group_in_both_files_is_found_in_another_spelling(keep_spelling):
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[300:].assign(shop=["a"] * 20 + [None] * 10 + ["C"] * 270).to_csv("later.csv", index=False)
    flags = {"target": "state", "group": "shop", "keep_spelling": keep_spelling}
    notes = load_own("data", DatasetSpec(file="t.csv", test="later.csv", **flags)).notes
    said = [note for note in notes if "group is also" in note]
    assert ["training file: 20." in note for note in said] == [True] * (not keep_spelling)


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize(("start", "early"), [(0, 300), (290, 10), (300, 0), (None, 0)])
def test_test_rows_that_do_not_follow_training_are_counted(start, early, form):
    Path("t.csv").write_text(TABLE[:300].to_csv(index=False) + ",12.5,,\n")  # with a total
    later = TABLE.drop(columns="day") if start is None else TABLE[start:]
    getattr(later, f"to_{form}")(f"later.{form}", index=False)
    spec = DatasetSpec(file="t.csv", test=f"later.{form}", target="state", time="day")
    said = [note for note in load_own("data", spec).notes if "no later" in note]
    assert [f"file's last: {early}." in note for note in said] == [True] * bool(early)


@pytest.mark.parametrize(
    ("later", "unchecked"),
    [
        (TABLE, []),
        (TABLE.assign(day=DAYS.dt.strftime("%d %b %Y")), ["day"]),
        (TABLE.assign(day=DAYS.mask(DAYS.index == 400)), ["day"]),
        (TABLE.drop(columns=["day", "shop"]), ["shop", "day"]),
    ],
)
def test_an_overlap_that_cannot_be_looked_for_is_not_passed_over(later, unchecked):
    TABLE[:300].to_csv("t.csv", index=False)
    later[290:].to_csv("later.csv", index=False)
    spec = DatasetSpec(file="t.csv", test="later.csv", target="state", time="day", group="shop")
    said = [note for note in load_own("data", spec).notes if "may overlap" in note]
    assert [note.split("'")[1] for note in said] == unchecked


def test_the_table_of_the_data_says_that_it_counts_the_test_file_too():
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[300:].to_csv("later.csv", index=False)
    assert compare("--test later.csv algorithms=[cart]") == 0
    assert pd.read_csv("out/table2.csv")["rows"].tolist() == [N]
    assert "include the test file" in Path("out/table2.md").read_text()


def test_warnings_about_the_data_stand_beside_the_answer(capsys):
    table = TABLE.assign(refund=RARE * 50.0)
    table[:300].to_csv("t.csv", index=False)
    table[290:].to_csv("later.csv", index=False)
    assert compare("--test later.csv --time day --goal f1") == 0
    for text in (capsys.readouterr().out, Path("out/report.html").read_text()):
        opening = text[text.index("Check each warning below first") : text.index("Flag nobody")]
        assert "one column alone: refund" in opening
        assert "no later than" in opening
        assert "The test file has" not in opening
        assert "hardly an error" not in opening  # true, but the column explains it


@pytest.mark.parametrize(
    ("goal", "blurred", "slips", "warned"),
    [("f1", 0, 0, True), ("f1", 0, 1, True), ("cost:1000", 0, 0, True), ("f1", 5, 0, False)],
)
def test_a_label_that_two_columns_give_away_together_holds_back_the_answer(
    goal, blurred, slips, warned, capsys
):
    billed, age = np.random.default_rng(1).uniform(0, 100, (2, N))
    refund = 20.0 * (RARE & (np.cumsum(RARE) > blurred))
    refund[np.flatnonzero(~RARE)[:slips]] = 18
    table = TABLE[["state"]].assign(age=age, billed=billed, paid=billed - refund)
    table.to_csv("t.csv", index=False)
    assert compare(f"--goal {goal} algorithms=[logistic]") == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "one column alone" not in said
    assert ("with hardly an error" in said) == warned
    assert ("Check each warning" in said) == (warned and goal == "f1")  # the other flags everybody
    assert bool(re.search(r"above all (billed, paid|paid, billed)\.", said)) == warned
    errors = pd.read_csv("out/folds.csv")[["fp", "fn"]].to_numpy().sum()
    assert (errors == 0) == (goal == "f1" and not blurred and not slips)


def test_a_table_too_wide_for_importances_gets_the_warning_without_names(monkeypatch):
    monkeypatch.setattr("uscboost.bench.details.MOST_SHUFFLED", 1)
    billed = np.random.default_rng(1).uniform(0, 100, N)
    result = uscboost.compare(np.c_[billed, billed - 20 * RARE], RARE, ["logistic"], goal="f1")
    assert "are known at the time of prediction. " in " ".join(str(result).split())


def test_a_high_average_precision_is_no_sign_of_a_leak_where_chance_has_it_too():
    X, y = np.random.default_rng(0).normal(size=(2000, 2)), np.arange(2000) >= 10
    result = uscboost.compare(X, y, ["logistic"], positive=True, goal="f1")
    assert result.leaderboard["average_precision"].min() > 0.99
    assert "hardly an error" not in str(result)


def test_a_goal_on_three_classes_is_refused_for_that_and_not_for_a_tiny_class(capsys):
    TABLE.assign(state=["odd", *TABLE["state"][1:]]).to_csv("t.csv", index=False)
    assert compare("--goal f1") == 2
    assert "two classes, not 3" in capsys.readouterr().err
    assert compare("") == 2
    assert "class 'odd' has only 1 row," in capsys.readouterr().err


def joined(training, test):
    """The dataset of two files. Each is a name, and the column that it has beside `x`."""
    for name, column in (training, test):
        table = TABLE[["x", "state"]][:60].assign(column=column)
        write = {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}
        write[name.partition(".")[2]](name, index=False)
    return load_own("data", DatasetSpec(file=training[0], test=test[0], target="state"))


@pytest.mark.parametrize("formats", ["csv csv", "csv xlsx", "xlsx parquet", "parquet csv"])
@pytest.mark.parametrize(
    "cells",
    [
        [True, False],
        [True, True],
        [True, False, None],
        ["TRUE", "FALSE"],
        ["007", "A", "B", "None"],
        ["$1,200.50", "$3.00", None],
        [3, 1, None],
        [None],
    ],
    ids=str,
)
def test_a_copy_of_the_training_file_is_read_as_the_same_rows(cells, formats):
    column, (first, second) = cells * (60 // len(cells)), formats.split()
    dataset = joined((f"t.{first}", column), (f"later.{second}", column))
    for table in (dataset.features, dataset.as_given):
        pd.testing.assert_frame_equal(table[:60], table[60:].reset_index(drop=True))
    assert "column" in dataset.as_given


def test_truth_values_may_have_gaps_that_training_did_not():
    dataset = joined(("t.csv", [True, False] * 30), ("later.csv", ["false", None, "TRUE"] * 20))
    np.testing.assert_array_equal(dataset.as_given["column"][60:63], [0, np.nan, 1])


@pytest.mark.parametrize("formats", ["csv csv", "xlsx csv", "parquet xlsx", "csv parquet"])
@pytest.mark.parametrize(
    ("trained", "later"),
    [
        ([True, False], [0, 1, 1]),
        (["TRUE", "FALSE", None], [0.0, 1.0, 1.0]),
        (pd.Categorical(["1", "0"]), [False, True, True]),
    ],
    ids=["whole", "fractions", "declared"],
)
def test_one_and_zero_stand_for_true_and_false(trained, later, formats):
    first, second = formats.split()
    column = pd.Series(trained).sample(60, replace=True, random_state=0).array
    dataset = joined((f"t.{first}", column), (f"later.{second}", later * 20))
    yes, no = (list(column).index(value) for value in trained[:2])
    for table in (dataset.features, dataset.as_given):
        assert table["column"][60:63].tolist() == table["column"][[no, yes, yes]].tolist()
    assert "did not see" not in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("trained", "unseen"), [(["true", "false", "maybe"], "1, 2"), (["true", "false"], "2")]
)
def test_other_codes_are_no_truth_values(trained, unseen):
    dataset = joined(("t.csv", trained * (60 // len(trained))), ("later.csv", [1, 2] * 30))
    assert f"%): {unseen}." in " ".join(dataset.notes)


def test_a_truth_value_among_numbers_is_refused():
    with pytest.raises(InputError, match="'True' in data row 2 is not one"):
        joined(("t.csv", [2.5, 7] * 30), ("later.csv", [2.5, True] * 30))


@pytest.mark.parametrize("dropped", [None, range(60)], ids=["empty", "identifier"])
def test_a_column_that_training_dropped_may_hold_anything_in_the_test_file(dropped):
    dataset = joined(("t.csv", dropped), ("later.csv", "called twice"))
    assert dataset.features["x"].tolist() == 2 * TABLE["x"][:60].tolist()
    assert dataset.as_given["column"][60:].isna().all()
    assert any(note.endswith("unreadable are empty: column.") for note in dataset.notes)


def test_a_method_finds_a_column_by_its_place_though_the_test_file_lacks_an_earlier_one():
    table = TABLE[["day", "x", "state"]].assign(noise=np.arange(N) % 7)
    table[:300].to_csv("t.csv", index=False)
    table[300:500].drop(columns="day").to_csv("later.csv", index=False)
    dataset = load_own("data", DatasetSpec(file="t.csv", test="later.csv", target="state"))
    assert dataset.as_given.iloc[:, 1].tolist() == TABLE["x"][:500].tolist()


def test_identifiers_in_a_test_file_keep_their_zeros():
    codes = [f"{row:04}" for row in range(60)]
    dataset = joined(("t.csv", [f"A{code}" for code in codes]), ("later.csv", codes))
    assert dataset.as_given["column"][60:].tolist() == codes


def test_a_goal_on_a_test_file_goes_from_the_command_to_predictions_and_back(capsys):
    TABLE[:300].to_csv("t.csv", index=False)
    TABLE[300:500].to_csv("later.csv", index=False)
    assert compare("--test later.csv --time day --goal recall:0.8 --save-model m") == 0
    said = capsys.readouterr().out
    assert said.index("flag a row if its probability of 'bad'") < said.index("Flag nobody")
    assert main("predict m later.csv --out scored.csv".split()) == 0
    assert (pd.read_csv("scored.csv").query("state == 'bad'")["prediction"] == "bad").mean() > 0.7
    page = Path("out/report.html").read_bytes()
    assert main(["report", "out"]) == 0
    assert Path("out/report.html").read_bytes() == page


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (TABLE.drop(columns="shop"), "Unknown column 'shop'"),
        (TABLE.drop(columns="state"), "Unknown column 'state'"),
        (TABLE.replace("bad", "ugly"), "Unknown class 'ugly'"),
        (TABLE.assign(state="good"), "No row has the class 'bad'"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused_with_the_cause(later, message, capsys):
    TABLE.to_csv("t.csv", index=False)
    later.to_csv("later.csv", index=False)
    assert compare("--test later.csv") == 2
    said = capsys.readouterr().err
    assert message in said
    assert "the test file later.csv" in said


def test_inner_folds_follow_time_too():
    seen = []

    class Spy(DummyClassifier):
        def fit(self, X, y):
            self.latest_ = X.max()
            return super().fit(X, y)

        def predict_proba(self, X):
            seen.append(X.min() > self.latest_)
            return super().predict_proba(X)

    order = rng.permutation(N)
    uscboost.compare(order[:, None] * 20, RARE, Spy(), goal="f1", time=order, folds=2)
    assert len(seen) > 6
    assert all(seen)


@pytest.mark.parametrize("moments", [2, 4])
@pytest.mark.parametrize("choice", ["--goal f1", "threshold=tuned"])
def test_the_report_says_when_inner_folds_cannot_follow_time(moments, choice):
    TABLE.assign(day=2020 + np.arange(N) * moments // N).to_csv("t.csv", index=False)
    assert compare(f"--time day cv.folds=1 {choice}") == 0
    shown = Path("out/report.html").read_text("utf-8")
    # With two years, the first is all that there is to train on.
    assert ("Inner folds were shuffled" in shown) == (moments == 2)


@pytest.mark.parametrize("choice", ["--goal f1", "threshold=tuned"])
@pytest.mark.parametrize("split", ["--test t.csv", "--time day cv.folds=1", "--time day"])
def test_the_score_on_one_test_set_is_not_called_a_mean(split, choice, capsys):
    TABLE.to_csv("t.csv", index=False)
    assert compare(f"{split} {choice}") == 0
    shown = capsys.readouterr().out + Path("out/report.html").read_text("utf-8")
    shown += Path("out/table3.md").read_text("utf-8")
    found = re.findall(r"Means? from|Mean, from|Mean F1|each predicted", shown)
    assert bool(found) == (split == "--time day"), found
    assert ("F1 on the test rows" in shown) == (split != "--time day")
