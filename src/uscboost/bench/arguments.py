"""Arguments of libraries whose `get_params` is not the list of what they take."""

from collections.abc import Iterator
from contextlib import suppress
from inspect import signature
from typing import Any

_ANY_NAME_WINS = ("num_iterations", "objective")  # LightGBM's wrapper settles these itself


def unlisted_arguments(estimator: Any) -> list[str]:
    """Those that CatBoost and LightGBM take, and list only once they are set. At any depth."""
    return [
        prefix + name
        for prefix, part in _parts(estimator)
        for name in [*_declared(part), *_lightgbm_names(part)]
    ]


def ignored_arguments(estimator: Any) -> Iterator[str]:
    """A warning for each. LightGBM drops them without a word unless it is verbose."""
    for _, part in _parts(estimator):
        if not (synonyms := _lightgbm_names(part)):
            continue
        given, declared = part.get_params(), _declared(part)
        main_of = {name: main for main, names in synonyms.items() for name in names}
        for name in (name for name in given if name not in declared):
            if (main := main_of.get(name)) is None:
                yield f"LightGBM has no argument '{name}', and ignores it."
            elif main not in _ANY_NAME_WINS:
                rivals = [each for each in synonyms[main] if given.get(each) is not None]
                winner = min(rivals, key=lambda each: (each != main, len(each), each), default=name)
                if winner != name:
                    yield f"LightGBM ignores '{name}'. Set '{winner}' instead."


def _parts(estimator: Any) -> list[tuple[str, Any]]:
    """It and the estimators inside it, each with the prefix of its arguments."""
    inner = [(f"{name}__", value) for name, value in estimator.get_params().items()]
    return [
        (prefix, part)
        for prefix, part in [("", estimator), *inner]
        if hasattr(part, "get_params") and not isinstance(part, type)
    ]


def _declared(part: Any) -> list[str]:
    parameters = signature(type(part)).parameters.values()
    return [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def _lightgbm_names(part: Any) -> dict[str, list[str]]:
    """Each argument's main name, and all its names. Empty for another library."""
    if type(part).__module__.startswith("lightgbm."):
        with suppress(ImportError, AttributeError):  # the table is private, so it may move
            from lightgbm.basic import _ConfigAliases

            return dict(_ConfigAliases._get_all_param_aliases())
    return {}
