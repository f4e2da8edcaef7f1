"""A two-class ensemble that predicts by a weighted vote."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from uscboost.arrays import Array
from uscboost.data.encoding import EncodedTable
from uscboost.ensemble.learners import Learner, Training, Vote, is_own_tree, weighted_votes
from uscboost.estimator import TableClassifier, generator
from uscboost.rules import COUNT, Rule
from uscboost.trees.classifiers import CARTClassifier

DEFAULT_DEPTH = 5
_TIE = -1e-15  # a tied vote leans to the majority, so scores and predictions always agree


class VotingEnsemble(TableClassifier, ABC):
    """Subclasses choose the members and their weights; this class does the rest."""

    _rules: ClassVar[Mapping[str, Rule]] = {"n_estimators": COUNT}

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.pos_label = pos_label
        self.random_state = random_state

    @property
    def _dtype(self) -> Any:
        return np.float32 if self.estimator is None or is_own_tree(self.estimator) else np.float64

    @property
    def _vote(self) -> Vote:
        return "hard"

    def _default_tree(self) -> Any:
        return CARTClassifier(DEFAULT_DEPTH)

    @abstractmethod
    def _fit_members(self, learner: Learner, weights: Array) -> tuple[list[Any], list[float]]:
        """The fitted members and their vote weights."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the members.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The rows. Text and category columns are nominal, and values may be missing.
        y : array-like of shape (n_samples,)
            The labels.
        sample_weight : array-like of shape (n_samples,), default=None
            Rows of weight 0 are left out. None weighs all alike.

        Returns
        -------
        self
            The fitted ensemble.
        """
        table, labels, weights = self._read_training(X, y, sample_weight)
        training = self._split_classes(table, labels)
        self._positive = training.positive
        self.pos_label_ = self.classes_[training.positive]
        estimator = self._default_tree() if self.estimator is None else self.estimator
        learner = Learner(estimator, training, generator(self.random_state))
        self.estimators_, alphas = self._fit_members(learner, weights)
        self.estimator_weights_ = np.array(alphas)
        self._rows_fitted = learner.rows_fitted
        if is_own_tree(estimator) and hasattr(self, "feature_names_in_"):
            for member in self.estimators_:
                member.feature_names_in_ = self.feature_names_in_
        self._is_fitted = True
        return self

    def decision_function(self, X: Any) -> Array:
        """Give each row the weighted mean vote.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Returns
        -------
        ndarray of shape (n_samples,)
            From -1 to 1. As in scikit-learn, above 0 means `classes_[1]`. SAMME.R's votes have no
            such bounds, so it gives the tanh of their mean.
        """
        table, alphas = self._read_table(X), self.estimator_weights_
        votes = weighted_votes(self.estimators_, alphas, self._positive, self._vote, table)
        return self._decision(votes / alphas.sum())

    def predict_proba(self, X: Any) -> Array:
        """Give each class its share of the weighted vote.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            In the order of `classes_`. The shares rank rows well, but are not calibrated.
        """
        second = (1.0 + self.decision_function(X)) / 2.0
        return np.column_stack([1.0 - second, second])

    def predict(self, X: Any) -> Array:
        """Predict the class with the larger vote, or the majority on a tie.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Returns
        -------
        ndarray of shape (n_samples,)
            The labels.
        """
        return self._label(self.decision_function(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Predict after each kept round.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw.

        Yields
        ------
        ndarray of shape (n_samples,)
            The labels, from the members so far.
        """
        table, alphas = self._read_table(X), self.estimator_weights_
        votes = np.zeros(len(table))
        for i, member in enumerate(self.estimators_):
            votes += weighted_votes([member], alphas[i:][:1], self._positive, self._vote, table)
            yield self._label(self._decision(votes / alphas[: i + 1].sum()))

    @property
    def feature_importances_(self) -> Array:
        """The members' importances for each column of X, averaged by vote weight."""
        check_is_fitted(self)
        shares: Array = self.estimator_weights_ @ [m.feature_importances_ for m in self.estimators_]
        if not is_own_tree(self.estimators_[0]):
            shares = np.bincount(self._schema.sources, shares, self.n_features_in_)
        return shares / (shares.sum() or 1.0)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        if self.estimator is not None:
            tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags

    def _check_arguments(self) -> None:
        super()._check_arguments()
        if is_own_tree(self.estimator):
            self.estimator._check_arguments()
        elif self.estimator is not None and not (
            hasattr(self.estimator, "__sklearn_tags__")
            and is_classifier(self.estimator)
            and has_fit_parameter(self.estimator, "sample_weight")
        ):
            raise ValueError(
                f"estimator must be a classifier whose fit takes sample_weight, "
                f"not {self.estimator!r}."
            )
        elif self._vote == "log_odds" and not (
            self.estimator is None or hasattr(self.estimator, "predict_proba")
        ):
            raise ValueError(f"SAMME.R needs predict_proba, which {self.estimator!r} lacks.")

    def _split_classes(self, table: EncodedTable, labels: Array) -> Training:
        counts, classes = np.bincount(labels, minlength=2), self.classes_.tolist()
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(classes)} classes. "
                "Merge some, or wrap this estimator in OneVsRestClassifier."
            )
        if not counts.all():
            raise ValueError("y has one class among the rows of positive weight, and needs two.")
        if self.pos_label is not None and self.pos_label not in classes:
            raise ValueError(f"pos_label={self.pos_label!r} is not one of the labels {classes}.")
        if self.pos_label is None:
            positive = int(counts[1] <= counts[0])
        else:
            positive = classes.index(self.pos_label)
        is_minority = labels == positive
        minority, majority = is_minority.nonzero()[0], (~is_minority).nonzero()[0]
        signs = 2.0 * is_minority - 1.0
        return Training(table, self.classes_, positive, labels, signs, minority, majority)

    def _decision(self, minority_vote: Array) -> Array:
        vote = np.tanh(minority_vote) if self._vote == "log_odds" else minority_vote.clip(-1.0, 1.0)
        vote[np.abs(vote) < -_TIE] = _TIE
        return vote if self._positive == 1 else -vote

    def _label(self, decision: Array) -> Array:
        return np.asarray(self.classes_.take(decision > 0))
