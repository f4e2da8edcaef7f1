"""What runs inside a worker: it is sent a study once, and then batches of jobs."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

# The heavy imports wait until the study has arrived, so that workers start side by side.
if TYPE_CHECKING:
    from uscboost.bench.evaluate import Failure, Outcome
    from uscboost.bench.study import Job, Study

_BATCH_SECONDS = 0.25  # what a crash can cost, beyond the fits under way
_installed: dict[str, tuple["Study", Any]] = {}


def install(name: str, study: "Study") -> None:
    from threadpoolctl import ThreadpoolController

    from uscboost.bench.warm_up import warm_up

    warm_up(study)
    _installed[name] = study, ThreadpoolController()


def uninstall(name: str) -> None:
    _installed.pop(name, None)


def start_local_worker(parent: int, name: str, pickled_study: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for everyone
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    install(name, pickle.loads(pickled_study))


def run_batch(name: str, jobs: Sequence["Job"]) -> list["Outcome | Failure"]:
    """Run the first of the jobs, and as many more as there is time for."""
    from uscboost.bench.evaluate import Fold, evaluate

    study, thread_pools = _installed[name]
    deadline, outcomes = time.monotonic() + _BATCH_SECONDS, []
    # One thread a fit: workers share the cores, and sums must not depend on how many there are.
    with thread_pools.limit(limits=1):
        for index, job in enumerate(jobs):
            if index == 0 or job[:3] != jobs[index - 1][:3]:
                fold = Fold(study, job)
            outcomes.append(evaluate(study, job, fold))
            if time.monotonic() > deadline:
                break
    return outcomes


def _exit_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
