"""Tables from OpenML, through its client and its cache."""

import hashlib
import os
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pandas as pd

from uscboost.data.cells import Notation
from uscboost.data.columns import as_numbers
from uscboost.data.dataset import plain_name
from uscboost.data.files import read_file
from uscboost.data.header import RawTable
from uscboost.data.spec import DatasetSpec, as_names
from uscboost.errors import InputError

_FIRST_ANSWER = 20.0  # seconds; a description is small, and the client retries for 10
_SKIP_PARQUET = "OPENML_SKIP_PARQUET"


class Download(NamedTuple):
    name: str
    table: RawTable


def download(spec: DatasetSpec) -> Download:
    try:
        entry, file = _fetch(spec)
    except Exception as error:  # the client lets through those of requests, urllib3 and minio
        other = "use source=bundled" if spec.bundled else "download the file and name that"
        raise InputError(
            f"OpenML dataset {spec.openml} could not be fetched, and is not in the cache: "
            f"{' '.join(str(error).split())[:300].rstrip('.')}. Check the id and the connection "
            f"and try again, or {other}. For a slow download, raise --timeout."
        ) from error
    try:
        if file.suffix == ".arff" and entry.md5_checksum not in (None, _checksum(file)):
            raise InputError(f"{file} does not match OpenML's checksum: it is cut or changed.")
        frame = read_file(file, DatasetSpec(encoding="utf-8")).frame
    except InputError as error:
        error.add_note(f"To download it again, delete {file.parent}.")
        raise
    marked = [*as_names(entry.row_id_attribute), *as_names(entry.ignore_attribute)]
    wanted = set(
        map(plain_name, [spec.target, spec.group, spec.time, *spec.drop, *spec.keep, *spec.nominal])
    )
    unused = [name for name in marked if name in frame and plain_name(name) not in wanted]
    named = entry.default_target_attribute or ""
    targets = [named] if named in frame else filter(None, map(str.strip, named.split(",")))
    table = RawTable(frame.drop(columns=unused), tuple(targets))
    if unused:
        table = table.noted(f"Dropped as OpenML advises: {', '.join(unused)}.")
    # The client's entry leaves the status out.
    status = ElementTree.parse(file.with_name("description.xml")).findtext("{*}status")
    if status not in (None, "active"):
        table = table.noted(f"Warning: OpenML lists this dataset as {status}. It may have faults.")
    return Download(entry.name, table)


def _fetch(spec: DatasetSpec) -> tuple[Any, Path]:
    """The client's entry, and its file: Parquet or, if that host does not deliver, ARFF."""
    import openml  # slow, and it writes to the home folder

    def fetch(data: bool) -> Callable[[], Any]:
        return lambda: openml.datasets.get_dataset(spec.openml, download_data=data)

    entry = _within(min(spec.timeout, _FIRST_ANSWER), fetch(data=False))
    folder = Path(openml.config.get_cache_directory(), "datasets", str(spec.openml))
    if entry._parquet_url and not (folder / "dataset.arff").exists():
        with suppress(TimeoutError):
            entry = _within(spec.timeout, fetch(data=True))
            return entry, Path(entry.parquet_file or entry.data_file)
    before = os.environ.get(_SKIP_PARQUET, "false")
    os.environ[_SKIP_PARQUET] = "true"  # the client's only switch
    try:
        entry = _within(spec.timeout, fetch(data=True))
    finally:
        os.environ[_SKIP_PARQUET] = before
    return entry, Path(entry.data_file)


def _checksum(file: Path) -> str:
    """The client wrote the file with this system's line ends."""
    content = file.read_bytes().replace(os.linesep.encode(), b"\n")
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def like_bundled(table: RawTable, changes: Mapping[str, Any]) -> pd.DataFrame:
    """OpenML's copy in the form of ours, with its classes in the column `class`."""
    notation, dropped = Notation(), set(map(plain_name, as_names(changes.get("drop"))))
    numeric = set(map(plain_name, as_names(changes.get("numeric"))))
    columns = {}
    for name, column in table.frame.items():
        if (name,) == table.targets:
            labels = {str(old): new for old, new in changes.get("labels", {}).items()}
            columns["class"] = notation.texts(column).astype("str").replace(labels)
        elif plain_name(name) in dropped:
            continue
        elif plain_name(name) in numeric or (column.dtype.kind in "iuf" and column.count()):
            columns[name] = as_numbers(column, notation)
        else:
            words = notation.texts(column.astype(object)).astype("str")  # a declared ? is a gap
            filler = changes.get("missing_as")
            columns[name] = (words.fillna(filler) if filler else words).astype("category")
    return pd.DataFrame(columns)


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """The client sets no timeout, so it runs in a thread that can be left behind."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()
    if not wait([outcome], seconds).done:
        raise TimeoutError(f"the server did not finish answering within {seconds:g} s")
    return outcome.result()
