"""An entry under `datasets`: where a table is, and how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from uscboost.errors import InputError, unknown
from uscboost.rules import COUNT, POSITIVE, one_of

OWN_KEY = "data"  # seeds come from the key, so a file's name does not change its results
_CHANGES = ("labels", "drop", "numeric", "missing_as")
_RULES = {
    "openml": COUNT | one_of(None),
    "timeout": POSITIVE,
    "decimal": one_of(".", ",", ""),
    **dict.fromkeys(
        ["keep_spelling", "keep_na", "no_header", "group_duplicates"], one_of(True, False)
    ),
}
_FOR_OWN_DATA = "file target drop group time fold test keep nominal missing".split()
_FOR_OWN_DATA += "no_header keep_na group_duplicates".split()


@dataclass(frozen=True)
class DatasetSpec:
    """The keys of an entry under `datasets`. docs/your-data.md describes them."""

    bundled: str = ""
    file: str = ""
    openml: int | None = None
    openml_changes: Mapping[str, Any] = field(default_factory=dict)  # to match the bundled copy
    timeout: float = 60.0

    target: str = ""
    positive: tuple[str, ...] = ()
    group: str = ""
    group_duplicates: bool = False
    time: str = ""
    fold: str = ""
    test: str = ""  # a file
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()

    missing: tuple[str, ...] = ()
    decimal: str = ""
    delimiter: str = ""
    encoding: str = ""
    sheet: str = ""
    keep_spelling: bool = False
    keep_na: bool = False
    no_header: bool = False

    title: str = ""
    status: str = ""
    family: str = ""

    def __post_init__(self) -> None:
        for key in fields(self):  # YAML gives 2024 as a number, and one name without a list
            value = getattr(self, key.name)
            if isinstance(key.default, tuple):
                object.__setattr__(self, key.name, as_names(value))
            elif isinstance(key.default, str):
                object.__setattr__(self, key.name, "" if value is None else str(value))
        for name, rule in _RULES.items():
            if not rule.accepts(value := getattr(self, name)):
                raise InputError(f"{name} must be {rule.wanted}, not {value!r}.")
        if self.fold and self.test:
            raise InputError("Give either a column of folds or a test file.")
        if self.delimiter in ("tab", r"\t"):
            object.__setattr__(self, "delimiter", "\t")
        if len(self.delimiter) > 1:
            raise InputError(f"delimiter must be one character or tab, not {self.delimiter!r}.")
        if not isinstance(self.openml_changes, Mapping):
            raise InputError("openml_changes must hold keys and values.")
        for name in self.openml_changes.keys() - set(_CHANGES):
            raise unknown("key under openml_changes:", name, _CHANGES)

    def check_source(self, key: str) -> None:
        if self.bundled:
            if extra := [name for name in _FOR_OWN_DATA if getattr(self, name)]:
                raise InputError(f"datasets.{key} is bundled, so it cannot have '{extra[0]}'.")
        elif bool(self.file) == bool(self.openml):
            raise InputError(f"datasets.{key} needs exactly one of file, openml and bundled.")


def as_names(value: Any) -> tuple[str, ...]:
    several = isinstance(value, list | tuple | set)
    return tuple(map(str, value if several else [] if value is None else [value]))
