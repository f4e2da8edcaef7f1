import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from helpers import write_method
from uscboost.bench.registry import options
from uscboost.cli.compose import Composer, to_values
from uscboost.cli.main import main
from uscboost.cli.settings import read_settings

SMALL = "datasets=[ecoli_5,glass_7] cv.repeats=2 n_jobs=1 cache=null".split()
FORMAT_1 = Path(__file__).parent.parent / "fixtures/format1"

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "données (1)"
    assert main(["run", *SMALL, "max_depth=3", f"out={out}"]) == 0
    return out


def test_the_default_is_the_papers_protocol_ten_times():
    study = read_settings(to_values(Composer().compose([]))).study
    assert (study.size, study.cv.folds) == (2000, 5)
    models = [algorithm.estimator for algorithm in study.algorithms]
    assert {(model.n_estimators, model.estimator.max_depth) for model in models} == {(10, 5)}
    assert [type(model.estimator).__name__[:3] for model in models] == ["CAR", "CAR", "C45", "CAR"]


def test_the_folder_holds_what_the_docs_promise(finished):
    folds = pd.read_csv(finished / "folds.csv")
    assert ",".join(folds) == (
        "dataset,algorithm,repeat,fold,status,n_rounds,tp,fp,fn,tn,accuracy,precision,recall,"
        "specificity,f1,gmean,balanced_accuracy,roc_auc,average_precision,mcc,brier,log_loss"
    )
    assert folds.equals(folds.sort_values(list(folds)[:4]))
    table = pd.read_csv(finished / "table3.csv").query("metric == 'f1'")
    repeats = folds.groupby(["dataset", "algorithm", "repeat"])["f1"].mean().groupby(level=[0, 1])
    table = table.set_index(["dataset", "algorithm"]).sort_index()
    assert table["mean"].tolist() == pytest.approx(repeats.mean().tolist())
    assert table["sd"].tolist() == pytest.approx(repeats.std().tolist())
    markdown = (finished / "table3.md").read_text(encoding="utf-8")
    assert f"**{table['mean']['ecoli_5'].max():.3f} ±" in markdown
    assert "| glass_7 † |" in markdown
    assert "Not ranked" not in (finished / "report.html").read_text(encoding="utf-8")
    stored = (finished / "run.json").read_text() + (finished / "config.yaml").read_text()
    assert finished.parent.name not in stored


def test_a_stored_run_can_be_repeated_into_a_new_folder(finished):
    assert main(["run", "--config-path", str(finished), "n_jobs=1", "cache=null"]) == 0
    (again,) = Path("results/runs").iterdir()
    assert (again / "folds.csv").read_bytes() == (finished / "folds.csv").read_bytes()
    assert [file.name for file in Path().iterdir()] == ["results"]


def test_report_redraws_the_same_files_without_fitting(finished, monkeypatch):
    shutil.copytree(finished, "copy")
    for name in ("table3.md", "fig1_f1.png", "report.html"):
        Path("copy", name).unlink()
    monkeypatch.setattr("uscboost.cli.execute.run_study", None)
    assert main(["report", "copy"]) == 0
    changed = [
        f.name for f in finished.iterdir() if f.read_bytes() != Path("copy", f.name).read_bytes()
    ]
    assert changed == []


def test_format_1_always_opens():
    shutil.copytree(FORMAT_1, "old")
    assert main(["report", "old"]) == 0
    folds = pd.read_csv(FORMAT_1 / "folds.csv").query(
        "dataset == 'ecoli_5' and algorithm == 'uscboost'"
    )
    assert f"{folds['gmean'].mean():.3f} ±" in Path("old/report.html").read_text(encoding="utf-8")
    assert Path("old/folds.csv").read_bytes() == (FORMAT_1 / "folds.csv").read_bytes()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("run.json", '{"format": 3}', "has format 3"),
        ("run.json", "{", "run.json is damaged"),
        ("folds.csv", "dataset;algorithm\n", "has no column 'dataset'"),
        ("folds.csv", "", "folds.csv is damaged"),
    ],
)
def test_a_damaged_folder_is_explained(file, content, message, capsys):
    shutil.copytree(FORMAT_1, "old")
    Path("old", file).write_text(content)
    assert main(["report", "old"]) == 2
    assert message in capsys.readouterr().err


def test_verify_names_each_cell_and_version_that_differs(finished, capsys):
    assert main(["verify", str(finished), "n_jobs=1"]) == 0
    assert "All 80 fits agree" in capsys.readouterr().out
    shutil.copytree(finished, "copy")
    folds, run = pd.read_csv("copy/folds.csv"), json.loads(Path("copy/run.json").read_text())
    folds.loc[0, "f1"] += 1e-6
    folds[:-1].to_csv("copy/folds.csv", index=False)
    run["versions"]["numpy"] = "1.0"
    Path("copy/run.json").write_text(json.dumps(run))
    assert main(["verify", "copy", "n_jobs=1"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in lines[:3]] == [
        "numpy",
        "ecoli_5 / adaboost",
        "glass_7 / uscboost",
    ]


def test_multirun_checks_every_job_first_and_gives_each_a_folder(capsys):
    arguments = ["run", "-m", *SMALL, "datasets=[ecoli_5]", "algorithms=[cart]", "out=sweep"]
    assert main([*arguments, "cv.folds=2,50"]) == 2
    assert not Path("sweep").exists()
    assert main([*arguments, "cv.folds=2,3"]) == 0
    assert [len(pd.read_csv(f"sweep/{job}/folds.csv")) for job in (0, 1)] == [4, 6]


def test_cfg_prints_the_config_and_runs_nothing(capsys):
    assert main(["run", "n_estimators=7", "--cfg", "job", "--resolve", "seed=3"]) == 0
    config = yaml.safe_load(capsys.readouterr().out)
    assert (config["algorithms"]["adacost"]["n_estimators"], config["seed"]) == (7, 3)
    assert not list(Path().iterdir())


def test_help_needs_no_heavy_import():
    command = [sys.executable, "-X", "importtime", "-m", "uscboost", "run", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "cv.folds=10" in done.stdout
    assert "numpy" not in done.stderr


def test_list_shows_the_choices(capsys):
    assert main(["list"]) == 0
    assert {"letter_2_d", "keel", "rusboost", "readings"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (
            "datasets=[ecoli5]",
            "Unknown dataset 'ecoli5'. Did you mean 'ecoli_5'? Choose from: anneal",
        ),
        ("algorithms=[xgb]", "Unknown algorithm 'xgb'"),
        ("experiment=nosie", "Did you mean 'noise'"),
        ("cv.fold=3", "Choose from: folds, repeats"),
        ("+sede=3", "Did you mean 'seed'"),
        ("algorithms.uscboost.cost=1", "majority_cost"),
        ("+algorithms.uscboost.cost=1", "Unknown argument of uscboost 'cost'"),
        ("algorithms=[adaboost] +algorithms.uscboost.step=fan", "select it too"),
        ("algorithms.adacost.majority_cost=1.5", "must be a number in [0, 1] or 'inverse'"),
        ("algorithms.uscboost.normalize=sum", "'joint' or 'unit'"),
        ("+sweep.uscboost.minority_cost=[1,2]", "minority_cost must be"),
        ("+sweep.uscbost.step=[fan]", "Did you mean 'uscboost'"),
        ("datasets.ecoli_5.positive=[xx]", "Unknown class 'xx'"),
        ("cv.folds=21", "At most 20 folds would work"),
        ("cv.repeats=0", "repeats must be a whole number"),
        ("max_depth=0", "max_depth must be"),
        ("metric=auc", "Unknown metric"),
        ("+scorers.mine=f3", "Unknown scikit-learn scorer 'f3'"),
        ("+scorers.tp=jaccard", "already have a column 'tp'"),
        ("scores=some", "true or false"),
        ("+algorithms.uscboost.category_rates=no", "category_rates must be true or false"),
        ("claims=[C10]", "Unknown claim"),
        ("sections=[readigns]", "Did you mean 'readings'"),
        ("sections=[absent.section]", "cannot be loaded"),
        ("+cv.splitter=time", "must be a scikit-learn splitter"),
        ("noise=[2]", "Each value of noise"),
        ("n_jobs=0", "n_jobs must be"),
        ("datasets=[]", "at least one dataset"),
        ("seed=1,2", "--multirun"),
        ("-m seed=range(0,0)", "lists no values"),
        ("-m seed=glob(*)", "lists no values"),
        ("algorithms=glob(zz*)", "No name under algorithms matches zz*"),
        ("focus=smoteboost", "Unknown algorithm to focus on"),
        ("goal=f1 unblended=[uscbost]", "uscboost"),
        ("goal=cost:9 threshold=tuned", "sets the metric and the threshold"),
        ("goal=precision:0.9 datasets=[ecoli_5,pima]", "precision is judged on one dataset"),
        ("goal=recall:0.8 datasets=[ecoli_5,pima] noise=[0.2]", "and this run has 2. Run"),
        ("seed", "Write KEY=VALUE"),
        ("seed=${nothing}", "nothing"),
        ("--config-dir nowhere", "is not a folder"),
    ],
)
def test_bad_input_is_refused_before_any_fit(overrides, message, capsys):
    assert main(["run", "datasets=[ecoli_5]", *overrides.split()]) == 2
    errors = capsys.readouterr().err
    assert message in errors
    assert errors.count("\n") == 1
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine", "_target_: sklearn.svm.SVC", "must begin with the line"),
        ("mine", "mine: {_target_: absent.Model}", "must be installed"),
        ("mine", "mine: {_target_: sklearn.linear_model.Ridge}", "regressor"),
        ("mine", "mine: {_target_: builtins.dict}", "not a scikit-learn classifier"),
        ("mine", "mine: [", "cannot be read"),
    ],
)
def test_a_mistake_in_a_users_config_is_named(name, text, message, capsys):
    Path("conf/algorithms").mkdir(parents=True)
    Path(f"conf/algorithms/{name}.yaml").write_text(text)
    assert main(["run", *SMALL, "-cd", "conf", f"algorithms=[{name}]"]) == 2
    assert message in capsys.readouterr().err


def test_failed_fits_are_listed_marked_and_kept_apart_from_complete_results(finished, capsys):
    code = (
        "from sklearn.naive_bayes import GaussianNB\n"
        "class Fragile(GaussianNB):\n"
        "    def fit(self, X, y):\n"
        "        assert len(X) != 268, 'unlucky fold'\n"
        "        return super().fit(X, y)\n"
    )
    write_method(Path("conf"), "fragile", code, "Fragile")
    shutil.copytree(finished, "out")
    assert main(["run", *SMALL, "-cd", "conf", "algorithms=[fragile,uscboost]", "out=out"]) == 1
    shown = capsys.readouterr().out
    assert "AssertionError: unlucky fold" in shown
    assert "means over datasets leave out Ecoli_5." in shown
    assert Path("out/folds.csv").read_bytes() == (finished / "folds.csv").read_bytes()
    assert "incomplete (2 of 10 failed)" in Path("out/incomplete/table3.md").read_text(
        encoding="utf-8"
    )
    table = pd.read_csv("out/incomplete/table3.csv").query("metric == 'f1'")
    assert table["mean"].isna().tolist() == [True, False, False, False]
    assert sorted(set(table["mean_rank"])) == [1, 2]  # from glass_7 alone


@pytest.mark.slow
def test_every_bundled_algorithm_runs_on_messy_data(capsys):
    everything = f"algorithms=[{','.join(options('algorithms', None))}]"
    data = [
        "datasets=[keel]",
        "datasets.keel.only=[cleveland,lymphography]",
        "cv.folds=3",
        "cv.repeats=1",
    ]
    arguments = ["run", "experiment=field", everything, *data, "n_jobs=1", "cache=null", "out=out"]
    arguments += [
        "algorithms.easy_ensemble.n_estimators=2",
        "algorithms.balanced_random_forest.n_estimators=10",
        "algorithms.catboost.iterations=10",
        "threshold=default",
    ]
    main(arguments)
    failures = pd.read_csv("out/messages.csv").query("kind == 'error'")
    assert (
        failures["message"].str.contains("worse than random").all()
    )  # imbalanced-learn's RUSBoost
    board = pd.read_csv("out/leaderboard.csv", index_col="algorithm")
    assert {*board.index, "imblearn_rusboost"} == set(options("algorithms", None))
    assert board.loc["balanced_random_forest", "gmean"] > 0.6
    assert "Library defaults" in Path("out/field.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("experiment", "rows", "claim"),
    [("readings", 128, "C5"), ("sampling", 18, "C7"), ("cost", 8, "C8"), ("noise", 16, "C9")],
)
def test_each_experiment_writes_its_summary_and_tests_its_claim(experiment, rows, claim):
    data = {
        "readings": ["datasets=[letter_2]"],
        "sampling": ["datasets=[letter_2]"],
        "cost": ["datasets=[pima]", "rows=[200]"],
        "noise": ["datasets=[pima,haberman]"],
    }
    quick = ["cv.repeats=1", "cv.folds=2", "n_estimators=2", "n_jobs=1", "cache=null", "out=out"]
    assert main(["run", f"experiment={experiment}", *data[experiment], *quick]) == 0
    assert len(pd.read_csv(f"out/{experiment}.csv")) == rows
    verdicts = Path("out/claims.md").read_text(encoding="utf-8")
    assert "Measured:" in verdicts.split(f"## {claim}")[1].split("##")[0]


def test_a_readers_published_numbers_stand_beside_ours():
    rows = [
        "Table 3;;",
        "Dataset;Algorithm; G-mean ",
        "ECOLI_5;USCBoost;0,5",
        "yeast;AdaBoost;0,25",
    ]
    Path("printed.csv").write_text("\r\n".join(rows), encoding="utf-16")
    assert main(["run", *SMALL, "algorithms=[uscboost]", "published=printed.csv", "out=out"]) == 0
    ours = pd.read_csv("out/folds.csv").query("dataset == 'ecoli_5'")["gmean"].mean()
    page = Path("out/published.md").read_text(encoding="utf-8")
    assert f"| Ecoli_5 | USCBoost | G-mean | 0.500 | {ours:.3f} |" in page
    assert "| yeast | AdaBoost | G-mean | 0.250 | – | – |" in page


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset,algorithm,f1\npima,adaboost,65.1", "Divide percentages"),
        ("a,b\n1,2", "needs the columns"),
    ],
)
def test_an_unusable_published_table_is_refused(text, message, capsys):
    Path("printed.csv").write_text(text)
    assert main(["run", *SMALL, "published=printed.csv"]) == 2
    assert message in capsys.readouterr().err


def test_an_overridden_size_leaves_the_equal_budget(capsys):
    larger = ["algorithms.uscboost.n_estimators=20", "algorithms.uscboost.estimator.max_depth=12"]
    assert main(["run", *SMALL, "datasets=[ecoli_5]", *larger]) == 0
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()[::-1] if line}
    assert "20 trees of depth 12" in rows["USCBoost"]
    assert "Equal budget (10 trees of depth 5)" in rows["AdaBoost"]
