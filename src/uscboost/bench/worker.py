"""What runs inside a worker: it is sent a study once, and then batches of jobs."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from uscboost.pipes import outlast_readers

# The heavy imports wait until the study has arrived, so that workers start side by side.
if TYPE_CHECKING:
    from uscboost.bench.batches import Reply
    from uscboost.bench.study import Job, Study

_BATCH_SECONDS = 0.25  # what a crash can cost, beyond the fits under way


class Worker:
    def __init__(self, study: "Study") -> None:
        from threadpoolctl import ThreadpoolController

        from uscboost.bench.warm_up import warm_up

        self._study = study
        self._open: dict[tuple[int, ...], Any] = {}  # the last fold, which stays encoded
        self._thread_pools = ThreadpoolController()
        with self._thread_pools.limit(limits=1):
            warm_up(study)

    def run(
        self, jobs: Sequence["Job"], announce: Callable[[int], None] = lambda place: None
    ) -> list["Reply"]:
        """Run the first of the jobs, and as many more as there is time for."""
        from uscboost.bench.evaluate import Fold, evaluate, pickled_member
        from uscboost.bench.study import ALL_ROWS

        deadline = time.monotonic() + _BATCH_SECONDS
        outcomes: list[Reply] = []
        # One thread a fit: workers share the cores, and sums must not depend on how many there are.
        with self._thread_pools.limit(limits=1):
            for index, job in enumerate(jobs):
                announce(index)
                if job.fold == ALL_ROWS:
                    self._open = {}
                    outcomes.append(pickled_member(self._study, job))
                    continue
                fold = self._open.pop(job[:3], None) or Fold(self._study, job)
                self._open = {}
                outcomes.append(evaluate(self._study, job, fold))
                self._open = {job[:3]: fold}
                if time.monotonic() > deadline and not self._study.goal:  # see Batches
                    break
        return outcomes


def serve(pipe: Any, news: Any, parent: int, parcel: "Study | bytes") -> None:
    """The life of a local worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for everyone
    outlast_readers()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    worker = Worker(pickle.loads(parcel) if isinstance(parcel, bytes) else parcel)
    with suppress(EOFError, ConnectionError):
        while True:
            outcomes = worker.run(pipe.recv(), news.send)
            sys.stdout.flush()  # what an estimator printed, since workers end by being killed
            pipe.send(outcomes)


def _exit_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
