"""CSV and its kin."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import dropwhile, islice
from typing import Any

import pandas as pd

from uscboost.data.cells import MISSING
from uscboost.data.dataset import plain_name
from uscboost.data.header import HEAD_ROWS, RawTable, below_header, column_names, find_header
from uscboost.data.limits import check_shape
from uscboost.data.numerals import decimal_marks, split_unit
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_SNIFFED = 10_000  # characters, rounded up to whole lines
_SAMPLED = 20_000  # cells in which to look for the decimal mark
_ADVICE = "If that is not the file's delimiter, name it with --delimiter."
_LIBSVM = re.compile(r"[-+\d.,]+(\s+(\d+|qid):[-+\d.eE]+)+\s*(#.*)?")


def read_delimited(text: TextIOWrapper, lines: int, spec: DatasetSpec, verbatim: bool) -> RawTable:
    csv.field_size_limit(2**31 - 1)
    delimiter = spec.delimiter or _sniff(text, spec.target)
    try:
        return _read(text, lines, delimiter, spec, verbatim)
    except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
        cause = str(error).rpartition("C error: ")[2].strip().rstrip(".")
        if isinstance(error, Warning):
            cause = "the rows have more cells than the header has names"
        raise InputError(
            f"The rows cannot be split at {delimiter!r}: {cause}. A cell that holds the delimiter "
            f"needs quotes, and every quote must be closed. {_ADVICE}"
        ) from error


def _read(
    text: TextIOWrapper, lines: int, delimiter: str, spec: DatasetSpec, verbatim: bool
) -> RawTable:
    head = list(islice(_rows(text, delimiter), HEAD_ROWS))
    check_shape(lines - 1, max(map(len, head), default=0))
    try:
        header, start = find_header(head, spec)
    except InputError as error:
        if any(head) and max(map(len, head)) == 1:
            error.add_note(f"No row is split by {delimiter!r}. {_ADVICE}")
        raise
    notes: tuple[str, ...] = ()
    if _has_row_names(header, head[start:]):
        header, notes = ["", *header], ("The header is one name short: rows begin with names.",)
    names = column_names(header, spec.target)

    def parse(**options: Any) -> pd.DataFrame:
        text.seek(0)
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(
                text,
                sep=r"\s+" if delimiter == " " else delimiter,
                header=None,
                names=names,
                index_col=False,
                skiprows=start,
                skipinitialspace=True,
                keep_default_na=False,
                low_memory=False,  # or a column could get one type early and another late
                **options,
            )

    if verbatim:
        return RawTable(parse(dtype="str"), header=header)
    decimal, doubtful = (spec.decimal, []) if spec.decimal else _decimal(head[start:], delimiter)
    # As text, codes keep their zeros in front, and 1.234 stays open to both readings.
    coded = set(map(plain_name, [spec.target, spec.group, spec.time, spec.fold, *spec.nominal]))
    as_text = {n: "str" for i, n in enumerate(names) if plain_name(n) in coded or i in doubtful}
    frame = parse(dtype=as_text, decimal=decimal or ".", na_values=[*MISSING, *spec.missing])
    texts = frame.select_dtypes("str")
    if gapped := [name for name, column in texts.items() if column.hasnans]:
        frame[gapped] = parse(dtype="str", usecols=gapped, na_values=[""])  # NA may be a category
    table = RawTable(frame, decimal=decimal, notes=notes, header=header)
    return below_header(_check_quotes(table, texts, text, delimiter), head[:start], spec)


def _rows(text: TextIOWrapper, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    text.seek(0)
    lines = (f"{line.strip()}\n" for line in text) if delimiter == " " else text
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sniff(text: TextIOWrapper, target: str) -> str:
    import clevercsv  # slow, and the bundled data does not need it

    text.seek(0)
    lines = [line.replace("\0", "") for line in text.readlines(_SNIFFED)]
    if lines and _LIBSVM.fullmatch(lines[-1].strip()):
        raise InputError(
            "The file is in LIBSVM's sparse format, which is not read. Load it with "
            "sklearn.datasets.load_svmlight_file, and call uscboost.compare(X, y)."
        )
    if target and _is_lone_column(lines, target):
        return ";"
    sample = re.sub(r'[^,;\t|"\n]{100,}', "x", "".join(lines))  # long cells only slow it down
    dialect = clevercsv.Detector().detect(sample or "\n", delimiters=[",", ";", "\t", "|"])
    delimiter = str(getattr(dialect, "delimiter", "")) or ","
    cells = (cell for row in csv.reader(lines, delimiter=delimiter) for cell in row)
    named = target and plain_name(target) in map(plain_name, cells)
    if named or not lines or delimiter in lines[0]:
        return delimiter
    spaced = sum(" " in line.strip() for line in lines)
    split = sum(delimiter in line for line in lines)
    return " " if 2 * spaced > len(lines) and split < 0.9 * spaced else delimiter


def _is_lone_column(lines: list[str], name: str) -> bool:
    """Below a name that stands alone, 19,65 is a number, and not a row called 19."""
    from_name = dropwhile(lambda line: plain_name(line).strip('"') != plain_name(name), lines)
    with_commas = [line.strip() for line in islice(from_name, 1, None) if "," in line]
    return bool(with_commas) and all(map(split_unit, with_commas))


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R writes a name before each row, and no heading above those."""
    rows = [row for row in rows if row]
    if len(header) < 2 or not all(len(row) == len(header) + 1 for row in rows):
        return False
    return any(row[-1].strip() for row in rows) and len({row[0] for row in rows}) == len(rows)


def _check_quotes(
    table: RawTable, texts: pd.DataFrame, text: TextIOWrapper, delimiter: str
) -> RawTable:
    """A quote that is left open swallows the rows up to the next one."""
    for name, column in texts.items():
        spanning = column[column.str.contains("\n", regex=False)]
        for row, cell in spanning.items():
            if cell.count(delimiter) >= table.frame.shape[1] - 1:
                place = f"The cell of '{name}' in data row {row + 1:,}"
                try:
                    deque(_rows(text, delimiter, strict=True), maxlen=0)
                except csv.Error as error:
                    raise InputError(
                        f"{place} opens a quote that is not closed, and takes in the rows after "
                        "it. Close or remove each such quote."
                    ) from error
                return table.noted(
                    f"Warning: {place} has several lines. If those are rows, remove its quotes."
                )
    return table


def _decimal(rows: list[list[str]], delimiter: str) -> tuple[str, list[int]]:
    """The file's decimal mark if these rows show it, or else the columns where it matters."""
    rows = rows[: 2 + _SAMPLED // max([1, *map(len, rows)])]
    marks, either = decimal_marks({cell.strip() for row in rows for cell in row})
    if len(marks) == 1:
        return marks.pop(), []
    if not marks and delimiter != ";" and not any("," in word for word in either):
        return "." * bool(either), []  # only files with semicolons write 1.234 for 1234
    doubtful = set(either)
    return "", [i for row in rows for i, cell in enumerate(row) if cell.strip() in doubtful]
