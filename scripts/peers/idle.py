"""A classifier that does nothing, so that timing it measures the harness."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class Idle(ClassifierMixin, BaseEstimator):
    def __init__(self, variant=0):
        self.variant = variant

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X), int)
