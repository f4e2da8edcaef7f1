"""What some runs measure of a fit beyond its metrics. Each is a kind of row in details.csv."""

from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.stats.contingency import crosstab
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


def resamples(
    metric: Metric, truth: Array, groups: Array | None, answers: Answers, seed: int
) -> dict[str, float]:
    """The metric on bootstrap samples of the test rows. One seed gives one set of them."""
    rng, values = np.random.default_rng(seed), {}
    samples = _by_class(truth, rng) if groups is None else _by_group(truth, groups, rng)
    for draw, rows in enumerate(islice(samples, _RESAMPLES)):
        drawn: Any = SimpleNamespace(model=answers.model, n_classes=answers.n_classes)
        needed = "X" if metric.needs == "model" else metric.needs
        setattr(drawn, needed, _safe_indexing(getattr(answers, needed), rows))
        values[str(draw)] = metric.measure(truth[rows], drawn)
    return values


def _by_class(truth: Array, rng: np.random.Generator) -> Iterator[Array]:
    of_class = [np.flatnonzero(truth == label) for label in np.unique(truth)]
    while True:
        yield np.concatenate([rng.choice(rows, len(rows)) for rows in of_class])


def _by_group(truth: Array, groups: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Groups, and then their rows. Groups alone would show no luck at all where there is one."""
    groups = np.unique(groups, return_inverse=True)[1]
    held = crosstab(groups, truth).count > 0  # a group stands in for one with the same classes
    like_groups, like_rows = _Peers(held), _Peers(np.c_[groups, truth])
    while True:
        times = np.bincount(like_groups.draw(np.arange(len(held)), rng), minlength=len(held))
        yield like_rows.draw(np.repeat(np.arange(len(truth)), times[groups]), rng)


class _Peers:
    """The rows of a table that are equal."""

    def __init__(self, table: Array) -> None:
        _, kinds, sizes = np.unique(table, axis=0, return_inverse=True, return_counts=True)
        kinds = kinds.ravel()  # NumPy 2.0.0 gives a column
        self._order, ends = np.argsort(kinds, kind="stable"), np.cumsum(sizes)[kinds]
        self._spans = np.array([ends - sizes[kinds], ends])

    def draw(self, rows: Array, rng: np.random.Generator) -> Array:
        """A random peer for each."""
        return np.asarray(self._order[rng.integers(*self._spans[:, rows])])
