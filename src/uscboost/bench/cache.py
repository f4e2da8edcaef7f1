"""Finished fits, kept so that a run can resume and a larger one can reuse them.

Each dataset and algorithm has one file, named by a digest of all that decides its results, with a
line of JSON for each fit. A line carries its own checksum and is appended in one write. So it
counts whole or not at all, a damaged one is simply run again, and runs can share a folder
without locks.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from uscboost.bench.batches import Finished
from uscboost.bench.evaluate import Outcome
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
        for cell, file in self._files.items():
            if file.is_file():
                yield from self._read(file, *cell)

    def _read(self, file: Path, dataset: int, algorithm: int) -> Iterator[tuple[Job, Outcome]]:
        study = self._study
        with file.open("rb") as stream:
            for line in (line.rstrip(b"\n") for line in stream):
                entry = line.partition(b" ")[2]
                if line != _sealed(entry, file):
                    continue
                repeat, fold, split, *fields, scores = json.loads(entry)
                job = Job(dataset, repeat, fold, algorithm)
                wanted = repeat < study.cv.repeats and split == study.split_digest(job)
                if wanted and (scores or not study.keep_scores):
                    yield job, Outcome._make([*fields, b64decode(scores), True])

    def store(self, finished: Finished) -> None:
        lines = defaultdict(list)
        for job, outcome in finished.items():
            if isinstance(outcome, Outcome):
                file = self._files[job.dataset, job.algorithm]
                place = job.repeat, job.fold, self._study.split_digest(job)
                fields = [*place, *outcome[:-2], b64encode(outcome.scores).decode()]
                lines[file].append(
                    _sealed(json.dumps(fields, separators=(",", ":")).encode(), file)
                )
        for file, sealed in lines.items():
            with file.open("ab") as stream:
                # The leading newline keeps a torn line from swallowing the next one.
                stream.write(b"\n" + b"\n".join(sealed))


def _sealed(entry: bytes, file: Path) -> bytes:
    return b"%08x %s" % (zlib.crc32(file.name.encode() + entry), entry)
