"""Compile, load and import what our estimators need, so that no fit's time includes it."""

import warnings
from contextlib import suppress

import numpy as np

from uscboost.bench.study import Study

_ROWS = np.arange(12)[:, None] / 3  # fractions, since whole numbers would skip the sorting
_LABELS = {2: np.array([0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1]), 3: np.arange(12) % 3}


def warm_up(study: Study) -> None:
    """Fit each of them on a few rows. Whatever goes wrong is left for the real fits to report."""
    shapes = {min(len(dataset.classes), 3): dataset.classes for dataset in study.datasets}
    for algorithm in (a for a in study.algorithms if a.form == "table"):
        for n_classes, classes in shapes.items():
            with warnings.catch_warnings(action="ignore"), suppress(ValueError):
                model = algorithm.model(0, classes)
                model.fit(_ROWS, _LABELS[n_classes]).predict(_ROWS)
