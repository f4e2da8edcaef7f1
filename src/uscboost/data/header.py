"""A table as a reader found it, and the row that names its columns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from uscboost.data.cells import read_numbers
from uscboost.data.dataset import plain_name
from uscboost.errors import InputError, unknown

HEAD_ROWS = 100  # the header is among these
UNNAMED = "Unnamed: "  # as in pandas, so that a saved model finds the column in a frame of pandas'


@dataclass(frozen=True)
class RawTable:
    frame: pd.DataFrame  # a `category` column is one that the file declares nominal
    target: str = ""  # the column that the file itself calls its class
    decimal: str = ""
    notes: tuple[str, ...] = ()
    given: Any = None  # the features as a Python caller passed them


def find_header(rows: Sequence[Sequence[str]], target: str) -> int:
    """The place of the row that names the target. Titles and the like may stand above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError("The file is empty.")
    usual_width = pd.Series([count for count in filled if count]).median()
    wide = [place for place, count in enumerate(filled) if 2 * count > usual_width]
    wanted = plain_name(target)
    naming = (place for place in wide if wanted and wanted in map(plain_name, rows[place]))
    if (place := next(naming, None)) is not None:
        if max(filled[:place], default=0) < filled[place]:
            return place
        # Below a row that is as full, the name may be a label in a row of data.
        if not _has_numbers(rows[place]) and next(naming, None) is None:
            return place
    names = [cell.strip() for cell in rows[wide[0]] if cell.strip()]
    error = unknown("column", target, names) if target else no_target(names)
    if _has_numbers(names):
        error.add_note("If these are values, add a first row that names the columns.")
    raise error


def no_target(names: Sequence[str]) -> InputError:
    listed = ", ".join(names if len(names) <= 60 else [*names[:30], "...", *names[-30:]])
    return InputError(f"Name the column of classes with --target. Choose from: {listed}.")


def column_names(cells: Iterable[Any], target: str = "") -> list[str]:
    """Trimmed and distinct."""
    names, seen = [], Counter[str]()
    for place, cell in enumerate(cells):
        name = stem = " ".join(str(cell).split()) or f"{UNNAMED}{place}"
        if seen[name] and plain_name(name) == plain_name(target):
            raise InputError(f"Two columns are called '{name}'. Rename the one that is no target.")
        while seen[name]:
            name = f"{stem}.{seen[stem]}"
            seen[stem] += 1
        seen[name] += 1
        names.append(name)
    return names


def skipped_note(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    count = sum(any(cell.strip() for cell in row) for row in rows)
    return (f"Rows skipped above the header: {count}.",) if count else ()


def _has_numbers(cells: Sequence[str]) -> bool:
    return bool(read_numbers(pd.Series(cells), ".").notna().any())
