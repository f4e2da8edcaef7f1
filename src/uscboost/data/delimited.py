"""CSV and its kin."""

import csv
import warnings
from io import TextIOWrapper
from itertools import islice

import clevercsv
import pandas as pd

from uscboost.data.cells import MISSING, decimal_marks
from uscboost.data.dataset import plain_name
from uscboost.data.header import HEAD_ROWS, RawTable, column_names, find_header, skipped_note
from uscboost.data.limits import check_shape
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_SNIFFED = 10_000  # characters, rounded up to whole lines
_SAMPLED = 20_000  # cells in which to look for the decimal mark
_ADVICE = "If that is not the file's delimiter, name it with --delimiter."


def read_delimited(text: TextIOWrapper, spec: DatasetSpec) -> RawTable:
    delimiter = spec.delimiter or _sniff(text)
    try:
        return _read(text, delimiter, spec)
    except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
        cause = str(error).rpartition("C error: ")[2].strip().rstrip(".")
        if isinstance(error, Warning):
            cause = "the rows have more cells than the header has names"
        raise InputError(
            f"The rows cannot be split at {delimiter!r}: {cause}. A cell that holds the delimiter "
            f"needs quotes, and every quote must be closed. {_ADVICE}"
        ) from error


def _read(text: TextIOWrapper, delimiter: str, spec: DatasetSpec) -> RawTable:
    text.seek(0)
    head = list(islice(csv.reader(text, delimiter=delimiter, skipinitialspace=True), HEAD_ROWS))
    check_shape(0, max(map(len, head), default=0))
    try:
        place = find_header(head, spec.target)
    except InputError as error:
        if any(head) and max(map(len, head)) == 1:
            error.add_note(f"No row is split by {delimiter!r}. {_ADVICE}")
        raise
    names = column_names(head[place], spec.target)
    decimal, doubtful = (
        (spec.decimal, []) if spec.decimal else _decimal(head[place + 1 :], delimiter)
    )
    # As text, codes keep their zeros in front, and 1.234 stays open to both readings.
    coded = set(map(plain_name, [spec.target, spec.group, *spec.nominal]))
    as_text = [n for i, n in enumerate(names) if plain_name(n) in coded or i in doubtful]
    text.seek(0)
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        frame = pd.read_csv(
            text,
            sep=delimiter,
            header=None,
            names=names,
            index_col=False,
            skiprows=place + 1,
            skipinitialspace=True,
            dtype=dict.fromkeys(as_text, "str"),
            decimal=decimal or ".",
            na_values=[*MISSING, *spec.missing],
            keep_default_na=False,
            low_memory=False,  # or a column could get one type early and another late
        )
    return RawTable(frame, decimal=decimal, notes=skipped_note(head[:place]))


def _sniff(text: TextIOWrapper) -> str:
    sample = "".join(text.readlines(_SNIFFED)).replace("\0", "")
    dialect = clevercsv.Detector().detect(sample or "\n", delimiters=[",", ";", "\t", "|"])
    return str(getattr(dialect, "delimiter", "") or ",")


def _decimal(rows: list[list[str]], delimiter: str) -> tuple[str, list[int]]:
    """The file's decimal mark if these rows show it, or else the columns where it matters."""
    rows = rows[: 2 + _SAMPLED // max([1, *map(len, rows)])]
    cells = {(i, j): cell.strip() for i, row in enumerate(rows) for j, cell in enumerate(row)}
    marks, either = decimal_marks(pd.Series(cells, dtype="str"))
    if len(marks) == 1:
        return marks.pop(), []
    if not marks and delimiter != ";" and not either.str.contains(",").any():
        return "." * bool(len(either)), []  # only files with semicolons write 1.234 for 1234
    return "", sorted({column for _, column in either.index})
