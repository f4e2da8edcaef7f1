"""Reused results, a method in focus, sweeps over objects, and folds that come with the data."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import typeset
from uscboost.analysis.statistics import against_each
from uscboost.cli.main import main
from uscboost.data.sources import DatasetSpec, load
from uscboost.errors import InputError

QUICK = "datasets=[haberman,glass_7] cv.repeats=2 n_jobs=1 cache=null".split()
ROOT = Path(__file__).parent.parent.parent

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    out = tmp_path_factory.mktemp("stored")
    assert main(["run", *QUICK, "algorithms=[cart,adaboost,uscboost]", f"out={out}"]) == 0
    return out


def test_reused_results_are_those_of_one_run_marked_and_without_times(stored, capsys):
    arguments = ["algorithms=[uscboost]", f"with={stored}", "focus=USCBoost", "out=out"]
    assert main(["run", *QUICK, *arguments]) == 0
    assert "of its 2 rivals" in capsys.readouterr().out
    folds = pd.read_csv("out/folds.csv")
    assert (folds.pop("reused") == (folds["algorithm"] != "uscboost")).all()
    pd.testing.assert_frame_equal(folds, pd.read_csv(stored / "folds.csv"))
    assert set(pd.read_csv("out/timings.csv")["algorithm"]) == {"uscboost"}
    ranks = [pd.read_csv(Path(f, "leaderboard.csv"))["mean_rank"].tolist() for f in ("out", stored)]
    assert ranks[0] == ranks[1]
    assert "AdaBoost §" in Path("out/table3.md").read_text("utf-8")
    assert main(["verify", "out", "n_jobs=1"]) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("seed=1", "they have seed=0, and this run has 1"),
        ("cv.repeats=3", "they have cv.repeats=2"),
        ("threshold=tuned", "they have threshold=default"),
        ("datasets=[pima]", "they lack the dataset pima"),
        ("datasets.glass_7.positive=[containers]", "their glass_7 has other content"),
        ("metric=jaccard", "they did not measure jaccard"),
        ("out=old", "would replace the results"),
        ("", "their haberman was cut into other folds"),
    ],
)
def test_results_of_another_protocol_are_refused(stored, change, message, capsys):
    shutil.copytree(stored, "old")
    if not change:
        run = json.loads(Path("old/run.json").read_bytes())
        run["datasets"][0]["splits"] += 1
        Path("old/run.json").write_text(json.dumps(run))
    assert main(["run", *QUICK, "algorithms=[c45]", "with=old", *change.split()]) == 2
    assert message in capsys.readouterr().err


def test_one_against_each_is_scipys_test_corrected_over_those_pairs_only():
    rng = np.random.default_rng(0)
    means = pd.DataFrame(rng.normal([0.9, 0, 0.7], 1, (15, 3)), columns=["mine", "a", "b"])
    means.loc[0, "b"] = np.nan
    rows = against_each(means, "mine", lambda pair: pair).set_index("rival")
    ps = {}
    for rival in "ab":
        gaps = (means["mine"] - means[rival]).dropna()
        ps[rival], total = stats.wilcoxon(gaps).pvalue, len(gaps) * (len(gaps) + 1) / 2
        above = stats.wilcoxon(gaps, alternative="greater").statistic
        expected = [(gaps > 0).sum(), 0, (gaps < 0).sum(), gaps.mean(), 2 * above / total - 1]
        assert rows.loc[rival][:5].tolist() == pytest.approx(expected)
    assert rows["p"].to_dict() == pytest.approx(ps)
    assert rows["p_holm"].min() == pytest.approx(2 * min(ps.values()))


def test_a_grid_of_objects_and_a_curve_of_numbers():
    curve = "+sweep.uscboost.n_estimators=[1,30]"
    assert main(["run", "experiment=samplers", *QUICK, "datasets=haberman", curve, "out=o"]) == 0
    means = pd.read_csv("o/folds.csv").groupby("algorithm")[["f1", "recall"]].mean()
    assert len(means) == 12 + 3
    assert means.loc["sampled[sampler=SMOTE]", "recall"] > means.loc["sampled", "recall"] + 0.1
    page = Path("o/variants.md").read_text("utf-8")
    (row, *_) = [line for line in page.splitlines() if line.startswith("| SMOTE |")]
    assert f"{means.loc['sampled[sampler=SMOTE;model=GaussianNB]', 'f1']:.3f}" in row.split("|")[3]
    assert "against n_estimators" in page
    assert Path("o/sweep1.png").exists()


HEAD = "@relation t\n@attribute x real\n@attribute Class {positive, negative}\n@data\n"
LINES = [f"{(i * 37) % 101 / 7:.2f}, {'negative' if i % 4 else 'positive'}\n" for i in range(60)]


def write_pairs():
    Path("pairs").mkdir()
    for fold in range(3):
        for part, wanted in {"tra": False, "tst": True}.items():
            rows = [line for i, line in enumerate(LINES) if (i // 20 == fold) == wanted]
            Path(f"pairs/t-3-{fold + 1}{part}.dat").write_text(HEAD + "".join(rows))


def test_keels_pairs_in_a_folder_or_a_zip_and_a_column_give_the_same_folds():
    write_pairs()
    with zipfile.ZipFile("pairs.zip", "w") as archive:
        for file in Path("pairs").iterdir():
            archive.write(file)
    Path("t.csv").write_text(
        "k,x,Class\n" + "".join(f"{i // 20 + 9},{x}" for i, x in enumerate(LINES))
    )
    specs = [{"file": "pairs.zip"}, {"file": "t.csv", "target": "Class", "fold": "k"}]
    checksums = {load("data", DatasetSpec(**spec)).checksum for spec in specs}
    assert main("compare pairs --out o algorithms=cart n_jobs=1 cache=null".split()) == 0
    assert checksums == {json.loads(Path("o/run.json").read_bytes())["datasets"][0]["checksum"]}
    scores = pd.read_parquet("o/scores.parquet")
    assert scores["fold"].tolist() == (scores["row"] // 20).tolist()


def test_pairs_that_are_no_cross_validation_are_refused():
    write_pairs()
    with Path("pairs/t-3-2tra.dat").open("a") as file:
        file.write("0.123, positive\n")
    with pytest.raises(InputError, match=r"t-3-2tra\.dat is not the rows of the other"):
        load("data", DatasetSpec(file="pairs"))
    Path("pairs/t-3-1tst.dat").unlink()
    with pytest.raises(InputError, match=r"lacks t-3-1tst\.dat"):
        load("data", DatasetSpec(file="pairs"))


def test_the_fields_tables_fit_an_article_and_lose_nothing(tmp_path):
    field = ROOT / "results/field"
    latex = "".join(
        (field / f"{name}.tex").read_text("utf-8") for name in ("leaderboard", "table3_f1")
    )
    pages = typeset(latex, tmp_path)
    assert "Overfull" not in (tmp_path / "paper.log").read_text(errors="replace")
    cells = pd.read_csv(field / "table3.csv").query("metric == 'f1' and complete")
    printed = "".join(pages)
    assert all(
        printed.count(text) >= n
        for text, n in cells["mean"].map("{:.3f}".format).value_counts().items()
    )
    assert sum("continued" in page for page in pages) >= len(pages) - 2 > 2
