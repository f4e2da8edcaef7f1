"""Load the dataset that a config entry describes."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from uscboost.data.advice import flag
from uscboost.data.bundled import read_bundled
from uscboost.data.dataset import Dataset, number_classes, plain_name
from uscboost.data.download import download, like_bundled
from uscboost.data.files import read_file
from uscboost.data.given_folds import FOLD, holds_pairs, read_pairs
from uscboost.data.holdout import with_test_file
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import DatasetSpec as DatasetSpec
from uscboost.errors import InputError, unknown

SOURCES = ("bundled", "openml")
_CLASS_NAMES = ("class", "classes", "label", "target")


def load(key: str, spec: DatasetSpec, source: str = "bundled") -> Dataset:
    """`source` says where a bundled dataset comes from."""
    if source not in SOURCES:
        raise unknown("source", source, SOURCES)
    spec.check_source(key)
    try:
        if not spec.bundled:
            return load_own(key, spec)
        ours = _from_bundled_form(key, spec, read_bundled(spec.bundled))
        return _from_openml(ours, spec) if source == "openml" and spec.openml else ours
    except InputError as error:
        keys = "" if spec.bundled else " Its keys are named like the flags of `uscboost compare`."
        error.add_note(f"This is about datasets.{key}.{keys}")
        raise


def load_own(key: str, spec: DatasetSpec) -> Dataset:
    """A file, or a table on OpenML that we have no copy of."""
    path = Path(spec.file).expanduser()
    if spec.file and holds_pairs(path):
        table, spec = read_pairs(path, spec), replace(spec, fold=FOLD)
    elif spec.file:
        table = read_file(path, spec)
    else:
        name, table = download(spec)
        spec = replace(spec, title=spec.title or name)
    dataset = prepare(key, table, spec)
    target = dataset.layout["target"]
    note = f"The target is '{target}'."
    others = [name for name in dataset.features if plain_name(name) in _CLASS_NAMES]
    if others and not spec.target and plain_name(target) != "class":
        note += f" If '{others[0]}' holds the classes, add {flag('target', others[0])}."
    dataset = summarised(replace(dataset, notes=(note, *dataset.notes)))
    return with_test_file(dataset, table, spec) if spec.test else dataset


def _from_bundled_form(key: str, spec: DatasetSpec, frame: pd.DataFrame) -> Dataset:
    labels, classes = number_classes(frame.pop("class"), spec.positive)
    family = spec.family or spec.bundled
    return Dataset(key, spec.title or key, frame, labels, classes, None, spec.status, family)


def _from_openml(ours: Dataset, spec: DatasetSpec) -> Dataset:
    frame = like_bundled(download(spec).table, spec.openml_changes)
    try:
        if "class" not in frame or frame["class"].hasnans:
            raise InputError("Its rows lack labels.")
        theirs = _from_bundled_form(ours.key, spec, frame)
        if _counts(theirs) != _counts(ours):
            raise InputError(f"It has {_counts(theirs)}, and should have {_counts(ours)}.")
    except InputError as error:
        raise InputError(
            f"OpenML dataset {spec.openml} is not the expected {spec.bundled}. {error} "
            "Use source=bundled, or correct openml and openml_changes in the config."
        ) from error
    return replace(theirs, notes=(f"From OpenML, dataset {spec.openml}.",), mirrored=True)


def _counts(dataset: Dataset) -> str:
    nominal = (dataset.features.dtypes == "category").sum()
    rows = " + ".join(map(str, dataset.counts))
    return f"{rows} rows and {dataset.features.shape[1]} features ({nominal} nominal)"
