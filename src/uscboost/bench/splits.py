"""Seeds, folds and label noise, each derived from where it is used and from nothing else."""

import hashlib
import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from uscboost.arrays import Array
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError

INNER_FOLDS = 3


def derive_seed(*coordinates: object) -> int:
    digest = hashlib.sha256("\0".join(map(str, coordinates)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


@dataclass(frozen=True)
class Protocol:
    """Repeated, shuffled, stratified cross-validation."""

    folds: int = 5
    repeats: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in (("folds", 2), ("repeats", 1), ("seed", 0)):
            if type(value := getattr(self, name)) is not int or value < least:
                raise InputError(
                    f"{name} must be a whole number of at least {least}, not {value!r}."
                )

    def assign_folds(self, dataset: Dataset, repeat: int) -> Array:
        """The fold in which each row is tested."""
        seed = derive_seed(self.seed, dataset.base, "folds", repeat)
        fold_of = np.empty(len(dataset.labels), np.int32)
        for fold, (_, test) in enumerate(split(dataset.labels, dataset.groups, self.folds, seed)):
            fold_of[test] = fold
        return fold_of

    def check(self, dataset: Dataset) -> None:
        """Every test fold needs every class, or recall there means nothing."""
        units, available = "rows", dataset.counts
        if dataset.groups is not None:
            pairs = np.unique(dataset.groups * len(dataset.classes) + dataset.labels)
            units, available = "groups", np.bincount(pairs % len(dataset.classes))
        fewest, name = int(available.min()), dataset.classes[available.argmin()]
        if fewest < self.folds:
            mend = f"At most {fewest} folds would work: set cv.folds={fewest}."
            raise InputError(
                f"{dataset.title}: class '{name}' has only {fewest} {units}, too few for "
                f"{self.folds} folds. "
                + (mend if fewest > 1 else "Even 2 folds need 2: merge the class or remove it.")
            )


def split(labels: Array, groups: Array | None, folds: int, seed: int) -> list[tuple[Array, Array]]:
    """Training and test rows for each fold."""
    if groups is None:
        return list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels))
    n_classes = len(np.unique(labels))
    for attempt in range(20):  # the splitter is greedy, and can leave a fold without a class
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed + attempt)
        with warnings.catch_warnings(action="ignore"):
            splits = list(splitter.split(labels, labels, groups))
        if all(len(np.unique(labels[test])) == n_classes for _, test in splits):
            return splits
    raise InputError(
        f"The groups cannot be dealt into {folds} folds that each hold every class. "
        "Use fewer folds (cv.folds)."
    )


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
