"""An algorithm in a comparison, and the model that it becomes for one fit."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import isfinite
from typing import Any, TypeVar

from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.utils import get_tags

from uscboost.bench.arguments import ignored_arguments, unlisted_arguments
from uscboost.bench.config_values import require_known
from uscboost.bench.forms import form_of
from uscboost.bench.labels import renumbered_arguments, renumbered_candidate
from uscboost.bench.metrics import Metric
from uscboost.data.dataset import Dataset
from uscboost.data.encoder import ARRAY_FORMS, OUR_FORMS, Form
from uscboost.ensemble.one_vs_rest import OneVsRest
from uscboost.errors import InputError
from uscboost.estimator import TableClassifier

Fitted = TypeVar("Fitted")


@dataclass(frozen=True, eq=False)
class Algorithm:
    key: str
    title: str
    estimator: Any  # never fitted itself
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    raw_input: bool = False
    budget: str = ""  # the heading under which the leaderboard lists it
    recipe: str = ""  # its config, which may hold values that the estimator does not show
    made_by: Sequence[str] = ()  # the modules that its config calls
    variant_of: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # its values of the swept arguments
    tuned_on: str = ""  # the data that its defaults were chosen on
    max_class_rows: int | None = None  # that it is fitted on for a goal
    category_rates: bool = False  # whether it gets them for a goal
    coded_input: bool = False

    @property
    def base(self) -> str:
        """The key that seeds come from, so that variants differ by their arguments alone."""
        return self.variant_of or self.key

    @cached_property
    def form(self) -> Form:
        if self.raw_input:
            return "raw"
        form = form_of(self.estimator, self.grid)
        return "coded" if self.coded_input and form != "given" else form

    def in_its_form(self, fit: Callable[[Form], Fitted]) -> Fitted:
        """Call `fit` with the form of input that the estimator takes.

        Only a fit can show that a user's own code picks columns by name.
        """
        try:
            return fit(self.form)
        except (AttributeError, LookupError, TypeError):  # what an array answers to a name
            if self.form in ARRAY_FORMS:
                with suppress(Exception):
                    return fit("given")
            raise

    def check(self) -> None:
        """Refuse, before any fit, what can be seen to be wrong."""
        if not all(
            hasattr(self.estimator, name) for name in ("fit", "predict", "__sklearn_tags__")
        ):
            raise InputError(f"Algorithm '{self.key}' is not a scikit-learn classifier.")
        try:
            if get_tags(self.estimator).estimator_type == "regressor":
                raise ValueError("it is a regressor, and must be a classifier.")
            for point in ParameterGrid(self.grid):
                candidate = self._with(point)
                for part in [candidate, *candidate.get_params().values()]:
                    if isinstance(part, TableClassifier):
                        part._check_arguments()
        except (TypeError, ValueError, RuntimeError, AttributeError) as error:
            raise InputError(f"Algorithm '{self.key}': {error}") from error

    def sweep(self, values: Mapping[str, Sequence[Any]]) -> Iterator["Algorithm"]:
        """This algorithm, and a variant for each other combination of the values."""
        self._require_arguments(values)
        own = {name: self._arguments.get(name) for name in values}
        shown = {name: _shown(value) for name, value in own.items()}
        # A copy, since its owner may change the estimator before the model to use is fitted.
        yield replace(self, estimator=self._with({}), settings=shown)
        for combination in {repr(each): each for each in product(*values.values())}.values():
            settings = dict(zip(values, combination, strict=True))
            # As text, since 1 and 1.0 are equal and max_features tells them apart.
            changed = [name for name in values if repr(settings[name]) != repr(own[name])]
            changes = ";".join(f"{name}={_shown(settings[name])}" for name in changed)
            if changes:
                yield replace(
                    self,
                    key=f"{self.key}[{changes}]",
                    title=f"{self.title} ({changes.replace(';', ', ')})",
                    estimator=self._with(settings),
                    variant_of=self.key,
                    settings={name: _shown(value) for name, value in settings.items()},
                )

    def check_for(self, dataset: Dataset, metric: Metric) -> None:
        """Refuse labels that the dataset lacks, and a metric that the estimator cannot serve."""
        try:
            renumbered_arguments(self._arguments, dataset.classes)
            self._candidates(0, dataset.classes)
        except InputError as error:
            error.add_note(f"It is in an argument of '{self.key}', on {dataset.title}.")
            raise
        if metric.needs == "probabilities" and not hasattr(self.estimator, "predict_proba"):
            raise InputError(
                f"The {metric.title} needs probabilities, and '{self.key}' has no predict_proba. "
                "Wrap it in CalibratedClassifierCV, or choose another metric."
            )

    def model(self, seed: int, classes: Sequence[Any]) -> Any:
        """An unfitted model, to be fitted on places in `classes`."""
        for warning in self._ignored:
            warnings.warn(warning, stacklevel=1)
        arguments = renumbered_arguments(self._arguments, classes)
        arguments |= dict.fromkeys(_unset(self._arguments, "random_state"), seed)
        arguments |= dict.fromkeys(self._thread_arguments, 1)
        if len(classes) == 2:
            return self._copy(arguments | dict.fromkeys(_unset(self._arguments, "pos_label"), 1))
        model = self._copy(arguments)
        takes_many = getattr(get_tags(model).classifier_tags, "multi_class", True)
        return model if takes_many else OneVsRest(model)

    def search(self, seed: int, classes: Sequence[Any], scoring: Any, inner_cv: Any) -> Any:
        """An unfitted model that tunes its grid on the splits of `inner_cv`."""
        model = self.model(seed, classes)
        prefix = "estimator__" if isinstance(model, OneVsRest) else ""
        grid = {prefix + name: values for name, values in self._candidates(seed, classes).items()}
        return GridSearchCV(model, grid, scoring=scoring, cv=inner_cv, error_score="raise")

    def describe(self) -> dict[str, Any]:
        """The entry in run.json."""
        return {
            "key": self.key,
            "title": self.title,
            "base": self.base,
            "settings": dict(self.settings),
            "budget": self.budget,
            "tuned_on": self.tuned_on,
            # Numbers alone, and our models alone: other arguments may hold paths.
            "numbers": {
                k: v for k, v in self._arguments.items() if type(v) in (int, float) and isfinite(v)
            },
            "model": " ".join(repr(self.estimator).split()) if self.form in OUR_FORMS else "",
        }

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        return dict(self.estimator.get_params())

    @cached_property
    def _ignored(self) -> list[str]:
        return list(ignored_arguments(self.estimator))

    @cached_property
    def _thread_arguments(self) -> list[str]:
        return _unset_threads(self.estimator)

    def _candidates(self, seed: int, classes: Sequence[Any]) -> dict[str, list[Any]]:
        return {
            name: [_seeded(renumbered_candidate(name, value, classes), seed) for value in values]
            for name, values in self.grid.items()
        }

    def _copy(self, arguments: Mapping[str, Any]) -> Any:
        if self.form != "table":
            return clone(self.estimator).set_params(**arguments)
        # clone() costs a tenth of a small fit. Ours leave `estimator` alone, and seed its copies.
        model = copy(self.estimator)
        vars(model).update({name: v for name, v in arguments.items() if "__" not in name})
        return model

    def _with(self, arguments: Mapping[str, Any]) -> Any:
        self._require_arguments(arguments)
        return clone(self.estimator).set_params(**clone(dict(arguments), safe=False))

    def _require_arguments(self, names: Iterable[str]) -> None:
        if unset := [name for name in names if name not in self._arguments]:
            known = [*self._arguments, *unlisted_arguments(self.estimator)]
            require_known(f"argument of {self.key}", unset, known)


def _shown(value: Any) -> Any:
    """An estimator by its class and the arguments that were set."""
    is_object = hasattr(value, "get_params")
    return " ".join(repr(value).split()).removesuffix("()") if is_object else value


def _unset(arguments: Mapping[str, Any], ending: str) -> list[str]:
    return [k for k, value in arguments.items() if value is None and k.split("__")[-1] == ending]


def _unset_threads(estimator: Any) -> list[str]:
    """To scikit-learn, and to us, n_jobs=None means one thread. To LightGBM it means all."""
    arguments, names = estimator.get_params(), []
    for name in _unset(arguments, "n_jobs"):
        owner = arguments.get(name.rpartition("__")[0], estimator)
        if type(owner).__init__.__module__.split(".")[0] not in ("sklearn", "imblearn", "uscboost"):
            names.append(name)
    return names


def _seeded(value: Any, seed: int) -> Any:
    """A grid's value, which may be an estimator that needs a seed of its own."""
    if not isinstance(value, BaseEstimator):
        return value
    seeds = dict.fromkeys(_unset(value.get_params(), "random_state"), seed)
    return clone(value).set_params(**seeds, **dict.fromkeys(_unset_threads(value), 1))
