"""--fold, and folds of unlike size."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from uscboost.cli.main import main

pytestmark = pytest.mark.usefixtures("empty_folder")

# Each site's rows that are marked and sick, marked and well, unmarked and sick, and neither.
SITES = {"big": (30, 4, 10, 1556), "mid": (16, 2, 4, 278), "a": (20, 2, 8, 30), "b": (14, 2, 8, 16)}


def write(sites=SITES):
    """A mark is all that can be learned, so a site's four numbers are its test's counts."""
    kinds = [(1, "sick"), (1, "well"), (0, "sick"), (0, "well")]
    rows = [
        (site, *kind)
        for site, counts in sites.items()
        for kind, count in zip(kinds, counts, strict=True)
        for _ in range(count)
    ]
    pd.DataFrame(rows, columns=["site", "mark", "state"]).to_csv("t.csv", index=False)


def compare(flags, capsys):
    quick = "--target state --out out n_jobs=1 cache=null algorithms=[cart]"
    status = main(f"compare t.csv {quick} {flags}".split())
    return status, " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize("flags", ["--fold site", "--group site cv.folds=4"])
def test_the_answer_is_of_all_rows_and_not_of_the_mean_fold(flags, capsys):
    """Of 2,000 rows, 80 are caught, 30 missed and 10 wrongly flagged."""
    write()
    _, said = compare(f"{flags} --goal cost:5", capsys)
    bare = re.sub(r" \([^)]*\)", "", said)
    assert "rows, 55 are 'sick'. It flags 45, catches 40 and raises 5.0 false alarms." in bare
    assert "is 80.0, against 275.0 for flagging nobody and 945.0 for flagging everybody." in bare
    assert "Its lead over flagging nobody is 195.0." in bare
    assert "The folds have 40 to 1,600 rows." in bare
    assert "Algorithm Mean cost per 1,000 rows" in bare
    board = pd.read_csv("out/decision.csv", index_col="algorithm")
    assert board.loc["cart", ["flagged", "caught", "false_alarms"]].tolist() == [45, 40, 5]
    costs = [1000 * (fp + 5 * fn) / (tp + fp + fn + tn) for tp, fp, fn, tn in SITES.values()]
    assert board.loc["cart", "cost"] == pytest.approx(np.mean(costs))


def test_the_interval_of_a_count_is_the_jackknifes_over_the_folds(capsys):
    write()
    _, said = compare("--fold site --goal cost:5", capsys)
    without = 1000 * np.array([70 / 400, 90 / 1700, 82 / 1940, 88 / 1960])
    error = np.sqrt((1 / 4 + 1 / 3) * 3**2 * without.var(ddof=1))
    assert f"55 (0 to {55 + stats.t.ppf(0.975, 3) * error:.0f}) are 'sick'" in said


def test_a_required_recall_is_set_against_the_precision_of_all_rows(capsys):
    write()
    _, said = compare("--fold site --goal recall:0.5", capsys)
    assert "recall of 0.727 and a precision of 0.889." in said
    assert "Flagging everybody has a precision of 0.055." in said


def test_folds_of_like_size_need_no_word_and_the_answer_has_the_leaderboards_figure(capsys):
    write({"a": (30, 0, 0, 70), "b": (10, 10, 10, 90)})
    _, said = compare("--fold site --goal f1", capsys)
    assert "Its F1 is 0.750," in said  # the mean of 1 and 0.5, where all rows give 0.8
    assert "The folds have" not in said
    assert "Algorithm F1" in said


@pytest.mark.parametrize(
    ("sites", "cause"),
    [
        (
            SITES | {"c": (0, 2, 0, 9)},
            "No row with 'c' in the fold column 'site' is of class 'sick'",
        ),
        (SITES | {"": (1, 1, 1, 0)}, "'site' is empty in data row 2,001 (such rows: 3)"),
        (SITES | {"NA": (1, 1, 1, 1)}, "Give every row a fold, or add --keep-na"),
        ({"a": SITES["a"]}, "'site' needs 2 to 100 different values, and has 1."),
        (dict.fromkeys(range(101), (1, 0, 0, 1)), "different values, and has 101."),
    ],
)
def test_a_column_that_gives_no_folds_is_refused_with_the_cause(sites, cause, capsys):
    write(sites)
    status, said = compare("--fold site", capsys)
    assert status == 2
    assert cause in said
