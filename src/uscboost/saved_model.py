"""A fitted pipeline from raw rows to the user's own labels. Saved files refer to this module."""

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from threadpoolctl import threadpool_limits

from uscboost.analysis.decision import recommended
from uscboost.analysis.standing import standing
from uscboost.arrays import Array
from uscboost.bench.decision import Decision
from uscboost.bench.results import Results
from uscboost.bench.splits import INNER_FOLDS, stratified
from uscboost.bench.study import Study
from uscboost.bench.threshold import THRESHOLD_FOLDS, TunedThreshold
from uscboost.bench.training import Training
from uscboost.data.dataset import class_numbers, has_merged
from uscboost.data.encoder import Encoder, Form
from uscboost.data.raw_columns import RawColumns as RawColumns  # older files look for it here
from uscboost.errors import distinct_warnings


def _inner_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "estimator_", self.estimator), method)


def _redraw_inner_folds(model: Any, labels: Array) -> None:
    """A comparison's tuners hold theirs as row numbers, which suit no table of another length."""

    def fitting(splits: Sequence[Any], folds: int) -> Sequence[Any]:
        if max(np.max(rows) for split in splits for rows in split) + 1 == len(labels):
            return splits
        return stratified(labels, None, int(np.bincount(labels).min().clip(2, folds)), seed=0)

    if isinstance(model, TunedThreshold):
        model.splits, model = fitting(model.splits, THRESHOLD_FOLDS), model.estimator
    if isinstance(model, GridSearchCV) and isinstance(model.cv, list):
        model.cv = fitting(model.cv, INNER_FOLDS)


class OwnLabels(ClassifierMixin, BaseEstimator):
    """Fits on places in `labels`, as the comparison did, and answers with the labels."""

    def __init__(self, estimator: Any, labels: Sequence[Any]) -> None:
        self.estimator = estimator
        self.labels = labels

    def fit(self, X: Any, y: Any) -> Self:
        places, model = class_numbers(y, list(self.labels)), clone(self.estimator)
        _redraw_inner_folds(model, places)
        return self.holding(model.fit(X, places))

    def holding(self, fitted: Any) -> Self:
        self.classes_, self._order = np.unique(np.asarray(self.labels), return_index=True)
        self.estimator_ = fitted
        return self

    @property
    def threshold_(self) -> float:
        """Of the positive class's probability."""
        return self._decision().threshold

    @threshold_.setter
    def threshold_(self, value: float) -> None:
        if not 0 <= value <= 1:
            raise ValueError(f"The threshold is a probability, from 0 to 1, and not {value}.")
        self._decision().threshold = float(value)

    def _decision(self) -> Decision:
        if not isinstance(self.estimator_, Decision):
            raise AttributeError("Only a model that was chosen for a goal has a threshold_.")
        return self.estimator_

    def predict(self, X: Any) -> Array:
        places = np.asarray(self.estimator_.predict(X)).astype(int).ravel()
        return np.asarray(np.take(self.labels, places))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A label that was merged counts as its class."""
        if has_merged(classes := list(self.labels)):
            y = np.take(classes, class_numbers(y, classes))
        return float(super().score(X, y, sample_weight))

    @available_if(_inner_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        return np.asarray(self.estimator_.predict_proba(X)[:, self._order])

    @available_if(_inner_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        scores = np.asarray(self.estimator_.decision_function(X))
        if scores.ndim == 2:
            return scores[:, self._order]
        return scores if self._order[1] == 1 else -scores


class SavedModel(Pipeline):
    steps: list[tuple[str, Any]]

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """All steps or none: the last may refuse when the first have already learned anew."""
        if isinstance(last := getattr(self.steps[-1][1], "estimator", None), Decision):
            last.fit(X, y)  # its refusal comes before any complaint about the rows
        before = [(name, copy(step)) for name, step in self.steps]
        try:
            super().fit(X, y, **params)
        except BaseException:
            self.steps = before
            raise
        return self


def refit(study: Study, algorithm_key: str, final: Training | None = None) -> Pipeline:
    """One algorithm, fitted on all the rows of the study's first dataset but a test file's."""
    dataset = study.datasets[0]
    algorithm = next(entry for entry in study.algorithms if entry.key == algorithm_key)
    training = final or Training.on_all_rows(study)

    def around(form: Form, encoder: Encoder, unfitted: Any, fitted: Any) -> Pipeline:
        columns: Any = "passthrough"
        if form != "given" or not dataset.layout.get("from_python"):
            columns = RawColumns(dataset.notation, dataset.layout)
            columns.fit(training.table(form, training.rows))
        classifier = OwnLabels(unfitted, dataset.classes).holding(fitted)
        return SavedModel([("columns", columns), ("encoder", encoder), ("classifier", classifier)])

    def fit(form: Form) -> Pipeline:
        (encoder, X), model = training.encoded(form), training.unfitted(algorithm)
        return around(form, encoder, model, clone(model).fit(X, training.labels.copy()))

    with threadpool_limits(1):  # as in the folds, so that the cores change no digit
        if not study.goal:
            return algorithm.in_its_form(fit)
        decision = training.decision(algorithm)[0]
    # Its members do their own encoding.
    return around(decision.members[0].encoder.form, Encoder("given"), Decision(), decision)


def best_key(study: Study, results: Results) -> str | None:
    """The algorithm to save. None if none finished every fold."""
    if study.goal:
        return recommended(results)
    state = standing(results, study.metric)
    return state.leader if state else None


def decide(study: Study, results: Results, final: Training) -> Pipeline | None:
    """For a goal on one table, fit the model to use, and tell the report of it."""
    if not (study.final_jobs() and (key := best_key(study, results))):
        return None
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = refit(study, key, final)
    except (Exception, SystemExit):
        if not final.failures:
            raise
        return None  # the comparison still stands
    finally:
        if final.failures:
            results.run["failed_on_all_rows"] = final.failures
    decision = model[-1].estimator_
    weights = dict(zip((m.key for m in decision.members), decision.weights, strict=True))
    results.run["decision"] = {
        "algorithm": key,
        "threshold": decision.threshold,
        "share_flagged": final.share_flagged(decision),
        "weights": weights,
        "warnings": distinct_warnings(caught),
    }
    return model
