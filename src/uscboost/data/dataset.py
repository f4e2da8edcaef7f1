"""A classification problem: features, numbered classes, and what tables should say of it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing

from uscboost.arrays import Array
from uscboost.data.cells import Notation
from uscboost.errors import InputError, unknown

MAX_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Dataset:
    key: str
    title: str
    features: pd.DataFrame  # numeric and category columns; the index numbers the table's rows
    labels: Array  # places in `classes`; of two classes, 1 is the positive one
    classes: tuple[Any, ...]
    groups: Array | None = None  # rows with the same number stay in one fold
    status: str = ""  # an experiment may mark the datasets of some status in its tables
    family: str = ""  # datasets cut from one table count once in significance tests
    notes: tuple[str, ...] = ()
    variant_of: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # how a variant differs
    notation: Notation = field(default_factory=Notation)  # of its file, for a saved model
    layout: Mapping[str, Any] = field(default_factory=dict)  # likewise; see `prepare`
    given: Any = None  # the caller's table, with the columns that `features` leaves out
    mirrored: bool = False  # fetched from OpenML, and found to match a bundled table
    times: Array | None = None  # each row's place in time; a model is tested on later rows
    held_out: Array | None = None  # a mask of the rows from a test file
    folds: Array | None = None  # each row's test fold, if the data gives them
    dated: str = ""  # a list in words of the columns that look as if they told the time
    span: str = ""  # of the times, in words

    @property
    def base(self) -> str:
        """The key that seeds come from, so that variants share their folds."""
        return self.variant_of or self.key

    @property
    def counts(self) -> Array:
        return np.bincount(self.labels, minlength=len(self.classes))

    @property
    def training_rows(self) -> Array:
        """All but those of a test file."""
        rows = np.arange(len(self.labels))
        return rows if self.held_out is None else rows[~self.held_out]

    @property
    def validation(self) -> str:
        """What decides its splits, if the data does."""
        kinds = {"test": self.held_out, "fold": self.folds, "time": self.times}
        return next((kind for kind, values in kinds.items() if values is not None), "")

    @cached_property
    def as_given(self) -> Any:
        """The table for an estimator that selects its own columns."""
        return as_text(self.features) if self.given is None else self.given

    def take(self, rows: Array) -> "Dataset":
        return replace(
            self,
            features=self.features.iloc[rows],
            labels=self.labels[rows],
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
            held_out=None if self.held_out is None else self.held_out[rows],
            folds=None if self.folds is None else self.folds[rows],
            given=None if self.given is None else _safe_indexing(self.given, rows),
        )

    @cached_property
    def checksum(self) -> str:
        """A digest of all that a model is given."""
        digest = hashlib.sha256()
        for name, column in self.features.items():
            nominal = column.dtype == "category"
            digest.update(repr((name, list(column.cat.categories) if nominal else None)).encode())
            values = (column.cat.codes if nominal else column).to_numpy("<f8", na_value=np.nan)
            digest.update(np.where(np.isnan(values), np.nan, values).tobytes())  # one kind of NaN
        digest.update(self.labels.astype("<i8").tobytes())
        if self.groups is not None:
            digest.update(self.groups.astype("<i8").tobytes())
        for name, order in {
            b"time": self.times,
            b"test": self.held_out,
            b"fold": self.folds,
        }.items():
            if order is not None:
                digest.update(name + order.astype("<i8").tobytes())
        return digest.hexdigest()

    def describe(self) -> dict[str, Any]:
        """The entry in run.json."""
        return {
            "key": self.key,
            "title": self.title,
            "status": self.status,
            "family": self.family or self.base,
            "base": self.base,
            "settings": dict(self.settings),
            "checksum": self.checksum,
            "mirrored": self.mirrored,
            "features": self.features.shape[1],
            "nominal": int((self.features.dtypes == "category").sum()),
            "classes": [str(name) for name in self.classes],
            "counts": self.counts.tolist(),
            "grouped": self.groups is not None,
            "validation": self.validation,
            "dated": self.dated,
            "notes": list(self.notes),
        }


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """With text for categories, as pandas reads a file. A dtype would list the test rows' too."""
    return frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))


def number_classes(target: pd.Series, positive: Sequence[Any]) -> tuple[Array, tuple[Any, ...]]:
    """Class numbers and names. The `positive` labels become class 1, against all the rest.

    Without any, the smaller of two classes is positive, and more than two are all kept.
    """
    codes, uniques = pd.factorize(target.to_numpy(), sort=True)
    names = uniques.tolist()
    if len(names) < 2:
        raise InputError(f"The target needs at least two classes, and has only {names}.")
    if positive:
        chosen = {find_label(label, names) for label in positive}
    elif len(names) == 2:
        chosen = {int(2 * codes.sum() <= len(codes))}
    elif len(names) > MAX_CLASSES:
        raise InputError(
            f"The target has {len(names):,} different values, and the limit is {MAX_CLASSES} "
            "classes. Choose a column of classes, or name the positive ones."
        )
    else:
        return codes, tuple(names)
    rest = [name for code, name in enumerate(names) if code not in chosen]
    if not rest:
        raise InputError("Every class was named positive. Leave at least one for the other side.")
    merged = [names[code] for code in sorted(chosen)]
    positive_name = merged[0] if len(merged) == 1 else " + ".join(map(str, merged))
    if len(names) == 2:
        classes = (rest[0], positive_name)
    else:
        classes = (str(rest[0]) if len(rest) == 1 else f"not {positive_name}", str(positive_name))
    return np.isin(codes, list(chosen)).astype(np.int64), classes


def has_merged(classes: list[Any]) -> bool:
    """Whether `number_classes` gave one of them to several labels."""
    return len(classes) == 2 and (classes[0] == f"not {classes[1]}" or " + " in str(classes[1]))


def class_numbers(target: Any, classes: list[Any]) -> Array:
    """For other rows, among classes that `number_classes` named, and may have merged."""
    codes, names = pd.factorize(np.asarray(target, object).ravel())
    if gaps := (codes < 0).sum():
        raise InputError(f"Each row needs a label. Rows without one: {gaps:,}.")
    numbers = [_class_number(name, classes) for name in names]
    if len(set(numbers)) == 1 < len(numbers):
        raise InputError(f"Every label counts as '{classes[numbers[0]]}', of {classes}.")
    return np.asarray(np.take(numbers, codes))


def _class_number(label: Any, classes: list[Any]) -> int:
    if label in classes:
        return classes.index(label)
    if len(classes) == 2:
        for number, name in enumerate(classes):
            with suppress(InputError):
                find_label(label, str(name).split(" + "))
                return number
        if classes[0] == f"not {classes[1]}":
            return 0
    return find_label(label, classes)


def plain_name(name: Any) -> str:
    """A header or label without the spaces and letter case in which people differ."""
    return " ".join(normalize("NFKC", str(name)).split()).casefold()


def find_name(kind: str, wanted: Any, names: Sequence[Any]) -> int:
    """The place of the name that is `wanted` exactly or, failing that, but for spaces and case."""
    from_yaml: list[Callable[[Any], str]] = (
        [_as_yaml_reads] if str(wanted) in ("True", "False") else []
    )
    for spelling in (str, plain_name, *from_yaml):
        places = [place for place, name in enumerate(names) if spelling(name) == spelling(wanted)]
        if len(places) == 1:
            return places[0]
    raise unknown(kind, wanted, names)


def find_label(wanted: Any, names: list[Any]) -> int:
    try:  # 1, 1.0 and "1" are one label
        return [float(name) for name in names].index(float(wanted))
    except (TypeError, ValueError):
        return find_name("class", wanted, names)


def _as_yaml_reads(name: Any) -> str:
    """In a config, an unquoted yes or no arrives as a truth value."""
    plain = plain_name(name)
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(plain, plain)
