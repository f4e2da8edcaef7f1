"""Rows of a test file that the training file has too."""

import numpy as np
import pandas as pd
import pytest

from uscboost.data.copies import shared_row_notes
from uscboost.data.sources import DatasetSpec, load_own

LABELS = np.tile([1, 0, 0, 0, 0], 400)  # in each half, 200 positives and 800 negatives


def is_warned(rows):
    (note,) = shared_row_notes(2 * rows + LABELS, LABELS, 1000)
    return note.startswith("Warning")


@pytest.mark.parametrize(
    ("label", "copied", "opening"),
    [(1, 2, "Rows"), (1, 3, "Warning: rows"), (0, 8, "Rows"), (0, 9, "Warning: rows"), (1, 0, "")],
)
def test_copies_among_distinct_rows_matter_above_a_hundredth_of_their_class(
    label, copied, opening, tmp_path
):
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(size=2000), "y": LABELS})
    places = np.flatnonzero(label == LABELS)[:copied]
    table.loc[places + 1000, "x"] = table.loc[places, "x"].to_numpy()
    table[:1000].to_csv(training := tmp_path / "training.csv", index=False)
    table[1000:].to_csv(test := tmp_path / "test.csv", index=False)
    notes = load_own("t", DatasetSpec(file=str(training), target="y", test=str(test))).notes
    said = [note.split(" If ")[0] for note in notes if "training row" in note]
    expected = f"Test file: {opening} identical to a training row: {copied} of 1,000."
    assert said == ([expected] if copied else [])


@pytest.mark.parametrize("seed", range(10))
def test_matches_by_chance_get_no_warning_until_copies_are_added(seed):
    rng = np.random.default_rng(seed)
    rows = np.where(rng.random(2000) < 0.06, 0, np.arange(2000))  # one common kind of row
    assert not is_warned(rows)
    rows[1000:1120] = rows[:120]
    assert is_warned(rows)


@pytest.mark.parametrize(
    ("pairs", "matches", "expected"),
    [
        (10, 28, False),  # with a twin for a tenth, 20 are expected, with a deviation of 4.2
        (10, 40, True),
        (50, 100, True),  # as expected, if every row was doubled before the split
    ],
)
def test_twins_in_training_excuse_matches_up_to_a_quarter(pairs, matches, expected):
    rows = np.arange(2000)
    training, test = np.flatnonzero(LABELS).reshape(2, -1)
    rows[training[:pairs]] = training[pairs : 2 * pairs]
    rows[test[:matches]] = training[-matches:]
    assert is_warned(rows) == expected
