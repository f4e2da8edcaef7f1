"""Which form of input an estimator gets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.utils import get_tags

from uscboost.data.encoder import Form

_NAMING_COLUMNS = ("categorical_features", "categorical_feature", "cat_features", "monotonic_cst")


def form_of(estimator: Any, grid: Mapping[str, Sequence[Any]]) -> Form:
    arguments = list(_arguments(estimator, grid))
    parts = [estimator, *(value for _, value in arguments if isinstance(value, BaseEstimator))]
    if any(_selects_columns(name, value) for name, value in arguments):
        return "given"
    # Each part is asked, since a pipeline's own tags speak of some of its steps only.
    if not all(get_tags(part).input_tags.allow_nan for part in parts):
        return "filled"
    if not _is_ours(estimator):
        return "matrix"
    return "table" if all(map(_is_ours, parts)) else "exact_table"


def _arguments(estimator: Any, grid: Mapping[str, Sequence[Any]]) -> Iterator[tuple[str, Any]]:
    """Every value that an argument may take, at any depth."""
    yield from estimator.get_params().items()
    for name, values in grid.items():
        for value in values:
            yield name, value
            if isinstance(value, BaseEstimator):
                yield from value.get_params().items()


def _selects_columns(name: str, value: Any) -> bool:
    if name.split("__")[-1] in _NAMING_COLUMNS:
        return value is not None and not isinstance(value, str)
    return isinstance(value, ColumnTransformer)


def _is_ours(estimator: Any) -> bool:
    """Whether it takes an EncodedTable. A user's subclass may look at X itself, so it does not."""
    return type(estimator).__module__.startswith(("uscboost.ensemble.", "uscboost.trees."))
