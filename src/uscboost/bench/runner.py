"""Run a study: take what the cache has, and send the rest to a back end."""

from collections.abc import Callable
from contextlib import closing

from uscboost.bench.backends import Backend
from uscboost.bench.batches import Batches
from uscboost.bench.cache import Cache
from uscboost.bench.collect import Collector
from uscboost.bench.results import Results
from uscboost.bench.study import Study
from uscboost.bench.warm_up import warm_up
from uscboost.interrupts import interruptible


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
    waiting = (job for job in study.jobs() if not collector.done[job])
    if batches := Batches(waiting, whole_folds=bool(study.goal)):
        with interruptible():
            warm_up(study)  # here first, or every worker would compile the trees for itself
        with closing(backend.run(study, batches)) as fits:
            for finished in fits:
                if cache:
                    cache.store(finished)
                for job, fitted in finished.items():
                    collector.add(job, fitted)
                advance(len(finished))
    return collector.results()
