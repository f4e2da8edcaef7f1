"""Read a user's file, in the format that its name says."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import chardet
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError

from uscboost.data.advice import few
from uscboost.data.attributes import read_attributes
from uscboost.data.dataset import find_name
from uscboost.data.delimited import read_delimited
from uscboost.data.header import HEAD_ROWS, RawTable, below_header, column_names, find_header
from uscboost.data.limits import check_limit, check_shape
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DECLARATION = re.compile(r"^\s*@(relation|attribute)\s", re.I | re.M)
_DAMAGED = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    CalamineError,
    pyarrow.ArrowException,
)


def read_file(path: Path, spec: DatasetSpec, verbatim: bool = False) -> RawTable:
    """`verbatim` gives the cells of delimited text as they are written, in the same rows."""
    if not path.exists():
        start = "" if path.is_absolute() else " A relative path starts at the current folder."
        raise InputError(f"There is no file {path}.{start}")
    with _explained(path), ExitStack() as stack:
        return _read(*_opened(path, stack), spec, verbatim)


def read_stream(stream: Any, suffix: str, spec: DatasetSpec, name: str) -> RawTable:
    with _explained(name):
        return _read(stream, suffix, spec, verbatim=False)


@contextmanager
def _explained(path: Path | str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{path} cannot be decoded: {error}. If it is text, name its encoding with --encoding. "
            "The only other formats are .xlsx, .xls, .ods and .parquet, known by those endings."
        ) from error
    except _DAMAGED as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"{path} cannot be read: {reason}.") from error
        raise InputError(
            f"{path} is damaged, or not the kind of file that its name says: {error}"
        ) from error


def _opened(path: Path, stack: ExitStack) -> tuple[Any, str]:
    """The unpacked bytes as a stream, and the ending of their name."""
    check_limit(str(path), path.stat().st_size, "bytes")
    suffix = path.suffix.lower()
    if suffix in _UNPACKERS:
        return stack.enter_context(_UNPACKERS[suffix](path)), Path(path.stem).suffix.lower()
    if suffix != ".zip":  # a pipe can be read only once
        stream = path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())
        return stack.enter_context(stream), suffix
    archive = stack.enter_context(zipfile.ZipFile(path))
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.", name)]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files, not one: {few(names)}. Unpack it.")
    try:
        return stack.enter_context(archive.open(names[0])), Path(names[0]).suffix.lower()
    except RuntimeError as error:  # a password, or a method of packing that Python lacks
        raise InputError(f"{path} cannot be unpacked here: {error}. Unpack it first.") from error


def _read(stream: Any, suffix: str, spec: DatasetSpec, verbatim: bool) -> RawTable:
    lines, accented = 0, False
    while chunk := stream.read(2**20):  # measured first, so that too much is never held
        check_limit("Unpacked, the file", stream.tell(), "bytes")
        lines += chunk.count(b"\n") or chunk.count(b"\r")
        accented = accented or not chunk.isascii()
    stream.seek(0)
    if suffix in _WORKBOOKS:
        return _read_workbook(io.BytesIO(stream.read()), spec)
    if suffix in (".parquet", ".pq"):
        return _read_parquet(stream.read())
    with _as_text(stream, spec.encoding, accented) as text:
        declared = suffix == ".arff" or _DECLARATION.search(text.read(2**16))
        text.seek(0)
        if declared:
            table = read_attributes(text.read())
        else:
            table = read_delimited(text, lines, spec, verbatim)
    if not accented or text.encoding.lower().startswith("utf"):
        return table
    note = f"Read as {text.encoding}. If letters look wrong, name another with --encoding."
    return replace(table, notes=(note, *table.notes))


def _as_text(stream: Any, encoding: str, accented: bool) -> io.TextIOWrapper:
    if not encoding:
        content = stream.read(-1 if accented else 2**16)  # the only accent may come late
        era, size = chardet.EncodingEra.MODERN_WEB, max(len(content), 1)
        found = chardet.detect(content, encoding_era=era, max_bytes=size, prefer_superset=accented)
        encoding = found["encoding"] or "utf-8"  # chardet takes a header 'BMI,' for a bitmap
        stream.seek(0)
    try:
        return io.TextIOWrapper(stream, encoding)
    except LookupError as error:
        raise InputError(f"Unknown encoding '{encoding}'. Try utf-8, cp1252 or utf-16.") from error


def _read_parquet(content: bytes) -> RawTable:
    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
    layout = file.metadata
    check_shape(layout.num_rows, layout.num_columns)
    unpacked = sum(layout.row_group(i).total_byte_size for i in range(layout.num_row_groups))
    check_limit("Unpacked, the file", unpacked, "bytes")
    frame = file.read().to_pandas(integer_object_nulls=True)  # as floats, long codes lose digits
    named_index = [name for name in frame.index.names if name and name not in frame]
    return RawTable(frame.reset_index(named_index).reset_index(drop=True))


def _read_workbook(content: io.BytesIO, spec: DatasetSpec) -> RawTable:
    if zipfile.is_zipfile(content):
        with zipfile.ZipFile(content) as archive:
            check_limit("Unpacked, the file", sum(i.file_size for i in archive.infolist()), "bytes")
    content.seek(0)
    tables, errors = {}, []
    with pd.ExcelFile(content, engine="calamine") as book:
        sheets = book.sheet_names
        for sheet in [sheets[find_name("sheet", spec.sheet, sheets)]] if spec.sheet else sheets:
            cells = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False)
            try:
                tables[sheet] = _sheet_table(cells, spec)
            except InputError as error:
                errors.append((cells.size, error))
    if len(tables) > 1:
        raise InputError(
            f"Several sheets have the column '{spec.target}': {', '.join(tables)}. "
            "Choose one with --sheet."
        )
    if not tables:
        raise max(errors, key=lambda sized: sized[0])[1]
    return tables.popitem()[1]


def _sheet_table(cells: pd.DataFrame, spec: DatasetSpec) -> RawTable:
    head = cells.head(HEAD_ROWS).map(str).to_numpy().tolist()
    header, start = find_header(head, spec)
    body = cells.iloc[start:].set_axis(column_names(header, spec.target), axis=1)
    table = RawTable(body.mask(body == "").reset_index(drop=True), header=header)
    return below_header(table, head[:start], spec)
