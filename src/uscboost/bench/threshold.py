"""Choose a classifier's threshold on inner folds. Saved files refer to this module."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils import _safe_indexing
from sklearn.utils.metaestimators import available_if

from uscboost.arrays import Array
from uscboost.bench.answers import Answers
from uscboost.bench.metrics import METRICS, Counts, confusion_matrix

THRESHOLD_FOLDS = 5
# Recall, precision and specificity are left out: flagging all or nearly none is best for them.
TUNABLE = ("f1", "gmean", "mcc", "balanced_accuracy", "accuracy")
BOTH_WAYS = ("f1", "gmean", "mcc")  # stored at the default threshold, and each at its own
BOTH_WAYS_METRICS = {
    f"{name}_{way}": replace(METRICS[name], title=f"{METRICS[name].title} ({way})")
    for way in ("tuned", "default")
    for name in BOTH_WAYS
}
THRESHOLD_COLUMNS = ("threshold", *BOTH_WAYS_METRICS)
_INNER_FAILURE = (
    "An inner fit failed, so the other inner folds chose the threshold, or the default stayed "
    "if none was left."
)


class TunedThreshold(ClassifierMixin, BaseEstimator):
    """Flags the rows that score above the threshold that was best for `metric` on `splits`."""

    def __init__(self, estimator: Any, metric: str, splits: Sequence[tuple[Array, Array]]) -> None:
        self.estimator = estimator
        self.metric = metric
        self.splits = splits

    def fit(self, X: Any, y: Array) -> Self:
        # Another library's estimator may write into its input, so each fit gets a copy.
        self.estimator_ = clone(self.estimator).fit(_safe_indexing(X, np.arange(len(y))), y.copy())
        self.classes_ = np.arange(2)
        # A method that fits the whole fold is not failed for a part with too few minority rows.
        scores = held_out_scores(self.estimator, self.estimator_, X, y, self.splits, (ValueError,))
        scored = ~np.isnan(scores)
        names = {self.metric, *BOTH_WAYS}
        if np.unique(y[scored]).size == 2:
            self.thresholds_ = best_thresholds(y[scored], scores[scored], names)
        else:
            self.thresholds_ = dict.fromkeys(names, np.nan)
        self.threshold_ = self.thresholds_[self.metric]
        return self

    def predict(self, X: Any) -> Array:
        return _flagged(self._answers(X), self.threshold_)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(X)

    def columns(self, X: Any, truth: Array) -> dict[str, float]:
        """THRESHOLD_COLUMNS, for these test rows."""
        answers, columns = self._answers(X), {"threshold": self.threshold_}
        for name in BOTH_WAYS:
            tuned = _flagged(answers, self.thresholds_[name])
            for way, flagged in (("default", answers.labels), ("tuned", tuned)):
                counts = Counts.of(confusion_matrix(truth, flagged, 2))
                columns[f"{name}_{way}"] = float(METRICS[name].compute(counts))
        return columns

    def _answers(self, X: Any) -> Answers:
        return Answers(self.estimator_, X, X.shape[0], 2)


def _flagged(answers: Answers, threshold: float) -> Array:
    return answers.labels if np.isnan(threshold) else (answers.scores > threshold).astype(int)


def held_out_scores(
    unfitted: Any,
    fitted: Any,
    X: Any,
    y: Array,
    splits: Sequence[tuple[Array, Array]],
    forgiven: tuple[type[Exception], ...] = (),
) -> Array:
    """Each row's score from a model that did not train on it, or NaN if no split tests it.

    A split that raises one of the `forgiven` errors is left out, with a warning.
    """
    if isinstance(unfitted, GridSearchCV):
        unfitted = clone(unfitted.estimator).set_params(**fitted.best_params_)
    scores = np.full(len(y), np.nan)
    for train, test in splits:
        try:
            model = clone(unfitted).fit(_safe_indexing(X, train), y[train])
            scores[test] = Answers(model, _safe_indexing(X, test), len(test), 2).scores
        except forgiven as error:
            warnings.warn(f"{_INNER_FAILURE} {error}", stacklevel=1)
    return scores


def best_thresholds(truth: Array, scores: Array, metrics: set[str]) -> dict[str, float]:
    thresholds, counts = cuts(truth, scores)
    return {name: best_of(thresholds, METRICS[name].compute(counts)) for name in metrics}


def cuts(truth: Array, scores: Array) -> tuple[Array, Counts]:
    """Every threshold, midway between two scores or beyond all, and the counts that it gives.

    `truth` is the share of each row that counts as positive.
    """
    values, places = np.unique(scores, return_inverse=True)
    middles = values[:-1] / 2 + values[1:] / 2
    # Between neighbouring floats the middle may round up, and would then flag too few.
    thresholds = np.r_[-np.inf, np.where(middles < values[1:], middles, values[:-1]), np.inf]
    tn, fn = (np.r_[0, np.bincount(places, share).cumsum()] for share in (1 - truth, truth))
    fp, tp = tn[-1] - tn, fn[-1] - fn
    return thresholds, Counts(*map(np.column_stack, [(tn, tp), (fn, fp), (fp, fn), (tp, tn)]))


def best_of(thresholds: Array, merits: Array) -> float:
    """Of equally good ones, the middle one."""
    best = np.flatnonzero(merits >= merits.max() - 1e-12)
    return float(thresholds[best[len(best) // 2]])
