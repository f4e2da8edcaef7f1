"""Read a user's file, in the format that its name says."""

import gzip
import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import chardet
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError

from uscboost.data.attributes import read_attributes
from uscboost.data.dataset import find_name
from uscboost.data.delimited import read_delimited
from uscboost.data.header import HEAD_ROWS, RawTable, column_names, find_header, skipped_note
from uscboost.data.limits import check_limit, check_shape
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

_DAMAGED = (
    OSError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
    CalamineError,
    pyarrow.ArrowException,
)


def read_file(path: Path, spec: DatasetSpec) -> RawTable:
    if not path.exists():
        start = "" if path.is_absolute() else " A relative path starts at the current folder."
        raise InputError(f"There is no file {path}.{start}")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        content = _content(path)
        if suffix in (".xlsx", ".xlsm"):
            return _read_workbook(content, spec)
        if suffix in (".parquet", ".pq"):
            return _read_parquet(content)
        text = _as_text(content, spec.encoding)
        declared = suffix in (".arff", ".dat")
        table = read_attributes(text.read()) if declared else read_delimited(text, spec)
        if content.isascii() or text.encoding.lower().startswith("utf"):
            return table
        note = f"Read as {text.encoding}. If letters look wrong, name another with --encoding."
        return replace(table, notes=(note, *table.notes))
    except UnicodeError as error:
        raise InputError(
            f"{path} cannot be decoded: {error}. Name its encoding with --encoding."
        ) from error
    except _DAMAGED as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"{path} cannot be read: {reason}.") from error
        raise InputError(
            f"{path} is damaged, or not the kind of file that its name says: {error}"
        ) from error


def _content(path: Path) -> bytes:
    check_limit(str(path), path.stat().st_size, "bytes")
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with gzip.open(path) as packed:
        while packed.read(2**20):  # measured first, so that too much is never held
            check_limit(f"Unpacked, {path}", packed.tell(), "bytes")
        packed.seek(0)
        return packed.read()


def _as_text(content: bytes, encoding: str) -> io.TextIOWrapper:
    accented = not content.isascii()
    name = (
        encoding
        or chardet.detect(
            content,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(content) if accented else 2**16,  # the only accent may come late
            prefer_superset=accented,
        )["encoding"]
    )
    if not name:
        raise InputError(
            "The file is not text. The formats are CSV, TSV, ARFF and KEEL .dat (also as .gz), "
            ".xlsx and .parquet. If it is text after all, name its encoding with --encoding."
        )
    try:
        return io.TextIOWrapper(io.BytesIO(content), name)
    except LookupError as error:
        raise InputError(f"Unknown encoding '{name}'. Try utf-8, cp1252 or utf-16.") from error


def _read_parquet(content: bytes) -> RawTable:
    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
    layout = file.metadata
    check_shape(layout.num_rows, layout.num_columns)
    unpacked = sum(layout.row_group(i).total_byte_size for i in range(layout.num_row_groups))
    check_limit("Unpacked, the file", unpacked, "bytes")
    frame = file.read().to_pandas()
    named_index = [name for name in frame.index.names if name and name not in frame]
    return RawTable(frame.reset_index(named_index).reset_index(drop=True))


def _read_workbook(content: bytes, spec: DatasetSpec) -> RawTable:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_limit("Unpacked, the file", sum(i.file_size for i in archive.infolist()), "bytes")
    tables, errors = {}, []
    with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
        sheets = book.sheet_names
        for sheet in [sheets[find_name("sheet", spec.sheet, sheets)]] if spec.sheet else sheets:
            cells = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False)
            try:
                tables[sheet] = _sheet_table(cells, spec.target)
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


def _sheet_table(cells: pd.DataFrame, target: str) -> RawTable:
    head = cells.head(HEAD_ROWS).map(str).to_numpy().tolist()
    place = find_header(head, target)
    body = cells.iloc[place + 1 :].set_axis(column_names(head[place], target), axis=1)
    return RawTable(body.mask(body == "").reset_index(drop=True), notes=skipped_note(head[:place]))
