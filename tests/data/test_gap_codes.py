"""Numbers that stand for no value, such as -999."""

import numpy as np
import pandas as pd
import pytest

from uscboost.data.header import RawTable
from uscboost.data.prepare import prepare, summarised
from uscboost.data.raw_columns import RawColumns
from uscboost.data.sources import load_own
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

N = 40


def prepared(columns, **keys):
    frame = pd.DataFrame({**columns, "y": np.arange(N) % 5 == 0})
    return summarised(prepare("data", RawTable(frame), DatasetSpec(target="y", **keys)))


@pytest.mark.parametrize(
    ("code", "cells", "keys"),
    [
        ("-999", ["-999.0", "2", "3", "4"], {}),
        ("-999.0", ["-999", "2", "3", "4"], {}),
        ("-999", ["-9.99E+02", "2", "3", "4"], {}),
        ("9999", ["9,999.00", "2", "3", "4"], {}),
        ("-999", ["-$999.00", "$2", "$3", "$4"], {}),
        ("-999", ["-999,0", "2", "3", "4"], {}),
        ("-99.9", ["-99,9", "2", "3", "4"], {"decimal": ","}),
        ("-99,9", ["-99.9", "2", "3", "4"], {}),
        ("9.999", ["9999", "2", "3", "4"], {"decimal": ","}),
        ("-99,9", [-99.9, 2, 3, 4], {}),
        ("-99.9", np.float32([-99.9, 2, 3, 4]), {}),
        ("-99.9", pd.array([-99.9, 2, 3, 4], "Float32"), {}),
    ],
)
def test_a_code_is_a_gap_however_it_is_written_in_training_and_later(code, cells, keys):
    rows = pd.DataFrame({"x": cells})
    dataset = prepared(pd.concat([rows] * (N // 4), ignore_index=True), missing=code, **keys)
    np.testing.assert_equal(dataset.features["x"].tolist()[:4], [np.nan, 2, 3, 4])
    reader = RawColumns(dataset.notation).fit(dataset.features)
    np.testing.assert_equal(reader.transform(rows)["x"].tolist(), [np.nan, 2, 3, 4])


def saved(tmp_path, rows, **keys):
    (path := tmp_path / "rows.csv").write_text("\n".join(["y;x;z", *rows * 10]))
    return load_own("data", DatasetSpec(file=str(path), target="y", **keys))


SPELLINGS = [("-999", "-999.0"), ("-999", "-999,00"), ("-999.0", "-999"), ("9", "9,0")]


@pytest.mark.parametrize(("code", "cell"), SPELLINGS)
@pytest.mark.parametrize("positive", [(), "1"])
def test_a_row_with_a_code_for_its_label_has_no_label(tmp_path, code, cell, positive):
    rows = ["1;a;a", "0;b;a", "0;b;b", f"{cell};a;b"]
    dataset = saved(tmp_path, rows, missing=code, positive=positive)
    assert (dataset.classes, dataset.counts.tolist()) == ((0, 1), [20, 10])
    cause = f"Cells read '{cell}', and --missing applies to the target too."
    assert f"Rows left out for having no label: 10. {cause}" in dataset.notes


@pytest.mark.parametrize("label", ["0", "0.0"])
def test_a_code_that_takes_away_a_class_is_named_as_the_cause(tmp_path, label):
    with pytest.raises(InputError, match=f"only one class.*: 20. Cells read '{label}', and --miss"):
        saved(tmp_path, ["1;0;a", f"{label};2;a", f"{label};3;b"], missing="0")


@pytest.mark.parametrize(("code", "cell"), SPELLINGS)
def test_a_code_is_no_category_and_no_group(tmp_path, code, cell):
    rows = ["1;1;a", "0;2;a", f"0;{cell};b"]
    column = saved(tmp_path, rows, missing=code, nominal="x").features["x"]
    assert (list(column.cat.categories), column.isna().sum()) == (["1", "2"], 10)
    with pytest.raises(InputError, match="group column 'x' is empty in data row 3"):
        saved(tmp_path, rows, missing=code, group="x")


def test_a_category_that_only_resembles_a_code_is_kept(tmp_path):
    words = ["09", "9.000", "9.01", "90", "9e0"]
    rows = [f"{n % 2};{word};a" for n, word in enumerate(words)]
    column = saved(tmp_path, rows, missing="9", nominal="x").features["x"]
    assert column.tolist() == words * 10


def test_a_code_needs_no_unit():
    cells = ["-999.0", *(f"{kg} kg" for kg in range(19))] * 2
    features = prepared({"x": cells}, missing="-999").features
    np.testing.assert_equal(features["x"].tolist()[:20], [np.nan, *range(19)])


def test_a_bound_or_a_near_number_is_no_code():
    cells = {"x": ["<1", "0+", "0.0", "0.001", "5"] * 8, "z": [1e9, 999_999_999] * 20}
    features = prepared(cells, missing=["0", "999999999"]).features
    np.testing.assert_equal(features["x"].tolist()[:5], [0, 0, np.nan, 0.001, 5])
    np.testing.assert_equal(features["z"].tolist()[:2], [1e9, np.nan])


def test_gaps_are_counted_by_column_since_a_code_may_be_a_value_elsewhere():
    columns = {"pulse": [99, *[70] * 39], "age": [30, 40] * 20, "children": [0, 1, 2, 99] * 10}
    notes = prepared(columns, missing="99").notes
    assert "Missing values: 11." in notes
    assert "Gaps among numbers, with those from --missing: children (10), pulse (1)." in notes


def warned(values, **keys):
    notes = prepared({"x": np.resize(values, N)}, **keys).notes
    return [note for note in notes if "codes for no value" in note]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([-999, 21.5, 30, np.nan], ["-999"]),
        ([0, 1, 99], ["99"]),
        ([1, 2, 5, -9], ["-9"]),
        ([20, 80, 998, 999], ["998", "999"]),
        ([20, 60, 99, 999], ["999"]),
        ([-9999, 0.001, 0.002, 99_999_999], ["-9999", "99999999"]),
        (np.float32([9999.9, 1010, 990]), ["9999.9"]),
    ],
)
def test_nines_far_from_the_other_values_are_named_and_the_advice_mends_them(values, codes):
    (warning,) = warned(values)
    assert warning.startswith("Warning")
    assert f"{' or '.join(codes)} in x." in warning
    assert f"--missing{'=' if codes[0][0] == '-' else ' '}{codes[0]}," in warning
    assert not warned(values, missing=codes)


@pytest.mark.parametrize(
    "values",
    [[0, 60, 99], [0, 99], [0, 1, 2, 9], [1, 2, 1000], [-9, -3, 4], [97, 98, 99]],
)
def test_other_nines_and_other_outliers_are_values(values):
    assert not warned(values)
