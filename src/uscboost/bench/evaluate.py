"""Fit one model on one fold and measure it."""

import warnings
from collections.abc import Sized
from copy import deepcopy
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from uscboost.arrays import Array
from uscboost.bench.metrics import class_scores, confusion_matrix, score_metrics
from uscboost.bench.splits import INNER_FOLDS, derive_seed, split, swap_labels
from uscboost.bench.study import Job, Study
from uscboost.data.encoder import Encoder, Form
from uscboost.ensemble.one_vs_rest import OneVsRest


class Outcome(NamedTuple):
    """What one fit measured, as plain data."""

    confusion: list[list[int]]
    roc_auc: float
    average_precision: float
    precisions: list[float]  # at metrics.RECALLS
    n_rounds: int | None
    rows_fitted: int | None  # summed over the rounds
    fit_seconds: float
    predict_seconds: float
    tuned: str
    warning: str
    cached: bool = False


class Failure(NamedTuple):
    message: str


class Fold:
    """One split of one dataset, encoded on demand from its training rows alone."""

    def __init__(self, study: Study, job: Job) -> None:
        self.dataset = dataset = study.datasets[job.dataset]
        tested = study.fold_of(job.dataset, job.repeat) == job.fold
        self.train, self.test = (~tested).nonzero()[0], tested.nonzero()[0]
        self.train_labels, self.test_labels = dataset.labels[self.train], dataset.labels[self.test]
        self.train_groups = None if dataset.groups is None else dataset.groups[self.train]
        if noise := dataset.settings.get("noise"):
            seed = derive_seed(study.protocol.seed, dataset.base, "noise", job.repeat, job.fold)
            self.train_labels = swap_labels(self.train_labels, noise, seed)
        self._encoded: dict[Form, tuple[Any, Any]] = {}

    def inputs(self, form: Form) -> tuple[Any, Any]:
        """Training and test features."""
        if form not in self._encoded:
            train, test = (self.dataset.features.take(rows) for rows in (self.train, self.test))
            encoder = Encoder(form).fit(train)
            self._encoded[form] = encoder.transform(train), encoder.transform(test)
            if form == "table":  # here, or the first algorithm's time would include it
                _ = [table.one_hot for table in self._encoded[form]]
        # Another library's estimator may write into its input.
        return self._encoded[form] if form == "table" else deepcopy(self._encoded[form])


def evaluate(study: Study, job: Job, fold: Fold) -> Outcome | Failure:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            outcome = _measure(study, job, fold)
        except (Exception, SystemExit) as error:  # a user's estimator may raise anything
            return Failure(f"{type(error).__name__}: {error}")
    return outcome._replace(warning=str(caught[0].message)) if caught else outcome


def unfitted_model(
    study: Study, algorithm_index: int, seed: int, labels: Array, groups: Array | None
) -> Any:
    """The model to fit on these rows, with any tuning confined to them."""
    algorithm = study.algorithms[algorithm_index]
    inner_cv = split(labels, groups, INNER_FOLDS, seed) if algorithm.grid else None
    return algorithm.model(seed, int(labels.max()) + 1, study.metric, inner_cv)


def _measure(study: Study, job: Job, fold: Fold) -> Outcome:
    algorithm, n_classes = study.algorithms[job.algorithm], len(fold.dataset.classes)
    seed = derive_seed(study.protocol.seed, fold.dataset.base, algorithm.base, job.repeat, job.fold)
    model = unfitted_model(study, job.algorithm, seed, fold.train_labels, fold.train_groups)
    train, test = fold.inputs(algorithm.form)
    started = perf_counter()
    model.fit(train, fold.train_labels.copy())
    fitted = perf_counter()
    predicted = np.asarray(model.predict(test)).astype(int).ravel()
    finished = perf_counter()
    scores = class_scores(model, test, n_classes)
    roc_auc, average_precision, *precisions = score_metrics(fold.test_labels, scores).tolist()
    parts = _final_estimators(model)
    return Outcome(
        confusion_matrix(fold.test_labels, predicted, n_classes).tolist(),
        roc_auc,
        average_precision,
        [round(precision, 4) for precision in precisions],
        sum(map(_rounds, parts)) or None,
        sum(getattr(part, "_rows_fitted", 0) for part in parts) or None,
        fitted - started,
        finished - fitted,
        "; ".join(f"{k}={v}" for k, v in getattr(model, "best_params_", {}).items()),
        "",
    )


def _final_estimators(model: Any) -> list[Any]:
    """The model without our wrappers or a pipeline. One-vs-rest has one for each class."""
    if isinstance(model, GridSearchCV):
        return _final_estimators(model.best_estimator_)
    if isinstance(model, Pipeline):
        return _final_estimators(model[-1])
    if isinstance(model, OneVsRest):
        return [final for part in model.estimators_ for final in _final_estimators(part)]
    return [model]


def _rounds(model: Any) -> int:
    members = getattr(model, "estimators_", ())
    return len(members) if isinstance(members, Sized) else 0
