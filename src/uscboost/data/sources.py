"""Load the dataset that a config entry describes."""

from dataclasses import dataclass

from uscboost.data.bundled import read_bundled
from uscboost.data.dataset import Dataset, number_classes
from uscboost.errors import unknown


@dataclass(frozen=True)
class DatasetSpec:
    """The keys of an entry under `datasets`."""

    bundled: str = ""
    positive: tuple[str, ...] = ()
    title: str = ""
    status: str = ""
    family: str = ""


def load(key: str, spec: DatasetSpec, source: str = "bundled") -> Dataset:
    if source not in ("bundled", "openml"):
        raise unknown("source", source, ["bundled", "openml"])
    features = read_bundled(spec.bundled)
    labels, classes = number_classes(features.pop("class"), spec.positive)
    family = spec.family or spec.bundled
    return Dataset(key, spec.title or key, features, labels, classes, None, spec.status, family)
