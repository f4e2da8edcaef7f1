"""What is to be run: every algorithm on every fold of every dataset."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from sklearn.utils import resample

from uscboost.arrays import Array
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.metrics import METRICS
from uscboost.bench.splits import INNER_FOLDS, Protocol, derive_seed
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError, unknown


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
    protocol: Protocol
    metric: str = "f1"  # names the leader, and tunes grids
    experiment: str = "custom"

    def check(self) -> None:
        """Refuse, before any fit, a study that cannot work."""
        if self.metric not in METRICS:
            raise unknown("metric", self.metric, METRICS)
        for kind, entries in (("dataset", self.datasets), ("algorithm", self.algorithms)):
            if not entries:
                raise InputError(f"Choose at least one {kind}; `uscboost list` shows them.")
            for names in ([entry.key for entry in entries], [entry.title for entry in entries]):
                name, count = Counter(names).most_common(1)[0]
                if count > 1:
                    raise InputError(f"Two {kind}s are called '{name}'. Rename one.")
        for algorithm in self.algorithms:
            algorithm.check()
        for index, dataset in enumerate(self.datasets):
            self.protocol.check(dataset)
            self._check_room_to_tune(dataset)
            for repeat in range(self.protocol.repeats if dataset.groups is not None else 0):
                self.fold_of(index, repeat)

    @property
    def size(self) -> int:
        return prod(self._shape)

    def jobs(self) -> Iterator[Job]:
        """Fits on one fold are neighbours, so that a batch encodes it once."""
        return map(Job._make, product(*map(range, self._shape)))

    @property
    def _shape(self) -> tuple[int, ...]:
        return len(self.datasets), self.protocol.repeats, self.protocol.folds, len(self.algorithms)

    def fold_of(self, dataset: int, repeat: int) -> Array:
        """The fold in which each row is tested."""
        if (dataset, repeat) not in self._folds:
            folds = self.protocol.assign_folds(self.datasets[dataset], repeat)
            self._folds[dataset, repeat] = folds.astype(np.min_scalar_type(self.protocol.folds))
        return self._folds[dataset, repeat]

    @cached_property
    def _folds(self) -> dict[tuple[int, int], Array]:
        return {}

    def _check_room_to_tune(self, dataset: Dataset) -> None:
        tuned = [algorithm.key for algorithm in self.algorithms if algorithm.grid]
        fewest = int(dataset.counts.min())
        if tuned and fewest * (self.protocol.folds - 1) // self.protocol.folds < INNER_FOLDS:
            raise InputError(
                f"{dataset.title}: a class of {fewest} rows is too small to tune '{tuned[0]}' by "
                f"{INNER_FOLDS}-fold inner cross-validation. Remove its grid."
            )


def variants(
    dataset: Dataset, noise: Sequence[float], sizes: Sequence[int], protocol: Protocol
) -> Iterator[Dataset]:
    """The dataset, then a copy for each level of label noise and each smaller size."""
    yield dataset
    for share in dict.fromkeys(filter(None, noise)):
        if len(dataset.classes) > 2:
            raise InputError(f"{dataset.title}: noise needs two classes. Name the positive ones.")
        yield _variant(dataset, "noise", share)
    everything = np.arange(len(dataset.labels))
    for size in dict.fromkeys(size for size in sizes if size < len(everything)):
        if size * dataset.counts.min() < protocol.folds * len(everything):
            raise InputError(
                f"{dataset.title}: {size} rows leave a class with too few for the folds."
            )
        state = derive_seed(protocol.seed, dataset.key, "rows", size)
        rows = np.sort(
            resample(
                everything,
                replace=False,
                n_samples=size,
                stratify=dataset.labels,
                random_state=state,
            )
        )
        yield replace(
            _variant(dataset, "rows", size),
            features=dataset.features.iloc[rows],
            labels=dataset.labels[rows],
            groups=None if dataset.groups is None else dataset.groups[rows],
        )


def _variant(dataset: Dataset, name: str, value: float) -> Dataset:
    return replace(
        dataset,
        key=f"{dataset.key}[{name}={value}]",
        title=f"{dataset.title} ({name}={value})",
        variant_of=dataset.key,
        settings={name: value},
    )
