"""`uscboost.compare`: the comparison as a Python call."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from uscboost.bench import registry
from uscboost.bench.backends import LocalBackend
from uscboost.bench.builder import build_study, suitable_cv
from uscboost.bench.runner import run_study
from uscboost.bench.training import Training
from uscboost.comparison import Comparison as Comparison
from uscboost.data.advice import Advice
from uscboost.data.dataset import Dataset
from uscboost.data.encoding import from_other_frames
from uscboost.data.header import RawTable, column_names
from uscboost.data.limits import check_shape
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import OWN_KEY, DatasetSpec
from uscboost.errors import InputError, cut_short

_PAPERS = ("adaboost", "adacost", "rusboost", "uscboost")
_IN_PYTHON = (
    "In Python, keep=, groups= and time= stand for --keep, --group and --time. For any other flag "
    "change X or y: a column of dtype category is taken as it is."
)


def compare(
    X: Any,
    y: Any,
    algorithms: Sequence[Any] | Mapping[str, Any] = _PAPERS,
    *,
    positive: Any = None,
    goal: str | None = None,
    groups: Any = None,
    time: Any = None,
    keep: Sequence[str] = (),
    metric: Any = "f1",
    scorers: Mapping[str, Any] | None = None,
    folds: Any = 5,
    repeats: int | None = None,
    seed: int = 0,
    n_jobs: int = 1,
) -> Comparison:
    """Cross-validate classifiers on one table, as `uscboost compare` does.

    Nothing is written, and whatever is dropped from the table or merged in it is a warning.

    Parameters
    ----------
    X : DataFrame or array-like of shape (n_samples, n_features)
        The features, from pandas or polars. Text and category columns are nominal, and values may
        be missing.
    y : array-like of shape (n_samples,)
        The labels, matched to the rows by position.
    algorithms : list or dict, default=("adaboost", "adacost", "rusboost", "uscboost")
        Names that `uscboost list` shows and scikit-learn classifiers, or a dict from your own
        names to either. With a goal, the default has strong baselines too.
    positive : label or list of labels, default=None
        The positive class. None means the smaller of two classes; more than two are all evaluated.
    goal : str, default=None
        What the model is for: "f1", "gmean", "mcc", "balanced_accuracy", "cost:20" (a miss costs 20
        false alarms), "recall:0.8" or "precision:0.5". Each model is then calibrated and gets its
        threshold on inner folds, and their blend joins them.
    groups : str or array-like of shape (n_samples,), default=None
        A column of X, or each row's group. Rows with the same value stay in one fold.
    time : str or array-like of shape (n_samples,), default=None
        A column of X, or each row's time. Models are then tested on rows later than they saw.
    keep : list of str, default=()
        Columns to use although they look like identifiers, dates or free text.
    metric : str or callable, default="f1"
        What names the leader: one of our metrics, a key of `scorers`, or a scikit-learn scorer or
        its name. A callable's column is called "score".
    scorers : dict, default=None
        More columns to measure, each with a scikit-learn scorer or its name.
    folds : int or splitter, default=5
        The number of shuffled, stratified folds or of periods in time, or a scikit-learn splitter.
    repeats : int, default=None
        How often to draw the folds. None means 10 times up to 5,000 rows, 3 times up to 50,000,
        and once above that or with a goal, a time or a splitter.
    seed : int, default=0
        Decides the folds, and each `random_state` that is None.
    n_jobs : int, default=1
        Worker processes; -1 for all cores.

    Returns
    -------
    Comparison
        The leader, the leaderboard, every fit's measurements and a model to use.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = make_classification(300, weights=[0.9], random_state=0)
    >>> compare(X, y, ["uscboost", DummyClassifier()], repeats=1).leader
    'uscboost'
    """
    if goal is not None and algorithms is _PAPERS:
        chosen = registry.methods_of("goal")
    else:
        chosen = _entries(algorithms)
    backend, dataset = LocalBackend(n_jobs), _dataset(X, y, groups, time, positive, keep)
    for note in dataset.notes:
        warnings.warn(f"{note} {_IN_PYTHON}" if isinstance(note, Advice) else note, stacklevel=2)
    if callable(metric):
        metric, scorers = "score", {**(scorers or {}), "score": metric}
    config = {
        "algorithms": chosen,
        "cv": _cv(dataset, goal, folds, repeats),
        "goal": goal,
        "unblended": registry.read("experiment/goal")["unblended"] if goal else [],
        "seed": seed,
        "metric": metric,
        "scorers": scorers,
    }
    study = build_study(config, [summarised(dataset)])
    final = Training.on_all_rows(study)
    results = run_study(study, backend, final=final)
    if len(failed := results.failures):
        first = f"{failed['algorithm'].iloc[0]}: {cut_short(failed['message'].iloc[0])}"
        warnings.warn(f"{len(failed)} fits failed; see .messages. {first}", stacklevel=2)
    comparison = Comparison._of(study, results, final)
    for key, cause in results.late_failures.items():
        message = f"{key} failed on all rows, so it is in no model. {cut_short(cause)}"
        warnings.warn(message, stacklevel=2)
    for message in results.late_warnings:
        warnings.warn(message, stacklevel=2)
    return comparison


def _dataset(X: Any, y: Any, groups: Any, time: Any, positive: Any, keep: Any) -> Dataset:
    given = X.tocsr() if issparse(X) else X
    X = from_other_frames(X)
    if np.ndim(X) != 2:
        raise InputError(f"X must have rows and columns, and its shape is {np.shape(X)}.")
    check_shape(*np.shape(X))
    features = pd.DataFrame(X.toarray() if issparse(X) else X).reset_index(drop=True)
    *names, target, group, when = column_names([*features.columns, "y", "groups", "time"])
    frame = features.set_axis(names, axis=1)

    def added(name: str, values: Any) -> str:
        if np.shape(values := from_other_frames(values)) not in ((len(frame),), (len(frame), 1)):
            raise InputError(
                f"{name} must have one value for each of the {len(frame):,} rows of X, and its "
                f"shape is {np.shape(values)}."
            )
        frame[name] = pd.DataFrame(values).iloc[:, 0].array
        return name

    def column(name: str, values: Any) -> str:
        return "" if values is None else str(values) if np.isscalar(values) else added(name, values)

    target, group, when = added(target, y), column(group, groups), column(when, time)
    spec = DatasetSpec(target=target, positive=positive, keep=keep, group=group, time=when)
    try:
        return prepare(OWN_KEY, RawTable(frame, given=given), spec)
    except InputError as error:
        error.add_note(_IN_PYTHON)
        raise


def _cv(dataset: Dataset, goal: str | None, folds: Any, repeats: int | None) -> dict[str, Any]:
    cv: dict[str, Any] = suitable_cv(dataset, goal)
    if hasattr(folds, "get_n_splits"):
        count = folds.get_n_splits(dataset.features, dataset.labels, dataset.groups)
        cv = {"folds": int(count), "repeats": 1, "splitter": folds}
    elif folds != 5:  # the default, of which a time may allow fewer
        cv["folds"] = folds
    return cv if repeats is None else cv | {"repeats": repeats}


def _entries(given: Any) -> dict[str, dict[str, Any]]:
    """The algorithms as a config holds them."""
    if isinstance(given, Mapping):
        named = [(str(name), _entry(item)[1] | {"title": name}) for name, item in given.items()]
    else:
        single = isinstance(given, str) or hasattr(given, "fit")
        named = [_entry(item) for item in ([given] if single else given)]
    keys = [key for key, _ in named]
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"Two algorithms are called '{key}'. Name them in a dict.")
    return dict(named)


def _entry(item: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(item, type):
        raise InputError(f"Pass an estimator and not its class: {item.__name__}().")
    if isinstance(item, str):
        return registry.method(item)
    # Seeds come from the key, so one of our classes gets that of its config.
    name = type(item).__name__
    key = registry.key_of_class(name) or (name.removesuffix("Classifier") or name).lower()
    return key, {"_object_": item}
