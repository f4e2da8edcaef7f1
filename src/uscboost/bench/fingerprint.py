"""Digests of all that decides a result: data, split, arguments, code and library versions."""

import hashlib
from typing import Any

import joblib
from pandas.util import hash_pandas_object

from uscboost.bench import evaluate
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.code import code_digest, described, modules_of, modules_used, versions
from uscboost.bench.decision import BLEND
from uscboost.bench.study import Study
from uscboost.data.dataset import Dataset


def cell_keys(study: Study) -> dict[tuple[int, int], str]:
    """A digest for each dataset and algorithm, by their places in the study."""
    datasets = [
        (data.checksum, data.classes, data.base, data.settings.get("noise"), _given_digest(data))
        for data in study.datasets
    ]
    harness = _code(modules_of(study.scorers, [evaluate.__name__]))
    shared = study.cv.folds, study.cv.seed, described(study.scorers, set()), harness, study.goal
    algorithms = [
        _digest(
            _algorithm(each),
            study.threshold,
            (study.tunes(each) or study.is_one_split) and study.metric,
            shared,
        )
        for each in study.algorithms
    ]
    if study.goal and study.algorithms[-1].key == BLEND:
        algorithms[-1] = _digest(algorithms, [each.key for each in study.blended])
    return {
        (i, j): _digest(dataset, algorithm)
        for i, dataset in enumerate(datasets)
        for j, algorithm in enumerate(algorithms)
    }


def _algorithm(algorithm: Algorithm) -> Any:
    arguments = described([algorithm.estimator, algorithm.grid], set())
    code = _code(modules_used(algorithm))
    return (
        algorithm.base,
        algorithm.form,
        algorithm.recipe,
        algorithm.max_class_rows,
        algorithm.category_rates,
        arguments,
        code,
    )


def _code(modules: set[str]) -> Any:
    return code_digest(frozenset(modules)), versions(modules)


def _given_digest(dataset: Dataset) -> str:
    if dataset.given is None:
        return ""
    return str(joblib.hash([list(dataset.given), hash_pandas_object(dataset.given).to_numpy()]))


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
