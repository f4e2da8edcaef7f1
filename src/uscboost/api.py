"""`uscboost.compare`: the comparison as a Python call."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone

import uscboost
from uscboost.analysis.standing import leaderboard, standing
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.backends import LocalBackend
from uscboost.bench.runner import run_study
from uscboost.bench.splits import Protocol
from uscboost.bench.study import Study
from uscboost.data.dataset import Dataset, find_label
from uscboost.data.header import RawTable, column_names
from uscboost.data.limits import check_shape
from uscboost.data.prepare import prepare, summarised
from uscboost.data.spec import OWN_KEY, DatasetSpec
from uscboost.errors import InputError, unknown
from uscboost.rules import THREADS

_PAPERS = ("adaboost", "adacost", "rusboost", "uscboost")
# Seeds come from the key, so it must be the config's. The rest are the class's name in lower case.
_KEYS = {
    "HardSMOTEBoost": "hard_smoteboost",
    "MarginEnsemble": "margin_ensemble",
    "RobustUSCBoost": "robust_uscboost",
    "SelfPacedEnsemble": "self_paced",
}
_IN_PYTHON = (
    "In Python, keep= stands for --keep and groups= for --group. For any other flag change X or y: "
    "a column of dtype category is taken as it is."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    leader: str | None  # None if every algorithm had a fit that failed
    alike: list[str]  # the algorithms that cannot be told from the leader
    leaderboard: pd.DataFrame  # means, best first
    folds: pd.DataFrame  # a row for each fit, as in folds.csv
    confusion: pd.DataFrame
    messages: pd.DataFrame  # the errors and warnings of fits
    notes: tuple[str, ...]  # what was understood of the data


def compare(
    X: Any,
    y: Any,
    algorithms: Sequence[Any] | Mapping[str, Any] = _PAPERS,
    *,
    positive: Any = None,
    groups: Any = None,
    keep: Sequence[str] = (),
    metric: str = "f1",
    folds: int = 5,
    repeats: int | None = None,
    seed: int = 0,
    n_jobs: int = 1,
) -> Comparison:
    """Cross-validate classifiers on one table, with the folds of `uscboost compare`.

    Parameters
    ----------
    X, y : a DataFrame or 2-d array, and a label for each row, matched by position.
    algorithms : names of our methods and scikit-learn classifiers, or a mapping from your own
        names to either.
    positive : the label, or list of labels, of the positive class. By default the smaller of two
        classes; more than two are all evaluated.
    groups : a value for each row. Rows with the same one stay in one fold.
    keep : columns to use although they look like identifiers, dates or free text.
    metric : the one that names the leader.
    folds, repeats, seed : the protocol. `repeats` defaults to what suits the number of rows.
    n_jobs : worker processes; -1 for all cores.
    """
    if not THREADS.accepts(n_jobs):
        raise InputError(f"n_jobs must be {THREADS.wanted}, not {n_jobs!r}.")
    entries = list(_algorithms(algorithms))
    dataset = _dataset(X, y, groups, positive, keep)
    for note in dataset.notes:
        warnings.warn(f"{note} {_IN_PYTHON}" if "--" in note else note, stacklevel=2)
    protocol = Protocol(folds, suitable_repeats(dataset) if repeats is None else repeats, seed)
    entries = [replace(e, estimator=_renumbered(e, dataset.classes)) for e in entries]
    study = Study([summarised(dataset)], entries, protocol, metric)
    study.check()
    results = run_study(study, LocalBackend(n_jobs or 1))
    if len(failed := results.failures):
        first = f"{failed['algorithm'].iloc[0]}: {failed['message'].iloc[0]}"
        warnings.warn(f"{len(failed)} fits failed; see .messages. {first}", stacklevel=2)
    state = standing(results, metric)
    return Comparison(
        state.leader if state else None,
        state.alike if state else [],
        leaderboard(results),
        results.folds,
        results.confusion,
        results.messages,
        study.datasets[0].notes,
    )


def suitable_repeats(dataset: Dataset) -> int:
    """Small tables need repeats to steady their means, and large ones cannot afford them."""
    rows = len(dataset.labels)
    return 10 if rows <= 5_000 else 3 if rows <= 50_000 else 1


def _dataset(X: Any, y: Any, groups: Any, positive: Any, keep: Any) -> Dataset:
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
    spec = DatasetSpec(target=target, positive=positive, group=group * (group in frame), keep=keep)
    try:
        return prepare(OWN_KEY, RawTable(frame), spec)
    except InputError as error:
        if "--" in str(error):
            error.add_note(_IN_PYTHON)
        raise


def _algorithms(given: Any) -> Iterator[Algorithm]:
    if isinstance(given, Mapping):
        named = [(str(name), _method(item)[1]) for name, item in given.items()]
    else:
        single = isinstance(given, str) or hasattr(given, "fit")
        named = [_method(item) for item in ([given] if single else given)]
    keys = [key for key, _ in named]
    for key, estimator in named:
        if keys.count(key) > 1:
            raise InputError(f"Two algorithms are called '{key}'. Name them in a dict.")
        yield Algorithm(key, key, estimator)


def _renumbered(algorithm: Algorithm, classes: Sequence[Any]) -> Any:
    """Estimators are fitted on class numbers, so arguments that name labels must follow."""

    def number(label: Any) -> int:
        try:
            return find_label(label, list(classes))
        except InputError as error:
            error.add_note(f"It is in the pos_label or class_weight of '{algorithm.key}'.")
            raise

    if not hasattr(algorithm.estimator, "get_params"):  # refused later, with the other checks
        return algorithm.estimator
    changes: dict[str, Any] = {}
    for name, value in algorithm.estimator.get_params().items():
        if name.endswith("pos_label") and value is not None:
            changes[name] = number(value)
        elif name.endswith("class_weight") and isinstance(value, Mapping):
            changes[name] = {number(label): weight for label, weight in value.items()}
    return clone(algorithm.estimator).set_params(**changes)


def _method(item: Any) -> tuple[str, Any]:
    """The key and the estimator."""
    if isinstance(item, type):
        raise InputError(f"Pass an estimator and not its class: {item.__name__}().")
    if not isinstance(item, str):
        return _key(type(item).__name__), item
    ours = {_key(name): name for name in uscboost.__all__ if name.endswith("Classifier")}
    for key, name in ours.items():
        if item.lower() in (key, name.lower(), name.lower().removesuffix("classifier")):
            return key, getattr(uscboost, name)()
    raise unknown("algorithm", item, ours)


def _key(class_name: str) -> str:
    stem = class_name.removesuffix("Classifier") or class_name
    return _KEYS.get(stem, stem.lower())
