"""KEEL's two-class imbalanced datasets, which come with the package."""

import zipfile
from collections.abc import Sequence
from functools import cache

import pandas as pd

from uscboost.data.bundled import checked_file
from uscboost.data.dataset import Dataset, number_classes
from uscboost.errors import InputError, unknown

_PARTS = ("all", "development", "test")


def load_keel(part: str = "all", only: Sequence[str] = ()) -> list[Dataset]:
    """`only` names sets or whole families. `part` is a half of the families, or all of them."""
    if part not in _PARTS:
        raise unknown("part of the KEEL suite", part, _PARTS)
    with zipfile.ZipFile(checked_file("keel.zip")) as archive:
        index = pd.read_csv(archive.open("index.csv"), keep_default_na=False)
        names = list(dict.fromkeys([*index["family"], *index["name"]]))
        for name in only:
            if name not in names:
                raise unknown("KEEL set or family", name, names)
        if only:
            index = index[index["name"].isin(only) | index["family"].isin(only)]
        if part != "all":
            index = index[index["part"] == part]
        if index.empty:
            raise InputError(f"None of {', '.join(only)} is in the {part} part of the KEEL suite.")
        return [_read(archive, row.name, row.family, row.nominal) for row in index.itertuples()]


@cache
def keel_names() -> list[str]:
    with zipfile.ZipFile(checked_file("keel.zip")) as archive:
        return list(pd.read_csv(archive.open("index.csv"))["name"])


def _read(archive: zipfile.ZipFile, name: str, family: str, nominal: str) -> Dataset:
    types = dict.fromkeys(nominal.split(), "category")
    # Not read_csv's dtype, whose categories are text or numbers by the version of pandas.
    features = pd.read_csv(archive.open(f"{name}.csv")).astype(types)
    # The smaller class, since in ecoli-0_vs_1 the one that KEEL calls positive is the larger.
    labels, classes = number_classes(features.pop("class"), ())
    return Dataset(f"keel_{name}", f"{name} (KEEL)", features, labels, classes, family=family)
