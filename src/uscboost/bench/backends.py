"""Where fits run. A back end is sent the study once, and then takes batches of jobs."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Protocol

import cloudpickle
from joblib import effective_n_jobs
from joblib.externals import loky

from uscboost.bench.batches import Batches, Finished
from uscboost.bench.code import other_libraries
from uscboost.bench.study import Job, Study
from uscboost.bench.worker import Worker, serve
from uscboost.errors import InputError, RunStoppedError
from uscboost.interrupts import interruptible
from uscboost.rules import THREADS


class Backend(Protocol):
    def run(self, study: Study, batches: Batches) -> Generator[Finished, None, None]:
        """Yield fits as they finish, and something at least every second."""


@dataclass(frozen=True)
class LocalBackend:
    """Worker processes on this machine. A Python caller's one job runs in its own process."""

    n_jobs: int | None = -1
    for_command: bool = False  # which must outlive any fit, and has run none of a caller's code

    def __post_init__(self) -> None:
        if not THREADS.accepts(self.n_jobs):
            raise InputError(
                f"n_jobs must be a number of workers, or -1 for all cores, not {self.n_jobs!r}."
            )

    def run(self, study: Study, batches: Batches) -> Generator[Finished, None, None]:
        count = effective_n_jobs(self.n_jobs or 1)
        if count == 1 and not self.for_command:
            return _in_this_process(study, batches)
        # A fork saves each worker seconds of imports. CUDA, for one, does not survive it.
        fork = self.for_command and sys.platform == "linux" and not other_libraries(study)
        return _in_processes(study, batches, min(count, len(batches)), fork)


def _in_this_process(study: Study, batches: Batches) -> Generator[Finished, None, None]:
    worker = Worker(study)
    while batches:
        batch = batches.take(1)
        with interruptible():
            outcomes = worker.run(batch)
        yield batches.settle(batch, outcomes)


def _in_processes(
    study: Study, batches: Batches, count: int, fork: bool
) -> Generator[Finished, None, None]:
    # loky, unlike the standard library, does not run the caller's script again in each worker.
    context = multiprocessing.get_context("fork") if fork else loky.backend.get_context("loky")
    parcel = study if fork else cloudpickle.dumps(study)
    with ExitStack() as stack:
        processes = [_Process(context, parcel, stack) for _ in range(count)]
        finished: Finished = {}
        while batches or any(process.batch for process in processes):
            for process in processes:
                if batches and not process.batch:
                    process.send(batches.take(count))
            yield finished
            finished, ready = {}, wait([process.pipe for process in processes], timeout=1.0)
            for process in processes:
                if process.pipe in ready or not process.handle.is_alive():
                    if (outcomes := process.receive()) is None:
                        yield finished
                        raise RunStoppedError(process.obituary(study))
                    finished |= batches.settle(process.batch, outcomes)
                    process.batch = []
        yield finished


class _Process:
    """A pool would not tell which of its workers died, or in which fit."""

    def __init__(self, context: Any, parcel: Study | bytes, stack: ExitStack) -> None:
        self.batch: list[Job] = []
        self._news, their_news = context.Pipe(duplex=False)  # each fit's place, as it starts
        self.pipe, theirs = context.Pipe()
        self.handle = context.Process(target=serve, args=(theirs, their_news, os.getpid(), parcel))
        stack.callback(self._end)
        self.handle.start()
        theirs.close()
        their_news.close()

    def send(self, batch: list[Job]) -> None:
        self.batch = batch
        self._last_started()
        with suppress(OSError):  # if it is dead, `receive` will tell
            self.pipe.send(batch)

    def receive(self) -> Any:
        """None if the process has died."""
        with suppress(EOFError, OSError):
            return self.pipe.recv() if self.pipe.poll() else None

    def obituary(self, study: Study) -> str:
        self.handle.join(5)
        code, place = self.handle.exitcode or 0, self._last_started()
        cause = f"exit status {code}" if code >= 0 else f"signal {signal.Signals(-code).name}"
        during = f" while fitting {study.name(self.batch[place])}" if self.batch[place:] else ""
        killed = " If it ran out of memory, lower n_jobs." if cause.endswith("KILL") else ""
        return f"A worker process died{during}, with {cause}.{killed}"

    def _last_started(self) -> int:
        place = len(self.batch)
        with suppress(EOFError):
            while self._news.poll():
                place = self._news.recv()
        return place

    def _end(self) -> None:
        if self.handle.is_alive():
            os.kill(self.handle.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            self.handle.join()
        self.pipe.close()
        self._news.close()
