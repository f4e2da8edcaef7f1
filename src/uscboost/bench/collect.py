"""Gather the outcomes of a study's fits into frames."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from uscboost.bench.evaluate import Failure, Outcome
from uscboost.bench.fingerprint import versions
from uscboost.bench.metrics import METRICS, RECALLS, count_metrics
from uscboost.bench.results import CELL, COLUMNS, FIT, FORMAT, Results
from uscboost.bench.study import Job, Study
from uscboost.data.dataset import Dataset

_COUNTS = ["n_rounds", "tp", "fp", "fn", "tn"]


def collect(study: Study, outcomes: Mapping[Job, Outcome | Failure]) -> Results:
    fits = _fit_frame(study, outcomes)
    ok = fits[fits["status"] == "ok"]
    datasets = {dataset.key: dataset for dataset in study.datasets}
    counted = [
        pd.DataFrame(count_metrics(np.array(rows["confusion"].tolist())), rows.index)
        for _, rows in ok.groupby("dataset")
    ]
    measured = fits.join(pd.concat(counted)) if counted else fits
    folds = measured.reindex(columns=[*FIT, "status", *_COUNTS, *METRICS])
    folds = folds.astype(dict.fromkeys(_COUNTS, "Int64") | dict.fromkeys(METRICS, float))
    if any(algorithm.grid for algorithm in study.algorithms):
        folds["tuned"] = fits["tuned"]
    if any("noise" in dataset.settings for dataset in study.datasets):
        noise = {key: dataset.settings.get("noise", 0.0) for key, dataset in datasets.items()}
        folds["noise"] = fits["dataset"].map(noise)
    timings = ok[COLUMNS["timings"]].astype({"rows_fitted": "Int64", "cached": bool})
    noted = fits[fits["warning"] != ""].rename(columns={"warning": "message"})
    noted["kind"] = np.where(noted["status"] == "ok", "warning", "error")
    messages = noted[COLUMNS["messages"]]
    return Results(_describe(study), folds, timings, messages, *_per_cell(ok, datasets))


def _fit_frame(study: Study, outcomes: Mapping[Job, Outcome | Failure]) -> pd.DataFrame:
    """A row for each fit, sorted. A failure's message stands in `warning`."""
    blank = Outcome._make([None] * len(Outcome._fields))
    rows = [
        (
            study.datasets[job.dataset].key,
            study.algorithms[job.algorithm].key,
            job.repeat,
            job.fold,
            "ok" if isinstance(outcome, Outcome) else "failed",
            *(outcome if isinstance(outcome, Outcome) else blank._replace(warning=outcome.message)),
        )
        for job, outcome in outcomes.items()
    ]
    frame = pd.DataFrame(rows, columns=[*FIT, "status", *Outcome._fields])
    return frame.sort_values(FIT, ignore_index=True)


def _per_cell(
    ok: pd.DataFrame, datasets: Mapping[str, Dataset]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Confusion counts summed, and precision-recall curves averaged, over a cell's fits."""
    counts: list[tuple[Any, ...]] = []
    points: list[tuple[Any, ...]] = []
    confusions, precisions = ok["confusion"].to_numpy(), ok["precisions"].to_numpy()
    for cell, rows in sorted(ok.groupby(CELL).indices.items()):
        names = [str(name) for name in datasets[cell[0]].classes]
        total = np.sum(confusions[rows].tolist(), axis=0)
        counts += [(*cell, names[i], names[j], count) for (i, j), count in np.ndenumerate(total)]
        curve = np.mean(precisions[rows].tolist(), axis=0)
        points += [(*cell, *point) for point in zip(RECALLS, curve, strict=True)]
    return (
        pd.DataFrame(counts, columns=COLUMNS["confusion"]),
        pd.DataFrame(points, columns=COLUMNS["curves"]),
    )


def _describe(study: Study) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "experiment": study.experiment,
        "protocol": asdict(study.protocol),
        "metric": study.metric,
        "versions": versions(study.algorithms),
        "datasets": [dataset.describe() for dataset in study.datasets],
        "algorithms": [algorithm.describe() for algorithm in study.algorithms],
    }
