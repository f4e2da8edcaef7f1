"""What is to be run: every algorithm on every split of every dataset."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.decision import BLEND
from uscboost.bench.goals import Goal
from uscboost.bench.labels import renumbered_scorer
from uscboost.bench.metrics import METRICS, Metric
from uscboost.bench.splits import INNER_FOLDS, CrossValidation, Split, class_units
from uscboost.bench.threshold import TUNABLE
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError

ALL_ROWS = -1  # in place of a fold, for a part of the model to use


class Job(NamedTuple):
    """One fit. `dataset` and `algorithm` are places in the study's lists."""

    dataset: int
    repeat: int
    fold: int
    algorithm: int


@dataclass(frozen=True, eq=False)
class Study:
    datasets: Sequence[Dataset]
    algorithms: Sequence[Algorithm]
    cv: CrossValidation
    metric: str = "f1"  # names the leader, and tunes grids
    experiment: str = "custom"
    scorers: Mapping[str, Any] = field(default_factory=dict)  # scikit-learn's, by their columns
    keep_scores: bool = True
    threshold: str = "default"  # or "tuned", for the metric and on inner folds
    goal: Goal | None = None  # for which every model is calibrated, and gets its threshold
    unblended: Sequence[str] = ()  # algorithms that stay out of its blend, if two others are left

    def check(self) -> None:
        """Refuse, before any fit, a study that cannot work."""
        for kind, entries in (("dataset", self.datasets), ("algorithm", self.algorithms)):
            if not entries:
                raise InputError(f"Choose at least one {kind}; `uscboost list` shows them.")
            for names in ([entry.key for entry in entries], [entry.title for entry in entries]):
                name, count = Counter(names).most_common(1)[0]
                if count > 1:
                    raise InputError(f"Two {kind}s are called '{name}'. Rename one.")
        if len({dataset.validation for dataset in self.datasets}) > 1:
            raise InputError("A run's datasets must all be split alike: by time, fold or test key.")
        if self.goal and self.goal.held and self._tables > 1:
            # Ranks over datasets would reward the method that misses the requirement most.
            raise InputError(
                f"A required {self.goal.held} is judged on one dataset, and this run has "
                f"{self._tables}. Run them one by one, or choose a goal such as cost:20 or f1."
            )
        for index, dataset in enumerate(self.datasets):
            metric = self.metrics(dataset)[self.metric]
            for algorithm in self.algorithms:
                algorithm.check_for(dataset, metric)
            if thresholded := self.threshold == "tuned" or self.goal:
                self._check_thresholds(dataset)  # first, since naming positives changes the folds
            for repeat in range(self.cv.repeats):
                self._packed(index, repeat)  # once and here, so that all workers get the same
            self._check_room_to_tune(dataset)
            if thresholded:
                self._check_room_for_thresholds(index)

    @property
    def blended(self) -> list[Algorithm]:
        """The blend's members. No variant is one, so that a sweep leaves the model as it was."""
        others = [each for each in self.algorithms if each.key != BLEND and not each.variant_of]
        wanted = [each for each in others if each.key not in self.unblended]
        return wanted if len(wanted) > 1 else others

    def tunes(self, algorithm: Algorithm) -> bool:
        """Do its fits depend on the metric?"""
        return bool(algorithm.grid) or self.threshold == "tuned"

    def name(self, job: Job) -> str:
        algorithm, dataset = self.algorithms[job.algorithm], self.datasets[job.dataset]
        return f"{algorithm.title} on {dataset.title}"

    def metrics(self, dataset: Dataset) -> dict[str, Metric]:
        """Ours, then the study's own scorers."""
        of_goal = {self.goal.column: self.goal.metric} if self.goal else {}
        return (
            METRICS
            | of_goal
            | {
                name: Metric(name, "model", renumbered_scorer(scorer, dataset.classes))
                for name, scorer in self.scorers.items()
            }
        )

    @property
    def shape(self) -> tuple[int, ...]:
        """An array of this shape has a place for each `Job`."""
        return len(self.datasets), self.cv.repeats, self.cv.folds, len(self.algorithms)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_one_split(self) -> bool:
        """Then intervals can only come from resampling the test rows."""
        return self.cv.folds * self.cv.repeats == 1

    def jobs(self) -> Iterator[Job]:
        """Fits on one fold are neighbours, so that a batch encodes it once."""
        return map(Job._make, product(*map(range, self.shape)))

    def final_jobs(self) -> list[Job]:
        """A goal on one table ends in a model, most likely the blend. These fit its members."""
        if not self.goal or self._tables > 1:
            return []
        keys = [algorithm.key for algorithm in self.algorithms]
        return [Job(0, 0, ALL_ROWS, keys.index(algorithm.key)) for algorithm in self.blended]

    def split(self, dataset: int, repeat: int, fold: int) -> Split:
        masks = np.unpackbits(self._packed(dataset, repeat)[fold], axis=-1)
        return Split(*map(np.flatnonzero, masks))

    def split_digest(self, job: Job) -> int:
        return zlib.crc32(self._packed(job.dataset, job.repeat)[job.fold].tobytes())

    def described_datasets(self) -> list[dict[str, Any]]:
        """Their entries in run.json, with a digest of each one's splits."""
        entries = []
        for index, dataset in enumerate(self.datasets):
            splits = b"".join(self._packed(index, r).tobytes() for r in range(self.cv.repeats))
            own = {"test_to_train": self.test_to_train(index), "splits": zlib.crc32(splits)}
            entries.append(dataset.describe() | own)
        return entries

    def test_to_train(self, dataset: int) -> float:
        """The ratio of their rows, on which the corrected t-test depends."""
        if self.datasets[dataset].validation in ("time", "test"):
            return 0.0  # no test row comes twice, and none is drawn at random
        splits = [self.split(dataset, 0, fold) for fold in range(self.cv.folds)]
        return sum(len(s.test) for s in splits) / sum(len(s.train) for s in splits)

    @property
    def _tables(self) -> int:
        return sum(not dataset.variant_of for dataset in self.datasets)

    def _packed(self, dataset: int, repeat: int) -> Array:
        """A repeat's splits, at two bits for each row and fold."""
        if (dataset, repeat) not in self._splits:
            masks = np.zeros((self.cv.folds, 2, len(self.datasets[dataset].labels)), bool)
            for fold, split in enumerate(self.cv.splits(self.datasets[dataset], repeat)):
                masks[fold, 0, split.train] = masks[fold, 1, split.test] = True
            self._splits[dataset, repeat] = np.packbits(masks, axis=-1)
        return self._splits[dataset, repeat]

    @cached_property
    def _splits(self) -> dict[tuple[int, int], Array]:
        return {}

    def _check_thresholds(self, dataset: Dataset) -> None:
        if self.metric not in TUNABLE and not self.goal:
            raise InputError(
                f"A threshold cannot be tuned for {self.metric}. Set metric to one of "
                f"{', '.join(TUNABLE)}."
            )
        if len(dataset.classes) > 2:
            raise InputError(
                f"{dataset.title}: a threshold needs two classes, not {len(dataset.classes)}. "
                "Name the positive ones, as with --positive."
            )

    def _check_room_for_thresholds(self, index: int) -> None:
        dataset = self.datasets[index]
        for place in product(range(self.cv.repeats), range(self.cv.folds)):
            rows = self.split(index, *place).train
            groups = None if dataset.groups is None else dataset.groups[rows]
            if class_units(dataset.labels[rows], groups).min() < 2:
                raise InputError(
                    f"{dataset.title}: a training fold has too little of one class for the inner "
                    "folds that tune a threshold. Change cv.folds, or tune no threshold."
                )

    def _check_room_to_tune(self, dataset: Dataset) -> None:
        tuned = [algorithm.key for algorithm in self.algorithms if algorithm.grid]
        fewest = int(dataset.counts.min())
        if tuned and fewest * (self.cv.folds - 1) // self.cv.folds < INNER_FOLDS:
            raise InputError(
                f"{dataset.title}: a class of {fewest} rows is too small to tune '{tuned[0]}' by "
                f"{INNER_FOLDS}-fold inner cross-validation. Remove its grid."
            )
