"""KEEL's pairs of training and test files, as one table with a column of fold numbers."""

import re
import zipfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.data.files import read_stream
from uscboost.data.header import RawTable
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError

FOLD = "given fold"
_PAIRED = re.compile(r"(?i)(^|/)[^./][^/]*(tra|tst)\.dat$")


def holds_pairs(path: Path) -> bool:
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return len(list(filter(_PAIRED.search, archive.namelist()))) > 1
    return path.is_dir() and any(_PAIRED.search(file.name) for file in path.iterdir())


def read_pairs(path: Path, spec: DatasetSpec) -> RawTable:
    tables = {}
    with ExitStack() as stack:
        archive = None if path.is_dir() else stack.enter_context(zipfile.ZipFile(path))
        names = archive.namelist() if archive else [file.name for file in path.iterdir()]
        for name in filter(_PAIRED.search, names):
            with archive.open(name) if archive else (path / name).open("rb") as stream:
                try:
                    tables[name.lower()] = read_stream(stream, ".dat", spec, name)
                except InputError as error:
                    error.add_note(f"This is about {name}.")
                    raise
    stems = sorted({name[:-7] for name in tables}, key=lambda stem: (len(stem), stem))
    for name in (f"{stem}{part}.dat" for stem in stems for part in ("tra", "tst")):
        if name not in tables:
            raise InputError(f"{path} lacks {name}: every training file needs its test file.")
    tests = [tables[f"{stem}tst.dat"].frame for stem in stems]
    everything = sum(map(_rows, tests), Counter[Any]())
    for stem, test in zip(stems, tests, strict=True):
        if _rows(tables[f"{stem}tra.dat"].frame) + _rows(test) != everything:
            raise InputError(
                f"In {path}, {stem}tra.dat is not the rows of the other test files. It must hold "
                "one cross-validation of one dataset, with no rows added by a sampler."
            )
    frame = pd.concat([t.assign(**{FOLD: i}) for i, t in enumerate(tests)], ignore_index=True)
    nominal = dict.fromkeys(tests[0].select_dtypes("category"), "category")
    return replace(tables[f"{stems[0]}tst.dat"], frame=frame.astype(nominal))


def _rows(frame: pd.DataFrame) -> Counter[Any]:
    return Counter(pd.util.hash_pandas_object(frame, index=False).tolist())
