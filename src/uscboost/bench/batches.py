"""Hand out a study's jobs in batches. A worker returns those that it had no time for."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import takewhile

from uscboost.bench.evaluate import Failure, Outcome
from uscboost.bench.study import ALL_ROWS, Job

Reply = Outcome | Failure | bytes  # the last from a fit on all rows
Finished = dict[Job, Reply]


class Batches:
    """With `whole_folds`, fits that can reuse each other's work stay together."""

    def __init__(self, jobs: Iterable[Job], whole_folds: bool = False) -> None:
        self._whole_folds = whole_folds
        self._waiting = deque(jobs)
        self.largest = 128

    def __len__(self) -> int:
        return len(self._waiting)

    def take(self, workers: int) -> list[Job]:
        """Batches shrink towards the end, so that the workers finish together."""
        size = max(1, min(len(self) // (2 * workers), self.largest))
        if self._whole_folds and self.largest > 1 and self._waiting[0].fold != ALL_ROWS:
            fold = self._waiting[0][:3]
            size = len(list(takewhile(lambda job: job[:3] == fold, self._waiting)))
        return [self._waiting.popleft() for _ in range(size)]

    def settle(self, batch: Sequence[Job], outcomes: Sequence[Reply]) -> Finished:
        self._waiting.extendleft(reversed(batch[len(outcomes) :]))
        return dict(zip(batch, outcomes, strict=False))
