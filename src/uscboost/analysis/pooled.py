"""Metrics of the counts summed over a cell's folds.

A fold in which a small class has no row right has a G-mean of 0, which drags the mean over folds
below what the recalls suggest. Summing the counts first avoids that.
"""

import numpy as np
import pandas as pd

from uscboost.analysis.remembered import remembered
from uscboost.analysis.scores import Scores
from uscboost.bench.metrics import METRICS, count_metrics
from uscboost.bench.results import CELL, Results


def pooled(results: Results) -> dict[str, pd.DataFrame]:
    """For each metric of labels, datasets by algorithms. A cell with a failed fit is NaN."""
    return remembered(results, "pooled", lambda: _pooled(results))


def _pooled(results: Results) -> dict[str, pd.DataFrame]:
    finished = Scores.of(results, "accuracy").means.notna()
    names = [
        name
        for name, m in METRICS.items()
        if m.needs == "labels" and name in results.run["metrics"]
    ]
    values = np.full((len(names), *finished.shape), np.nan)
    for dataset, rows in results.confusion.groupby(CELL[0]):
        n_classes = len(results.datasets.loc[dataset, "classes"])
        metrics = count_metrics(rows["rows"].to_numpy().reshape(-1, n_classes, n_classes))
        columns = finished.columns.get_indexer(rows["algorithm"].unique())
        values[:, finished.index.get_loc(dataset), columns] = [metrics[name] for name in names]
    return {
        name: pd.DataFrame(block, finished.index, finished.columns).where(finished)
        for name, block in zip(names, values, strict=True)
    }


def zero_folds(results: Results) -> pd.DataFrame:
    """Datasets by algorithms: the folds in which some class had no row predicted rightly."""
    scores = Scores.of(results, "gmean")
    return pd.DataFrame((scores.values == 0).sum(axis=(2, 3)), scores.datasets, scores.algorithms)
