"""Numbers that name things, such as postcodes."""

import warnings

import numpy as np
import pandas as pd
import pytest

import uscboost
from uscboost.data.header import RawTable
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import DatasetSpec

N = 60
CODES = [501, 2139, 94110]
LABELS = np.arange(N) % 7 == 0


def named_as_codes(name, cells=CODES, **keys):
    frame = pd.DataFrame({name: np.resize(cells, N), "age": np.arange(N) % 23, "y": LABELS})
    dataset = summarised(prepare("data", RawTable(frame), DatasetSpec(target="y", **keys)))
    return [note.rpartition(": ")[2] for note in dataset.notes if "Named like codes" in note]


@pytest.mark.parametrize(
    "name", ["zip", "ZIP Code", "zipcode", "Postcode", "postal_code", "shop_id", "RegionCode"]
)
def test_numbers_under_the_name_of_a_code_are_named(name):
    assert named_as_codes(name) == [f"{name}."]


@pytest.mark.parametrize(
    "name", ["paid", "gzip", "lines_of_code", "LinesOfCode", "lOCode", "code_size", "index"]
)
def test_amounts_with_a_like_name_are_not(name):
    assert named_as_codes(name) == []


@pytest.mark.parametrize(
    ("cells", "noted"),
    [
        (["00501", "02139", "94110"], True),
        ([*CODES, np.nan], True),
        (range(6), True),
        (range(7), False),
        ([0, 1], False),
        ([0.5, 1, 2], False),
        (["AB1", "AB2", "CD1"], False),
    ],
)
def test_only_whole_numbers_that_recur_are_named(cells, noted):
    assert named_as_codes("zip", cells) == ["zip."] * noted


def test_the_advised_flag_ends_the_note():
    assert named_as_codes("zip", nominal=("zip",)) == []


@pytest.mark.parametrize(("dtype", "noted"), [("int64", True), ("category", False)])
def test_python_has_the_note_in_its_report_and_no_new_warning(dtype, noted, tmp_path):
    X = pd.DataFrame({"zip": np.resize(CODES, N), "age": np.arange(N) % 23}).astype({"zip": dtype})
    with warnings.catch_warnings(action="error"):
        result = uscboost.compare(X, LABELS, ["adaboost"], repeats=1)
    result.save(tmp_path / "out")
    assert ("Named like codes" in (tmp_path / "out/report.html").read_text("utf-8")) == noted
