"""Copies of a dataset with label noise, with fewer rows, or to be split in its own order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils import resample

from uscboost.bench.splits import CrossValidation, derive_seed
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError


def variants(
    dataset: Dataset,
    noise: Sequence[float],
    sizes: Sequence[int],
    cv: CrossValidation,
    unshuffled: bool = False,
) -> Iterator[Dataset]:
    """The dataset, then each copy that is asked for."""
    yield dataset
    if unshuffled:
        if cv.splitter is not None or dataset.groups is not None:
            raise InputError(f"{dataset.title}: unshuffled goes with no splitter and no groups.")
        yield _variant(dataset, "shuffle", False)
    for share in dict.fromkeys(filter(None, noise)):
        if len(dataset.classes) > 2:
            raise InputError(f"{dataset.title}: noise needs two classes. Name the positive ones.")
        yield _variant(dataset, "noise", share)
    everything = np.arange(len(dataset.labels))
    for size in dict.fromkeys(size for size in sizes if size < len(everything)):
        if size * dataset.counts.min() < cv.folds * len(everything):
            raise InputError(
                f"{dataset.title}: {size} rows leave a class with too few for the folds."
            )
        state = derive_seed(cv.seed, dataset.key, "rows", size)
        rows = resample(
            everything, replace=False, n_samples=size, stratify=dataset.labels, random_state=state
        )
        yield _variant(dataset.take(np.sort(rows)), "rows", size)


def _variant(dataset: Dataset, name: str, value: float) -> Dataset:
    return replace(
        dataset,
        key=f"{dataset.key}[{name}={value}]",
        title=f"{dataset.title} ({name}={value})",
        variant_of=dataset.key,
        settings={name: value},
    )
