import socket
from concurrent.futures import Future

import pytest
from distributed import KilledWorker, LocalCluster
from sklearn.dummy import DummyClassifier

from helpers import run_here, toy_study
from uscboost.bench import dask_backend
from uscboost.bench.batches import Batches
from uscboost.bench.dask_backend import DaskBackend
from uscboost.bench.runner import run_study
from uscboost.errors import InputError, RunStoppedError


def test_without_an_address_a_local_cluster_gives_the_same_results():
    there, here = run_study(toy_study(), DaskBackend(1)), run_here(toy_study())
    assert there.folds.to_csv() == here.folds.to_csv()
    assert there.row_scores.frame().equals(here.row_scores.frame())


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(dask_backend, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound and not listening, so no one else can be there
        backend = DaskBackend(address=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            run_study(toy_study(), backend)


def test_a_worker_with_other_versions_refuses():
    with pytest.raises(RunStoppedError, match=r"numpy \S+, not 0\.1"):
        dask_backend._run_batch("study", {"numpy": "0.1"}, [])


def test_a_scheduler_without_uscboost_gets_one_message(monkeypatch):
    cluster = LocalCluster(0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    monkeypatch.setattr(dask_backend, "find_spec", {}.get)
    with cluster, pytest.raises(InputError, match="not installed for a Dask scheduler"):
        run_study(toy_study(), DaskBackend(address=cluster.scheduler_address))


def test_the_fit_that_kills_dask_workers_is_found():
    study, sent = toy_study(fine=DummyClassifier(), fatal=DummyClassifier()), []

    class Cluster:
        def nthreads(self):
            return {"worker": 1}

        def get_executor(self, pure):
            return self

        def submit(self, function, batch):
            sent.append(batch)
            future = Future()
            if any(job.algorithm == 1 and job.fold == 1 for job in batch):
                future.set_exception(KilledWorker("task", None, 3))
            else:
                future.set_result(["outcome"] * len(batch))
            return future

    with pytest.raises(RunStoppedError, match="died while fitting fatal on toy"):
        list(dask_backend._deal(Cluster(), None, study, Batches(study.jobs())))
    assert len(sent[0]) > 1
