import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from helpers import write_method
from uscboost.bench.registry import CONF
from uscboost.cli.completion import candidates, complete
from uscboost.cli.compose import Composer, combinations, to_values
from uscboost.cli.main import main
from uscboost.cli.settings import read_settings

TINY = "datasets=haberman algorithms=cart cv=single n_jobs=1 cache=null".split()

pytestmark = pytest.mark.usefixtures("empty_folder")


def study(*overrides):
    return read_settings(to_values(Composer().compose([*TINY, *overrides]))).study


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("datasets=Ecoli_5", ["ecoli_5"]),
        ("datasets=[PIMA,glass_7 †]", ["pima", "glass_7"]),
        ("datasets=yeast4", ["keel_yeast4"]),
        ("datasets=[pima,pima (KEEL),ecoli-0_vs_1]", ["pima", "keel_ecoli-0_vs_1", "keel_pima"]),
        ("datasets=glob(ecoli*,exclude=*imu)", ["ecoli_5"]),
        ("datasets=glob(Vehicle?)", [f"keel_vehicle{i}" for i in range(4)]),
        ("algorithms=[USCBoost,C4.5,Self-paced Ensemble]", ["uscboost", "c45", "self_paced"]),
        ("algorithms=RUSBoost (CART)", ["rusboost_cart"]),
        ("algorithms=glob(ada*)", ["adaboost", "adacost"]),
    ],
)
def test_printed_names_and_globs_choose_what_they_name(typed, keys):
    assert [entry.key for entry in getattr(study(typed), typed.partition("=")[0])] == keys


def test_a_glob_sweeps_in_a_multirun():
    assert combinations(["algorithms=glob(ada*)"], None) == [
        ["algorithms=adaboost"],
        ["algorithms=adacost"],
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "algorithms.uscboost.max_depth=2",
        "algorithms.uscboost.criterion=entropy",
        "algorithms.uscboost.random_state=1",
        "algorithms.uscboost.raw_input=true",
        "datasets.haberman.family=surgery",
        "sweep.uscboost.step=[fan]",
    ],
)
def test_the_advice_in_an_error_works(typed, capsys):
    assert main(["run", *TINY, "algorithms=uscboost", typed]) == 2
    advised = re.search(r"write (\S+)\.$", capsys.readouterr().err)[1]
    assert study("algorithms=uscboost", advised).algorithms


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("folds=3", "cv.folds=3"),
        ("repeats=2", "cv.repeats=2"),
        ("cv.seed=7", "seed=7"),
        ("backend.n_jobs=2", "n_jobs=2"),
        ("+folds=3", "cv.folds=3"),
        ("++repeats=2", "cv.repeats=2"),
        ("+cv.seed=7", "seed=7"),
        ("+backend.n_jobs=2", "n_jobs=2"),
        ("+cv.noise=[0.1, 0.2]", "noise=[0.1,0.2]"),
        ("+cv.metric=auc", 'metric="auc"'),
    ],
)
def test_a_key_at_the_wrong_level_is_shown_its_place(typed, meant, capsys):
    assert main(["run", *TINY, typed]) == 2
    errors = capsys.readouterr().err
    assert errors.endswith(f": write {meant}.\n")
    assert "Did you mean" not in errors  # 'folds' is spelt like 'focus'
    assert Composer().compose([*TINY, meant]) != Composer().compose(TINY)


@pytest.mark.parametrize(
    "typed", ["algorithms.cart.n_estimators=3", "datasets.haberman.folds=3", "cv.seed.x=1"]
)
def test_a_key_of_the_whole_run_is_not_advised_for_something_else(typed, capsys):
    assert main(["run", *TINY, typed]) == 2
    assert "write" not in capsys.readouterr().err


@pytest.mark.parametrize("folds", [3, 10])
def test_scikit_learns_number_of_folds_is_shown_its_key(folds, capsys):
    assert main(["run", *TINY, f"cv={folds}"]) == 2
    advised = capsys.readouterr().err.rpartition("write ")[2].removesuffix(".\n")
    assert advised == f"cv.folds={folds}"
    assert Composer().compose([*TINY, advised]).cv.folds == folds


@pytest.mark.parametrize("typed", ["cv=singel", "backend=3", "datasets=3"])
def test_no_other_unknown_config_is_taken_for_a_number_of_folds(typed, capsys):
    assert main(["run", *TINY, typed]) == 2
    assert "cv.folds" not in capsys.readouterr().err


def test_a_users_cv_may_be_named_by_a_number():
    Path("mine/cv").mkdir(parents=True)
    Path("mine/cv/3.yaml").write_text("folds: 3\nrepeats: 7\n")
    assert Composer(Path("mine")).compose(["cv=3"]).cv == {"folds": 3, "repeats": 7}


def test_a_mapping_at_the_wrong_level_gets_no_override_that_hydra_would_refuse(capsys):
    assert main(["run", *TINY, "+cv.sweep={cart:{max_depth:[1,2]}}"]) == 2
    assert "Unknown key under cv: 'sweep'" in capsys.readouterr().err


def test_a_key_at_the_wrong_level_of_a_file_is_shown_its_place(capsys):
    Path("config.yaml").write_text(Path(CONF, "config.yaml").read_text() + "\nfolds: 3\n")
    assert main(["run", "--config-path", ".", *TINY]) == 2
    assert capsys.readouterr().err.endswith(": write cv.folds=3.\n")


def test_an_unknown_key_is_named_even_if_the_users_cv_is_a_number(capsys):
    Path("config.yaml").write_text("cv: 5")
    assert main(["run", "--config-path", ".", "folds=3"]) == 2
    assert "Unknown key 'folds'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "raw"), [("true yes 1 on", True), ("false no No off 0 null 'false'", False)]
)
def test_raw_input_is_read_as_a_yaml_file_would_be(words, raw):
    for word in words.split():
        assert study(f"+algorithms.cart.raw_input={word}").algorithms[0].raw_input is raw


def test_an_experiment_on_a_suite_says_how_to_run_it_on_other_data(capsys):
    assert main(["run", "experiment=robust", "datasets=haberman"]) == 2
    advised = re.search(r"drop it with '(\S+)'", capsys.readouterr().err)[1]
    values = to_values(Composer().compose(["experiment=robust", "datasets=haberman", advised]))
    assert {data.base for data in read_settings(values).study.datasets} == {"haberman"}


def test_nothing_is_advised_for_a_key_that_nothing_takes(capsys):
    assert main(["run", "algorithms.uscboost.depth=2"]) == 2
    assert "write" not in capsys.readouterr().err


def test_hydras_folders_are_honoured_and_a_multirun_ends_with_one_table(capsys):
    assert (
        main(["run", *TINY, "seed=4", "hydra.run.dir=runs/${seed}", "hydra/launcher=joblib"]) == 0
    )
    assert Path("runs/4/folds.csv").exists()
    assert "hydra/launcher=joblib is not used" in capsys.readouterr().err
    sweep = ["-m", "seed=1,2", "hydra.sweep.dir=all", "hydra.sweep.subdir=s${seed}"]
    assert main(["run", *TINY, *sweep]) == 0
    assert "All the jobs" in capsys.readouterr().out
    joint = pd.read_csv("all/multirun.csv")
    assert joint["overrides"].tolist() == ["seed=1", "seed=2"]
    means = [pd.read_csv(f"all/s{seed}/folds.csv")["f1"].mean() for seed in (1, 2)]
    assert joint["f1"].tolist() == pytest.approx(means, abs=1e-6)


def test_info_is_hydras():
    command = [sys.executable, "-m", "uscboost", "run", "--info", "defaults", "experiment=noise"]
    assert "experiment/noise" in subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("uscboost co", ["compare"]),
        ("uscboost run algorithms=[cart,ada", ["[cart,adaboost", "[cart,adacost"]),
        ("uscboost run cv.r", ["cv.repeats="]),
        ("uscboost run algorithms=cart algorithms.cart.m", ["algorithms.cart.max_depth="]),
    ],
)
def test_completion(line, offered):
    assert candidates(line) == offered


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_runs_the_completion_script():
    script = f"""uscboost() {{ "{sys.executable}" -m uscboost "$@"; }}
    {complete("install=bash")}
    COMP_LINE="uscboost run experiment=noi seed=1" COMP_POINT=27; _uscboost; echo $COMPREPLY"""
    assert (
        subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "noise\n"
    )


def test_a_users_config_wins_over_ours_and_its_run_repeats_without_the_flag():
    code = "from sklearn.naive_bayes import GaussianNB\nclass Mine(GaussianNB): pass"
    write_method(Path("mine"), "logistic", code, "Mine")
    command = [sys.executable, "-m", "uscboost"]
    assert main(["run", *TINY, "algorithms=logistic", "-cd", "mine", "out=out"]) == 0
    assert "logistic.Mine" in Path("out/config.yaml").read_text()
    assert subprocess.run([*command, "verify", "out"], capture_output=True).returncode == 0


def usage_error(capsys, line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    assert stop.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "own_flag"),
    [
        ("run --seed 1", "[-m]"),
        ("run cv.folds=3 --seed=1", "[-m]"),
        ("compare claims.csv --target fraud --seed 1", "--goal"),
    ],
)
def test_a_setting_given_as_a_flag_is_shown_how_settings_are_written(capsys, line, own_flag):
    said = usage_error(capsys, line)
    assert "unrecognized arguments: --seed" in said
    assert own_flag in said
    examples = re.findall(r"[a-z.]+=\w+", said.partition("KEY=VALUE, ")[2].splitlines()[0])
    assert ("datasets.NAME" in said) == line.startswith("run")
    followed = Composer().compose(examples)
    assert (followed.seed, followed.cv.folds) == (1, 3)


@pytest.mark.parametrize("extra", ["--threshold 0.3", "threshold=0.3"])
def test_a_command_without_settings_shows_its_flags_and_advises_none(capsys, extra):
    said = usage_error(capsys, f"predict model.joblib new.csv --out scored.csv {extra}")
    assert f"unrecognized arguments: {extra}" in said
    assert "--sheet" in said
    assert "KEY=VALUE" not in said
