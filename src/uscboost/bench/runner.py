"""Run a study: take what the cache has, and send the rest to a back end in batches."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import numpy as np

from uscboost.bench.backends import Backend, Workers
from uscboost.bench.cache import Cache
from uscboost.bench.collect import Collector
from uscboost.bench.evaluate import Failure, Outcome
from uscboost.bench.results import Results
from uscboost.bench.study import Job, Study
from uscboost.bench.warm_up import warm_up

_LARGEST_BATCH = 128


def run_study(
    study: Study,
    backend: Backend,
    cache: Cache | None = None,
    advance: Callable[[int], None] = lambda fits: None,
) -> Results:
    """`advance` is told each time that more fits are done."""
    collector = Collector(study)
    for job, outcome in cache.load() if cache else ():
        collector.add(job, outcome)
    advance(int(collector.done.sum()))
    if waiting := [job for job in study.jobs() if not collector.done[job]]:
        warm_up(study)  # here first, or every worker would compile the trees for itself
        with backend.start(study) as workers:
            for finished in _run(waiting, workers):
                if cache:
                    cache.store(finished)
                for job, fitted in finished.items():
                    collector.add(job, fitted)
                advance(len(finished))
    return collector.results()


def _run(jobs: list[Job], workers: Workers) -> Iterator[dict[Job, Outcome | Failure]]:
    waiting = deque(jobs)
    running: dict[Future[Any], list[Job]] = {}
    while waiting or running:
        capacity = workers.capacity()
        while waiting and len(running) < capacity:
            # Batches shrink towards the end, so that the workers finish together.
            size = int(np.clip(len(waiting) // (2 * capacity), 1, _LARGEST_BATCH))
            batch = [waiting.popleft() for _ in range(size)]
            running[workers.submit(batch)] = batch
        done, _ = wait(running, timeout=1.0, return_when=FIRST_COMPLETED)
        for future in sorted(
            done, key=lambda future: future.cancelled() or bool(future.exception())
        ):
            batch, outcomes = running.pop(future), future.result()
            waiting.extendleft(reversed(batch[len(outcomes) :]))
            yield dict(zip(batch, outcomes, strict=False))
