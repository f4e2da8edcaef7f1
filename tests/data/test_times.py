"""The order of a time column."""

import numpy as np
import pandas as pd
import pytest

from uscboost.data.cells import Notation
from uscboost.data.sources import DatasetSpec, load_own
from uscboost.data.times import moments
from uscboost.errors import InputError

DAYS = pd.Series(pd.Timestamp("2023-11-05") + pd.to_timedelta(np.arange(600) // 5, "D"))


@pytest.mark.parametrize(
    "style",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y %H:%M", "%d %b %Y", "%Y/%m/%d", "%Y%m%d"],
)
def test_dates_as_people_write_them_are_put_in_order(style):
    shuffled = DAYS.sample(frac=1, random_state=0)
    assert moments(shuffled.dt.strftime(style), Notation()).tolist() == list(shuffled.index // 5)


@pytest.mark.parametrize("first", [0, 9, 12, 15])
@pytest.mark.parametrize("style", ["%m/%d/%Y %I:%M %p", "%d.%m.%y %I:%M:%S%p", "%Y-%m-%d %I:%M %p"])
def test_a_clock_of_twelve_hours_is_read_whichever_hour_comes_first(style, first):
    stamps = pd.Series(pd.date_range(f"2024-01-13 {first}:30", periods=4, freq="37h"))
    assert moments(stamps.dt.strftime(style), Notation()).tolist() == [0, 1, 2, 3]
    noon = pd.Series(pd.date_range("2024-01-13 11:30", periods=3, freq="h"))
    assert moments(noon.dt.strftime(style), Notation()).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "02/01/2024"], "day or the month first"),
        (["2024-01-02", "soon"], "'soon' is not read"),
        (["2024-01-02", None], "empty in data row 2"),
    ],
)
def test_times_that_leave_doubt_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        moments(pd.Series(cells, name="day"), Notation())


@pytest.mark.parametrize("step", ["D", "W", "MS"])
@pytest.mark.parametrize("style", ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d %H:%M"])
def test_a_short_year_in_front_is_not_taken_for_the_day(style, step):
    days = pd.Series(pd.date_range("2022-01-01", "2024-06-30", freq=step))
    with pytest.raises(InputError, match="the year first"):
        moments(days.dt.strftime(style), Notation())


@pytest.mark.parametrize("stored", [str, float])
@pytest.mark.parametrize("style", ["%m.%Y", "%m%Y", "%d%m%Y", "%m%d%Y", "%d%m%y", "%m%d%y"])
def test_dates_that_are_numbers_with_the_year_last_are_refused(style, stored):
    with pytest.raises(InputError, match="year last"):
        moments(DAYS.dt.strftime(style).astype(stored), Notation())


@pytest.mark.parametrize("stored", [str, float])
@pytest.mark.parametrize("periods", [12, 52], ids=["months", "weeks"])
@pytest.mark.parametrize("stop", [".", ""])
def test_months_and_weeks_need_their_leading_zeros(stop, periods, stored):
    def cells(style):
        written = [f"{year}{stop}{n + 1:{style}}" for year in (2023, 2024) for n in range(periods)]
        return pd.Series(written).astype(stored)

    assert moments(cells("02"), Notation()).tolist() == list(range(2 * periods))
    with pytest.raises(InputError, match="leading zero"):
        moments(cells(""), Notation())


ORDERED = {
    "two-digit year first": DAYS.dt.strftime("%y%m%d").unique().astype(int),
    "quarters": [year * 100 + quarter for year in range(2001, 2013) for quarter in (1, 2, 3, 4)],
    "days since 1960": range(20_100, 23_200, 7),
    "fractions of years": (2020 + np.arange(36) / 12).round(2),
    "tenths of years": (2020 + np.arange(30) / 10).round(1),
    "weeks of a summer": [2023.18, 2023.19, 2023.2, 2023.21, 2023.3],
    "a counter": range(19_990, 200_100, 97),
    "firsts of months": pd.date_range("2022-01", periods=30, freq="MS").strftime("%m/%d/%y"),
    "weeks, day first": pd.date_range("2022-01", periods=90, freq="W").strftime("%d-%m-%y"),
    "hours, day first": pd.date_range("2022-01-13", periods=90, freq="h").strftime(
        "%d/%m/%y %H:%M"
    ),
    "month and year": pd.date_range("2023-09", periods=9, freq="MS").strftime("%m/%Y"),
}


@pytest.mark.parametrize("cells", ORDERED.values(), ids=ORDERED)
def test_times_that_only_resemble_the_refused_ones_keep_their_order(cells):
    assert moments(pd.Series(cells), Notation()).tolist() == list(range(len(cells)))


@pytest.mark.parametrize(
    "numbers",
    [[2019, 2020, 2021], [201911, 201912, 202001], [41990, 42005, 42020], [0.2, 1.2, 1.5]],
    ids=["years", "months", "days in a spreadsheet", "hours"],
)
def test_other_numbers_that_end_like_years_keep_their_order(numbers):
    assert moments(pd.Series(numbers), Notation()).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "times",
    [
        pd.CategoricalIndex([11, 12, 1], [10, 11, 12, 1], ordered=True),
        pd.CategoricalIndex(["spring", "summer", "fall"], ["spring", "summer", "fall"], True),
        pd.CategoricalIndex(["9", "10", "11"]),  # with no order of its own
        pd.period_range("2023-12-25", periods=3, freq="W"),
    ],
    ids=["a fiscal year", "seasons", "numbers", "weeks"],
)
def test_a_type_that_has_an_order_keeps_it(times):
    assert moments(pd.Series(times[[2, 0, 1, 0]]), Notation()).tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize(
    ("step", "style"),
    [
        ("W", "{0:%G-W%V}"),
        ("W", "{0:%GW%V}"),
        ("W", "{0:%G} W{0.week}"),
        ("D", "{0:%G-W%V-%u}"),
        ("QS", "Q{0.quarter} {0.year}"),
        ("QS", "{0.year}-Q{0.quarter}"),
        ("MS", "{0:%b-%y}"),
    ],
)
def test_weeks_quarters_and_excels_months_are_put_in_order(step, style):
    dates = pd.Series(pd.date_range("2011-06", "2019-06", freq=step)).sample(frac=1, random_state=0)
    assert moments(dates.map(style.format), Notation()).tolist() == list(dates.index)


@pytest.mark.parametrize("step", ["D", "W", "SMS"])
def test_days_without_a_year_are_not_taken_for_excels_months(step):
    days = pd.Series(pd.date_range("2024-03-01", "2024-12-31", freq=step))
    with pytest.raises(InputError, match="end in a day or in a year"):
        moments(days.dt.strftime("%b-%d"), Notation())


@pytest.mark.parametrize(
    ("step", "style"),
    [("W", "%m/%d/%y"), ("W", "%d-%b-%y"), ("W", "%d.%m.%y %H:%M"), ("MS", "%b-%y")],
)
def test_short_years_give_the_true_order_or_are_refused(step, style):
    rng = np.random.default_rng(0)
    for _ in range(12):
        first, last = np.sort(rng.choice(np.arange(1940, 2030), 2, replace=False))
        dates = pd.Series(pd.date_range(f"{first}", f"{last}-12-31", freq=step))
        if first <= 1968 < last:
            with pytest.raises(InputError, match="either century"):
                moments(dates.dt.strftime(style), Notation())
        else:
            assert moments(dates.dt.strftime(style), Notation()).tolist() == list(dates.index)


@pytest.mark.parametrize(
    ("style", "dated"),
    [
        ("{0:%Y-%m}", "when"),
        ("{0:%m/%Y}", "when"),
        ("{0:%G-W%V}", "when"),
        ("{0.year}Q{0.quarter}", "when"),
        ("Q{0.quarter} {0.year}", "when"),
        ("Q{0.quarter}", ""),
        ("4711-{0:%m}", ""),
    ],
)
def test_periods_are_noticed_as_times_and_stay_features(style, dated, tmp_path):
    table = pd.DataFrame({"when": DAYS.map(style.format), "y": np.arange(600) % 4 == 0})
    table.to_csv(file := tmp_path / "t.csv", index=False)
    data = load_own("t", DatasetSpec(file=str(file), target="y"))
    assert (data.dated, list(data.features)) == (dated, ["when"])


@pytest.mark.parametrize(
    "options", [{}, {"drop": ("filed", "x")}, {"group": "filed"}, {"keep": ("filed",)}]
)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_every_column_of_dates_is_named_whatever_becomes_of_it(options, suffix, tmp_path):
    columns = {"born": DAYS - pd.Timedelta(days=9000), "hour": "09:30", "x": 1.5, "filed": DAYS}
    table = pd.DataFrame(columns).assign(size=np.arange(600) % 7, y=np.arange(600) % 4 == 0)
    getattr(table, f"to_{suffix}")(file := tmp_path / f"t.{suffix}", index=False)
    assert load_own("t", DatasetSpec(file=str(file), target="y", **options)).dated == "born, filed"
