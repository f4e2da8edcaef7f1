"""What is settled before any fit, and the exit status after the last."""

from pathlib import Path

import pytest
import yaml

from uscboost.cli.compose import Composer, portable_yaml, to_values
from uscboost.cli.main import main

SMALL = "run datasets=[haberman] cv.repeats=1 n_jobs=1 cache=null".split()


def test_the_stored_config_holds_the_value_of_a_call_and_keeps_references(monkeypatch):
    monkeypatch.setenv("S", "7")
    monkeypatch.setenv("T", "a ${b}")
    calls = ["seed='${oc.decode:${oc.env:S}}'", "datasets.pima.title='${oc.env:T}'"]
    stored = yaml.safe_load(portable_yaml(Composer().compose(calls)))
    assert (stored["seed"], stored["datasets"]["pima"]["title"]) == (7, r"a \${b}")
    assert stored["algorithms"]["uscboost"]["n_estimators"] == "${n_estimators}"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"C:\Users\José", r"C:\Users\José"),
        ("D:\\my runs (2)\\é\\", "D:\\my runs (2)\\é\\"),
        ("Ann's, final", "Ann's, final"),
        ("'a (1)'", "a (1)"),
        (r"a\ b", "a b"),
        ("runs/${seed}", "runs/0"),
    ],
)
def test_a_path_is_taken_as_it_is_meant(typed, meant):
    assert to_values(Composer().compose([f"out={typed}"]))["out"] == meant


def test_a_folder_that_cannot_take_the_results_is_refused_before_any_fit(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.access", lambda path, mode: Path(path).resolve() != tmp_path)
    assert main(SMALL) == 2
    said = capsys.readouterr().err
    assert "not a writable folder" in said
    assert "Fitting" not in said


@pytest.mark.parametrize(("excused", "status"), [("[hgb_weighted]", 0), ("[cart]", 1)])
def test_only_expected_failures_leave_the_status_at_0(excused, status, tmp_path):
    failing = ["algorithms=[cart,hgb_weighted]", "+algorithms.hgb_weighted.max_bins=1"]
    assert main([*SMALL, *failing, f"may_fail={excused}", f"out={tmp_path}"]) == status
    assert (tmp_path / "folds.csv").read_text().count("failed") == 5
