"""Where fits run. A back end is sent the study once, and then takes batches of jobs."""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import cloudpickle
from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor

from uscboost.bench import worker
from uscboost.bench.study import Job, Study
from uscboost.errors import InputError, RunStoppedError
from uscboost.rules import THREADS


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Sequence[Job]], "Future[Any]"]
    capacity: Callable[[], int]  # how many batches to keep submitted


class Backend(Protocol):
    def start(self, study: Study) -> AbstractContextManager[Workers]: ...


@dataclass(frozen=True)
class LocalBackend:
    """joblib's worker processes, or this process alone when `n_jobs` is 1."""

    n_jobs: int | None = -1

    def __post_init__(self) -> None:
        if not THREADS.accepts(self.n_jobs):
            raise InputError(
                f"n_jobs must be a number of workers, or -1 for all cores, not {self.n_jobs!r}."
            )

    def start(self, study: Study) -> AbstractContextManager[Workers]:
        count = effective_n_jobs(self.n_jobs or 1)
        return _this_process(study) if count == 1 else _processes(study, count)


@contextmanager
def _this_process(study: Study) -> Iterator[Workers]:
    name = uuid.uuid4().hex

    def submit(jobs: Sequence[Job]) -> "Future[Any]":
        future: Future[Any] = Future()
        future.set_result(worker.run_batch(name, jobs))
        return future

    worker.install(name, study)
    try:
        yield Workers(submit, lambda: 1)
    finally:
        worker.uninstall(name)


@contextmanager
def _processes(study: Study, count: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(
        count,
        initializer=worker.start_local_worker,
        initargs=(os.getpid(), "study", cloudpickle.dumps(study)),
    )
    try:
        yield Workers(lambda jobs: pool.submit(worker.run_batch, "study", jobs), lambda: count + 1)
    except BrokenExecutor as error:
        raise RunStoppedError(
            "A worker process died: it was killed, ran out of memory or crashed in an estimator. "
            "If it happens again, lower n_jobs."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
