"""Tables from OpenML, through its client and its cache."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import pandas as pd

from uscboost.data.cells import Notation
from uscboost.data.columns import as_numbers
from uscboost.data.dataset import plain_name
from uscboost.data.files import read_file
from uscboost.data.header import RawTable
from uscboost.data.spec import DatasetSpec, as_names
from uscboost.errors import InputError

_FIRST_ANSWER = 20.0  # seconds; a description is small, and the client retries for 10


class Download(NamedTuple):
    name: str
    table: RawTable


def download(spec: DatasetSpec) -> Download:
    import openml  # slow, and it writes to the home folder

    def fetch(data: bool) -> Callable[[], Any]:
        return lambda: openml.datasets.get_dataset(spec.openml, download_data=data)

    try:
        _within(min(spec.timeout, _FIRST_ANSWER), fetch(data=False))
        entry = _within(spec.timeout, fetch(data=True))
    except Exception as error:  # the client lets through those of requests, urllib3 and minio
        other = "use source=bundled" if spec.bundled else "download the file and name that"
        raise InputError(
            f"OpenML dataset {spec.openml} could not be fetched, and is not in the cache: "
            f"{' '.join(str(error).split())[:300].rstrip('.')}. Check the id and the connection "
            f"and try again, or {other}. For a slow download, raise --timeout."
        ) from error
    file = Path(entry.parquet_file or entry.data_file)
    try:
        frame = read_file(file, DatasetSpec(encoding="utf-8")).frame
    except InputError as error:
        error.add_note(f"To download it again, delete {file.parent}.")
        raise
    marked = [*as_names(entry.row_id_attribute), *as_names(entry.ignore_attribute)]
    wanted = set(map(plain_name, [spec.target, spec.group, *spec.drop, *spec.keep, *spec.nominal]))
    unused = [name for name in marked if name in frame and plain_name(name) not in wanted]
    notes = (f"Dropped as OpenML advises: {', '.join(unused)}.",) if unused else ()
    target = entry.default_target_attribute or ""
    return Download(entry.name, RawTable(frame.drop(columns=unused), target, notes=notes))


def like_bundled(table: RawTable, changes: Mapping[str, Any]) -> pd.DataFrame:
    """OpenML's copy in the form of ours, with its classes in the column `class`."""
    notation, dropped = Notation(), set(map(plain_name, as_names(changes.get("drop"))))
    numeric = set(map(plain_name, as_names(changes.get("numeric"))))
    columns = {}
    for name, column in table.frame.items():
        if name == table.target:
            labels = {str(old): new for old, new in changes.get("labels", {}).items()}
            columns["class"] = notation.texts(column).astype("str").replace(labels)
        elif plain_name(name) in dropped:
            continue
        elif plain_name(name) in numeric or (column.dtype.kind in "iuf" and column.count()):
            columns[name] = as_numbers(column, notation)
        else:
            words = notation.texts(column).astype("str")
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
