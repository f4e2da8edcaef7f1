"""A fitted pipeline from raw rows to the user's own labels. Saved files refer to this module."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from uscboost.arrays import Array
from uscboost.bench.evaluate import unfitted_model
from uscboost.bench.splits import derive_seed
from uscboost.bench.study import Study
from uscboost.data.cells import Notation, categories_of, loose, recoded
from uscboost.data.columns import as_numbers
from uscboost.data.dataset import find_name
from uscboost.data.encoder import Encoder, Form
from uscboost.data.header import column_names
from uscboost.errors import InputError


class RawColumns(TransformerMixin, BaseEstimator):
    """Picks the training columns by name, and reads their cells as the training file's were."""

    texts_: Sequence[str] = ()  # for a model that does its own encoding

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.categories_: Mapping[str, pd.Series | None] = {
            name: categories_of(column) if column.dtype == "category" else None
            for name, column in X.items()
        }
        self.texts_ = [name for name, dtype in X.dtypes.items() if dtype == "str"]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            raise TypeError("Pass a DataFrame: the model finds its columns by name.")
        names = column_names(X.columns)
        frame = X.set_axis(names, axis=1).reset_index(drop=True)
        columns = {}
        for name, known in self.categories_.items():
            column = frame[name if name in frame else names[find_name("column", name, names)]]
            if name in self.texts_:
                columns[name] = self.notation.texts(column).astype("str")
            elif known is None:
                columns[name] = as_numbers(column, self.notation)
            else:
                columns[name] = _respelled(self.notation.texts(column), known)
        return pd.DataFrame(columns)


def _inner_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "estimator_", self.estimator), method)


class OwnLabels(ClassifierMixin, BaseEstimator):
    """Fits on places in `labels`, as the comparison did, and answers with the labels."""

    def __init__(self, estimator: Any, labels: Sequence[Any]) -> None:
        self.estimator = estimator
        self.labels = labels

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, self._order = np.unique(np.asarray(self.labels), return_index=True)
        self.estimator_ = clone(self.estimator).fit(X, pd.Index(self.labels).get_indexer(y))
        return self

    def predict(self, X: Any) -> Array:
        places = np.asarray(self.estimator_.predict(X)).astype(int).ravel()
        return np.asarray(np.take(self.labels, places))

    @available_if(_inner_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        return np.asarray(self.estimator_.predict_proba(X)[:, self._order])

    @available_if(_inner_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        scores = np.asarray(self.estimator_.decision_function(X))
        if scores.ndim == 2:
            return scores[:, self._order]
        return scores if self._order[1] == 1 else -scores


def refit(study: Study, algorithm_key: str) -> Pipeline:
    """One algorithm, fitted on all the rows of the study's first dataset."""
    dataset = study.datasets[0]
    algorithm = next(entry for entry in study.algorithms if entry.key == algorithm_key)
    seed = derive_seed(study.cv.seed, dataset.base, algorithm_key, "all rows")
    model = unfitted_model(study, algorithm, dataset, seed, dataset.labels, dataset.groups)

    def fit(form: Form) -> Pipeline:
        steps = [
            ("columns", RawColumns(dataset.notation)),
            ("encoder", Encoder(form)),
            ("classifier", OwnLabels(model, dataset.classes)),
        ]
        table = dataset.as_given if form == "given" else dataset.features
        return Pipeline(steps).fit(table, np.asarray(dataset.classes)[dataset.labels])

    return algorithm.in_its_form(fit)


def check_model_path(file: Path, data_file: Path | None) -> None:
    """Refuse, before any fit, a place where the model could not go."""
    if file.is_dir():
        raise InputError(f"--save-model needs a file's name, and {file} is a folder.")
    if data_file and file.exists() and data_file.exists() and file.samefile(data_file):
        raise InputError(f"--save-model would overwrite the data in {file}. Choose another name.")
    nearest = next(folder for folder in file.resolve().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"The model cannot go to {file}: {nearest} is not a writable folder.")


def save(model: Pipeline, file: Path) -> None:
    """An earlier file is replaced only by a whole one."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{os.getpid()}.{file.name}")
    try:
        joblib.dump(model, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _respelled(texts: pd.Series, known: pd.Series) -> pd.Series:
    """Categories in the spelling that training had. One that it did not have is missing."""

    def key(words: pd.Series) -> pd.Series:  # pandas reads the code 007 as 7
        return loose(words).str.replace(r"^0*([0-9]+)(?:\.0*)?$", r"\1", regex=True)

    words = categories_of(texts)
    by_key = dict(zip(key(known), known, strict=True))
    matched = words.where(words.isin(known), key(words).map(by_key).astype("str"))
    return recoded(texts.cat.codes.to_numpy(), matched, texts)
