"""Warnings, from fits and about the data, reach the results, the page and the terminal."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import write_method
from uscboost.cli.main import main

METHODS = """
import warnings
from sklearn.naive_bayes import GaussianNB

class Wary(GaussianNB):
    def fit(self, X, y):
        warnings.warn("This option will go.")
        for step in range(-3, 30):
            warnings.warn(f"No convergence.\\n\\nThe gap is {step / 7}.")
        return super().fit(X, y)

class Wordy(GaussianNB):
    def fit(self, X, y):
        for letter in "abcdefgh":
            warnings.warn(f"Column {letter} is odd.")
        return super().fit(X, y)
"""
OWN = ["This option will go.", f"No convergence.\n\nThe gap is {-3 / 7}."]


@pytest.fixture(autouse=True)
def noise_in_two_years(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows, noise = np.arange(400), np.random.default_rng(0).normal(size=400)
    table = {"year": 2020 + rows // 200, "x": noise, "class": (rows % 5 == 0).astype(int)}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    write_method(tmp_path, "wary", METHODS, "Wary")
    write_method(tmp_path, "wordy", METHODS, "Wordy")


def warned(flags):
    """The warnings of each fit that has any."""
    assert main(f"compare t.csv --target class --out out -cd . n_jobs=1 {flags}".split()) == 0
    messages = pd.read_csv("out/messages.csv")
    assert not messages.duplicated(["algorithm", "repeat", "fold"]).any()
    return {
        row.algorithm: row.message.split("\nAnother warning: ") for row in messages.itertuples()
    }


def test_a_first_warning_hides_no_other_also_from_the_cache(capsys):
    for cached in (False, True):
        assert warned("algorithms=[wary] cv.folds=2 cv.repeats=1 --save-model m") == {"wary": OWN}
        assert (pd.read_csv("out/timings.csv")["cached"] == cached).all()
        said = capsys.readouterr().out
        assert re.findall(r"on all rows gave a warning: (\w+)", said) == ["This", "No"]
        assert "2 of 2 fits gave a warning" in said


def test_the_warnings_of_a_method_and_of_its_goal_stand_side_by_side():
    found = warned("algorithms=[wary,cart] --time year cv.folds=1 --goal precision:0.99")
    nearest, shuffled, *own = found["wary"]
    assert shuffled.startswith("Inner folds were shuffled")
    assert own == OWN
    assert nearest.startswith("No threshold gives a precision of 0.99")
    assert found["cart"] == [nearest, shuffled]
    page = Path("out/report.html").read_text("utf-8")
    assert "Another warning" not in page
    table = re.sub("<td.*?>", "|", page.rpartition("Failures and warnings")[2])
    assert [table.count(text[:15]) for text in (shuffled, *OWN)] == [1, 1, 1]
    assert f"{shuffled}|Blend, CART and wary|3\n" in table


def test_the_terminal_quotes_the_warning_that_most_fits_gave(capsys):
    write_method(Path(), "wary_too", METHODS, "Wary")
    warned("algorithms=[wordy,wary,wary_too] cv.folds=2 cv.repeats=1")
    assert f"The report lists them.\nThe commonest: {OWN[0]}\n" in capsys.readouterr().out


def test_a_flood_of_warnings_is_cut_short():
    found = warned("algorithms=[wordy] cv.folds=2 cv.repeats=1")
    assert found == {"wordy": [f"Column {letter} is odd." for letter in "abcde"]}


def test_a_flood_does_not_hide_that_the_goal_was_out_of_reach():
    nearest, *own = warned("algorithms=[wordy] cv.folds=2 cv.repeats=1 --goal precision:1")["wordy"]
    assert nearest.startswith("No threshold gives a precision of 1")
    assert own == [f"Column {letter} is odd." for letter in "abcd"]


def test_quiet_fits_are_not_mentioned(capsys):
    assert warned("algorithms=[cart] cv.folds=2 cv.repeats=1") == {}
    assert "gave a warning" not in capsys.readouterr().out
    assert "Failures and warnings" not in Path("out/report.html").read_text("utf-8")


def write_leaky_table():
    table = pd.read_csv("t.csv")
    table.assign(refund=table["class"] * 50).to_csv("leaky.csv", index=False)
    return ": the label can be read from one column alone: refund"


def entries(**files):
    return [f"+datasets.{key}={{file:{file},target:class}}" for key, file in files.items()]


def opening(capsys, *overrides):
    """What the terminal says, and the paragraphs at the top of the page."""
    quick = "datasets=[] algorithms=[cart] cv.folds=2 cv.repeats=1 n_jobs=1 out=out".split()
    assert main(["run", *quick, *overrides]) == 0
    page = Path("out/report.html").read_text("utf-8")
    return capsys.readouterr().out, html.unescape(page[page.index("<h1>") : page.index("<nav>")])


@pytest.mark.parametrize("overrides", [[], ["goal=f1"]])
def test_a_warning_about_the_data_stands_once_beside_the_leader(overrides, capsys):
    leak = write_leaky_table()
    for text in opening(capsys, *entries(mine="leaky.csv"), *overrides):
        assert re.findall(f"Warning(.*){leak}", text) == [""]
        assert "The target is" not in text


def test_run_says_how_to_follow_the_advice_of_a_warning(capsys):
    write_leaky_table()
    assert "add --drop refund." in opening(capsys, *entries(mine="leaky.csv"))[0]
    with pytest.raises(SystemExit):
        main(["run", "--drop", "refund"])
    example = capsys.readouterr().err.split()[-1].rstrip(".")
    followed = example.replace("NAME", "mine").replace("=id", "=refund")
    assert "Warning" not in opening(capsys, *entries(mine="leaky.csv"), followed)[0]


@pytest.mark.parametrize(("leaky", "shown"), [(0, 0), (1, 1), (6, 6), (7, 6)])
def test_among_several_datasets_each_warning_names_its_own(leaky, shown, capsys):
    leak, keys = write_leaky_table(), [f"set{number}" for number in range(leaky)]
    files = entries(first="t.csv", **dict.fromkeys(keys, "leaky.csv"), last="t.csv")
    for text in opening(capsys, *files):
        assert re.findall(rf"Warning about (\w+){leak}", text) == keys[:shown]
        assert (f"has all {leaky} warnings" in text) == (leaky > shown)


def test_among_several_datasets_those_with_times_are_named(capsys):
    pd.read_csv("t.csv").drop(columns="year").to_csv("timeless.csv", index=False)
    files = entries(plain="timeless.csv", dated="t.csv")
    for text in opening(capsys, *files):
        assert "times in dated (year). Shuffled folds train on the future" in text


def test_a_second_column_of_times_is_not_named_once_the_first_orders_the_folds(capsys):
    table = pd.read_csv("t.csv")
    table.assign(sent="2024-01-" + (table.index % 19 + 10).astype(str)).to_csv("t.csv", index=False)
    for flags, named in [("cv.folds=2 cv.repeats=1", True), ("--time year cv.folds=1", False)]:
        warned(f"algorithms=[cart] {flags}")
        assert ("sent. Shuffled folds train" in capsys.readouterr().out) == named
