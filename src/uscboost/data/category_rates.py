"""Columns of many categories, as each one's rate of positives. Saved files refer to this module."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import betaln, logit, xlogy

from uscboost.arrays import Array
from uscboost.data.encoder import Encoder
from uscboost.data.encoding import MAX_INDICATORS

_PRIOR_ROWS = np.geomspace(1, 1000, 22)[:, None]
_LEAST_EVIDENCE = 4  # in log likelihood; noise seldom reaches it


@dataclass(frozen=True)
class Prior:
    """Imagined rows that each category gets beside its own."""

    rate: float
    rows: float

    @classmethod
    def learn(cls, codes: Array, y: Array) -> Self | None:
        """By the beta-binomial likelihood. None if the categories differ as chance would have."""
        rows, hits = _counts(codes, y, 0)
        misses, rate = rows - hits, (hits.sum() + 0.5) / (rows.sum() + 1)
        a, b = _PRIOR_ROWS * rate, _PRIOR_ROWS * (1 - rate)
        likelihoods = (betaln(hits + a, misses + b) - betaln(a, b)).sum(axis=1)
        if_alike = xlogy(hits.sum(), rate) + xlogy(misses.sum(), 1 - rate)
        best = cls(rate, _PRIOR_ROWS[likelihoods.argmax()].item())
        return best if likelihoods.max() - if_alike > _LEAST_EVIDENCE else None

    def log_odds(self, codes: Array, y: Array, n_categories: int) -> Array:
        """For each category and, last, for a gap."""
        rows, hits = _counts(codes, y, n_categories + 1)
        return np.asarray(logit((hits + self.rows * self.rate) / (rows + self.rows)))


class RatedEncoder(Encoder):
    """Makes a matrix that ends with a rate for each column of too many categories for one-hot.

    scikit-learn's TargetEncoder would trust a small category that has no positives entirely.
    """

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        super().fit(X)
        nominal = self.schema_.nominal
        wide = [place for place in nominal if len(nominal[place].categories) > MAX_INDICATORS]
        priors = {place: Prior.learn(self._codes(X, place), y) for place in wide}
        self.priors_ = {place: prior for place, prior in priors.items() if prior}
        self.log_odds_ = {
            place: prior.log_odds(self._codes(X, place), y, self.schema_.n_categories[place])
            for place, prior in self.priors_.items()
        }
        return self

    def transform(self, X: pd.DataFrame) -> Any:
        rates = [odds[self._codes(X, place)] for place, odds in self.log_odds_.items()]
        return np.column_stack([super().transform(X), *rates]) if rates else super().transform(X)

    def cross_fitted(self, X: pd.DataFrame, y: Array, train: Array, parts: Array) -> Array:
        """The rates alone, learned from `train`. Those rows get theirs from the other `parts`.

        A model would trust too much a rate that held the row's own label.
        """
        rates = np.empty((len(X), len(self.priors_)))
        for column, (place, prior) in zip(rates.T, self.priors_.items(), strict=True):
            codes, size = self._codes(X, place), self.schema_.n_categories[place]
            column[:] = prior.log_odds(codes[train], y[train], size)[codes]
            for part in np.unique(parts[train]):
                own, others = train[parts[train] == part], train[parts[train] != part]
                column[own] = prior.log_odds(codes[others], y[others], size)[codes[own]]
        return rates

    def _codes(self, X: pd.DataFrame, place: int) -> Array:
        codes = self.schema_.nominal[place].codes(X.iloc[:, place])
        return np.nan_to_num(codes, nan=-1).astype(int)


def _counts(codes: Array, y: Array, size: int) -> tuple[Array, Array]:
    """The rows and the positives of each category."""
    known = codes >= 0
    return np.bincount(codes[known], minlength=size), np.bincount(codes[known], y[known], size)
