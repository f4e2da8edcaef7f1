import numpy as np
import pandas as pd
import pytest

from uscboost.data.copies import copy_notes, identical_rows
from uscboost.data.header import RawTable
from uscboost.data.keel import load_keel
from uscboost.data.leaks import leak_notes
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

N = 100
RARE = np.arange(N) % 5 == 0
NOISE = np.random.default_rng(0).normal(size=N)


def prepared(columns=(), y=None, **keys):
    y = np.where(RARE, "yes", "no") if y is None else y
    frame = pd.DataFrame({"x": NOISE, **dict(columns), "y": y})
    return summarised(prepare("data", RawTable(frame), DatasetSpec(target="y", **keys)))


def said(dataset):
    return "\n".join(dataset.notes)


@pytest.mark.parametrize(
    ("common", "rare"), [("no", "yes"), ("<=50K", ">50K"), (True, False), ("ok", "bad"), (1, -1)]
)
def test_the_minority_is_positive_and_is_named(common, rare):
    dataset = prepared(y=np.where(RARE, rare, common))
    assert dataset.classes == (common, rare)
    assert np.array_equal(dataset.labels, RARE)
    assert f"The positive class is '{rare}' (20), against '{common}' (80). IR 4.00" in said(dataset)


@pytest.mark.parametrize(
    ("counts", "positive", "noted"),
    [
        ((50, 50), (), True),
        ((48, 52), (), True),
        ((47, 53), (), False),
        ((80, 20), ("a",), False),
        ((34, 33, 33), (), False),
    ],
)
def test_even_classes_get_a_note_since_neither_is_clearly_the_positive_one(counts, positive, noted):
    dataset = prepared(y=np.repeat(list("abc")[: len(counts)], counts), positive=positive)
    assert ("The classes are about even" in said(dataset)) == noted


def test_several_positive_classes_are_merged_and_otherwise_all_are_kept():
    y = ["a", "b", "None", "None"] * 25
    assert prepared(y=y).classes == ("None", "a", "b")
    assert prepared(y=y, positive=["A", "b"]).labels.tolist() == [1, 1, 0, 0] * 25


def test_labels_that_are_merged_as_the_rest_are_named():
    y = ["fraud", "pending", "fine", "fine"] * 25
    notes = prepared(y=y, positive="fraud").notes
    assert "Labels counted as 'not fraud': 'fine', 'pending'." in notes
    for positive in ([], ["fraud", "pending"]):
        assert "counted as" not in said(prepared(y=y, positive=positive))


def test_one_and_one_point_zero_are_one_label():
    assert prepared(y=["1", "1.0", "0", "0", "0.0"] * 20).counts.tolist() == [60, 40]


def test_spellings_are_merged_aloud_unless_they_are_to_be_kept():
    y = ["hed", "hed", "hEd", "hid"] * 25
    assert "read 'hEd' as 'hed'. If they really differ, add --keep-spelling" in said(prepared(y=y))
    assert prepared(y=y, keep_spelling=True).classes == ("hEd", "hed", "hid")
    assert prepared(y=pd.Categorical(y)).classes == ("hEd", "hed", "hid")


def test_rows_without_a_label_are_counted():
    dataset = prepared(y=[None, "?", " ", *["a", "b"] * 48, "a"])
    assert dataset.features["x"].tolist() == NOISE[3:].tolist()
    assert "no label: 3." in said(dataset)


def test_a_stray_word_among_numbers_is_refused_and_each_mend_works():
    dose = {"dose": ["1.5", "2", "unknown", *["3"] * (N - 3)]}
    with pytest.raises(InputError, match=r"'unknown' in data row 3.*--missing unknown.*--nominal"):
        prepared(dose)
    np.testing.assert_equal(
        prepared(dose, missing="unknown").features["dose"].tolist()[:3], [1.5, 2, np.nan]
    )
    assert prepared(dose, nominal="dose").features["dose"].dtype == "category"
    assert list(prepared(dose, drop="DOSE").features) == ["x"]


def test_the_problems_of_all_columns_come_in_one_message():
    columns = {name: [word, *map(str, NOISE[1:])] for name, word in [("a", "?!"), ("b", "tbd")]}
    with pytest.raises(InputError, match=r"(?s)2 columns cannot.*'a'.*'\?!'.*'b'.*'tbd'"):
        prepared(columns)


def test_codes_that_begin_with_a_digit_are_categories():
    shelves = [f"{1 + i % 9}{'ABC'[i % 4 % 3]}" for i in range(N)]
    assert prepared({"shelf": shelves}).features["shelf"].tolist() == shelves


@pytest.mark.parametrize(
    "names",
    [
        pd.period_range("2014Q1", "2020Q3", freq="Q").strftime("%YQ%q"),
        pd.period_range("1981Q2", "1992Q4", freq="Q").strftime("%Y Q%q"),
        [f"{year}h{half}" for year in range(2005, 2020) for half in (1, 2)][1:],
        [f"{year} {term}" for year in range(2005, 2020) for term in ("Fall", "Spring")],
        [f"{year} {car}" for year in range(1995, 2010) for car in ("Honda Civic", "Škoda Fabia")],
        [f"{subject} {number}" for subject in ("MTH", "ENG") for number in range(101, 115)],
        [f"{floor}A{room}" for floor in range(1, 10) for room in (1, 2, 3)],
        [*(f"{number} Main Street" for number in range(1, 30)), "PO Box"],
    ],
    ids=lambda names: names[0],
)
def test_names_that_look_like_amounts_are_categories(names):
    cells = np.resize(names, N).tolist()
    assert prepared({"name": cells}).features["name"].tolist() == cells


@pytest.mark.parametrize("form", ["USD {}", "SEK {}.50", "{} m2", "{} square feet", "{}00 Kg"])
def test_a_stray_word_among_amounts_is_refused(form):
    cells = ["tbd", *(form.format(10 + i % 25) for i in range(1, N))]
    with pytest.raises(InputError, match=r"'size' holds numbers in .* 'tbd' in data row 1 "):
        prepared({"size": cells})


def test_mixed_units_are_refused():
    loads = [f"{i} {'kg' if i % 9 else 'lb'}" for i in range(1, N + 1)]
    with pytest.raises(InputError, match=r"'load' holds numbers in 'kg', but '9 lb'"):
        prepared({"load": loads})


def test_many_different_strays_are_not_offered_as_a_gap():
    sales = [f"{i}K" if i % 3 == 0 else str(i) for i in range(1, N + 1)]
    with pytest.raises(InputError, match=r"'3K' in data row 3.*Correct the cells, or --nominal"):
        prepared({"sales": sales})


@pytest.mark.parametrize("dtype", ["timedelta64[s]", "str"])
def test_durations_are_seconds_and_never_row_numbers(dtype):
    dataset = prepared({"wait": pd.to_timedelta(np.arange(N), "s").astype(dtype)})
    assert dataset.features["wait"].tolist()[:3] == [0, 1, 2]
    assert "wait (seconds)" in said(dataset)


@pytest.mark.parametrize("cell", ["22:07", "DNF"])
def test_durations_with_another_cell_are_dropped_with_the_cause_until_it_is_named(cell):
    columns = {"race": [*(f"{hours}:00:00" for hours in range(N - 1)), cell]}
    dataset = prepared(columns)
    assert list(dataset.features) == ["x"]
    assert f"add --missing TEXT): race (such as '{cell}')." in said(dataset)
    mended = prepared(columns, missing=cell)
    np.testing.assert_equal(mended.features["race"].tolist()[-2:], [98 * 3600, np.nan])
    assert "Not read as durations" not in said(mended) + said(prepared(columns, nominal="race"))


@pytest.mark.parametrize("form", ["Rp{},000", "{}h 5m", "1{}/80", "'{}", '="{}"', "\u200e{}"])
def test_amounts_that_become_categories_are_named_with_an_example(form):
    cells = [form.format(10 + i % 25) for i in range(N)]
    notes = prepared({"size": cells}).notes
    (note,) = (note for note in notes if note.startswith("Read as many categories"))
    assert note.endswith(f": size (such as {form.format(22)!r}).")


def test_other_categories_are_not_taken_for_amounts():
    codes = pd.Series([f"S{i % 25}" for i in range(N)])
    columns = {
        "asked": codes,
        "declared": codes.astype("category"),
        "shop_id": codes,
        "few": [f"A{i % 19}" for i in range(N)],
        "words": [f"Route {i % 5}" if i % 2 else "x" * (1 + i % 50) for i in range(N)],
    }
    assert "many categories" not in said(prepared(columns, nominal=["asked"]))
    assert ": asked (such as" in said(prepared(columns))


@pytest.mark.parametrize(
    ("common", "rest", "read"),
    [
        ("K", ["1", "2", "3"], ["K", "1", "2", "3"]),
        ("na", ["1", "2", "3"], [np.nan, 1, 2, 3]),
        ("<1", ["1", "2", "3"], [0, 1, 2, 3]),
        ("untested", ["1", "2", "12"], [np.nan, 1, 2, 12]),
    ],
)
def test_a_common_word_among_single_digits_may_be_a_value(common, rest, read):
    dataset = prepared({"grade": np.resize([common, *rest, *[common] * 6], N)})
    np.testing.assert_equal(dataset.features["grade"].tolist()[:4], read)


def test_a_few_numbers_among_gaps_stay_numbers():
    dataset = prepared({"count": ["3", "8", *["na"] * (N - 2)]})
    assert dataset.features["count"].dropna().tolist() == [3, 8]
    assert "Read as missing, among numbers: 'na' in count" in said(dataset)


@pytest.mark.parametrize("share", [0.02, 0.7])
@pytest.mark.parametrize(
    ("bound", "form", "value"),
    [
        ("<0.5", "{}.25", 0.4),
        ("< 0,01", "{},25", 0),
        ("<0.00001", "{}.25", 0),
        ("<0,5", "{}", 0.4),
        ("<0,5", "{}.25", 0.4),
        ("<1.0E+02", "{}", 90),
        (">200", "{}", 201),
        (">$1,000.00", "${}.25", 1000.01),
        ("<-5", "{}", -6),
        ("<=2", "{}", 2),
        ("≥90", "{}", 90),
        ("40+", "{}", 40),
        ("40+ years", "{} years", 40),
    ],
)
def test_a_bound_is_the_nearest_number_that_it_allows(bound, form, value, share):
    cells = [bound if i < share * N else form.format(i % 23) for i in range(N)]
    dataset = prepared({"level": cells})
    assert dataset.features["level"].notna().all()
    assert dataset.features["level"][0] == pytest.approx(value)
    assert dataset.features["level"][N - 1] // 1 == (N - 1) % 23
    assert f"within a bound: level ('{bound}' as {value})." in said(dataset)
    assert "missing" not in said(dataset)


def test_a_bound_whose_mark_is_unclear_is_refused():
    level = {"level": [">1.000", "3", "4", "5"] * (N // 4)}
    with pytest.raises(InputError, match="decimals or thousands"):
        prepared(level)
    assert prepared(level, decimal=",").features["level"][0] == 1001


def test_a_bound_can_be_called_missing():
    dataset = prepared({"level": ["<1", ">9", "3", "4", "5"] * (N // 5)}, missing="<1")
    np.testing.assert_equal(dataset.features["level"].tolist()[:3], [np.nan, 10, 3])


@pytest.mark.parametrize("bands", [["<20", "20-40", ">40"], ["<=50", ">50"], ["0+", "A+", "0-"]])
def test_bands_stay_categories(bands):
    cells = (bands * N)[:N]
    assert prepared({"band": cells}).features["band"].tolist() == cells


def test_values_that_float32_would_merge_are_named():
    assert "values apart: ms." in said(prepared({"ms": 1.7e12 + np.argsort(NOISE) * 400}))


def test_identical_rows_are_counted_and_can_share_a_fold():
    copies = {"x": np.r_[NOISE[:80], NOISE[:20]]}
    assert "identical to an earlier one: 20. If they are copies" in said(prepared(copies))
    groups = prepared(copies, group_duplicates=True).groups
    assert groups.tolist() == [*range(80), *range(20)]
    pairs = prepared(copies | {"pair": np.arange(N) // 2}, group="pair", group_duplicates=True)
    assert pairs.groups.tolist() == np.repeat([*range(40), *range(10)], 2).tolist()


def test_infinity_is_refused_until_it_is_called_missing():
    ratio = {"ratio": [-np.inf, *NOISE[1:]]}
    with pytest.raises(InputError, match="--missing=-inf"):
        prepared(ratio)
    assert prepared(ratio, missing="-inf").features["ratio"].count() == N - 1


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("code", [f"P{i}" for i in range(N)], "an identifier"),
        ("customer", [f"{1000 + 7 * i}-KQZ{'AB'[i % 2]}" for i in range(N)], "an identifier"),
        ("rownames", np.argsort(NOISE) * 3, "an identifier"),
        ("X", np.cumsum(1 + (NOISE > 0) + 5 * (NOISE > 1)), "an identifier"),
        ("row", range(1, N + 1), "an identifier"),
        ("page", [*range(30), *range(N - 30)], "an identifier"),
        ("day", range(1, N + 1), "an identifier"),
        ("PassengerId", np.argsort(NOISE) * 7, "an identifier"),
        ("seen", pd.date_range("2024-01-01", periods=N, freq="h", tz="UTC"), "a date"),
        ("seen", ["31.01.2024", "1/2/24", "3 Feb 2024", "2024-02-04"] * 25, "a date"),
        ("remark", [f"the caller said it {i % 60} times" for i in range(N)], "free text"),
    ],
)
def test_a_column_that_describes_no_row_is_dropped_aloud_unless_kept(name, values, reason):
    dataset = prepared({name: values})
    assert list(dataset.features) == ["x"]
    assert any(n.startswith(f"Dropped as {reason}") and name in n for n in dataset.notes)
    assert name in prepared({name: values}, keep=name).features


@pytest.mark.parametrize(("name", "first"), [("age", 0), ("Year", 1970), ("days", 1)])
def test_an_age_or_a_year_that_starts_again_is_no_row_number(name, first):
    twice = [*range(first, first + N // 2)] * 2
    assert prepared({name: twice}).features[name].tolist() == twice


def test_a_column_of_lists_is_dropped_and_cannot_be_the_group():
    tags = {"tags": [["a"], []] * 50}
    assert "Dropped as lists or records: tags." in said(prepared(tags))
    with pytest.raises(InputError, match="'tags' holds lists"):
        prepared(tags, group="tags")


def test_ordinary_columns_draw_no_remark():
    columns = {"paid": np.argsort(NOISE) * 7, "term": ["36 months", "60 months"] * 50}
    dataset = prepared(columns | {"flag": NOISE > 0, "hint": NOISE + RARE})
    assert dataset.notes[0] == (
        "100 rows. Features: 3 numeric (x, paid, hint) and 2 nominal (term, flag)."
    )
    assert len(dataset.notes) == 2


@pytest.mark.parametrize(
    "leak",
    [
        NOISE + 100 * RARE,
        np.where(RARE, "ward", "home"),
        np.where(RARE, np.nan, NOISE),
        np.where(RARE, abs(NOISE), 0) * (np.arange(N) > 0),  # one positive looks like the others
        np.where(RARE, NOISE, 0),
        np.where(RARE, [2, 7] * 50, [1, 3, 4, 9] * 25),
        np.where(RARE, 100 * np.sign(NOISE), 0) + NOISE,
    ],
)
def test_a_column_that_gives_the_label_away_is_called_out(leak):
    notes = said(prepared({"later": leak}))
    assert "add --drop later" in notes
    assert "--group" not in notes


@pytest.mark.parametrize(("strays", "warned"), [(10, True), (11, False)])
@pytest.mark.parametrize("kind", ["amount", "band", "mirrored band", "status", "gap"])
@pytest.mark.parametrize("among", ["positives", "negatives"])
def test_a_leak_may_be_wrong_in_a_twentieth_as_many_rows_as_are_rare(among, kind, strays, warned):
    rng, labels = np.random.default_rng(0), (np.arange(2000) < 200).astype(int)
    marked = np.arange(2000) < (200 - strays if among == "positives" else 200 + strays)
    noise = rng.random(2000)
    noise[189:211] = 0.5  # strays lie amid the other class
    band = noise + ~marked * np.where(np.arange(2000) < 1000, 10, -10)
    column = {
        "amount": noise + 10 * marked,
        "band": band,
        "mirrored band": -band,
        "status": pd.Categorical(np.where(marked, "refused", "paid")),
        "gap": np.where(marked, np.nan, noise),
    }[kind]
    notes = leak_notes({"later": pd.Series(column)}, labels, np.arange(2000), None)
    assert bool(list(notes)) == warned


@pytest.mark.parametrize("keys", [{}, {"group_duplicates": True}])
def test_copied_rows_neither_make_a_leak_nor_hide_one(keys):
    rows = np.tile(np.arange(N), 6)
    y, copied = np.where(RARE, "yes", "no")[rows], {"x": NOISE[rows]}
    assert "one column alone" not in said(prepared(copied, y, **keys))
    status = copied | {"status": np.where(RARE, "refused", "paid")[rows]}
    assert "one column alone: status." in said(prepared(status, y, **keys))
    two_kinds_of_visit = copied | {"fasting": np.arange(6 * N) // N % 2}
    assert "one column alone: x." in said(prepared(two_kinds_of_visit, y, **keys))


def test_a_column_that_every_positive_needs_is_no_leak():
    rng, labels = np.random.default_rng(0), (np.arange(1000) < 30).astype(int)
    claim = pd.Series(np.where(np.arange(1000) < 150, rng.random(1000), 0))
    assert not list(leak_notes({"claim": claim}, labels, np.arange(1000), None))


def test_a_repeated_identifier_and_a_numeric_date_are_called_out():
    notes = said(prepared({"patient_id": np.arange(N) // 4, "visit_date": 45000 + NOISE}))
    assert "--group patient_id" in notes
    assert "named like a date, and used as a feature: visit_date" in notes


@pytest.mark.parametrize(
    ("ids", "keys", "warned"),
    [
        (np.arange(N) // 4, {}, True),
        ([f"P{i // 4}" for i in range(N)], {}, True),
        (np.arange(N).clip(1), {}, False),
        (np.where(RARE, np.arange(N), np.nan), {}, False),
        (np.arange(N) // 4, {"time": "day"}, False),
        (np.arange(N) // 4, {"group": "day"}, False),
    ],
)
def test_dropping_an_identifier_does_not_hide_that_shuffled_rows_share_it(ids, keys, warned):
    dataset = prepared({"patient_id": ids, "day": np.arange(N) // 8}, drop="patient_id", **keys)
    assert ("--group patient_id" in said(dataset)) == warned


def test_one_repeat_is_enough_in_an_identifier_that_is_kept():
    dataset = prepared({"patient_id": np.arange(N).clip(1)}, keep="patient_id")
    assert "--group patient_id" in said(dataset)


@pytest.mark.parametrize("form", ["C{}", "{}"])
def test_a_column_of_many_names_that_gives_the_label_away_may_be_the_group(form):
    whose = {"whose": [form.format(i % 20) for i in range(N)], "height": NOISE[np.arange(N) % 20]}
    assert "add --group whose instead" in said(prepared(whose))
    assert "Warning" not in said(prepared(whose, group="whose"))
    assert "add --drop later" in said(prepared(whose | {"later": RARE}, group="whose"))


def test_a_leak_is_called_out_among_few_groups():
    columns = {"site": np.arange(N) // 50, "later": np.where(RARE, "ward", "home")}
    assert "add --drop later" in said(prepared(columns, group="site"))


@pytest.mark.parametrize(("levels", "warned"), [([0, 1, 2], True), ([0, 1, 1], False)])
def test_a_range_must_tell_each_of_several_classes(levels, warned):
    y = np.arange(N) % 3
    assert (
        "--drop later" in said(prepared({"later": NOISE + 100 * np.take(levels, y)}, y))
    ) == warned


@pytest.mark.parametrize(
    ("extra", "share"),
    [([0], None), ([0, 5, 10, 15, 20] * 2, "33%"), ([*range(0, N, 5)] * 3, "75%")],
)
@pytest.mark.parametrize("grouped", [False, True])
def test_an_oversampled_class_is_called_out(extra, share, grouped):
    rows = [*range(N), *extra]
    y = np.where(RARE, "yes", "no")[rows]
    notes = said(prepared({"x": NOISE[rows]}, y, group_duplicates=grouped))
    assert ("oversampled" in notes) == bool(share)
    assert not share or f"Warning: {share} of the 'yes' rows repeat an earlier row, and 0%" in notes


def test_copies_are_a_warning_once_they_fill_much_of_the_small_class():
    twice = {"x": np.r_[NOISE[:50], NOISE[:50]]}
    assert "Warning: rows identical to an earlier one: 50." in said(prepared(twice))
    assert "oversampled" not in said(prepared(twice))
    assert "Warning" not in said(prepared(twice, group_duplicates=True))
    assert "Warning" not in said(prepared({"x": np.where(RARE | (NOISE > 1), NOISE, 0)}))


def test_no_keel_set_is_taken_for_oversampled():
    said_of_all = []
    for data in load_keel():
        copies = identical_rows(dict(data.features.items()), data.labels)
        said_of_all += copy_notes(copies, data.labels, data.classes, None)
    assert len(said_of_all) > 30
    assert not [note for note in said_of_all if "oversampled" in note]


def test_the_group_is_no_feature_and_every_row_needs_one():
    dataset = prepared({"who": ["Ann", "ann ", "Bo", "Cy"] * 25}, group="who")
    assert dataset.groups.tolist() == [0, 0, 1, 2] * 25
    assert list(dataset.features) == ["x"]
    with pytest.raises(InputError, match="'who' is empty in data row 2"):
        prepared({"who": ["Ann", None] * 50}, group="who")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"drop": "y"}, "is the target"),
        ({"drop": "x"}, "No column is left"),
        ({"drop": "z"}, "'z'"),
    ],
)
def test_a_drop_that_cannot_work_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        prepared(**keys)
