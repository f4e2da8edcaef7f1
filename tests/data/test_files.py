import bz2
import gzip
import io
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from uscboost.data.limits import LIMITS
from uscboost.data.sources import DatasetSpec, load
from uscboost.errors import InputError

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "age": rng.integers(20, 80, 30),
        "amount": [*rng.uniform(1, 3000, 29).round(2), np.nan],
        "city": ["Zürich", "Köln", "São Paulo"] * 10,
        "outcome": ["sick", *["healthy"] * 4] * 6,
    }
)
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
EUROPEAN = TABLE.to_csv(index=False, lineterminator="\n", sep=";", decimal=",")
HEADER, BODY = CLEAN.split("\n", 1)
ROWS = TABLE.to_csv(index=False, header=False, na_rep="?").replace("São Paulo", "'São Paulo'")
ARFF = f"""% A comment
@RELATION visits
@ATTRIBUTE age INTEGER
@ATTRIBUTE amount NUMERIC
@ATTRIBUTE city {{Zürich, Köln, 'São Paulo', Unused}}
@ATTRIBUTE outcome {{sick, healthy}}
@DATA
{ROWS}"""
KEEL = f"""@relation visits
@attribute age integer [20, 80]
@attribute amount integer[1, 3000]
@attribute city {{Zürich, Köln, 'São Paulo'}}
@attribute outcome{{sick, healthy}}
@inputs age, amount, city
@outputs outcome
@data
{ROWS.replace(",", ", ").replace("?", "<null>")}"""


def with_amounts(template, point, thousands):
    marks = str.maketrans({".": point, ",": thousands})
    amounts = TABLE["amount"].map(lambda x: template.format(x).translate(marks), "ignore")
    return TABLE.assign(amount=amounts)


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **keys):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load("data", DatasetSpec(file=tmp_path / name, **{"target": "outcome"} | keys))

    return read


def assert_is_the_table(dataset):
    expected = TABLE.drop(columns="outcome").astype({"age": float, "city": "category"})
    pd.testing.assert_frame_equal(dataset.features.rename(columns=str.lower), expected)
    assert dataset.classes == ("healthy", "sick")
    assert dataset.labels.tolist() == [1, 0, 0, 0, 0] * 6


SAVED_AS = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "packed.CSV.GZ": gzip.compress(CLEAN.encode()),
    "european.csv": EUROPEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "blank_rows.csv": f"\n{HEADER}\n\n  \n{BODY},,,\n\n",
    "title.csv": f"Visits, by outcome\nExported;today\n\n{EUROPEAN}",
    "separator_line.csv": f"sep=;\n{EUROPEAN}",
    "total.csv": f"{EUROPEAN}Total;1234,5;;\n",
    "footnote.csv": TABLE[["outcome", *TABLE.columns[:3]]].to_csv(index=False) + "Source: ward 3",
    "spaces.csv": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "case.csv": f"{HEADER.upper()}\n{BODY.replace('sick', 'SICK', 1)}",
    "full_stop.csv": CLEAN.replace("healthy", "healthy.", 1),
    "question_mark.csv": TABLE.to_csv(index=False, na_rep="?"),
    "na.csv": TABLE.to_csv(index=False, na_rep="NA"),
    "last_column_empty.csv": CLEAN.replace("\n", ",\n"),
    "pandas_index.csv": TABLE.to_csv(),
    "thousands.csv": with_amounts("{:,.2f}", ".", ",").to_csv(index=False),
    "thousands_points.csv": with_amounts("{:,.2f}", ",", ".").to_csv(index=False, sep=";"),
    "weka.arff": ARFF,
    "keel.dat": KEEL,
    "quoted_outputs.dat": KEEL.replace(" outcome", " 'outcome'"),
    "trailing_comma.arff": ARFF.replace("sick\n", "sick,\n").replace("healthy\n", "healthy,\n"),
    "tabs.arff": ARFF.replace(ROWS, ROWS.replace(",", "\t")).replace("BUTE ", "BUTE\t"),
    "comments.arff": ARFF.replace("sick\n", "sick % seen twice\n").replace("GER", "GER % years"),
    "plain_table.dat": CLEAN,
    "spaces.txt": TABLE.to_csv(index=False, sep=" ", na_rep="NA", quoting=2).replace('"NA"', "NA"),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "packed.csv.zip": zipped(**{"t.csv": CLEAN, "__MACOSX/._t.csv": "junk"}),
    "row_names.tsv": TABLE.rename("r{}".format).to_csv(sep="\t", index_label=False),
    "joined.csv": CLEAN.replace("healthy\n", f"healthy\n{HEADER}\n", 2),
    "dollars.csv": with_amounts("${:,.2f}", ".", ",").to_csv(index=False),
    "francs.csv": with_amounts("CHF {:,.2f}", ".", "'").to_csv(index=False),
    "euros.csv": with_amounts("{:,.2f} €", ",", ".").to_csv(index=False, sep=";"),
    "percent.csv": with_amounts("{:.2f}%", ".", "").to_csv(index=False),
    "long_unit.csv": with_amounts("{:.2f} kilograms", ".", "").to_csv(index=False),
    "old.xls": (Path(__file__).parent.parent / "fixtures/old_excel.xls").read_bytes(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_is_the_clean_table(read, name):
    assert_is_the_table(read(SAVED_AS[name], name))


def test_parquet_is_the_clean_table(read):
    assert_is_the_table(read(TABLE.to_parquet(), "table.parquet"))


def test_the_sheet_with_the_target_is_read_from_its_header_down(read, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Visits"]}).to_excel(book, sheet_name="About", index=False)
        dated = TABLE.assign(seen=pd.date_range("2024-01-01", periods=30))
        dated.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False, na_rep="NA")
        book.sheets["Data"]["A1"] = "Visits in 2024"
    assert_is_the_table(read(None, "book.xlsx"))


def test_of_two_sheets_with_the_target_one_must_be_chosen(read, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        TABLE.head(10).to_excel(book, sheet_name="2023", index=False)
        TABLE.to_excel(book, sheet_name="2024", index=False)
    with pytest.raises(InputError, match=r"2023, 2024.*--sheet"):
        read(None, "book.xlsx")
    assert_is_the_table(read(None, "book.xlsx", sheet=2024))


@pytest.mark.parametrize("name", ["weka.arff", "keel.dat", "quoted_outputs.dat"])
def test_arff_and_keel_name_their_own_target(read, name):
    assert_is_the_table(read(SAVED_AS[name], name, target=""))


def test_the_target_is_named_with_a_hint_if_another_column_is_called_class(read):
    notes = read(ARFF.replace("city", "Class"), "t.arff", target="").notes
    assert "The target is 'outcome'. If 'Class' holds the classes, add --target Class." in notes


def test_an_attribute_may_have_an_escaped_quote_in_its_name(read):
    assert "driver's age" in read(ARFF.replace("age", r"'driver\'s age'"), "t.arff").features


@pytest.mark.parametrize("word", ["NA", "null"])
def test_a_declared_category_is_never_a_gap(read, word):
    renamed = TABLE.replace({"sick": word, "Köln": word})
    parquet = renamed.astype({"city": "category", "outcome": "category"}).to_parquet()
    arff = ARFF.replace("sick", word).replace("Köln", word)
    for dataset in (read(parquet, "t.parquet"), read(arff, "t.arff")):
        assert (dataset.classes, dataset.counts.tolist()) == (("healthy", word), [24, 6])
        assert (dataset.features["city"] == word).sum() == 10


def test_na_in_a_csv_is_a_gap_aloud_and_a_category_on_request(read):
    text = TABLE.assign(outcome=["EU", "NA", "APAC"] * 10).replace("Köln", "NA").to_csv(index=False)
    assert "10. Cells read 'NA': if that is a class, add --keep-na" in str(read(text).notes)
    kept = read(text, keep_na=True)
    assert kept.classes == ("APAC", "EU", "NA")
    assert (kept.features["city"] == "NA").sum() == 10
    assert kept.features["amount"].count() == 29


def test_a_file_without_a_header_is_refused_until_that_is_said(read):
    with pytest.raises(InputError, match="--no-header"):
        read(BODY, target="sick")
    dataset = read(BODY, target=4, no_header=True)
    assert list(dataset.features) == ["1", "2", "3"]
    assert dataset.counts.tolist() == [24, 6]


def test_a_long_cell_is_read(read):
    assert read(CLEAN.replace("Köln", "x" * 150_000, 1)).counts.tolist() == [24, 6]


def test_an_unquoted_yes_in_yaml_names_the_class_yes(read):
    text = CLEAN.replace("healthy", "Yes").replace("sick", "No")
    assert read(text, positive=[True]).classes == ("No", "Yes")


@pytest.mark.parametrize(
    ("header", "row", "name"), [(1000, "0," * 999 + "0\n", "t.csv.gz"), (3000, "0,1\n", "t.csv")]
)
def test_too_many_cells_are_refused_before_they_are_held(read, monkeypatch, header, row, name):
    monkeypatch.setitem(LIMITS, "cells", 10**7)
    text = ("outcome" + "".join(f",c{i}" for i in range(1, header)) + "\n" + row * 20_000).encode()
    content = gzip.compress(text, 1) if name.endswith("gz") else text
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 10,000,000 cells"):
        read(content, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # the table would take 160 MB at the least


@pytest.mark.parametrize(
    ("row", "by_point", "by_comma"), [("1.234;{}", 1.234, 1234), ('"1,234",{}', 1234, 1.234)]
)
def test_a_mark_that_could_be_either_is_not_guessed(read, row, by_point, by_comma):
    text = "\n".join([f"x{row[-3]}outcome", row.format("a"), row.format("b")])
    with pytest.raises(InputError, match=r"'x' holds '1.234'.*--decimal"):
        read(text)
    assert read(text, decimal=".").features["x"][0] == by_point
    assert read(text, decimal=",").features["x"][0] == by_comma


def test_one_column_settles_the_mark_of_another(read):
    features = read("x;z;outcome\n1.234;0,5;a\n2.000;1,5;b\n").features
    assert features.to_numpy().tolist() == [[1234, 0.5], [2000, 1.5]]


def test_an_accent_far_into_a_file_is_decoded(read):
    text = "x,outcome\n" + "0.5,well\n" * 30_000 + "1.5,décédé\n"
    assert read(text).classes == ("well", "décédé")


@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3", "PAR1", "OTTO"])
@pytest.mark.parametrize("label", ["ill", "décédé"])
def test_a_header_may_open_like_the_signature_of_a_binary_file(read, name, label):
    dataset = read(f"{name},outcome\n21.5,well\n30,well\n19,{label}\n")
    assert dataset.features[name].tolist() == [21.5, 30, 19]
    assert dataset.classes == ("well", label)


def test_control_characters_in_cells_do_not_make_a_file_binary(read):
    dataset = read("x,note,outcome\n" + "1,a\x01\x02,well\n2,b\x1b,ill\n" * 5)
    assert dataset.features["x"].tolist() == [1, 2] * 5


def test_a_guessed_legacy_encoding_is_said_and_can_be_overruled(read):
    assert any("--encoding" in note for note in read(CLEAN.encode("cp1252")).notes)
    assert_is_the_table(read(CLEAN.encode("mac_roman"), encoding="mac_roman"))


@pytest.mark.parametrize(
    ("content", "name", "keys", "message"),
    [
        (None, "gone.csv", {}, "There is no file"),
        (None, "", {}, "cannot be read"),
        ("", "t.csv", {}, "empty"),
        (HEADER, "t.csv", {}, "no row with a label"),
        (BODY, "t.csv", {}, "add a first row that names the columns"),
        (CLEAN, "t.csv", {"target": "outcom"}, "Did you mean 'outcome'"),
        (CLEAN, "t.csv", {"target": "sick"}, "Unknown column 'sick'"),
        (CLEAN, "t.csv", {"target": ""}, "--target. Choose from: age, amount"),
        (CLEAN.replace("age", "outcome"), "t.csv", {}, "Two columns are called 'outcome'"),
        (CLEAN + "1,2,Paris, France,sick\n", "t.csv", {}, "line 32.*needs quotes"),
        (HEADER + "\n1,2,Paris, France,sick\n" + BODY, "t.csv", {}, "more cells than the header"),
        (CLEAN + '1,2,"Paris,sick\n', "t.csv", {}, "every quote must be closed"),
        (CLEAN.replace(",", ":"), "t.csv", {}, "--delimiter"),
        (CLEAN, "t.csv", {"encoding": "ascii"}, "--encoding"),
        (CLEAN, "t.csv", {"encoding": "klingon"}, "Unknown encoding"),
        (TABLE.to_parquet(), "t.csv", {}, "other formats are .*parquet"),
        (CLEAN.replace("age", "BMI").encode("cp1252"), "t.csv", {}, "--encoding"),
        (gzip.compress(CLEAN.encode())[:-20], "t.csv.gz", {}, "damaged"),
        (CLEAN, "t.xlsx", {}, "damaged"),
        (CLEAN, "t.parquet", {}, "damaged"),
        (CLEAN, "t.arff", {}, "no @data line"),
        (SAVED_AS["tabs.tsv"].replace("Köln", '"Köln', 2), "t.tsv", {}, "quote that is not closed"),
        ("+1 1:0.5 7:2\n-1 2:0.25\n", "t.txt", {}, "LIBSVM"),
        (ARFF + "1,2,Köln,sick,{5}", "t.arff", {}, "rows have weights"),
        (ARFF.replace("INTEGER", "relational"), "t.arff", {}, "age is relational"),
        (zipped(a=CLEAN, b=CLEAN), "t.zip", {}, "holds 2 files"),
        (ARFF + "1,2,5%,sick", "t.arff", {}, "5% not found.*line 38"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, content, name, keys, message):
    with pytest.raises(InputError, match=message):
        read(content, name, **keys)


@pytest.mark.parametrize(
    ("unit", "limit"), [("bytes", 100), ("columns", 3), ("cells", 100), ("categories", 2)]
)
@pytest.mark.parametrize("name", ["clean.csv", "weka.arff"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, name, unit, limit):
    monkeypatch.setitem(LIMITS, unit, limit)
    with pytest.raises(InputError, match=f"more than {limit} {unit}"):
        read(SAVED_AS[name], name)


def test_the_size_limit_holds_for_what_a_file_unpacks_to(read, monkeypatch, tmp_path):
    monkeypatch.setitem(LIMITS, "bytes", 5000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", CLEAN * 20)
    for content, name in [(gzip.compress(CLEAN.encode() * 20), "t.csv.gz"), (None, "t.xlsx")]:
        with pytest.raises(InputError, match=r"Unpacked.*more than 5,000 bytes"):
            read(content, name)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "exactly one of file, openml and bundled"),
        ({"bundled": "pima", "drop": "age"}, "cannot have 'drop'"),
        ({"openml": "pima"}, "openml must be a whole number"),
        ({"file": "t.csv", "decimal": ";"}, "decimal must be"),
        ({"bundled": "pima", "openml_changes": {"lables": {}}}, "Did you mean 'labels'"),
    ],
)
def test_a_wrong_entry_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load("data", DatasetSpec(**keys))
