"""What several test files share."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

import uscboost

TREES = [uscboost.CARTClassifier, uscboost.C45Classifier]
ESTIMATORS = [getattr(uscboost, name) for name in uscboost.__all__ if name.endswith("Classifier")]
ENSEMBLES = [estimator for estimator in ESTIMATORS if estimator not in TREES]

# Ten rows for calculations on paper. A row's one feature is its number; rows 0-2 are the minority.
ROWS = np.arange(10.0)[:, None]
Y = np.array([1] * 3 + [0] * 7)


def says(*positive_rows):
    return [int(row in positive_rows) for row in range(10)]


class Scripted(ClassifierMixin, BaseEstimator):
    """Records what it is fitted on, and answers each round with that round's probabilities."""

    def __init__(self, script):
        self.script = script
        self.log = []

    def __sklearn_clone__(self):
        copy = Scripted(self.script)
        copy.log = self.log
        return copy

    def fit(self, X, y, sample_weight=None):
        self.classes_ = np.unique(y)
        self.answers_ = np.array(self.script[len(self.log)], float)
        self.log.append((X[:, 0].tolist(), np.array(sample_weight)))
        return self

    def predict_proba(self, X):
        p = self.answers_[X[:, 0].astype(int)]
        return np.column_stack([1 - p, p])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def fitted_on(learner):
    """For each round, the row numbers and weights that the learner was given."""
    return [([int(x) if x.is_integer() else x for x in rows], w) for rows, w in learner.log]
