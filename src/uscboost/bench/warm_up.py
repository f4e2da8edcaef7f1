"""Compile, load and import what our estimators need, so that no fit's time includes it."""

from importlib import import_module

import numpy as np

from uscboost.bench.study import Study
from uscboost.ensemble.robust import RobustUSCBoostClassifier
from uscboost.ensemble.uscboost import USCBoostClassifier
from uscboost.trees.classifiers import C45Classifier, CARTClassifier, TreeClassifier


def warm_up(study: Study) -> None:
    ours = [algorithm.estimator for algorithm in study.algorithms if algorithm.form == "table"]
    rows = np.arange(8)[:, None] / 3  # fractions, since whole numbers would skip the sorting
    labels = np.array([0, 0, 0, 1, 0, 1, 1, 1])
    for tree in (CARTClassifier(), C45Classifier()) if ours else ():
        for method in (USCBoostClassifier, RobustUSCBoostClassifier):
            method(tree, random_state=0).fit(rows, labels).estimators_[0].predict(rows)
    many_classes = any(len(dataset.classes) > 2 for dataset in study.datasets)
    for estimator in ours:
        if many_classes and isinstance(estimator, TreeClassifier):
            type(estimator)().fit(rows, np.arange(8) % 3)
        if hasattr(estimator, "k_neighbors") or vars(estimator).get("minority_oversampling"):
            import_module("imblearn.over_sampling")
