"""Commands whose reader has left, as after `| head`."""

import os
import subprocess
import sys
from pathlib import Path

import joblib
import pandas as pd
import pytest

from helpers import write_method

pytestmark = pytest.mark.slow

CHATTY = """\
import sys
import {library}
from sklearn.dummy import DummyClassifier

class Chatty(DummyClassifier):
    def fit(self, X, y):
        print("fitting", flush=True)
        print("fitting", file=sys.stderr, flush=True)
        return super().fit(X, y)
"""


def uscboost(arguments, folder, **streams):
    command = [sys.executable, "-m", "uscboost", *arguments.split()]
    return subprocess.run(command, cwd=folder, timeout=300, check=False, **streams)


def status_unread(arguments, folder):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        return uscboost(arguments, folder, stdout=pipe, stderr=pipe).returncode


def test_the_model_is_saved_and_every_status_is_the_usual_one(tmp_path):
    pd.DataFrame({"x": [0.5, 0.7, 0.9, 7.5] * 15, "y": [*"aaab"] * 15}).to_csv(
        tmp_path / "t.csv", index=False
    )
    compare = "compare t.csv --out out --save-model m.joblib algorithms=[cart] cv.repeats=1"
    assert status_unread(f"{compare} --target y", tmp_path) == 0
    assert list(joblib.load(tmp_path / "m.joblib").predict(pd.DataFrame({"x": [8]}))) == ["b"]
    assert status_unread("predict m.joblib t.csv --out scored.csv", tmp_path) == 0
    assert status_unread("verify out", tmp_path) == 0
    assert status_unread(f"{compare} --target absent", tmp_path) == 2


# Workers are forked, unless a method uses a library that we do not depend on.
@pytest.mark.parametrize(
    ("library", "flags"), [("numpy", ""), ("iniconfig", ""), ("numpy", "backend=dask n_jobs=1")]
)
def test_a_sweep_of_a_method_that_prints_finishes_every_fit(library, flags, tmp_path):
    write_method(tmp_path / "conf", "chatty", CHATTY.format(library=library), "Chatty")
    sweep = "run -m -cd conf datasets=haberman algorithms=[chatty] cv.repeats=1 seed=0,1 out=out"
    assert status_unread(f"{sweep} {flags}", tmp_path) == 0
    statuses = [pd.read_csv(tmp_path / f"out/{job}/folds.csv")["status"] for job in (0, 1)]
    assert pd.concat(statuses).tolist() == ["ok"] * 10


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
def test_output_lost_to_a_full_disk_is_still_an_error(tmp_path):
    with Path("/dev/full").open("wb") as full:
        ended = uscboost("list", tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert "The disk is full" in ended.stderr
