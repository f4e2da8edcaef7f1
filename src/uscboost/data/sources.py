"""Load the dataset that a config entry describes."""

from dataclasses import dataclass

from uscboost.data.bundled import read_bundled
from uscboost.data.dataset import Dataset, number_classes


@dataclass(frozen=True)
class DatasetSpec:
    """The keys of an entry under `datasets`."""

    bundled: str = ""
    positive: tuple[str, ...] = ()
    title: str = ""
    status: str = ""
    family: str = ""


def load(key: str, spec: DatasetSpec) -> list[Dataset]:
    features = read_bundled(spec.bundled)
    labels, classes = number_classes(features.pop("class"), spec.positive)
    family = spec.family or spec.bundled
    return [Dataset(key, spec.title or key, features, labels, classes, None, spec.status, family)]
