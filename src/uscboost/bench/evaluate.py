"""Fit one model on one split and measure it."""

import hashlib
import pickle
import warnings
from collections.abc import Iterator, Sized
from contextlib import chdir, contextmanager, suppress
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from uscboost.arrays import Array
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.answers import Answers
from uscboost.bench.decision import BLEND, Calibrated
from uscboost.bench.details import importances, resamples
from uscboost.bench.metrics import confusion_matrix, precision_curve
from uscboost.bench.study import Job, Study
from uscboost.bench.threshold import TunedThreshold
from uscboost.bench.training import Training
from uscboost.data.encoder import OUR_FORMS, Form
from uscboost.errors import NEXT_WARNING, distinct_warnings, with_its_type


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
    details: dict[str, dict[str, float]]  # by kind and name
    scores: bytes  # of each test row, as little-endian doubles; empty if the study keeps none
    cached: bool = False


class Failure(NamedTuple):
    message: str


class _Remembering:
    """A member that scores each table once, though it is asked alone and again in the blend."""

    def __init__(self, member: Calibrated) -> None:
        self._member = member
        self._said: dict[str, Array] = {}
        self.seconds = 0.0  # for the first table, which is the test rows

    def predict(self, X: Any) -> Array:
        if (digest := hashlib.sha256(pickle.dumps(X)).hexdigest()) not in self._said:
            started = perf_counter()
            self._said[digest] = self._member.predict(X)
            self.seconds = self.seconds or perf_counter() - started
        return self._said[digest]


class Fold:
    """One split of one dataset, encoded on demand from its training rows alone."""

    def __init__(self, study: Study, job: Job) -> None:
        dataset, (train, self.test) = study.datasets[job.dataset], study.split(*job[:3])
        self.training = Training(study, dataset, train, job.repeat, job.fold)
        self.truth = dataset.labels[self.test]
        self.groups = None if dataset.groups is None else dataset.groups[self.test]
        self._encoded: dict[Form, Any] = {}
        self.remembering = cache(_Remembering)

    def inputs(self, form: Form) -> tuple[Any, Any]:
        """Training and test features."""
        encoder, train = self.training.encoded(form)
        if form not in self._encoded:
            self._encoded[form] = encoder.transform(self.training.table(form, self.test))
            if form in OUR_FORMS:
                _ = self._encoded[form].one_hot
        return train, self._encoded[form] if form == "table" else deepcopy(self._encoded[form])


def evaluate(study: Study, job: Job, fold: Fold) -> Outcome | Failure:
    algorithm = study.algorithms[job.algorithm]
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            with _in_this_folder():
                if study.goal:
                    outcome = _decide(study, algorithm, fold, with_importances=job.repeat == 0)
                else:
                    outcome = algorithm.in_its_form(partial(_fit, study, algorithm, fold))
        except (Exception, SystemExit) as error:  # a user's estimator may raise anything
            return Failure(with_its_type(error))
    return outcome._replace(warning=NEXT_WARNING.join(distinct_warnings(caught)))


def pickled_member(study: Study, job: Job) -> bytes:
    """Empty if it cannot be fitted or sent. Whoever needs the member then fits it, and sees why."""
    with suppress(Exception, SystemExit), warnings.catch_warnings(action="ignore"):
        with _in_this_folder():
            member = Training.on_all_rows(study).member(study.algorithms[job.algorithm])
        return pickle.dumps(member)
    return b""


@contextmanager
def _in_this_folder() -> Iterator[None]:
    """Or later fits, and the caller, would read and write other files than they name."""
    folder = Path.cwd()
    with chdir(folder):
        yield
        if Path.cwd() != folder:
            raise RuntimeError("The estimator changed the current folder, and did not change back.")


def _fit(study: Study, algorithm: Algorithm, fold: Fold, form: Form) -> Outcome:
    model, (train, test) = fold.training.unfitted(algorithm), fold.inputs(form)
    started = perf_counter()
    model.fit(train, fold.training.labels.copy())
    outcome = _measure(study, fold, model, test, perf_counter() - started)
    if isinstance(model, TunedThreshold):
        outcome.metrics.update(model.columns(test, fold.truth))
        model = model.estimator_
    return _described(outcome, algorithm, model)


def _decide(study: Study, algorithm: Algorithm, fold: Fold, with_importances: bool) -> Outcome:
    model, seconds = fold.training.decision(algorithm)
    members, remembering = model.members, [fold.remembering(each) for each in model.members]
    test = fold.training.table(members[0].encoder.form, fold.test)
    outcome = _measure(study, fold, model.set_params(members=remembering), test, seconds)
    outcome = outcome._replace(predict_seconds=sum(each.seconds for each in remembering))
    outcome.metrics["threshold"] = model.threshold
    if with_importances:
        seed = fold.training.seed("shuffles")
        outcome.details["importance"] = importances(model, test, fold.truth, seed)
    if algorithm.key != BLEND:
        return _described(outcome, algorithm, members[0].model)
    keys = [member.key for member in members]
    outcome.details["weight"] = dict(zip(keys, model.weights, strict=True))
    return outcome


def _measure(study: Study, fold: Fold, model: Any, test: Any, fit_seconds: float) -> Outcome:
    truth, metrics = fold.truth, study.metrics(fold.training.dataset)
    answers = Answers(model, test, len(truth), len(fold.training.dataset.classes))
    started = perf_counter()
    predicted = answers.labels
    predict_seconds, details = perf_counter() - started, {}
    if study.is_one_split:
        seed = fold.training.seed("resamples")
        details["resample"] = resamples(metrics[study.metric], truth, fold.groups, answers, seed)
    return Outcome(
        confusion=confusion_matrix(truth, predicted, answers.n_classes).tolist(),
        metrics={k: m.measure(truth, answers) for k, m in metrics.items() if m.needs != "labels"},
        precisions=precision_curve(truth, answers.scores).round(4).tolist(),
        n_rounds=None,
        rows_fitted=None,
        fit_seconds=fit_seconds,
        predict_seconds=predict_seconds,
        tuned="",
        warning="",
        details=details,
        scores=answers.scores.astype("<f8").tobytes() if study.keep_scores else b"",
    )


def _described(outcome: Outcome, algorithm: Algorithm, model: Any) -> Outcome:
    """With what the fitted model shows of itself."""
    parts = _final_estimators(model)
    chosen = ParameterGrid(algorithm.grid)[model.best_index_] if algorithm.grid else {}
    return outcome._replace(
        n_rounds=sum(map(_rounds, parts)) or None,
        rows_fitted=sum(getattr(part, "_rows_fitted", 0) for part in parts) or None,
        tuned="; ".join(f"{name}={chosen[name]}" for name in sorted(chosen)),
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
