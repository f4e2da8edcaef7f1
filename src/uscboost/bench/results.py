"""What a run measured, and its files. docs/results-folder.md describes the format."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from uscboost.bench.metrics import METRICS
from uscboost.bench.row_scores import FILES, RowScores
from uscboost.csv_text import read_csv, write_csv
from uscboost.errors import NEXT_WARNING, InputError, cut_short

FORMAT = 2
CELL = ["dataset", "algorithm"]
FIT = [*CELL, "repeat", "fold"]
COLUMNS = {  # of each file, at the least
    "folds": [*FIT, "status", "n_rounds", "tp", "fp", "fn", "tn", "f1", "average_precision"],
    "timings": [*FIT, "fit_seconds", "predict_seconds", "rows_fitted", "cached"],
    "messages": [*FIT, "kind", "message"],
    "confusion": [*CELL, "truth", "predicted", "rows"],
    "curves": [*CELL, "recall", "precision"],
}
DETAILS = [*FIT, "kind", "name", "value"]  # details.csv, which only some runs have
_TEXT = [*CELL, "status", "kind", "message", "truth", "predicted", "tuned"]
RESERVED_COLUMNS = {"noise", "mean_rank", "title", "budget", *_TEXT}.union(*COLUMNS.values())


@dataclass(frozen=True, eq=False)
class Results:
    run: dict[str, Any]  # run.json
    folds: pd.DataFrame
    timings: pd.DataFrame
    messages: pd.DataFrame  # errors and warnings
    confusion: pd.DataFrame
    curves: pd.DataFrame
    row_scores: RowScores | None = None  # of a run that has just been fitted
    details: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=DETAILS))
    folder: Path | None = None  # from which it was read

    @cached_property
    def datasets(self) -> pd.DataFrame:
        return pd.DataFrame(self.run["datasets"]).set_index("key")

    @cached_property
    def algorithms(self) -> pd.DataFrame:
        return pd.DataFrame(self.run["algorithms"]).set_index("key")

    @cached_property
    def metric_titles(self) -> dict[str, str]:
        return {name: metric["title"] for name, metric in self.run["metrics"].items()}

    @property
    def has_tuned_thresholds(self) -> bool:
        """By `threshold=tuned`. A goal chooses its own."""
        return bool(self.run["protocol"].get("threshold") == "tuned")

    @property
    def failures(self) -> pd.DataFrame:
        return self.messages[self.messages["kind"] == "error"]

    @property
    def warnings(self) -> pd.DataFrame:
        return self.messages[self.messages["kind"] == "warning"]

    @property
    def each_warning(self) -> pd.DataFrame:
        """A row for each, where `warnings` has one for each fit."""
        texts = self.warnings["message"].str.split(NEXT_WARNING, regex=False)
        return self.warnings.assign(message=texts).explode("message")

    def of_first(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows of the first dataset, which a goal's answer is about. Its variants follow it."""
        return frame[frame["dataset"] == self.datasets.index[0]]

    def detail(self, kind: str) -> pd.DataFrame:
        return self.details[self.details["kind"] == kind]

    @property
    def late_failures(self) -> dict[str, str]:
        """The cause, for each algorithm that finished every fold but failed on all rows."""
        causes, in_folds = self.run.get("failed_on_all_rows", {}), set(self.failures["algorithm"])
        return {key: cause for key, cause in causes.items() if key not in in_folds}

    @property
    def late_warnings(self) -> list[str]:
        """Those from fitting a goal's model to use, which is in no fold."""
        return [
            f"Fitting the model to use gave a warning: {cut_short(text)}"
            for text in self.run.get("decision", {}).get("warnings", [])
        ]

    def test_rows(self, algorithm: str) -> pd.DataFrame:
        """The first dataset's `score`, `label` and any `group`, of results read from a folder."""
        assert self.folder
        scores, labels = (self.folder / name for name in FILES)
        if not (scores.exists() and labels.exists()):
            raise InputError(f"{self.folder} lacks its scores. Run it again to make them.")
        own = pd.read_parquet(scores, filters=[("algorithm", "==", algorithm)])
        return self.of_first(own).merge(pd.read_parquet(labels))

    def write_frames(self, folder: Path) -> None:
        for name in COLUMNS:
            digits = {"timings": 5, "curves": 4}.get(name, 12)
            write_csv(getattr(self, name), folder / f"{name}.csv", digits)
        if len(self.details):
            write_csv(self.details, folder / "details.csv")
        if self.row_scores:
            self.row_scores.write(folder)

    @classmethod
    def read(cls, folder: Path) -> "Results":
        return cls.with_frames(_upgraded(read_run(folder)), folder)

    @classmethod
    def with_frames(cls, run: dict[str, Any], folder: Path) -> "Results":
        frames = {name: _read_frame(folder / f"{name}.csv") for name in COLUMNS}
        if (folder / "details.csv").exists() and "details.csv" in run["files"]:
            frames["details"] = read_csv(folder / "details.csv", [*_TEXT, "name"])
        return cls(run, **frames, folder=folder)


def read_run(folder: Path) -> dict[str, Any]:
    file = folder / "run.json"
    try:
        run = dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{folder} is not a results folder: it has no run.json.") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged: {error}.") from error
    if run.get("format") not in range(1, FORMAT + 1):
        raise InputError(
            f"{file} has format {run.get('format')}, and this uscboost reads up to {FORMAT}. "
            "If a newer one wrote it, upgrade."
        )
    if lacking := {"datasets", "algorithms", "protocol", "metric", "files"} - run.keys():
        raise InputError(f"{file} is damaged: it lacks {', '.join(sorted(lacking))}.")
    return run


def _upgraded(run: dict[str, Any]) -> dict[str, Any]:
    """With what later formats added. The stored file stays as it is."""
    if run["format"] > 1:
        return run
    measured = "accuracy precision recall specificity f1 gmean balanced_accuracy roc_auc".split()
    metrics = {name: METRICS[name].describe() for name in [*measured, "average_precision"]}
    added = {"test_to_train": 1 / (run["protocol"]["folds"] - 1), "validation": "", "dated": ""}
    datasets = [
        # Of the datasets that have a status, only OpenML's copies have notes.
        entry | added | {"mirrored": bool(entry["status"] and entry["notes"])}
        for entry in run["datasets"]
    ]
    return run | {"metrics": metrics, "datasets": datasets}


def _read_frame(file: Path) -> pd.DataFrame:
    advice = f"`uscboost run --config-path {file.parent}` makes it again."
    try:
        frame = read_csv(file, _TEXT)
    except FileNotFoundError as error:
        raise InputError(f"{file} is missing. {advice}") from error
    except ValueError as error:
        raise InputError(f"{file} is damaged: {str(error).strip()}. {advice}") from error
    if lacking := [name for name in COLUMNS[file.stem] if name not in frame]:
        raise InputError(f"{file} was changed: it has no column '{lacking[0]}'. {advice}")
    return frame
