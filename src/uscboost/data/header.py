"""A table as a reader found it, and the row that names its columns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import pandas as pd

from uscboost.data.cells import MISSING, trimmed
from uscboost.data.dataset import plain_name
from uscboost.data.numerals import is_number
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError, unknown

HEAD_ROWS = 100  # the header is among these
UNNAMED = "Unnamed: "  # as in pandas, so that a saved model finds the column in a frame of pandas'
_NO_HEADER = (
    "If these are values, add a first row that names the columns, or add --no-header and give "
    "the target's number, counting from 1."
)


@dataclass(frozen=True)
class RawTable:
    frame: pd.DataFrame  # a `category` column is one that the file declares nominal
    targets: tuple[str, ...] = ()  # the columns that the file itself says are to be predicted
    decimal: str = ""
    notes: tuple[str, ...] = ()
    given: Any = None  # the features as a Python caller passed them
    header: Sequence[str] = ()  # as written, if the names come from a row of cells

    def noted(self, note: str) -> "RawTable":
        return replace(self, notes=(*self.notes, note))


def find_header(rows: Sequence[Sequence[str]], spec: DatasetSpec) -> tuple[list[str], int]:
    """The cells of the row that names the target, and the place of the first row of data."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError("The file is empty.")
    if spec.no_header:
        return [str(place + 1) for place in range(max(map(len, rows)))], 0
    usual_width = median(count for count in filled if count)
    wide = [place for place, count in enumerate(filled) if 2 * count > usual_width]
    wanted = plain_name(spec.target)
    naming = [place for place in wide if wanted and wanted in map(plain_name, rows[place])]
    if naming:
        place = naming[0]
        # Below a row that is as full, the name may be a label in a row of data.
        alone = len(naming) == 1 and not any(map(is_number, rows[place]))
        if alone or max(filled[:place], default=0) < filled[place]:
            return list(rows[place]), place + 1
    names = [cell.strip() for cell in rows[wide[0]] if cell.strip()]
    error = unknown("column", spec.target, names) if spec.target else no_target(names)
    if naming or is_number(wanted) or any(map(is_number, names)):
        error.add_note(_NO_HEADER)
    raise error


def below_header(table: RawTable, above: Sequence[Sequence[str]], spec: DatasetSpec) -> RawTable:
    """Without the repeats of its header that joined files have. `above` ends with the header."""
    if spec.no_header:
        return table
    if count := sum(any(cell.strip() for cell in row) for row in above[:-1]):
        table = table.noted(f"Rows skipped above the header: {count}.")
    cells, frame = [trimmed(cell) for cell in table.header], table.frame
    words = [i for i, cell in enumerate(cells) if cell not in MISSING and not is_number(cell)]
    if any(dtype.kind in "iuf" for dtype in frame.dtypes.iloc[words]):
        return table  # a word above numbers is a name, and does not come again
    repeats = frame
    for place in [*words, *(place for place in range(len(cells)) if place not in words)]:
        if cells[place] and len(repeats):
            repeats = repeats[_holds(repeats.iloc[:, place], cells[place])]
    frame = frame.drop(repeats.index)
    if _reads_like_data(cells, frame, spec.target):
        listed = ", ".join(cells[:10])
        raise InputError(f"The first row reads like the rows below it: {listed}. {_NO_HEADER}")
    if len(repeats):
        table = table.noted(f"Rows left out for repeating the header: {len(repeats):,}.")
    return replace(table, frame=frame)


def no_target(names: Sequence[str]) -> InputError:
    listed = ", ".join(names if len(names) <= 60 else [*names[:30], "...", *names[-30:]])
    return InputError(f"Name the column of classes with --target. Choose from: {listed}.")


def column_names(cells: Iterable[Any], target: str = "") -> list[str]:
    """Trimmed and distinct."""
    names, seen = [], Counter[str]()
    for place, cell in enumerate(cells):
        name = stem = " ".join(str(cell).split()) or f"{UNNAMED}{place}"
        if seen[name] and plain_name(name) == plain_name(target):
            error = InputError(
                f"Two columns are called '{name}'. Rename the one that is no target."
            )
            if is_number(name):
                error.add_note(_NO_HEADER)
            raise error
        while seen[name]:
            name = f"{stem}.{seen[stem]}"
            seen[stem] += 1
        seen[name] += 1
        names.append(name)
    return names


def _reads_like_data(cells: list[str], frame: pd.DataFrame, target: str) -> bool:
    """Whether the target's name is one of its labels, and most other names could be values."""
    if cells[1:] in ([str(i + start) for i in range(len(cells) - 1)] for start in (0, 1, 2)):
        return False  # the columns are numbered
    place = [plain_name(trimmed(cell)) for cell in cells].index(plain_name(trimmed(target)))
    if not _holds(frame.iloc[:, place], cells[place]).any():
        return False
    fitting = [
        cell in MISSING or is_number(cell) or _holds(frame.iloc[:, place], cell).any()
        for place, cell in enumerate(cells)
    ]
    return bool(2 * sum(fitting) > len(cells))


def _holds(column: pd.Series, cell: str) -> pd.Series:
    return column.isin([value for value in column.unique() if trimmed(value) == cell])
