"""Finished fits, kept so that a run can resume and a larger one can reuse them.

Each dataset and algorithm has one file, named by a digest of all that decides its results, with a
line of JSON for each fit. A line carries its own checksum and is appended in one write. So it
counts whole or not at all, a damaged one is simply run again, and runs can share a folder
without locks.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

from uscboost.bench.evaluate import Failure, Outcome
from uscboost.bench.fingerprint import cell_keys
from uscboost.bench.study import Job, Study
from uscboost.errors import InputError


class Cache:
    def __init__(self, folder: Path, study: Study) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                f"The cache cannot be kept in {folder}: {error.strerror}. "
                "Set cache to another folder, or to null."
            ) from error
        self._study = study
        self._files = {cell: folder / f"{key}.jsonl" for cell, key in cell_keys(study).items()}

    def load(self) -> Iterator[tuple[Job, Outcome]]:
        protocol = self._study.protocol
        wanted = set(product(range(protocol.repeats), range(protocol.folds)))
        for (dataset, algorithm), file in self._files.items():
            for line in file.read_bytes().split(b"\n") if file.is_file() else []:
                entry = line.partition(b" ")[2]
                if line == _sealed(entry, file):
                    repeat, fold, *fields = json.loads(entry)
                    if (repeat, fold) in wanted:
                        yield Job(dataset, repeat, fold, algorithm), Outcome._make([*fields, True])

    def store(self, finished: Mapping[Job, Outcome | Failure]) -> None:
        lines = defaultdict(list)
        for job, outcome in finished.items():
            if isinstance(outcome, Outcome):
                file = self._files[job.dataset, job.algorithm]
                entry = json.dumps([job.repeat, job.fold, *outcome[:-1]], separators=(",", ":"))
                lines[file].append(_sealed(entry.encode(), file))
        for file, sealed in lines.items():
            with file.open("ab") as stream:
                # The leading newline keeps a torn line from swallowing the next one.
                stream.write(b"\n" + b"\n".join(sealed))


def _sealed(entry: bytes, file: Path) -> bytes:
    return b"%08x %s" % (zlib.crc32(file.name.encode() + entry), entry)
