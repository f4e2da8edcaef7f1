"""Run fits on a Dask cluster, whose workers need share no files with this machine."""

import logging
import pickle
import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin
from distributed.comm import CommClosedError
from joblib import effective_n_jobs

from uscboost.bench.backends import Workers
from uscboost.bench.fingerprint import environment, is_library, study_modules, versions
from uscboost.bench.study import Job, Study
from uscboost.bench.worker import install, run_batch, uninstall
from uscboost.errors import InputError, RunStoppedError

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class DaskBackend:
    """The scheduler at `address`, or a new cluster of `n_jobs` workers on loopback."""

    n_jobs: int = -1
    address: str | None = None

    @contextmanager
    def start(self, study: Study) -> Iterator[Workers]:
        name = f"uscboost-{uuid.uuid4().hex}"
        expected = environment(tuple(versions(study.algorithms)))
        with ExitStack() as stack:
            client = self._connect(stack)
            executor = client.get_executor(pure=False)

            @lru_cache(maxsize=1)
            def capacity(second: int) -> int:
                return 2 * max(1, int(sum(client.nthreads().values())))

            try:
                # A plugin also reaches the workers that join, or restart, later.
                client.register_plugin(_Delivery(name, _pickle_with_code(study)), name=name)
                stack.callback(_withdraw, client, name)
                if not client.nthreads():
                    print("uscboost: waiting for a worker to join the cluster.", file=sys.stderr)
                yield Workers(
                    lambda jobs: executor.submit(_run_batch, name, expected, jobs),
                    lambda: capacity(int(time.monotonic())),
                )
            except KilledWorker as error:
                raise RunStoppedError(
                    "The same fits killed several Dask workers: out of memory, or a crash in an "
                    "estimator."
                ) from error
            except (CancelledError, CommClosedError) as error:
                raise RunStoppedError("The connection to the Dask scheduler was lost.") from error

    def _connect(self, stack: ExitStack) -> Any:
        target = self.address or stack.enter_context(
            LocalCluster(
                n_workers=effective_n_jobs(self.n_jobs),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            return stack.enter_context(
                Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self.address}. Check backend.address, or leave it "
                "out to start a local cluster."
            ) from error


class _Delivery(WorkerPlugin):
    def __init__(self, name: str, pickled_study: bytes) -> None:
        self.name = name
        self.pickled_study = pickled_study

    def setup(self, worker: Any) -> None:
        _delivered[self.name] = self.pickled_study

    def teardown(self, worker: Any) -> None:
        _delivered.pop(self.name, None)
        _unpack.cache_clear()
        uninstall(self.name)


_delivered: dict[str, bytes] = {}


def _run_batch(name: str, expected: dict[str, str], jobs: Sequence[Job]) -> Any:
    """Results are cached under this machine's versions, so a worker must have the same."""
    found = environment(tuple(expected))
    if differences := [f"{k} {found[k]}, not {v}" for k, v in expected.items() if found[k] != v]:
        raise RunStoppedError(
            f"A Dask worker has {'; '.join(differences)}. Install the same on every machine."
        )
    _unpack(name)
    return run_batch(name, jobs)


@lru_cache
def _unpack(name: str) -> None:
    """On first use, not on delivery: there an error would only reach the worker's log."""
    install(name, pickle.loads(_delivered[name]))


def _pickle_with_code(study: Study) -> bytes:
    """A user's own modules travel with the study, since workers cannot import them."""
    used = study_modules(study) & sys.modules.keys()
    own = [name for name in used if not is_library(name) and name.split(".")[0] != "uscboost"]
    with ExitStack() as stack:
        for module in map(sys.modules.__getitem__, own):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(study))


def _withdraw(client: Any, name: str) -> None:
    if client.status == "running":
        with suppress(OSError):
            client.unregister_worker_plugin(name)
