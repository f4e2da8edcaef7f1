"""Run a study: take what the cache has, and send the rest to a back end."""

import pickle
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import chain

from uscboost.bench.backends import Backend
from uscboost.bench.batches import Batches
from uscboost.bench.cache import Cache
from uscboost.bench.collect import Collector
from uscboost.bench.results import Results
from uscboost.bench.study import Study
from uscboost.bench.training import Training
from uscboost.bench.warm_up import warm_up
from uscboost.interrupts import interruptible


def run_study(
    study: Study,
    backend: Backend,
    cache: Cache | None = None,
    advance: Callable[[int], None] = lambda fits: None,
    final: Training | None = None,
) -> Results:
    """`advance` is told each time that more fits are done.

    `final` is given the members of the model to use, from workers that have run out of folds.
    """
    collector = Collector(study)
    for job, outcome in cache.load() if cache else ():
        collector.add(job, outcome)
    advance(int(collector.done.sum()))
    waiting = (job for job in study.jobs() if not collector.done[job])
    last = study.final_jobs() if final else []
    if batches := Batches(chain(waiting, last), whole_folds=bool(study.goal)):
        with interruptible():
            warm_up(study)  # here first, or every worker would compile the trees for itself
        with closing(backend.run(study, batches)) as fits:
            for finished in fits:
                if cache:
                    cache.store(finished)
                for job, fitted in finished.items():
                    if not isinstance(fitted, bytes):
                        collector.add(job, fitted)
                    elif final:
                        with suppress(Exception):  # what did not arrive whole is fitted here
                            member = pickle.loads(fitted)
                            final.members[member.model.key] = member
                advance(len(finished))
    return collector.results()
