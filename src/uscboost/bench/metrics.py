"""The metrics: each is one entry that knows its input and its direction.

scikit-learn has them all, but its input checks take longer than one of our small fits.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from uscboost.arrays import Array
from uscboost.bench.answers import Answers

RECALLS = np.arange(1, 21) / 20  # where precision-recall curves are sampled


class Counts(NamedTuple):
    """Each class against the rest, on the last axis. Any other axes are a stack of fits."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @classmethod
    def of(cls, confusions: Array) -> "Counts":
        tp = np.einsum("...ii->...i", confusions)
        fn, fp = confusions.sum(axis=-1) - tp, confusions.sum(axis=-2) - tp
        return cls(tp, fp, fn, confusions.sum(axis=(-1, -2))[..., None] - tp - fn - fp)

    @property
    def recalls(self) -> Array:
        return _ratio(self.tp, self.tp + self.fn)


@dataclass(frozen=True)
class Metric:
    """What `compute` takes depends on what the metric needs.

    labels: `Counts`. scores, probabilities: the true classes and those. model: the model, X and
    the true classes, as a scikit-learn scorer does.
    """

    title: str
    needs: Literal["labels", "scores", "probabilities", "model"]
    compute: Callable[..., Any]
    higher_is_better: bool = True

    def measure(self, truth: Array, answers: Answers) -> float:
        """NaN if the model does not offer what the metric needs."""
        if self.needs == "model":
            return float(self.compute(answers.model, answers.X, truth))
        if self.needs == "labels":
            confusion = confusion_matrix(truth, answers.labels, answers.n_classes)
            return float(self.compute(Counts.of(confusion)))
        given = answers.scores if self.needs == "scores" else answers.probabilities
        return np.nan if given is None else float(self.compute(truth, given))

    def describe(self) -> dict[str, Any]:
        """The entry in run.json."""
        return {"title": self.title, "higher_is_better": self.higher_is_better}


def confusion_matrix(truth: Array, predicted: Array, n_classes: int) -> Array:
    """Counts by true class (rows) and predicted class (columns)."""
    cells = np.ravel_multi_index((truth, predicted), (n_classes, n_classes))
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def count_metrics(
    confusions: Array, metrics: Mapping[str, Metric] | None = None
) -> dict[str, Array]:
    """The four counts and each metric of labels, for a stack of confusion matrices."""
    counts = Counts.of(confusions)
    summed = {name: _positives(each).sum(axis=-1) for name, each in counts._asdict().items()}
    of_labels = {name: m for name, m in (metrics or METRICS).items() if m.needs == "labels"}
    return summed | {name: metric.compute(counts) for name, metric in of_labels.items()}


def precision_curve(truth: Array, scores: Array) -> Array:
    """The precision at which each of RECALLS is first reached."""

    def one_class(is_positive: Array, column: Array) -> Any:
        precisions = _precisions(is_positive, column)
        return precisions[np.ceil(RECALLS * len(precisions) - 1e-9).astype(int) - 1]

    return _over_classes(one_class, truth, scores)


def _accuracy(counts: Counts) -> Array:
    return _ratio(counts.tp.sum(axis=-1), (counts.tp + counts.fn).sum(axis=-1))


def _precision(counts: Counts) -> Array:
    return _mean_rate(counts.tp, counts.tp + counts.fp)


def _recall(counts: Counts) -> Array:
    return _mean_rate(counts.tp, counts.tp + counts.fn)


def _specificity(counts: Counts) -> Array:
    return _mean_rate(counts.tn, counts.tn + counts.fp)


def _f1(counts: Counts) -> Array:
    return _mean_rate(2 * counts.tp, 2 * counts.tp + counts.fp + counts.fn)


def _gmean(counts: Counts) -> Array:
    return np.asarray(counts.recalls.prod(axis=-1) ** (1 / counts.tp.shape[-1]))


def _balanced_accuracy(counts: Counts) -> Array:
    return np.asarray(counts.recalls.mean(axis=-1))


def _mcc(counts: Counts) -> Array:
    true, called = 1.0 * (counts.tp + counts.fn), 1.0 * (counts.tp + counts.fp)
    rows = true.sum(axis=-1)
    covariance = rows * counts.tp.sum(axis=-1) - (true * called).sum(axis=-1)
    spreads = (rows**2 - (true**2).sum(axis=-1)) * (rows**2 - (called**2).sum(axis=-1))
    return _ratio(covariance, np.sqrt(spreads))


def _roc_auc(truth: Array, scores: Array) -> Array:
    def one_class(is_positive: Array, column: Array) -> float:
        positives, negatives = np.sort(column[is_positive]), np.sort(column[~is_positive])
        below = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
        return float(below.sum() / (2 * len(positives) * len(negatives)))

    return _over_classes(one_class, truth, scores)


def _average_precision(truth: Array, scores: Array) -> Array:
    return _over_classes(lambda *one_class: _precisions(*one_class).mean(), truth, scores)


def _brier(truth: Array, probabilities: Array) -> float:
    """As in scikit-learn: summed over the classes, and halved if there are two."""
    n_classes = probabilities.shape[1]
    squares = ((probabilities - np.eye(n_classes)[truth]) ** 2).sum() / len(truth)
    return float(squares / 2 if n_classes == 2 else squares)


def _log_loss(truth: Array, probabilities: Array) -> float:
    of_truth, tiny = probabilities[np.arange(len(truth)), truth], np.finfo(float).eps
    return float(-np.log(of_truth.clip(tiny, 1 - tiny)).mean())


METRICS = {
    "accuracy": Metric("accuracy", "labels", _accuracy),
    "precision": Metric("precision", "labels", _precision),
    "recall": Metric("recall", "labels", _recall),
    "specificity": Metric("specificity", "labels", _specificity),
    "f1": Metric("F1", "labels", _f1),
    "gmean": Metric("G-mean", "labels", _gmean),
    "balanced_accuracy": Metric("balanced accuracy", "labels", _balanced_accuracy),
    "roc_auc": Metric("ROC AUC", "scores", _roc_auc),
    "average_precision": Metric("average precision", "scores", _average_precision),
    "mcc": Metric("MCC", "labels", _mcc),
    "brier": Metric("Brier score", "probabilities", _brier, higher_is_better=False),
    "log_loss": Metric("log loss", "probabilities", _log_loss, higher_is_better=False),
}
# For hints, in small letters alone. By spelling, sensitivity would be taken for specificity.
SYNONYMS = {
    **dict.fromkeys(["ap", "aucpr", "aupr", "auprc", "prauc"], "average_precision"),
    **dict.fromkeys(["aucroc", "auroc"], "roc_auc"),
    **dict.fromkeys(["sensitivity", "tpr"], "recall"),
    "ppv": "precision",
    "tnr": "specificity",
}


def scorer(metric: str, n_classes: int) -> Callable[[Any, Any, Array], float]:
    """One of METRICS in the form that GridSearchCV takes, in which higher is always better."""
    return partial(_score, metric, n_classes)


def _score(metric: str, n_classes: int, model: Any, X: Any, truth: Array) -> float:
    """Saved models that were tuned name this function."""
    entry = METRICS[metric]
    value = entry.measure(truth, Answers(model, X, len(truth), n_classes))
    return value if entry.higher_is_better else -value


def _over_classes(measure: Callable[[Array, Array], Any], truth: Array, scores: Array) -> Array:
    """`scores` is the positive class's alone, or has a column for each class."""
    if scores.ndim == 1:
        return np.asarray(measure(truth == 1, scores))
    each = [measure(truth == label, column) for label, column in enumerate(scores.T)]
    return np.asarray(np.mean(each, axis=0))


def _precisions(is_positive: Array, scores: Array) -> Array:
    """With each positive row's score as the threshold, from the highest down."""
    positives = np.sort(-scores[is_positive])
    flagged = np.sort(-scores).searchsorted(positives, "right")
    return np.asarray(positives.searchsorted(positives, "right") / flagged)


def _positives(by_class: Array) -> Array:
    """Of two classes, class 1 is positive. With more, each is positive in turn."""
    return by_class[..., 1:] if by_class.shape[-1] == 2 else by_class


def _mean_rate(part: Array, whole: Array) -> Array:
    return np.asarray(_positives(_ratio(part, whole)).mean(axis=-1))


def _ratio(part: Array, whole: Array) -> Array:
    """0 where there is nothing to divide."""
    return np.asarray(part / np.maximum(whole, 1))
