"""Durations give the same seconds, however they were saved."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from uscboost.data.cells import Notation
from uscboost.data.columns import as_numbers, typed
from uscboost.errors import InputError


def as_spreadsheet(seconds):
    """The format [h]:mm:ss.000."""
    minutes, rest = divmod(abs(seconds), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}"


WRITERS = {
    "pandas": lambda seconds: str(pd.Timedelta(seconds=seconds)),
    "python": lambda seconds: str(timedelta(seconds=seconds)),
    "spreadsheet": as_spreadsheet,
    "decimal comma": lambda seconds: as_spreadsheet(seconds).replace(".", ","),
    "stored": lambda seconds: timedelta(seconds=seconds),
}


def column(*cells):
    return pd.Series(cells, name="x")


def trained_on(*cells):
    return Notation(styles={"x": typed(column(*cells), Notation())[1]})


@pytest.mark.parametrize("later", WRITERS)
@pytest.mark.parametrize("training", WRITERS)
def test_seconds_come_back_in_training_and_one_row_at_a_time(training, later):
    seconds = [0, 86400, *(np.random.default_rng(0).normal(0, 1e6, 20).round() / 8).tolist()]
    cells = list(map(WRITERS[training], seconds))
    assert typed(column(*cells), Notation())[0].tolist() == seconds
    notation = trained_on(*cells)
    assert [as_numbers(column(WRITERS[later](each)), notation)[0] for each in seconds] == seconds


@pytest.mark.parametrize(("cell", "seconds"), [("2 days", 172800), ("90", 90), (90.5, 90.5)])
def test_a_model_of_durations_also_takes_whole_days_and_seconds(cell, seconds):
    assert as_numbers(column(cell), trained_on("26:00:00")).tolist() == [seconds]


@pytest.mark.parametrize("dtype", ["timedelta64[s]", object])
def test_a_model_of_whole_days_from_a_csv_takes_the_durations_that_were_written(dtype):
    written = pd.Series(pd.to_timedelta(range(20), "D")).to_csv(index=False).splitlines()[1:]
    later = column(timedelta(days=168), timedelta(hours=36), None).astype(dtype)
    np.testing.assert_equal(as_numbers(later, trained_on(*written)).tolist(), [168, 1.5, np.nan])


def test_very_short_and_very_long_durations_share_a_column():
    cells = column("0 days 00:00:01.000000001", "2 days 00:00:00", "999999999:00:00")
    assert typed(cells, Notation())[0].tolist() == [1.000000001, 172800, 999_999_999 * 3600]
    with pytest.raises(InputError, match="too large"):
        typed(column("9" * 40 + ":00:00"), Notation())


def test_gaps_stay_gaps_and_are_named():
    numbers, style = typed(column("3 days", "NaT", "01:00:00", "", "0:00:05", "-"), Notation())
    np.testing.assert_equal(numbers.tolist(), [259200, np.nan, 3600, np.nan, 5, np.nan])
    assert style.gaps == ("-", "NaT")


@pytest.mark.parametrize("cell", ["5", "26:30", "26:61:00", "open", "2 days, ago"])
def test_another_cell_among_durations_leaves_them_text_and_is_refused_by_a_model_of_them(cell):
    cells = ("26:00:00", "1:00:00", cell)
    message = rf"holds durations.*'{cell}' in data row 3"
    assert typed(column(*cells), Notation())[0].tolist() == list(cells)
    with pytest.raises(InputError, match=message):
        as_numbers(column(*cells), trained_on("26:00:00"))


@pytest.mark.parametrize("cells", [("3", "4"), [f"{n} seconds" for n in range(20)]])
def test_a_model_of_other_numbers_refuses_durations(cells):
    with pytest.raises(InputError, match="'26:00:00' in data row 1"):
        as_numbers(column("26:00:00"), trained_on(*cells))


@pytest.mark.parametrize("dtype", ["str", "timedelta64[s]", object])
@pytest.mark.parametrize("unit", ["", "min", "seconds"])
def test_a_model_of_other_numbers_refuses_durations_but_not_their_gaps(unit, dtype):
    notation = trained_on(*(f"{n} {unit}" for n in range(20)))
    later = column(None, timedelta(hours=26)).astype(dtype)
    with pytest.raises(InputError, match="'1 days 02:00:00' in data row 2"):
        as_numbers(later, notation)
    assert as_numbers(later[:1], notation).isna().tolist() == [True]


@pytest.mark.parametrize(
    "cells",
    [("09:30:00", "24:00:00"), ("26:30", "3:45"), ("1 day", "2 days"), ("26:00:00", "a", "b")],
)
def test_times_of_day_and_unsure_forms_stay_text(cells):
    assert typed(column(*cells), Notation())[0].tolist() == list(cells)
