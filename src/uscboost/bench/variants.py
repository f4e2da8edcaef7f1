"""Copies of a dataset with label noise, or with fewer rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils import resample

from uscboost.bench.splits import CrossValidation, derive_seed
from uscboost.data.dataset import Dataset
from uscboost.errors import InputError


def variants(
    dataset: Dataset, noise: Sequence[float], sizes: Sequence[int], cv: CrossValidation
) -> Iterator[Dataset]:
    """The dataset, then a copy for each level of label noise and each smaller size."""
    yield dataset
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
