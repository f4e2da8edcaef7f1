"""The data files that come with the package."""

import hashlib
import io
from importlib.resources import files

import pandas as pd

from uscboost.data.dataset import Dataset, number_classes
from uscboost.errors import InputError, unknown


def read_bundled(name: str) -> pd.DataFrame:
    """One of the UCI tables, with its original classes in the column `class`."""
    if name not in _tables():
        raise unknown("bundled table", name, _tables())
    # anneal's bore is nominal, though its values look like numbers.
    frame = pd.read_csv(checked_file(f"{name}.csv"), dtype={"class": str, "bore": str})
    return frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))


def load_cuts() -> list[Dataset]:
    """Each class of each table, against the rest of it."""
    cuts = []
    for name in _tables():
        features = read_bundled(name)
        target = features.pop("class")
        for label in sorted(target.unique()):
            numbered, title = number_classes(target, [label]), f"{name}: {label}"
            cuts.append(Dataset(f"cut_{name}_{label}", title, features, *numbered, family=name))
    return cuts


def checked_file(file: str) -> io.BytesIO:
    content = (files("uscboost.datasets") / file).read_bytes()
    if hashlib.sha256(content).hexdigest() != _checksums()[file]:
        raise InputError(
            f"The bundled file datasets/{file} does not match its checksum. Restore it or "
            "reinstall uscboost. To use changed data, name a copy in a config with `file:`."
        )
    return io.BytesIO(content)


def _tables() -> list[str]:
    return [file.removesuffix(".csv") for file in _checksums() if file.endswith(".csv")]


def _checksums() -> dict[str, str]:
    lines = (files("uscboost.datasets") / "SHA256SUMS").read_text().splitlines()
    return {file: checksum for checksum, file in map(str.split, lines)}
