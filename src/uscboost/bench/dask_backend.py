"""Run fits on a Dask cluster, whose workers need share no files with this machine."""

import logging
import pickle
import sys
import time
import uuid
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.util import find_spec
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin
from distributed.comm import CommClosedError
from joblib import effective_n_jobs

from uscboost.bench.batches import Batches, Finished
from uscboost.bench.code import environment, is_users, study_modules, versions
from uscboost.bench.study import Job, Study
from uscboost.bench.worker import Worker
from uscboost.errors import InputError, RunStoppedError
from uscboost.pipes import outlast_readers

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class DaskBackend:
    """The scheduler at `address`, or a new cluster of `n_jobs` workers on loopback."""

    n_jobs: int = -1
    address: str | None = None

    def run(self, study: Study, batches: Batches) -> Generator[Finished, None, None]:
        name = f"uscboost-{uuid.uuid4().hex}"
        expected = environment(tuple(versions(study_modules(study))))
        with ExitStack() as stack:
            client = self._connect(stack)
            try:
                _check_installed(client)
                if not self.address:  # these workers print where we do
                    client.run(outlast_readers)
                # A plugin also reaches the workers that join, or restart, later.
                client.register_plugin(_Delivery(name, _pickle_with_code(study)), name=name)
                stack.callback(_withdraw, client, name)
                if not client.nthreads():
                    print("uscboost: waiting for a worker to join the cluster.", file=sys.stderr)
                yield from _deal(client, partial(_run_batch, name, expected), study, batches)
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


def _check_installed(client: Any) -> None:
    # A lambda is sent as code, and so runs where ours cannot be imported.
    probe = lambda: find_spec("uscboost") is not None  # noqa: E731
    found = {"scheduler": client.run_on_scheduler(probe), "worker": all(client.run(probe).values())}
    for role in (role for role in found if not found[role]):
        raise InputError(
            f"uscboost is not installed for a Dask {role}. The scheduler and every worker need it."
        )


def _deal(client: Any, run_batch: Any, study: Study, batches: Batches) -> Iterator[Finished]:
    executor = client.get_executor(pure=False)
    threads = lru_cache(1)(lambda second: max(1, sum(client.nthreads().values())))
    running: dict[Future[Any], list[Job]] = {}
    depth = 2  # batches for each thread, so that none waits for the next
    while batches or running:
        capacity = depth * threads(int(time.monotonic()))
        while batches and len(running) < capacity:
            batch = batches.take(capacity)
            running[executor.submit(run_batch, batch)] = batch
        done, _ = wait(running, timeout=1.0, return_when=FIRST_COMPLETED)
        crashed = [future for future in done if isinstance(future.exception(), KilledWorker)]
        yield {}
        for future in sorted(done.difference(crashed), key=lambda each: bool(each.exception())):
            yield batches.settle(running.pop(future), future.result())
        if crashed and depth == 1:
            raise RunStoppedError(
                f"Several Dask workers died while fitting {study.name(running[crashed[0]][0])}: "
                "it crashes, or needs more memory."
            )
        if crashed:  # to find the fit that did it, go on with one at a time in each thread
            for future, batch in running.items():
                future.cancel()
                batches.settle(batch, [])
            running, depth, batches.largest = {}, 1, 1


class _Delivery(WorkerPlugin):
    def __init__(self, name: str, pickled_study: bytes) -> None:
        self.name = name
        self.pickled_study = pickled_study

    def setup(self, worker: Any) -> None:
        _delivered[self.name] = self.pickled_study

    def teardown(self, worker: Any) -> None:
        _delivered.pop(self.name, None)
        _worker.cache_clear()


_delivered: dict[str, bytes] = {}


def _run_batch(name: str, expected: dict[str, str], jobs: Sequence[Job]) -> Any:
    """Results are cached under this machine's versions, so a worker must have the same."""
    found = environment(tuple(expected))
    if differences := [f"{k} {found[k]}, not {v}" for k, v in expected.items() if found[k] != v]:
        raise RunStoppedError(
            f"A Dask worker has {'; '.join(differences)}. Install the same on every machine."
        )
    return _worker(name).run(jobs)


@lru_cache
def _worker(name: str) -> Worker:
    """On first use, not on delivery: there an error would only reach the worker's log."""
    return Worker(pickle.loads(_delivered[name]))


def _pickle_with_code(study: Study) -> bytes:
    """A user's own modules travel with the study, since workers cannot import them."""
    own = filter(is_users, study_modules(study) & sys.modules.keys())
    with ExitStack() as stack:
        for module in map(sys.modules.__getitem__, own):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(study))


def _withdraw(client: Any, name: str) -> None:
    if client.status == "running":
        with suppress(OSError):
            client.unregister_worker_plugin(name)
