"""A saved model reads new rows as it read its training file, or says that it cannot."""

import re
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline

from uscboost.bench.builder import build_study
from uscboost.bench.registry import method
from uscboost.cli.main import main
from uscboost.data.sources import DatasetSpec, load
from uscboost.saved_model import refit

RARE = np.arange(80) % 4 == 0
NOISE = np.random.default_rng(0).normal(size=80).round(3)
LABELS = np.where(RARE, "faulty", "fine")

pytestmark = pytest.mark.usefixtures("empty_folder")


def trained(file="t.csv", **keys):
    dataset = load("data", DatasetSpec(file=file, **{"target": "state"} | keys))
    study = build_study({"algorithms": dict([method("cart")])}, [dataset])
    joblib.dump(model := refit(study, "cart"), "model")
    return model, dataset


def scored(file="t.csv", *flags):
    assert main(["predict", "model", file, "--out", "scored.csv", *flags]) == 0
    return pd.read_csv("scored.csv", dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("rare", "common", "keys"),
    [
        ("None", ["Some", "", "All"], {}),
        ("250.10", ["250.1", "401.9", "250.2"], {"nominal": "x"}),
        ("5.432", ["7", "12", "900"], {"decimal": ","}),
    ],
)
def test_cells_that_pandas_reads_otherwise(rare, common, keys):
    cells = [rare, *common] * 20
    pd.DataFrame({"x": cells, "state": LABELS}).to_csv("t.csv", index=False, sep=";")
    model, _ = trained(**keys)
    assert scored()["prediction"].tolist() == LABELS.tolist()
    as_text = pd.read_csv("t.csv", sep=";", dtype=str, keep_default_na=False)
    assert model.predict(as_text).tolist() == LABELS.tolist()
    with pytest.warns(UserWarning, match="Column 'x'"):
        model.predict(pd.read_csv("t.csv", sep=";"))


def test_categories_with_decimal_commas_are_known_as_numbers_too():
    rows = pd.DataFrame({"x": [2.5, 2.0, 25.0, 0.25] * 20, "state": LABELS})
    rows.to_csv("t.csv", index=False, sep=";", decimal=",")
    model, _ = trained(nominal="x")
    assert model[0].transform(rows[:4])["x"].tolist() == ["2,5", "2,0", "25,0", "0,25"]
    assert model.predict(rows).tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["level", "19,65", "3,25"], ["19,65", "3,25"]),
        (["Level ", "19,65", "3", "3,5"], ["19,65", "3", "3,5"]),
        (["Ward 4", "level", "19,65", "3,25"], ["19,65", "3,25"]),
        (["level", '"19,65"', '"3,25"'], ["19,65", "3,25"]),
        (['"level"', "3,25"], ["3,25"]),  # as R's write.csv2 has it
    ],
)
def test_a_lone_column_is_not_split_at_its_decimal_commas(lines, values):
    rows = pd.DataFrame({"level": NOISE + 3 + 16 * RARE, "state": LABELS})
    rows.to_csv("t.csv", index=False, sep=";", decimal=",")
    trained()
    Path("new.csv").write_text("\r\n".join([*lines, ""]))
    found = scored("new.csv")
    assert found.iloc[:, :-2].to_numpy().ravel().tolist() == values
    assert found["prediction"].eq("faulty").tolist() == [value == "19,65" for value in values]


def test_a_lone_cell_of_text_is_not_cut_at_its_comma(capsys):
    places = np.where(RARE, "Berlin, Mitte", "Mitte")
    pd.DataFrame({"place": places, "state": LABELS}).to_csv("t.csv", index=False, sep=";")
    trained()
    Path("new.csv").write_text("place\nBerlin, Mitte\n")
    assert main(["predict", "model", "new.csv", "--out", "o.csv"]) == 2
    assert "--delimiter" in capsys.readouterr().err
    assert scored("new.csv", "--delimiter", ";")["prediction"].tolist() == ["faulty"]


def test_a_title_that_is_the_targets_name_makes_no_lone_column():
    rows = pd.DataFrame({"level": np.arange(80) % 7, "state": 1 * RARE})
    Path("t.csv").write_text("State\n" + rows.to_csv(index=False))
    assert trained()[1].features["level"].tolist() == rows["level"].tolist()


def test_a_lone_column_of_decimal_commas_is_refused_by_a_model_that_had_points(capsys):
    pd.DataFrame({"level": NOISE + 3 + 16 * RARE, "state": LABELS}).to_csv("t.csv", index=False)
    trained()
    Path("new.csv").write_text("level\n19,65\n3,25\n")
    assert main(["predict", "model", "new.csv", "--out", "o.csv"]) == 2
    assert "--decimal ," in capsys.readouterr().err
    assert scored("new.csv", "--decimal", ",")["prediction"].tolist() == ["faulty", "fine"]


def test_bounds_are_read_in_the_columns_that_had_any(capsys):
    level = np.where(RARE, "9", ["2", "<1", "3", "<1"] * 20)
    pd.DataFrame({"level": level, "z": NOISE, "state": LABELS}).to_csv("t.csv", index=False)
    trained()
    Path("new.csv").write_text("level,z\n>50,0\n<2,0\n")
    assert scored("new.csv").iloc[:, [0, -1]].to_numpy().tolist() == [
        [">50", "faulty"],
        ["<2", "fine"],
    ]
    Path("new.csv").write_text("level,z\n2,>1\n")
    assert main(["predict", "model", "new.csv", "--out", "o.csv"]) == 2
    assert "'z' holds numbers, but '>1'" in capsys.readouterr().err


@pytest.mark.parametrize(("code", "decimal"), [(-999, "."), (-999, ","), (-99.9, ",")])
def test_a_code_for_no_value_scores_as_an_empty_cell(code, decimal):
    rows = pd.DataFrame({"kg": NOISE - 10 * RARE, "state": LABELS})
    rows.loc[1:3, "kg"] = code
    rows.to_csv("t.csv", index=False, sep=";", decimal=decimal)
    rows.replace(code, np.nan).to_csv("empty.csv", index=False, sep=";", decimal=decimal)
    trained(missing=str(code))
    pd.testing.assert_frame_equal(scored().iloc[:, 1:], scored("empty.csv").iloc[:, 1:])


def test_blank_rows_keep_their_places_and_get_no_score(capsys):
    pd.DataFrame({"kg": NOISE + 9 * RARE, "z": NOISE, "state": LABELS}).to_csv("t.csv", index=False)
    trained()
    Path("new.csv").write_text("id,kg,z\na,9,0\n,,\nb,0,0\nc,,\n,NA,NA\n" + ", ,\n" * 50)
    predicted = scored("new.csv")["prediction"].tolist()
    assert predicted == ["faulty", "", "fine", "fine", "fine", *[""] * 50]
    out, err = capsys.readouterr()
    assert "'fine' (3), 'faulty' (1)" in out
    assert err == (
        "Warning: Rows with nothing but gaps and new categories in the model's columns: 2, first "
        "in data row 4. They are scored, so remove any footer or row of units.\n"
        "Blank rows, which get no score: 51.\n"
    )
    Path("new.csv").write_text("kg,z\n,\n,\n")
    assert main(["predict", "model", "new.csv", "--out", "o.csv"]) == 2
    assert "no rows to score" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ("id,plan,kg\nx,a,9\ny,b,0\n(2 rows affected)\n", 3),
        ("plan,kg\na,9\nb,0\n```\n", 3),
        ("plan,kg\n,-\na,9\nb,0\n", 1),
        ("plan,kg\na,\n,9\nnew,0\n", None),
    ],
)
def test_a_row_in_which_the_model_knows_no_value_is_named(lines, place, capsys):
    rows = pd.DataFrame({"plan": ["a", "b"] * 40, "kg": NOISE + 9 * RARE, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    trained()
    Path("new.csv").write_text(lines)
    scored("new.csv")
    said = re.findall(r"columns: (\d), first in data row (\d)", capsys.readouterr().err)
    assert said == ([("1", str(place))] if place else [])


@pytest.mark.parametrize(("columns", "said"), [(["id", "kg"], [("1", "3")]), (["id"], [])])
def test_a_footer_is_named_also_if_the_model_selects_its_own_columns(columns, said, capsys):
    ids = [f"A{row}" for row in range(80)]
    table = pd.DataFrame({"id": ids, "kg": NOISE, "state": LABELS})
    table[[*columns, "state"]].to_csv("t.csv", index=False)
    own = make_pipeline(make_column_transformer(("passthrough", columns)), DummyClassifier())
    dataset = load("data", DatasetSpec(file="t.csv", target="state", keep=("id",)))
    study = build_study({"algorithms": {"own": {"_object_": own}}}, [dataset])
    joblib.dump(refit(study, "own"), "model")
    Path("new.csv").write_text("id,kg\nB1,0.5\nB2,0\n(2 rows affected)\n")
    scored("new.csv")
    assert re.findall(r"columns: (\d), first in data row (\d)", capsys.readouterr().err) == said


def test_a_total_beneath_the_table_is_named(capsys):
    rows = pd.DataFrame({"kg": 70 + NOISE + 9 * RARE, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    trained()
    lines = ["id,kg", ",", *(f"{row},{kg}" for row, kg in rows.kg.items()), "Total,5780"]
    Path("new.csv").write_text("\n".join(lines))
    assert len(scored("new.csv")) == 82
    assert "in 1 of 81 rows, first in data row 82 with 5780." in capsys.readouterr().err


def test_recoded_and_shifted_columns_are_named(capsys):
    rows = pd.DataFrame({"plan": ["a", "b"] * 40, "kg": NOISE + 5 * RARE, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    trained()
    scored()
    assert "Warning" not in capsys.readouterr().err
    rows.assign(plan=["a", "x", "y", "y"] * 20, kg=1000 * rows["kg"]).to_csv("new.csv", index=False)
    scored("new.csv")
    said = capsys.readouterr().err
    assert "'plan' has categories that training did not see in 60 of 80 rows (75%): x, y" in said
    assert "'kg' has shifted" in said
    assert "empty" not in said
    rows.assign(plan=None, kg=None).to_csv("new.csv", index=False)
    scored("new.csv")
    said = capsys.readouterr().err
    assert "'kg' is empty in every row" in said
    assert "'plan' is empty in every row" in said


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"plan": "A"}, "'plan' has shifted. It is 'a' in 100% of the rows, against 25% in"),
        ({"plan": ["a", "b", None, None] * 20}, "It is empty in 50% of the rows, against 0% in"),
        (
            {"kg": np.where(np.arange(80) < 32, np.nan, NOISE)},
            "'kg' has shifted. It is empty in 40",
        ),
    ],
)
def test_a_change_in_the_share_of_a_category_or_of_gaps_is_named(change, warning, capsys):
    rows = pd.DataFrame({"plan": [*"abcd"] * 20, "kg": NOISE, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    trained()
    rows.assign(**change).to_csv("new.csv", index=False)
    scored("new.csv")
    (said,) = [line for line in capsys.readouterr().err.splitlines() if "Warning" in line]
    assert warning in said


def test_an_unseen_category_does_not_hide_a_shift_among_the_known_ones(capsys):
    rows = pd.DataFrame({"plan": [*"abcd"] * 20, "kg": NOISE, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    trained()
    rows.assign(plan=["x"] * 4 + ["A"] * 76).to_csv("new.csv", index=False)
    scored("new.csv")
    said = capsys.readouterr().err
    assert "did not see in 4 of 80 rows (5%): x" in said
    assert "It is 'a' in 95% of the rows, against 25% in training" in said


def test_rows_drawn_from_the_training_table_are_not_called_shifted():
    kg = np.where(np.arange(80) % 3, NOISE, np.nan)
    rows = pd.DataFrame({"plan": [*"aaabbcd?"] * 10, "kg": kg, "state": LABELS})
    rows.to_csv("t.csv", index=False)
    model, _ = trained()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for seed, size in enumerate([1, 2, 5, 10, 30, 80] * 10):
            model.predict(rows.sample(size, replace=True, random_state=seed))
    assert not caught


def test_the_output_keeps_every_cell_and_the_order_of_the_rows():
    rows = pd.DataFrame({"id": [f"{i:04}" for i in range(80)], "x": NOISE + 9 * RARE})
    rows.assign(state=LABELS).to_csv("t.csv", index=False)
    trained()
    new = rows[::-1].astype(str).assign(remark="NA", prediction="mine")[::-1][::3]
    new.to_csv("new.csv", index=False)
    out = scored("new.csv")
    assert list(out) == [*new, "probability", "prediction.1"]
    assert out[list(new)].to_numpy().tolist() == new.to_numpy().tolist()
    assert out["prediction.1"].tolist() == LABELS[::3].tolist()
    assert out["probability"].astype(float).tolist() == RARE[::3].tolist()


def test_a_model_of_a_file_without_a_header_takes_one_without_the_target():
    rows = pd.DataFrame({"state": LABELS, "x": NOISE, "code": np.where(RARE, "007", "7")})
    rows.to_csv("t.csv", index=False, header=False)
    trained(target=1, no_header=True, nominal="3")
    rows.drop(columns="state").to_csv("new.csv", index=False, header=False)
    assert scored("new.csv")["prediction"].tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("t.csv model --out o.csv", "The model comes before the table"),
        ("gone t.csv --out o.csv", "no model file"),
        ("model t.csv --out t.csv", "would overwrite"),
        ("model t.csv --out o.xlsx", "The output is CSV"),
        ("model other.csv --out o.csv", "Unknown column 'z'"),
        ("model words.csv --out o.csv", "'z' holds numbers, but 'many'"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, capsys):
    pd.DataFrame({"x": NOISE, "z": NOISE**2, "state": LABELS}).to_csv("t.csv", index=False)
    Path("other.csv").write_text("x,w\n1,2\n")
    Path("words.csv").write_text("x,z\n1,many\n")
    trained()
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert main(["predict", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def random_table(rng):
    n, words = rng.integers(30, 70), ["None", "São Paulo", "a, b", 'say "hi"', "50%", "x;y", "B-2"]
    table = pd.DataFrame(
        {
            "amount": (rng.normal(size=n) * 10.0 ** rng.integers(4)).round(2),
            "visits": rng.integers(9, size=n).astype(float),
            "kind": rng.choice(rng.choice(words, 4, replace=False), n),
            "state": rng.permutation(np.where(np.arange(n) % 3, "fine", "faulty")),
        }
    )
    for name in ("amount", "kind"):
        table[name] = table[name].mask(rng.random(n) < 0.1)
    return table[rng.permutation(table.columns)]


def write_arff(table, file):
    import arff

    kinds = [
        (name, "REAL" if column.dtype == float else sorted(column.dropna().unique()))
        for name, column in table.items()
    ]
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    Path(file).write_text(arff.dumps({"relation": "t", "attributes": kinds, "data": rows}), "utf-8")


def delimited(**options):
    return lambda table, file: table.to_csv(file, index=False, **options)


FORMS = {
    "t.csv": delimited(),
    "t.tsv": delimited(sep="\t", na_rep="NA"),
    "european.csv": delimited(sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"),
    "pipes.txt": delimited(sep="|", encoding="utf-16"),
    "spaces.dat": delimited(sep=" ", na_rep="?"),
    **{f"t.csv.{ending}": delimited() for ending in ("gz", "bz2", "xz", "zip")},
    "t.xlsx": lambda table, file: table.to_excel(file, index=False),
    "t.parquet": lambda table, file: table.to_parquet(file),
    "t.arff": write_arff,
}


@pytest.mark.parametrize("file", FORMS)
def test_any_table_comes_back_and_is_predicted_from_its_file_as_from_its_rows(file):
    for seed in range(4):
        table = random_table(np.random.default_rng([seed, list(FORMS).index(file)]))
        FORMS[file](table, file)
        model, dataset = trained(file)
        expected = table.drop(columns="state").astype({"kind": "category"})
        pd.testing.assert_frame_equal(dataset.features, expected)
        assert np.take(dataset.classes, dataset.labels).tolist() == table["state"].tolist()
        with warnings.catch_warnings(action="error"):
            from_rows = model.predict_proba(dataset.features)[:, 0]
        assert scored(file)["probability"].astype(float).tolist() == pytest.approx(from_rows)
