"""Fit one model on one split and measure it."""

import warnings
from collections.abc import Iterator, Sized
from contextlib import chdir, contextmanager
from copy import deepcopy
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from uscboost.arrays import Array
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.answers import Answers
from uscboost.bench.metrics import confusion_matrix, precision_curve, scorer
from uscboost.bench.splits import INNER_FOLDS, class_units, derive_seed, stratified, swap_labels
from uscboost.bench.study import Job, Study
from uscboost.bench.threshold import THRESHOLD_FOLDS, TunedThreshold
from uscboost.data.dataset import Dataset
from uscboost.data.encoder import OUR_FORMS, Encoder, Form


class Outcome(NamedTuple):
    """What one fit measured, as plain data."""

    confusion: list[list[int]]
    metrics: dict[str, float]  # those that need more than the labels
    precisions: list[float]  # at metrics.RECALLS
    n_rounds: int | None
    rows_fitted: int | None  # summed over the rounds
    fit_seconds: float
    predict_seconds: float
    tuned: str
    warning: str
    scores: bytes  # of each test row, as little-endian doubles; empty if the study keeps none
    cached: bool = False


class Failure(NamedTuple):
    message: str


class Fold:
    """One split of one dataset, encoded on demand from its training rows alone."""

    def __init__(self, study: Study, job: Job) -> None:
        self.dataset = dataset = study.datasets[job.dataset]
        self.split = train, test = study.split(job.dataset, job.repeat, job.fold)
        self.train_labels, self.test_labels = dataset.labels[train], dataset.labels[test]
        self.train_groups = None if dataset.groups is None else dataset.groups[train]
        if noise := dataset.settings.get("noise"):
            seed = derive_seed(study.cv.seed, dataset.base, "noise", job.repeat, job.fold)
            self.train_labels = swap_labels(self.train_labels, noise, seed)
        self._encoded: dict[Form, tuple[Any, Any]] = {}

    def inputs(self, form: Form) -> tuple[Any, Any]:
        """Training and test features."""
        if form not in self._encoded:
            table = self.dataset.as_given if form == "given" else self.dataset.features
            train, test = (_safe_indexing(table, rows) for rows in self.split)
            encoder = Encoder(form).fit(train)
            self._encoded[form] = encoder.transform(train), encoder.transform(test)
            if form in OUR_FORMS:  # here, or the first algorithm's time would include it
                _ = [table.one_hot for table in self._encoded[form]]
        # Another library's estimator may write into its input.
        return self._encoded[form] if form == "table" else deepcopy(self._encoded[form])


def evaluate(study: Study, job: Job, fold: Fold) -> Outcome | Failure:
    algorithm = study.algorithms[job.algorithm]
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            with _in_this_folder():
                outcome = algorithm.in_its_form(lambda form: _measure(study, job, fold, form))
        except (Exception, SystemExit) as error:  # a user's estimator may raise anything
            return Failure(f"{type(error).__name__}: {error}")
    return outcome._replace(warning=str(caught[0].message)) if caught else outcome


@contextmanager
def _in_this_folder() -> Iterator[None]:
    """Or later fits, and the caller, would read and write other files than they name."""
    folder = Path.cwd()
    with chdir(folder):
        yield
        if Path.cwd() != folder:
            raise RuntimeError("The estimator changed the current folder, and did not change back.")


def unfitted_model(
    study: Study,
    algorithm: Algorithm,
    dataset: Dataset,
    seed: int,
    labels: Array,
    groups: Array | None,
) -> Any:
    """The model to fit on the rows of these labels and groups, with any tuning confined to them."""

    def inner(folds: int) -> list[Any]:
        return [tuple(split) for split in stratified(labels, groups, folds, seed)]

    classes = dataset.classes
    if algorithm.grid:
        metric = study.metrics(dataset)[study.metric]
        scoring = metric.compute if metric.needs == "model" else scorer(study.metric, len(classes))
        model = algorithm.search(seed, classes, scoring, inner(INNER_FOLDS))
    else:
        model = algorithm.model(seed, classes)
    if study.threshold == "default":
        return model
    folds = min(THRESHOLD_FOLDS, class_units(labels, groups).min())
    return TunedThreshold(model, study.metric, inner(folds))


def _measure(study: Study, job: Job, fold: Fold, form: Form) -> Outcome:
    algorithm, dataset, truth = study.algorithms[job.algorithm], fold.dataset, fold.test_labels
    seed = derive_seed(study.cv.seed, dataset.base, algorithm.base, job.repeat, job.fold)
    model = unfitted_model(study, algorithm, dataset, seed, fold.train_labels, fold.train_groups)
    train, test = fold.inputs(form)
    answers = Answers(model, test, len(truth), len(dataset.classes))
    started = perf_counter()
    model.fit(train, fold.train_labels.copy())
    fitted = perf_counter()
    predicted = answers.labels
    finished = perf_counter()
    metrics = {
        name: metric.measure(truth, answers)
        for name, metric in study.metrics(dataset).items()
        if metric.needs != "labels"
    }
    if isinstance(model, TunedThreshold):
        metrics |= model.columns(test, truth)
        model = model.estimator_
    parts = _final_estimators(model)
    chosen = ParameterGrid(algorithm.grid)[model.best_index_] if algorithm.grid else {}
    return Outcome(
        confusion_matrix(truth, predicted, answers.n_classes).tolist(),
        metrics,
        precision_curve(truth, answers.scores).round(4).tolist(),
        sum(map(_rounds, parts)) or None,
        sum(getattr(part, "_rows_fitted", 0) for part in parts) or None,
        fitted - started,
        finished - fitted,
        "; ".join(f"{name}={chosen[name]}" for name in sorted(chosen)),
        "",
        answers.scores.astype("<f8").tobytes() if study.keep_scores else b"",
    )


def _final_estimators(model: Any) -> list[Any]:
    """The model without our wrappers or a pipeline. One-vs-rest has one for each class."""
    if isinstance(model, GridSearchCV):
        return _final_estimators(model.best_estimator_)
    if isinstance(model, Pipeline):
        return _final_estimators(model[-1])
    if isinstance(model, OneVsRestClassifier):
        return [final for part in model.estimators_ for final in _final_estimators(part)]
    return [model]


def _rounds(model: Any) -> int:
    members = getattr(model, "estimators_", ())
    return len(members) if isinstance(members, Sized) else 0
