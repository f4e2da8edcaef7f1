"""Real processes, really killed."""

import errno
import os
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster
from sklearn.dummy import DummyClassifier

from helpers import WITNESS, run_here, start_command, toy_study, wait_until, write_method
from uscboost.cli.main import main

pytestmark = pytest.mark.slow

RUN = "run datasets=[haberman] algorithms=[witness,uscboost] cv.repeats=8 -cd ../conf".split()
FITS = 40  # of each algorithm


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("interruptions")
    write_method(home / "conf", "witness", WITNESS, "Witness")
    return home


@pytest.fixture(scope="module")
def expected(home):
    """folds.csv from one process that nothing disturbs."""
    (home / "calm").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home / "calm")
        patch.setenv("WITNESS_LOG", "log")
        assert main([*RUN, "n_jobs=1", "cache=null", "out=out"]) == 0
    return (home / "calm/out/folds.csv").read_bytes()


class Workplace:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        folder.mkdir()
        self.log.touch()

    def start(self, *overrides, **environment):
        arguments = [*RUN, "out=out", "cache=cache", *overrides]
        return start_command(*arguments, cwd=self.folder, WITNESS_LOG=self.log, **environment)

    def started_fits(self):
        return len(self.log.read_text().split())

    def cached_fits(self):
        return sum(len(file.read_text().split("\n")) - 1 for file in self.folder.glob("cache/*"))

    def resume(self):
        """Finish in this process. Return folds.csv and how many fits came from the cache."""
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            patch.setenv("WITNESS_LOG", str(self.log))
            # Or the files of the tests would count as the user's code.
            patch.setattr(sys, "path", [place for place in sys.path if "/lib/" in place])
            assert main([*RUN, "out=out", "cache=cache", "n_jobs=1"]) == 0
        cached = pd.read_csv(self.folder / "out/timings.csv")["cached"].sum()
        return (self.folder / "out/folds.csv").read_bytes(), cached


@pytest.fixture
def place(home, request):
    return Workplace(home / request.node.name)


def test_a_run_killed_again_and_again_resumes_to_the_same_bytes(place, expected):
    moments = [
        ("n_jobs=2", lambda: place.started_fits() >= 12),
        ("n_jobs=1", lambda: place.started_fits() >= 28),
        ("n_jobs=1", (place.folder / "out/.uscboost-staging/table3.md").exists),
    ]
    for workers, has_come in moments:
        process = place.start(workers, WITNESS_SLEEPS=0.13)
        wait_until(has_come, process)
        process.kill()
        process.communicate(timeout=60)  # it would time out on workers that outlive their parent
        assert place.cached_fits() > 0
    assert not (place.folder / "out/folds.csv").exists()
    assert place.resume() == (expected, 2 * FITS)
    assert (
        place.started_fits() <= FITS + 8
    )  # at each kill, two fits a worker and a batch on its way


def test_ctrl_c_keeps_the_finished_fits(place, expected):
    process = place.start("n_jobs=2", WITNESS_SLEEPS=0.2)
    wait_until(lambda: place.cached_fits() >= 6, process)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert "interrupted. Finished fits are kept in cache" in errors
    assert "Traceback" not in errors
    folds, cached = place.resume()
    assert (folds, cached >= 6) == (expected, True)


def test_a_dead_worker_ends_the_run_with_a_message(place):
    process = place.start("n_jobs=2", WITNESS_SLEEPS=0.1, WITNESS_DIES_AT=15)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert "died while fitting witness on haberman, with signal SIGKILL" in errors
    assert "Traceback" not in errors
    assert place.cached_fits() > 0


@pytest.mark.parametrize(
    ("deed", "message"),
    [
        ("os._exit(0)", "died while fitting rogue on haberman, with exit status 0"),
        ("os.abort()", "died while fitting rogue on haberman, with signal SIGABRT"),
        ("os.chdir('..')", "changed the current folder"),
    ],
)
def test_an_estimator_that_harms_its_process_is_named(deed, message, tmp_path, monkeypatch, capsys):
    module = f"rogue{len(message)}"
    code = (
        "import faulthandler, os, sklearn.dummy\nclass Rogue(sklearn.dummy.DummyClassifier):\n"
        f"    def fit(self, X, y):\n        faulthandler.disable()\n        {deed}\n"
        "        return super().fit(X, y)"
    )
    write_method(tmp_path, module, code, "Rogue")
    monkeypatch.chdir(tmp_path)
    chosen = [f"algorithms=[cart,{module}]", f"+algorithms.{module}.title=rogue", "-cd", "."]
    assert main(["run", "datasets=[haberman]", *chosen, "cv.repeats=1", "n_jobs=1"]) == 1
    said = " ".join("".join(capsys.readouterr()).split())
    assert message in said
    assert "rogue" in said
    assert Path.cwd() == tmp_path


@pytest.mark.parametrize("reaction", ["drop", "disguise"])
def test_ctrl_c_ends_a_python_call_whatever_a_fit_makes_of_it(reaction, tmp_path):
    class Deaf(DummyClassifier):
        def fit(self, X, y):
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                if reaction == "disguise":  # as numba does. scikit-learn's MLP drops it.
                    raise SystemError("returned a result with an exception set") from None
            return super().fit(X, y)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_here(toy_study(deaf=Deaf()), tmp_path)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_keeps_the_earlier_results(place, expected, monkeypatch, capsys):
    place.resume()
    before = {file.name: file.read_bytes() for file in (place.folder / "out").iterdir()}

    def full(*arguments, **keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(place.folder)
    monkeypatch.setenv("WITNESS_LOG", str(place.log))
    monkeypatch.setattr(Path, "write_text", full)
    assert main([*RUN, "out=out", "cache=cache", "n_jobs=1", "cv.repeats=9"]) == 1
    assert "The disk is full" in capsys.readouterr().err
    assert {file.name: file.read_bytes() for file in (place.folder / "out").iterdir()} == before
    assert place.cached_fits() == 2 * FITS + 10


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_bytes(place, expected):
    # The workers start elsewhere, and cannot import the user's module.
    environment = {"WITNESS_LOG": str(place.log), "WITNESS_SLEEPS": "0.1"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [p for p in sys.path if not p.endswith("conf")])
        cluster = LocalCluster(
            2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            env=environment,
        )
    with cluster:
        process = place.start("backend=dask", f"backend.address={cluster.scheduler_address}")
        wait_until(lambda: len(set(place.log.read_text().split())) == 2, process)
        os.kill(int(place.log.read_text().split()[-1]), signal.SIGKILL)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0, errors
    assert place.started_fits() > FITS
    assert (place.folder / "out/folds.csv").read_bytes() == expected
