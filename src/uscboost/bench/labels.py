"""Estimators are fitted on class numbers, so arguments that name labels must follow."""

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from sklearn.base import BaseEstimator, clone

from uscboost.data.dataset import find_label
from uscboost.errors import InputError

_ONE_LABEL = ("pos_label", "constant")
_BY_LABEL = ("class_weight", "class_weights", "sampling_strategy")


def renumbered(name: str, value: Any, classes: Sequence[Any]) -> Any:
    """An argument's value with class numbers for labels. It is `value` itself if it names none."""
    ending = name.split("__")[-1]
    if ending in _ONE_LABEL and value is not None:
        return _numbers([value], classes)[0]
    if ending in _BY_LABEL and isinstance(value, Mapping):
        return dict(zip(_numbers(list(value), classes), value.values(), strict=True))
    return renumbered_scorer(value, classes) if ending == "scoring" else value


def renumbered_arguments(arguments: Mapping[str, Any], classes: Sequence[Any]) -> dict[str, Any]:
    """Those of an estimator's arguments that name labels."""
    return {
        name: new
        for name, value in arguments.items()
        if (new := renumbered(name, value, classes)) is not value
    }


def renumbered_candidate(name: str, value: Any, classes: Sequence[Any]) -> Any:
    """A value in a grid, which may be a whole estimator."""
    if isinstance(value, BaseEstimator):
        return clone(value).set_params(**renumbered_arguments(value.get_params(), classes))
    return renumbered(name, value, classes)


def renumbered_scorer(scorer: Any, classes: Sequence[Any]) -> Any:
    keywords = getattr(scorer, "_kwargs", {})  # where make_scorer keeps them
    changes = renumbered_arguments(keywords, classes)
    if keywords.get("labels") is not None:
        changes["labels"] = _numbers(list(keywords["labels"]), classes)
    if changes:
        scorer = copy(scorer)
        scorer._kwargs = keywords | changes
    return scorer


def _numbers(labels: list[Any], classes: Sequence[Any]) -> list[int]:
    """They are the dataset's own labels if all can be. Failing that, they may be class numbers."""
    found, errors = {}, []
    for label in labels:
        try:
            found[label] = find_label(label, list(classes))
        except InputError as error:
            errors.append(error)
    if not errors:
        return list(found.values())
    if not all(label in range(len(classes)) for label in labels):
        raise errors[0]
    if any(label != number for label, number in found.items()):
        message = (
            f"{labels} are not all among the classes {classes}, and were read as their places."
        )
        warnings.warn(message, stacklevel=2)
    return labels
