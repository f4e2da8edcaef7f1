"""Each test row's score. They wait in a temporary file, since they can outgrow memory."""

import os
import tempfile
import weakref
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from uscboost.bench.study import Job, Study
from uscboost.data.dataset import Dataset

FILES = ("scores.parquet", "labels.parquet")
_ROWS_AT_ONCE = 2**17


class RowScores:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = np.full(study.shape, -1)
        extra = dict.fromkeys(name for data in study.datasets for name in _columns(data))
        self._schema = pa.schema(
            [(name, pa.string()) for name in ("dataset", "algorithm")]
            + [(name, pa.int32()) for name in ("repeat", "fold", "row")]
            + [(name, pa.float64()) for name in dict.fromkeys(["score", *extra])]
        )

    def add(self, job: Job, scores: bytes) -> None:
        self._offsets[job] = self._file.seek(0, os.SEEK_END)
        self._file.write(scores)

    def frame(self) -> pd.DataFrame:
        return pa.Table.from_batches(self._fits(), self._schema).to_pandas()

    def write(self, folder: Path) -> None:
        with pq.ParquetWriter(folder / FILES[0], self._schema) as writer:
            waiting, rows = [], 0
            for batch in self._fits():
                waiting.append(batch)
                rows += len(batch)
                if rows >= _ROWS_AT_ONCE:
                    writer.write_table(pa.Table.from_batches(waiting))
                    waiting, rows = [], 0
            if waiting:
                writer.write_table(pa.Table.from_batches(waiting))
        labels = [
            pd.DataFrame(
                {"dataset": data.key, "row": data.features.index, "label": data.labels}
            ).assign(**{} if data.groups is None else {"group": data.groups})
            for data in self._study.datasets
        ]
        pd.concat(labels).to_parquet(folder / FILES[1], index=False)

    def _fits(self) -> Iterator[pa.RecordBatch]:
        """A batch for each fit that did not fail."""
        study = self._study
        for place in product(*map(range, study.shape[:3])):
            dataset, (_, repeat, fold) = study.datasets[place[0]], place
            rows = dataset.features.index.to_numpy(np.int32)[study.split(*place).test]
            names, n = _columns(dataset), len(rows)
            shared = dict.fromkeys(self._schema.names, pa.nulls(n, pa.float64())) | {
                "dataset": pa.repeat(pa.scalar(dataset.key, pa.string()), n),
                "repeat": np.full(n, repeat, np.int32),
                "fold": np.full(n, fold, np.int32),
                "row": rows,
            }
            for algorithm, offset in zip(study.algorithms, self._offsets[place], strict=True):
                if offset >= 0:
                    self._file.seek(offset)
                    scores = np.frombuffer(self._file.read(8 * n * len(names)), "<f8")
                    own = dict(zip(names, scores.reshape(n, -1).T, strict=True))
                    own["algorithm"] = pa.repeat(pa.scalar(algorithm.key, pa.string()), n)
                    yield pa.RecordBatch.from_pydict(shared | own, self._schema)


def _columns(dataset: Dataset) -> list[str]:
    return ["score"] if len(dataset.classes) == 2 else [f"score_{c}" for c in dataset.classes]
