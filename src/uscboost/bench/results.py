"""What a run measured, and its files. docs/results-folder.md describes the format."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.csv_text import read_csv, write_csv
from uscboost.errors import InputError

FORMAT = 1
CELL = ["dataset", "algorithm"]
FIT = [*CELL, "repeat", "fold"]
COLUMNS = {  # of each file, at the least
    "folds": [*FIT, "status", "n_rounds", "tp", "fp", "fn", "tn", "f1", "average_precision"],
    "timings": [*FIT, "fit_seconds", "predict_seconds", "rows_fitted", "cached"],
    "messages": [*FIT, "kind", "message"],
    "confusion": [*CELL, "truth", "predicted", "rows"],
    "curves": [*CELL, "recall", "precision"],
}
_TEXT = [*CELL, "status", "kind", "message", "truth", "predicted", "tuned"]


@dataclass(frozen=True, eq=False)
class Results:
    run: dict[str, Any]  # run.json
    folds: pd.DataFrame
    timings: pd.DataFrame
    messages: pd.DataFrame  # errors and warnings
    confusion: pd.DataFrame
    curves: pd.DataFrame

    @cached_property
    def datasets(self) -> pd.DataFrame:
        return pd.DataFrame(self.run["datasets"]).set_index("key")

    @cached_property
    def algorithms(self) -> pd.DataFrame:
        return pd.DataFrame(self.run["algorithms"]).set_index("key")

    @property
    def failures(self) -> pd.DataFrame:
        return self.messages[self.messages["kind"] == "error"]

    def write_frames(self, folder: Path) -> None:
        for name in COLUMNS:
            digits = {"timings": 5, "curves": 4}.get(name, 12)
            write_csv(getattr(self, name), folder / f"{name}.csv", digits)

    @classmethod
    def read(cls, folder: Path) -> "Results":
        return cls.with_frames(read_run(folder), folder)

    @classmethod
    def with_frames(cls, run: dict[str, Any], folder: Path) -> "Results":
        frames = {name: _read_frame(folder / f"{name}.csv") for name in COLUMNS}
        return cls(run, **frames)


def read_run(folder: Path) -> dict[str, Any]:
    file = folder / "run.json"
    try:
        run = dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{folder} is not a results folder: it has no run.json.") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged: {error}.") from error
    if run.get("format") != FORMAT:
        raise InputError(
            f"{file} has format {run.get('format')}, and this uscboost reads format {FORMAT}. "
            "If a newer one wrote it, upgrade."
        )
    if lacking := {"datasets", "algorithms", "protocol", "metric", "files"} - run.keys():
        raise InputError(f"{file} is damaged: it lacks {', '.join(sorted(lacking))}.")
    return run


def _read_frame(file: Path) -> pd.DataFrame:
    mend = f"`uscboost run --config-path {file.parent}` makes it again."
    try:
        frame = read_csv(file, _TEXT)
    except FileNotFoundError as error:
        raise InputError(f"{file} is missing. {mend}") from error
    except ValueError as error:
        raise InputError(f"{file} is damaged: {str(error).strip()}. {mend}") from error
    if lacking := [name for name in COLUMNS[file.stem] if name not in frame]:
        raise InputError(f"{file} was changed: it has no column '{lacking[0]}'. {mend}")
    return frame
