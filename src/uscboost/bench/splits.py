"""Seeds, splits and label noise, each derived from where it is used and from nothing else."""

import hashlib
import warnings
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.stats.contingency import crosstab
from sklearn.model_selection import PredefinedSplit, StratifiedGroupKFold, StratifiedKFold

from uscboost.arrays import Array
from uscboost.data.dataset import Dataset
from uscboost.data.periods import absence, forward
from uscboost.errors import InputError, cut_short

INNER_FOLDS = 3
_ENOUGH_TESTED = 10  # rows of each class, to choose a threshold on
_ATTEMPTS = 20  # scikit-learn deals groups greedily, and can leave a fold without a class
_SHUFFLED = (
    "Inner folds were shuffled, since no step in time has every class on both sides. What was "
    "chosen on them, such as the threshold, may not suit later rows."
)


class Split(NamedTuple):
    train: Array  # row numbers
    test: Array


def derive_seed(*coordinates: object) -> int:
    digest = hashlib.sha256("\0".join(map(str, coordinates)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


@dataclass(frozen=True)
class CrossValidation:
    """Shuffled, stratified folds, or those of any scikit-learn splitter, repeated."""

    folds: int = 5
    repeats: int = 10
    seed: int = 0
    splitter: Any = None

    def __post_init__(self) -> None:
        for name, least in (("folds", 1), ("repeats", 1), ("seed", 0)):
            _require_whole(name, getattr(self, name), least)
        if self.splitter is not None and (
            isinstance(self.splitter, str) or not hasattr(self.splitter, "split")
        ):
            raise InputError(f"cv.splitter must be a scikit-learn splitter, not {self.splitter!r}.")

    def splits(self, dataset: Dataset, repeat: int) -> list[Split]:
        seed = derive_seed(self.seed, dataset.base, "folds", repeat)
        if dataset.validation:
            return self._fixed_splits(dataset)
        if self.splitter is None:
            _require_whole("folds", self.folds, 2)
            self._check_class_sizes(dataset)
            if dataset.settings.get("shuffle", True):
                return stratified(dataset.labels, dataset.groups, self.folds, seed)
            in_order = StratifiedKFold(self.folds).split(dataset.labels, dataset.labels)
            return list(map(Split._make, in_order))
        splitter = deepcopy(self.splitter)
        if getattr(splitter, "random_state", 0) is None:
            splitter.random_state = seed
        try:
            pairs = splitter.split(dataset.features, dataset.labels, dataset.groups)
            splits = [Split(np.asarray(train), np.asarray(test)) for train, test in pairs]
            if len(splits) != self.folds:
                raise ValueError(f"It gives {len(splits)} splits, and cv.folds is {self.folds}.")
            for fold, split in enumerate(splits):
                _check_split(dataset, split, fold)
        except (TypeError, ValueError, IndexError) as error:
            name = type(splitter).__name__
            raise InputError(f"{dataset.title} cannot be split by {name}. {error}") from error
        return splits

    def describe(self) -> dict[str, Any]:
        """The entry in run.json."""
        splitter = {} if self.splitter is None else {"splitter": type(self.splitter).__name__}
        return {"folds": self.folds, "repeats": self.repeats, "seed": self.seed, **splitter}

    def _fixed_splits(self, dataset: Dataset) -> list[Split]:
        if self.repeats > 1 or self.splitter is not None:
            raise InputError(
                f"{dataset.title} is split by its {dataset.validation} key, in one fixed way. "
                "Set cv.repeats=1, and no splitter."
            )
        try:
            return fixed_splits(dataset, self.folds)
        except ValueError as error:
            most = most_fixed_splits(dataset, self.folds - 1)
            advice = f" Set cv.folds={most}." if most not in (0, self.folds) else ""
            if dataset.validation == "time" and dataset.times is not None:
                if dataset.groups is not None:
                    advice = f" A period's groups are left out of its training rows.{advice}"
                advice = absence(dataset.times, dataset.labels, dataset.classes) or advice
            raise InputError(
                f"{dataset.title} cannot be split as asked. {error}{advice}"
            ) from error

    def _check_class_sizes(self, dataset: Dataset) -> None:
        """Every test fold needs every class, or recall there means nothing."""
        unit = "row" if dataset.groups is None else "group"
        available = class_units(dataset.labels, dataset.groups)
        fewest, name = int(available.min()), dataset.classes[available.argmin()]
        if fewest < self.folds:
            advice = f"At most {fewest} folds would work: set cv.folds={fewest}."
            units = unit if fewest == 1 else f"{unit}s"
            raise InputError(
                f"{dataset.title}: class '{name}' has only {fewest} {units}, too few for "
                f"{self.folds} folds. "
                + (advice if fewest > 1 else "Even 2 folds need 2: merge the class or remove it.")
            )


def _require_whole(name: str, value: Any, least: int) -> None:
    if type(value) is not int or value < least:
        shown = cut_short(repr(value), 60)
        raise InputError(f"{name} must be a whole number of at least {least}, not {shown}.")


def fixed_splits(dataset: Dataset, folds: int) -> list[Split]:
    """Those of a dataset with a test file, its own folds, or times."""
    if dataset.held_out is not None:
        splits = [Split(dataset.training_rows, np.flatnonzero(dataset.held_out))]
        lack = "A test file is one split."
    elif dataset.folds is not None:
        splits = list(map(Split._make, PredefinedSplit(dataset.folds).split()))
        lack = f"It comes with {len(splits)} folds."
    else:
        assert dataset.times is not None
        splits = list(map(Split._make, forward(dataset.times, dataset.groups, folds)))
        lack = f"{folds} test periods need {folds + 1} different times. It has {len(splits) + 1}."
    if len(splits) != folds:
        raise ValueError(lack)
    for fold, split in enumerate(splits):
        _check_split(dataset, split, fold)
    return splits


def most_fixed_splits(dataset: Dataset, most: int) -> int:
    """The most that leave every class in every period, or 0."""
    if dataset.folds is not None:
        return int(dataset.folds.max()) + 1
    for folds in range(most, 0, -1):
        with suppress(ValueError):
            return len(fixed_splits(dataset, folds))
    return 0


def inner_splits(
    labels: Array, groups: Array | None, times: Array | None, folds: int, seed: int
) -> list[Split]:
    """In the order of time, if that leaves every class on both sides of some step."""
    if times is not None:
        steps, n_classes = forward(times, groups, 2 * folds - 1), len(np.unique(labels))
        whole = [Split(*s) for s in steps if all(len(np.unique(labels[r])) == n_classes for r in s)]
        # Models of the earliest steps have seen too little to score as the final one will.
        later = whole[len(whole) // 2 :]
        if whole:
            tested = np.bincount(labels[np.concatenate([split.test for split in later])])
            return later if tested.min() >= _ENOUGH_TESTED else whole
        warnings.warn(_SHUFFLED, stacklevel=1)
    return stratified(labels, groups, folds, seed)


def _check_split(dataset: Dataset, split: Split, fold: int) -> None:
    rows = np.concatenate(split)
    if len(np.unique(rows)) < len(rows):
        raise ValueError(f"Split {fold} has a row twice, or in both training and test.")
    if (groups := dataset.groups) is not None and np.isin(
        groups[split.test], groups[split.train]
    ).any():
        raise ValueError(f"Split {fold} has a group in both training and test.")
    for part, members in (("training", split.train), ("test", split.test)):
        counts = np.bincount(dataset.labels[members], minlength=len(dataset.classes))
        if not counts.all():
            name = dataset.classes[counts.argmin()]
            raise ValueError(f"The {part} rows of split {fold} have none of class '{name}'.")


def class_units(labels: Array, groups: Array | None) -> Array:
    """For each class, how many rows have it or, if there are groups, how many of those."""
    return np.bincount(labels) if groups is None else (_crosstab(labels, groups) > 0).sum(axis=0)


def stratified(labels: Array, groups: Array | None, folds: int, seed: int) -> list[Split]:
    if groups is None:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
        return list(map(Split._make, splitter.split(labels, labels)))
    n_classes = len(np.unique(labels))
    for attempt in range(_ATTEMPTS):
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed + attempt)
        with warnings.catch_warnings(action="ignore"):
            splits = list(map(Split._make, splitter.split(labels, labels, groups)))
        if all(len(np.unique(labels[split.test])) == n_classes for split in splits):
            return splits
    homes = _covering_deal(_crosstab(labels, groups), folds, seed)
    fold_of = homes[np.unique(groups, return_inverse=True)[1]]
    return [Split(*map(np.flatnonzero, (fold_of != k, fold_of == k))) for k in range(folds)]


def _covering_deal(counts: Array, folds: int, seed: int) -> Array:
    """A fold for each group (row of `counts`): first every class for each fold, then even sizes."""
    homes, held = np.full(len(counts), -1), np.zeros((folds, counts.shape[1]), int)
    free = list(np.random.default_rng(seed).permutation(len(counts)))

    def deal(group: int, fold: int) -> None:
        free.remove(group)
        homes[group] = fold
        held[fold] += counts[group]

    for fold, label in product(range(folds), np.argsort((counts > 0).sum(axis=0))):
        if not held[fold, label]:
            if not (bearers := [group for group in free if counts[group, label]]):
                raise InputError(
                    f"The groups cannot be dealt into {folds} folds that each hold every class. "
                    "Use fewer folds (cv.folds)."
                )
            deal(max(bearers, key=lambda g: np.count_nonzero(counts[g, held[fold] == 0])), fold)
    for group in sorted(free, key=lambda group: -counts[group].sum()):
        deal(group, int(held.sum(axis=1).argmin()))
    return homes


def _crosstab(labels: Array, groups: Array) -> Array:
    return np.asarray(crosstab(groups, labels).count)


def swap_labels(labels: Array, share: float, seed: int) -> Array:
    """Swap the labels of this share of the minority and of as many majority rows.

    With one seed, a larger share swaps the same rows and more.
    """
    rng = np.random.default_rng(seed)
    minority, majority = (rng.permutation(np.flatnonzero(labels == label)) for label in (1, 0))
    count = min(int(share * len(minority) + 0.5), len(majority))
    noisy = labels.copy()
    noisy[minority[:count]], noisy[majority[:count]] = 0, 1
    return noisy
