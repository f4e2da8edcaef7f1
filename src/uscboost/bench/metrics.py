"""Metrics from a confusion matrix and from scores.

scikit-learn has them all, but its input checks take longer than one of our small fits.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from uscboost.arrays import Array

METRICS = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "specificity": "specificity",
    "f1": "F1",
    "gmean": "G-mean",
    "balanced_accuracy": "balanced accuracy",
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
}
RECALLS = np.arange(1, 21) / 20  # where precision-recall curves are sampled


def confusion_matrix(truth: Array, predicted: Array, n_classes: int) -> Array:
    """Counts by true class (rows) and predicted class (columns)."""
    cells = np.ravel_multi_index((truth, predicted), (n_classes, n_classes))
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def count_metrics(confusions: Array) -> dict[str, Array]:
    """Metrics for a stack of confusion matrices.

    Of two classes, class 1 is positive. With more, each is positive in turn: counts are summed
    over the classes and rates averaged.
    """
    tp = np.einsum("...ii->...i", confusions)
    fn, fp = confusions.sum(axis=-1) - tp, confusions.sum(axis=-2) - tp
    total = confusions.sum(axis=(-1, -2))
    tn = total[..., None] - tp - fn - fp
    recalls = _ratio(tp, tp + fn)
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    rates = {
        "precision": _ratio(tp, tp + fp),
        "recall": recalls,
        "specificity": _ratio(tn, tn + fp),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
    }
    positives = slice(1 if tp.shape[-1] == 2 else 0, None)
    return {
        **{name: values[..., positives].sum(axis=-1) for name, values in counts.items()},
        "accuracy": tp.sum(axis=-1) / total,
        **{name: values[..., positives].mean(axis=-1) for name, values in rates.items()},
        "gmean": recalls.prod(axis=-1) ** (1 / tp.shape[-1]),
        "balanced_accuracy": recalls.mean(axis=-1),
    }


def score_metrics(truth: Array, scores: Array) -> Array:
    """ROC AUC, average precision, then the precision at each of RECALLS.

    `scores` has a column for each class, or is the positive class's alone. Classes are averaged.
    """
    if scores.ndim == 1:
        return _one_class(truth == 1, scores)
    each = [_one_class(truth == label, column) for label, column in enumerate(scores.T)]
    return np.asarray(np.mean(each, axis=0))


def class_scores(model: Any, X: Any, n_classes: int) -> Array:
    """The finest ranking of the rows that the model offers."""
    if hasattr(model, "decision_function"):
        scores = np.asarray(model.decision_function(X), float)
    elif hasattr(model, "predict_proba"):
        scores = np.asarray(model.predict_proba(X), float)
    else:
        scores = np.eye(n_classes)[np.asarray(model.predict(X), int)]
    if np.isnan(scores).any():
        raise ValueError("The model's scores hold NaN.")
    return scores[:, -1] if n_classes == 2 and scores.ndim == 2 else scores


def scorer(metric: str, n_classes: int) -> Callable[[Any, Any, Array], float]:
    """One of METRICS in the form that GridSearchCV takes."""
    return partial(_score, metric, n_classes)


def _score(metric: str, n_classes: int, model: Any, X: Any, truth: Array) -> float:
    if metric in ("roc_auc", "average_precision"):
        return float(
            score_metrics(truth, class_scores(model, X, n_classes))[int(metric != "roc_auc")]
        )
    return float(count_metrics(confusion_matrix(truth, model.predict(X), n_classes))[metric])


def _one_class(is_positive: Array, scores: Array) -> Array:
    positives, everyone = np.sort(scores[is_positive])[::-1], np.sort(scores)
    n, n_positive = len(everyone), len(positives)
    # With each positive's score as the threshold, count the rows at it or above, and just above.
    flagged = n - everyone.searchsorted(positives, "left")
    above = n - everyone.searchsorted(positives, "right")
    hits = (-positives).searchsorted(-positives, "right")
    hits_above = (-positives).searchsorted(-positives, "left")
    inversions = ((flagged - hits) + (above - hits_above)).sum() / 2
    precisions = hits / flagged
    sampled = precisions[np.ceil(RECALLS * n_positive - 1e-9).astype(int) - 1]
    roc_auc = 1 - inversions / (n_positive * (n - n_positive))
    return np.concatenate([[roc_auc, precisions.sum() / n_positive], sampled])


def _ratio(part: Array, whole: Array) -> Array:
    """0 where there is nothing to divide."""
    return np.asarray(part / np.maximum(whole, 1))
