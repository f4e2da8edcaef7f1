"""A fault in the few rows that stand out is named, and rows like those of training are not."""

import warnings

import numpy as np
import pandas as pd
import pytest

from uscboost.data.cells import Notation
from uscboost.data.drift import profile, shift
from uscboost.data.raw_columns import RawColumns

PLACE = np.arange(1000) % 100
ROWS = pd.DataFrame(
    {
        "arrears": np.where(PLACE < 8, 100.0 * (PLACE + 1), 0),
        "abroad": np.where(PLACE < 6, 1.0, 0),
        "consent": np.where(PLACE < 3, 0.0, 1),
        "channel": pd.Categorical(np.where(PLACE < 5, "agent", "web")),
        "score": np.where(PLACE < 4, np.nan, PLACE),
    }
)


def said(training, new):
    reader = RawColumns(Notation()).fit(training)
    with warnings.catch_warnings(record=True, action="always") as caught:
        reader.transform(new)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("name", "values", "warning"),
    [
        ("arrears", ROWS.arrears * 100, "Apart from 0, it runs from 10000 to 80000 with median"),
        ("arrears", ROWS.arrears / 1000, "in training ran from 100 to 800 with median 500."),
        ("arrears", -ROWS.arrears, "Apart from 0, it runs from -800 to -100"),
        ("arrears", 0, "It is other than 0 in 0% of its values, against 8% in training."),
        ("abroad", 2 * ROWS.abroad, "Apart from 0, it runs from 2 to 2"),
        ("abroad", np.arange(1000) < 5, "other than 0 in 0.5% of its values, against 6%"),
        ("consent", 1, "It is other than 1 in 0% of its values, against 3%"),
        ("channel", "web", "It is 'agent' in 0% of the rows, against 5% in training."),
        ("score", ROWS.score.fillna(0), "It is empty in 0% of the rows, against 4% in training."),
        ("abroad", ROWS.abroad.mask(PLACE >= 85), "It is empty in 15% of the rows, against 0%"),
    ],
)
def test_a_fault_in_under_a_quarter_of_the_rows_is_named(name, values, warning):
    (only,) = said(ROWS, ROWS.assign(**{name: values}))
    assert only.startswith(f"Column '{name}' has shifted.")
    assert warning in only


@pytest.mark.parametrize(
    ("value", "named"), [(1049, False), (1050, True), (-946, False), (-947, True)]
)
def test_a_single_value_is_named_if_ten_ranges_away(value, named):
    new = ROWS.assign(score=ROWS.score.mask(ROWS.index == 41, value))
    warning = (
        "Column 'score' is far outside its training range, 4 to 99, in 1 of 1,000 rows, first "
        f"in data row 42 with {value}. Check for a total, a slip or a code for no value."
    )
    assert said(ROWS, new) == [warning] * named


def test_a_stray_value_is_named_beside_new_gaps_and_counted_among_all_rows():
    score = ROWS.score.mask(ROWS.index >= 500).mask(ROWS.index.isin([70, 900]), 9999)
    gaps, strays = said(ROWS, ROWS.assign(score=score))
    assert "It is empty in 52% of the rows" in gaps
    assert "in 2 of 1,000 rows, first in data row 71 with 9999" in strays


def test_a_column_of_one_value_has_no_range_to_stray_from():
    training = ROWS.assign(score=np.where(PLACE < 50, 1, np.nan))
    assert not said(training, training.assign(score=training.score.mask(ROWS.index == 0, 2)))


def test_a_rare_flag_that_becomes_common_is_named():
    (only,) = said(ROWS.assign(abroad=1.0 * (PLACE < 1)), ROWS.assign(abroad=PLACE < 20))
    assert "other than 0 in 20% of its values, against 1%" in only


@pytest.mark.parametrize(("rows", "warnings"), [(250, 0), (280, 1)])
def test_an_absent_category_is_named_once_chance_cannot_explain_it(rows, warnings):
    # That all 50 agents fall to training has the chance (1000 / (1000 + rows)) ** 50,
    # which passes 1 in 100,000 at 259 rows.
    training = ROWS[["channel"]]
    assert len(said(training, pd.DataFrame({"channel": ["web"] * rows}))) == warnings


def test_a_share_that_halves_or_is_under_a_hundredth_is_left_alone():
    many = pd.concat([ROWS] * 20, ignore_index=True)
    assert not said(many, many.assign(abroad=many.abroad.where(many.index % 2 == 0, 0)))
    assert not said(many.assign(abroad=1.0 * (many.index < 190)), many.assign(abroad=0))


@pytest.mark.parametrize("saved", [np.float32, lambda value: float(f"{value:.15g}")])
@pytest.mark.parametrize("common", [50, 94])
def test_numbers_saved_with_fewer_digits_have_not_shifted(saved, common):
    rows = pd.DataFrame({"x": np.where(common > PLACE, -1 / 3, 2 / 3)})
    assert not said(rows, rows.map(saved))


def test_new_rows_from_the_same_source_are_not_called_shifted():
    random = np.random.default_rng(0)

    def draw(rows):
        shares = np.geomspace(0.003, 0.45, 10)
        flags = 1.0 * (random.random((rows, 10)) < shares)
        frame = pd.DataFrame(np.c_[flags, flags * random.lognormal(5, 2, (rows, 10))])
        shop = pd.Categorical(random.integers(40, size=rows).astype(str))
        return frame.add_prefix("x").assign(shop=shop)

    heard = [said(draw(2000), draw(rows)) for rows in [100, 300, 1000, 10_000] * 5]
    assert not any(heard)


def test_a_category_that_slips_from_the_hundred_commonest_is_not_taken_for_absent():
    shops = [*map(str, range(101))] * 100
    training = pd.DataFrame({"shop": pd.Categorical(shops + ["0"] * 10)})
    assert not said(training, pd.DataFrame({"shop": shops[1:]}))


@pytest.mark.parametrize(
    ("counts", "evidence"),
    [
        ([450, 540, 10, 0], "Of these values 45% are below 81, against 6% in training."),
        ([10, 540, 450, 0], "Of these values 55% are below 84, against 94% in training."),
        ([50, 500, 0, 450], "Of these values 55% are at most 84, against 100% in training."),
    ],
)
def test_a_shift_that_keeps_the_median_is_shown_by_shares(counts, evidence):
    games = [24.0, 81.0, 84.0, 85.0]
    trained = profile(pd.Series(np.repeat(games, [60, 880, 60, 0])))
    new = pd.Series(np.repeat(games, counts), name="games")
    assert f"with median 81. {evidence} Check its unit" in shift(new, *trained)
    assert "median 40.5, and" in shift(new / 2, *trained)
    assert "Of these values" not in shift(new / 2, *trained)
