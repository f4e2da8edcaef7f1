"""An algorithm in a comparison, and the model that it becomes for one fit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, product
from math import isfinite
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.utils import get_tags

from uscboost.bench.metrics import scorer
from uscboost.data.encoder import Form
from uscboost.ensemble.base import VotingEnsemble
from uscboost.ensemble.one_vs_rest import OneVsRest
from uscboost.errors import InputError, unknown
from uscboost.estimator import TableClassifier


@dataclass(frozen=True, eq=False)
class Algorithm:
    key: str
    title: str
    estimator: Any  # never fitted itself
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    raw_input: bool = False
    budget: str = ""  # the heading under which the leaderboard lists it
    recipe: str = ""  # its config, which may hold values that the estimator does not show
    variant_of: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # its values of the swept arguments

    @property
    def base(self) -> str:
        """The key that seeds come from, so that variants differ by their arguments alone."""
        return self.variant_of or self.key

    @cached_property
    def form(self) -> Form:
        if self.raw_input:
            return "raw"
        values = [*self._arguments.values(), *chain(*self.grid.values())]
        parts = [self.estimator, *(value for value in values if isinstance(value, BaseEstimator))]
        # Each part is asked, since a pipeline's own tags speak of some of its steps only.
        if not all(get_tags(part).input_tags.allow_nan for part in parts):
            return "filled"
        return "table" if _is_ours(self.estimator) else "matrix"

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
        own = {name: self._arguments[name] for name in values}
        yield replace(self, settings=own)
        for combination in {repr(each): each for each in product(*values.values())}.values():
            settings = dict(zip(values, combination, strict=True))
            changes = ";".join(f"{k}={v}" for k, v in settings.items() if v != own[k])
            if changes:
                yield replace(
                    self,
                    key=f"{self.key}[{changes}]",
                    title=f"{self.title} ({changes.replace(';', ', ')})",
                    estimator=self._with(settings),
                    variant_of=self.key,
                    settings=settings,
                )

    def model(self, seed: int, n_classes: int, metric: str, inner_cv: Any) -> Any:
        """An unfitted model. Where there is a grid, it tunes itself on `inner_cv`'s splits."""
        arguments = dict.fromkeys(_unset(self._arguments, "random_state"), seed)
        if n_classes == 2 and isinstance(self.estimator, VotingEnsemble):
            arguments |= dict.fromkeys(_unset(self._arguments, "pos_label"), 1)
        model, prefix = self._copy(arguments), ""
        if n_classes > 2 and not getattr(get_tags(model).classifier_tags, "multi_class", True):
            model, prefix = OneVsRest(model), "estimator__"
        if not self.grid:
            return model
        grid = {
            prefix + name: [_seeded(value, seed) for value in values]
            for name, values in self.grid.items()
        }
        scoring = scorer(metric, n_classes)
        return GridSearchCV(model, grid, scoring=scoring, cv=inner_cv, error_score="raise")

    def describe(self) -> dict[str, Any]:
        """The entry in run.json."""
        return {
            "key": self.key,
            "title": self.title,
            "base": self.base,
            "settings": dict(self.settings),
            "budget": self.budget,
            # Numbers alone, and our models alone: other arguments may hold paths.
            "numbers": {
                k: v for k, v in self._arguments.items() if type(v) in (int, float) and isfinite(v)
            },
            "model": " ".join(repr(self.estimator).split()) if self.form == "table" else "",
        }

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        return dict(self.estimator.get_params())

    def _copy(self, arguments: Mapping[str, Any]) -> Any:
        if self.form != "table":
            return clone(self.estimator).set_params(**arguments)
        # clone() costs a tenth of a small fit. Ours leave `estimator` alone, and seed its copies.
        model = copy(self.estimator)
        vars(model).update({name: v for name, v in arguments.items() if "__" not in name})
        return model

    def _with(self, arguments: Mapping[str, Any]) -> Any:
        self._require_arguments(arguments)
        return clone(self.estimator).set_params(**arguments)

    def _require_arguments(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._arguments:
                raise unknown(f"argument of {self.key}", name, self._arguments)


def _unset(arguments: Mapping[str, Any], ending: str) -> list[str]:
    return [k for k, value in arguments.items() if value is None and k.split("__")[-1] == ending]


def _seeded(value: Any, seed: int) -> Any:
    """A grid's value, which may be an estimator that needs a seed of its own."""
    if not isinstance(value, BaseEstimator):
        return value
    return clone(value).set_params(
        **dict.fromkeys(_unset(value.get_params(), "random_state"), seed)
    )


def _is_ours(estimator: Any) -> bool:
    """A user's subclass may look at X itself, so it gets a plain matrix."""
    return type(estimator).__module__.startswith("uscboost.")
