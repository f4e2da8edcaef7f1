"""Gather the outcomes of a study's fits into frames. Of each fit, one row stays in memory."""

from typing import Any

import numpy as np
import pandas as pd

from uscboost.bench.code import study_modules, versions
from uscboost.bench.evaluate import Failure, Outcome
from uscboost.bench.metrics import RECALLS, count_metrics
from uscboost.bench.results import COLUMNS, DETAILS, FIT, FORMAT, Results
from uscboost.bench.row_scores import RowScores
from uscboost.bench.study import Job, Study
from uscboost.bench.threshold import BOTH_WAYS_METRICS, THRESHOLD_COLUMNS

_COUNTS = ["n_rounds", "tp", "fp", "fn", "tn"]
_NUMBERS = ["n_rounds", "rows_fitted", "fit_seconds", "predict_seconds", "cached"]
_UNIT = 10_000  # precisions are summed as whole numbers, so that the order of fits moves no digit


class Collector:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._metrics = study.metrics(study.datasets[0])
        self._of_thresholds = list(THRESHOLD_COLUMNS) if study.threshold == "tuned" else []
        self._of_thresholds += ["threshold"] * bool(study.goal)
        self._details: dict[Job, dict[str, dict[str, float]]] = {}
        self._measured = [name for name, m in self._metrics.items() if m.needs != "labels"]
        self._measured += self._of_thresholds
        self.done = np.zeros(study.shape, bool)
        self._ok = np.zeros(study.shape, bool)
        self._numbers = np.full((*study.shape, len(_NUMBERS) + len(self._measured)), np.nan)
        self._confusions = [
            np.zeros((*study.shape[1:], len(data.classes), len(data.classes)), np.int32)
            for data in study.datasets
        ]
        self._precisions = np.zeros((len(study.datasets), len(study.algorithms), len(RECALLS)))
        self._texts: dict[str, dict[Job, str]] = {"message": {}, "tuned": {}}
        self._scores = RowScores(study) if study.keep_scores else None

    def add(self, job: Job, outcome: Outcome | Failure) -> None:
        if self.done[job]:  # runs that share a cache may both have stored it
            return
        self.done[job] = True
        if isinstance(outcome, Failure):
            self._texts["message"][job] = outcome.message
            return
        self._ok[job] = True
        self._numbers[job] = [
            *(getattr(outcome, name) for name in _NUMBERS),
            *(outcome.metrics[name] for name in self._measured),
        ]
        self._confusions[job.dataset][job[1:]] = outcome.confusion
        self._precisions[job.dataset, job.algorithm] += np.rint(
            _UNIT * np.array(outcome.precisions)
        )
        for name, text in (("message", outcome.warning), ("tuned", outcome.tuned)):
            if text:
                self._texts[name][job] = text
        if outcome.details:
            self._details[job] = outcome.details
        if self._scores:
            self._scores.add(job, outcome.scores)

    def results(self) -> Results:
        study, fits = self._study, self._fits()
        ok = fits["status"] == "ok"
        folds = fits[[*FIT, "status", *_COUNTS, *self._metrics, *self._of_thresholds]].copy()
        if any(algorithm.grid for algorithm in study.algorithms):
            folds["tuned"] = fits["tuned"]
        if any("noise" in dataset.settings for dataset in study.datasets):
            noise = {data.key: data.settings.get("noise", 0.0) for data in study.datasets}
            folds["noise"] = fits["dataset"].map(noise)
        timings = fits.loc[ok, COLUMNS["timings"]].astype({"rows_fitted": "Int64", "cached": bool})
        fits["kind"] = np.where(ok, "warning", "error")
        messages = fits.loc[fits["message"] != "", COLUMNS["messages"]]
        frames = folds, timings, messages, *self._cells()
        return Results(self._describe(), *frames, self._scores, self._detail_rows())

    def _detail_rows(self) -> pd.DataFrame:
        datasets, algorithms = self._study.datasets, self._study.algorithms
        rows = [
            (datasets[job.dataset].key, algorithms[job.algorithm].key, *job[1:3], kind, *entry)
            for job, kinds in sorted(self._details.items())
            for kind, values in kinds.items()
            for entry in values.items()
        ]
        return pd.DataFrame(rows, columns=DETAILS)

    def _fits(self) -> pd.DataFrame:
        """A row for each fit, sorted."""
        study, ok = self._study, self._ok.ravel()
        keys = [[entry.key for entry in kind] for kind in (study.datasets, study.algorithms)]
        axes = [keys[0], range(study.cv.repeats), range(study.cv.folds), keys[1]]
        names = ["dataset", "repeat", "fold", "algorithm"]
        fits = pd.MultiIndex.from_product(axes, names=names).to_frame(index=False)
        fits["status"] = np.where(ok, "ok", "failed")
        fits[[*_NUMBERS, *self._measured]] = self._numbers.reshape(study.size, -1)
        counted = [
            count_metrics(stack.astype(np.int64), self._metrics) for stack in self._confusions
        ]
        for name in counted[0]:
            fits[name] = np.where(ok, np.concatenate([c[name].ravel() for c in counted]), np.nan)
        for name, texts in self._texts.items():
            column = np.full(study.shape, "", object)
            for job, text in texts.items():
                column[job] = text
            fits[name] = column.ravel()
        return fits.astype(dict.fromkeys(_COUNTS, "Int64")).sort_values(FIT, ignore_index=True)

    def _cells(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Confusion counts summed, and precision-recall curves averaged, over a cell's fits."""
        datasets, algorithms = self._study.datasets, self._study.algorithms
        finished = self._ok.sum(axis=(1, 2))
        cells = {(datasets[i].key, algorithms[j].key): (i, j) for i, j in np.argwhere(finished)}
        counts: list[tuple[Any, ...]] = []
        points: list[tuple[Any, ...]] = []
        for cell, (i, j) in sorted(cells.items()):
            names = [str(name) for name in datasets[i].classes]
            total = self._confusions[i][:, :, j].sum(axis=(0, 1), dtype=np.int64)
            counts += [(*cell, names[t], names[p], n) for (t, p), n in np.ndenumerate(total)]
            curve = self._precisions[i, j] / (_UNIT * finished[i, j])
            points += [(*cell, *point) for point in zip(RECALLS, curve, strict=True)]
        return (
            pd.DataFrame(counts, columns=COLUMNS["confusion"]),
            pd.DataFrame(points, columns=COLUMNS["curves"]),
        )

    def _describe(self) -> dict[str, Any]:
        study = self._study
        metrics = self._metrics | (BOTH_WAYS_METRICS if study.threshold == "tuned" else {})
        return {
            "format": FORMAT,
            "experiment": study.experiment,
            "protocol": study.cv.describe() | {"threshold": study.threshold},
            "metric": study.metric,
            "goal": str(study.goal or ""),
            "metrics": {name: metric.describe() for name, metric in metrics.items()},
            "versions": versions(study_modules(study)),
            "datasets": study.described_datasets(),
            "algorithms": [algorithm.describe() for algorithm in study.algorithms],
        }
