"""What some runs measure of a fit beyond its metrics. Each is a kind of row in details.csv."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.inspection import permutation_importance
from sklearn.utils import _safe_indexing

from uscboost.arrays import Array
from uscboost.bench.answers import Answers
from uscboost.bench.metrics import Metric, scorer

MOST_SHUFFLED = 200  # columns, since each takes a pass over the whole table
_ROWS_SHUFFLED = 1000  # of each class
_RESAMPLES = 300


def importances(model: Any, X: Any, truth: Array, seed: int) -> dict[str, float]:
    """How far ROC AUC falls when each column is shuffled among the test rows."""
    if X.shape[1] > MOST_SHUFFLED or not hasattr(X, "columns"):
        return {}
    rng = np.random.default_rng(seed)
    of_class = [rng.permutation(np.flatnonzero(truth == label)) for label in (0, 1)]
    # Each class in its own share, or the shuffled values would not be the table's.
    rows = np.concatenate(
        [
            rows[: max(_ROWS_SHUFFLED // 10, len(rows) * 2 * _ROWS_SHUFFLED // len(truth))]
            for rows in of_class
        ]
    )
    found = permutation_importance(
        model,
        _safe_indexing(X, rows),
        truth[rows],
        scoring=scorer("roc_auc", 2),
        n_repeats=1,
        random_state=seed,
    )
    return dict(zip(map(str, X.columns), found.importances_mean.tolist(), strict=True))


def resamples(metric: Metric, truth: Array, answers: Answers, seed: int) -> dict[str, float]:
    """The metric on bootstrap samples of each class's test rows. One seed gives one set of them."""
    rng, values = np.random.default_rng(seed), {}
    of_class = [np.flatnonzero(truth == label) for label in range(answers.n_classes)]
    for draw in range(_RESAMPLES):
        rows = np.concatenate([rng.choice(rows, len(rows)) for rows in of_class])
        drawn: Any = SimpleNamespace(model=answers.model, n_classes=answers.n_classes)
        needed = "X" if metric.needs == "model" else metric.needs
        setattr(drawn, needed, _safe_indexing(getattr(answers, needed), rows))
        values[str(draw)] = metric.measure(truth[rows], drawn)
    return values
