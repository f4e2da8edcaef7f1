"""`uscboost.compare`: the comparison as a Python call."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from uscboost.analysis.standing import leaderboard, standing
from uscboost.bench import registry
from uscboost.bench.backends import LocalBackend
from uscboost.bench.builder import build_study, suitable_repeats
from uscboost.bench.runner import run_study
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
    "In Python, keep= stands for --keep and groups= for --group. For any other flag change X or y: "
    "a column of dtype category is taken as it is."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` measured.

    Attributes
    ----------
    leader : str or None
        The best algorithm on the metric. None if every algorithm had a fit that failed.
    alike : list of str
        The algorithms that do not differ significantly from the leader.
    leaderboard : DataFrame
        Each algorithm's means over the folds, and its pooled F1 and G-mean, best first.
    folds : DataFrame
        A row for each fit, as in `folds.csv`.
    confusion : DataFrame
        Test rows by true and predicted class, summed over each algorithm's fits.
    messages : DataFrame
        The errors and warnings of fits.
    notes : tuple of str
        What was understood of the data.
    scores : DataFrame
        The score of each test row in each fit, as in `scores.parquet`.
    """

    leader: str | None
    alike: list[str]
    leaderboard: pd.DataFrame
    folds: pd.DataFrame
    confusion: pd.DataFrame
    messages: pd.DataFrame
    notes: tuple[str, ...]
    scores: pd.DataFrame


def compare(
    X: Any,
    y: Any,
    algorithms: Sequence[Any] | Mapping[str, Any] = _PAPERS,
    *,
    positive: Any = None,
    groups: Any = None,
    keep: Sequence[str] = (),
    metric: Any = "f1",
    scorers: Mapping[str, Any] | None = None,
    folds: int = 5,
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
        names to either.
    positive : label or list of labels, default=None
        The positive class. None means the smaller of two classes; more than two are all evaluated.
    groups : array-like of shape (n_samples,), default=None
        Rows with the same value stay in one fold.
    keep : list of str, default=()
        Columns to use although they look like identifiers, dates or free text.
    metric : str or callable, default="f1"
        What names the leader: one of our metrics, a key of `scorers`, or a scikit-learn scorer or
        its name. A callable's column is called "score".
    scorers : dict, default=None
        More columns to measure, each with a scikit-learn scorer or its name.
    folds : int, default=5
        The number of shuffled, stratified folds.
    repeats : int, default=None
        How often to draw the folds. None means 10 times up to 5,000 rows, 3 times up to 50,000,
        and once above that.
    seed : int, default=0
        Decides the folds, and each `random_state` that is None.
    n_jobs : int, default=1
        Worker processes; -1 for all cores.

    Returns
    -------
    Comparison
        The leader, the leaderboard and every fit's measurements.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = make_classification(300, weights=[0.9], random_state=0)
    >>> compare(X, y, ["uscboost", DummyClassifier()], repeats=1).leader
    'uscboost'
    """
    backend, chosen = LocalBackend(n_jobs), _entries(algorithms)
    dataset = _dataset(X, y, groups, positive, keep)
    for note in dataset.notes:
        warnings.warn(f"{note} {_IN_PYTHON}" if isinstance(note, Advice) else note, stacklevel=2)
    if callable(metric):
        metric, scorers = "score", {**(scorers or {}), "score": metric}
    config = {
        "algorithms": chosen,
        "cv": {
            "folds": folds,
            "repeats": suitable_repeats(dataset) if repeats is None else repeats,
        },
        "seed": seed,
        "metric": metric,
        "scorers": scorers,
    }
    study = build_study(config, [summarised(dataset)])
    results = run_study(study, backend)
    if len(failed := results.failures):
        first = f"{failed['algorithm'].iloc[0]}: {cut_short(failed['message'].iloc[0])}"
        warnings.warn(f"{len(failed)} fits failed; see .messages. {first}", stacklevel=2)
    state = standing(results, study.metric)
    return Comparison(
        state.leader if state else None,
        state.alike if state else [],
        leaderboard(results),
        results.folds,
        results.confusion,
        results.messages,
        study.datasets[0].notes,
        results.row_scores.frame() if results.row_scores else pd.DataFrame(),
    )


def _dataset(X: Any, y: Any, groups: Any, positive: Any, keep: Any) -> Dataset:
    given = X.tocsr() if issparse(X) else X
    X, y, groups = map(from_other_frames, (X, y, groups))
    if np.ndim(X) != 2:
        raise InputError(f"X must have rows and columns, and its shape is {np.shape(X)}.")
    check_shape(*np.shape(X))
    features = pd.DataFrame(X.toarray() if issparse(X) else X).reset_index(drop=True)
    *names, target, group = column_names([*features.columns, "y", "groups"])
    frame = features.set_axis(names, axis=1)
    for name, values in {target: y, **({} if groups is None else {group: groups})}.items():
        if np.shape(values) not in ((len(frame),), (len(frame), 1)):
            raise InputError(
                f"{name} must have one value for each of the {len(frame):,} rows of X, and its "
                f"shape is {np.shape(values)}."
            )
        frame[name] = pd.DataFrame(values).iloc[:, 0].array
    group = "" if groups is None else group
    spec = DatasetSpec(target=target, positive=positive, group=group, keep=keep)
    try:
        return prepare(OWN_KEY, RawTable(frame, given=given), spec)
    except InputError as error:
        error.add_note(_IN_PYTHON)
        raise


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
