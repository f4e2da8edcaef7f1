"""Values too close for some trees to cut between them, and slips far from the rest."""

import numpy as np
import pandas as pd
import pytest

from uscboost import C45Classifier
from uscboost.data.header import RawTable
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import DatasetSpec

N = 200
NORMAL = np.random.default_rng(0).normal(size=N)


def notes_on(values, one_in=7):
    frame = pd.DataFrame({"x": values, "y": np.arange(len(values)) % one_in == 0})
    return summarised(prepare("data", RawTable(frame), DatasetSpec(target="y"))).notes


def is_warned_of(values, one_in=7):
    notes = notes_on(values, one_in)
    return any(note.startswith("Warning") and "of the next in: x." in note for note in notes)


@pytest.mark.parametrize("step", [1e-30, 1e-9, 9e-6, 1.1e-5, 1e-3, 1e9])
@pytest.mark.parametrize("n_values", [2, 50])
def test_the_warning_comes_just_when_c45_loses_the_column(step, n_values):
    levels = np.random.default_rng(0).integers(n_values, size=N)
    X, y = (levels * step)[:, None], levels >= n_values // 2
    is_lost = C45Classifier().fit(X, y).score(X, y) < 1
    assert is_warned_of(X[:, 0]) == is_lost == (step < 1e-5)


@pytest.mark.parametrize(
    "values",
    [
        -1e-9 * (5 + NORMAL),
        0.014 + 1e-5 * NORMAL,
        np.r_[1e-9 * NORMAL, 1.0],
        np.r_[np.zeros(5 * N), 1e-9 * NORMAL],
        np.r_[np.full(5 * N, np.nan), 1e-9 * NORMAL],
        10.0 ** (-100 + 10 * NORMAL),
    ],
    ids=["negative", "offset", "outlier", "mostly zero", "mostly gaps", "zero as float32"],
)
def test_close_values_are_found(values):
    assert is_warned_of(values)


@pytest.mark.parametrize(
    "values",
    [
        1e-2 * NORMAL,
        np.r_[NORMAL, 1e-9 * NORMAL[: N // 2]],
        np.resize([0.1 + 0.2, 0.3, 0.7 - 0.4, 1], N),
        np.resize(["a", "b"], N),
    ],
    ids=["returns", "a third are close", "rounding noise", "words"],
)
def test_ordinary_columns_get_no_warning(values):
    assert not is_warned_of(values)


def test_only_as_many_rows_count_as_rusboost_draws():
    values = 0.003 * np.random.default_rng(0).normal(size=50_000)
    assert is_warned_of(values, one_in=3)
    assert not is_warned_of(values, one_in=100)


AGES = np.resize(np.arange(20.0, 71), N)  # ten times their range is 500


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ([*AGES, 5555], "5555"),
        ([*AGES, 571, np.nan], "571"),
        ([*AGES, 569], None),
        ([-481, *AGES], "-481"),
        ([-479, *AGES], None),
        ([*AGES, 3350, 4120, 5280.5], "5280.5"),
        ([*AGES, 1234567890, 1234567890], "1234567890"),
        ([*(AGES + 1950), 0], "0"),
        ([*AGES, -999], None),  # has the warning of codes
        ([*(AGES % 5), 300], None),
        (np.exp(2 * NORMAL), None),
    ],
)
def test_a_value_ten_ranges_from_the_rest_is_named(values, named):
    found = [note.split(". ")[0] for note in notes_on(values) if "Far from the rest" in note]
    assert found == ([f"Far from the rest of their columns: {named} in x"] if named else [])
