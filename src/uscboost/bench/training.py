"""The rows that models are fitted on. Whatever is learned here sees no other row."""

import warnings
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import chain, zip_longest
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from uscboost.arrays import Array
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.decision import BLEND, Calibrated, Decision, blend_weights
from uscboost.bench.metrics import scorer
from uscboost.bench.splits import INNER_FOLDS, class_units, derive_seed, inner_splits, swap_labels
from uscboost.bench.study import Study
from uscboost.bench.threshold import THRESHOLD_FOLDS, TunedThreshold, held_out_scores
from uscboost.data.category_rates import RatedEncoder
from uscboost.data.dataset import Dataset
from uscboost.data.encoder import ARRAY_FORMS, OUR_FORMS, Encoder, Form
from uscboost.errors import distinct_warnings, with_its_type

_MANY_POSITIVES = 100  # with which three inner folds calibrate as well as five
_RATE_PARTS = 5


class _Member(NamedTuple):
    model: Calibrated
    held_out: Array  # each row's probability from an inner fold, or NaN if none tests it
    seconds: float
    warned: list[str]


class Training:
    """`place` says which rows these are, such as a repeat and a fold. Seeds come from it."""

    def __init__(self, study: Study, dataset: Dataset, rows: Array, *place: object) -> None:
        self.study, self.dataset, self.rows, self.place = study, dataset, rows, place
        self.labels = dataset.labels[rows]
        self.groups = None if dataset.groups is None else dataset.groups[rows]
        self.times = None if dataset.times is None else dataset.times[rows]
        if noise := dataset.settings.get("noise"):
            self.labels = swap_labels(self.labels, noise, self.seed("noise"))
        self._encoded: dict[Form, tuple[Encoder, Any]] = {}
        self.members: dict[str, _Member] = {}
        self.failures: dict[str, str] = {}  # why an algorithm is not among them

    @classmethod
    def on_all_rows(cls, study: Study) -> Self:
        """Those of the first dataset. With a test file, this repeats the fit that it measured."""
        dataset = study.datasets[0]
        place = (0, 0) if dataset.validation == "test" else ("all rows",)
        return cls(study, dataset, dataset.training_rows, *place)

    def seed(self, purpose: str) -> int:
        return derive_seed(self.study.cv.seed, self.dataset.base, purpose, *self.place)

    def table(self, form: Form, rows: Array) -> Any:
        whole = self.dataset.as_given if form == "given" else self.dataset.features
        return _safe_indexing(whole, rows)

    def encoded(self, form: Form) -> tuple[Encoder, Any]:
        """The rows in this form, and what gives other rows that form."""
        if form not in self._encoded:
            table = self.table(form, self.rows)
            encoder = Encoder(form, new_as_rare=bool(self.study.goal)).fit(table)
            self._encoded[form] = encoder, encoder.transform(table)
            if form in OUR_FORMS:  # here, or the first algorithm's time would include it
                _ = self._encoded[form][1].one_hot
        encoder, X = self._encoded[form]
        return encoder, X if form == "table" else deepcopy(X)  # others may write into their input

    def unfitted(self, algorithm: Algorithm) -> Any:
        """With any tuning confined to these rows."""
        study, classes, seed = self.study, self.dataset.classes, self.seed(algorithm.base)
        if algorithm.grid:
            name = "average_precision" if study.goal else study.metric  # its threshold comes later
            metric = study.metrics(self.dataset)[name]
            scoring = metric.compute if metric.needs == "model" else scorer(name, len(classes))
            model = algorithm.search(seed, classes, scoring, self._inner(INNER_FOLDS, seed))
        else:
            model = algorithm.model(seed, classes)
        if study.threshold == "default":
            return model
        return TunedThreshold(model, study.metric, self._inner(THRESHOLD_FOLDS, seed))

    def decision(self, algorithm: Algorithm) -> tuple[Decision, float]:
        """For the study's goal, and the seconds that it took. The blend reuses the others' fits."""
        assert self.study.goal
        members = self._blendable() if algorithm.key == BLEND else [self.member(algorithm)]
        scored = ~np.isnan(members[0].held_out)
        truth, each = self.labels[scored], np.array([m.held_out[scored] for m in members])
        weights = blend_weights(truth, each)
        threshold = self.study.goal.threshold(truth, weights @ each)
        used = np.flatnonzero(weights)
        # After the threshold's own, and by turns, since only the first few are kept.
        for text in filter(None, chain(*zip_longest(*(members[i].warned for i in used)))):
            warnings.warn(text, stacklevel=1)
        decision = Decision([members[i].model for i in used], weights[used].tolist(), threshold)
        return decision, sum(member.seconds for member in members)

    def share_flagged(self, decision: Decision) -> float:
        """Of the rows that the inner folds scored."""
        scores = np.dot(decision.weights, [self.members[m.key].held_out for m in decision.members])
        return float(np.mean(scores[~np.isnan(scores)] > decision.threshold))

    def _blendable(self) -> list[_Member]:
        members = []
        for algorithm in self.study.blended:
            with suppress(Exception, SystemExit):  # it is among the failures
                members.append(self.member(algorithm))
        if not (members := [m for m in members if m.model.encoder.form != "given"]):
            raise ValueError("No algorithm is left to blend.")
        return members

    def member(self, algorithm: Algorithm) -> _Member:
        if (key := algorithm.key) not in self.members:
            try:
                self.members[key] = algorithm.in_its_form(partial(self._calibrate, algorithm))
            except (Exception, SystemExit) as error:  # a user's estimator may raise anything
                self.failures[key] = with_its_type(error)
                raise
        return self.members[key]

    def _calibrate(self, algorithm: Algorithm, form: Form) -> _Member:
        encode = self._rated if algorithm.category_rates and form in ARRAY_FORMS else self.encoded
        (encoder, X), y, started = encode(form), self.labels, perf_counter()
        folds = INNER_FOLDS if np.bincount(y).min() >= _MANY_POSITIVES else THRESHOLD_FOLDS
        kept = self._within(algorithm.max_class_rows if not algorithm.grid else None)
        with warnings.catch_warnings(record=True, action="always") as caught:
            inner, scores = self._inner(folds, self.seed("inner")), np.full(len(y), np.nan)
            unfitted, rows = self.unfitted(algorithm), np.flatnonzero(kept)
            self._learn_rates(encoder, X, np.arange(len(y)))
            model = clone(unfitted).fit(_safe_indexing(X, rows), y[rows])
            for train, test in inner:
                self._learn_rates(encoder, X, train)
                split = train[kept[train]], test
                scores[test] = held_out_scores(unfitted, model, X, y, [split])[test]
        scored = ~np.isnan(scores)
        member = Calibrated(algorithm.key, encoder, model).calibrated_on(y[scored], scores[scored])
        warned = distinct_warnings(caught)
        return _Member(member, member.probabilities(scores), perf_counter() - started, warned)

    def _rated(self, form: Form) -> tuple[Encoder, Any]:
        table = self.table(form, self.rows)
        encoder = RatedEncoder(form, new_as_rare=True).fit(table, self.labels)
        return encoder, deepcopy(encoder.transform(table))  # pandas' own array is read-only

    def _learn_rates(self, encoder: Encoder, X: Any, train: Array) -> None:
        """Write them into X, so that none holds the label of its own row, or of its group."""
        if not (isinstance(encoder, RatedEncoder) and encoder.priors_):
            return
        owners = self.rows if self.groups is None else self.groups
        names, units = np.unique(owners, return_inverse=True)
        parts = np.random.default_rng(self.seed("rates")).permutation(len(names)) % _RATE_PARTS
        table = self.table(encoder.form, self.rows)
        rates = encoder.cross_fitted(table, self.labels, train, parts[units])
        X[:, -rates.shape[1] :] = rates

    def _within(self, most: int | None) -> Array:
        """A mask of at most so many rows of each class."""
        kept, rng = np.ones(len(self.labels), bool), np.random.default_rng(self.seed("rows"))
        for label in (0, 1) if most else ():
            kept[rng.permutation(np.flatnonzero(self.labels == label))[most:]] = False
        return kept

    def _inner(self, folds: int, seed: int) -> list[tuple[Array, Array]]:
        folds = min(folds, class_units(self.labels, self.groups).min())
        return [
            (s.train, s.test)
            for s in inner_splits(self.labels, self.groups, self.times, folds, seed)
        ]
