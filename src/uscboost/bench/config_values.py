"""Read the values of a config, with errors that name the key."""

from collections.abc import Iterable, Iterator, Mapping
from inspect import signature
from typing import Any

from uscboost.errors import InputError, unknown
from uscboost.rules import Rule

_BOOSTERS = ("lightgbm.", "xgboost.", "catboost.", "uscboost.baselines.catboost.")


def entries(group: str, value: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(value, list | str) and value:
        raise InputError(f"A stored run fixes its {group}. Drop one with '~{group}.NAME'.")
    for key, entry in as_mapping(group, value).items():
        if not isinstance(entry, dict) or key.startswith("_"):
            raise InputError(
                f"{group}.{key} is not an entry. A file {group}/NAME.yaml must begin with the line "
                "'NAME:', and have its keys indented beneath that."
            )
        yield key, dict(entry)


def as_mapping(name: str, value: Any) -> dict[str, Any]:
    if value and not isinstance(value, Mapping):
        raise InputError(f"{name} must hold keys and values, not {value!r}.")
    return {str(key): item for key, item in (value or {}).items()}


def as_list(name: str, value: Any, rule: Rule | None = None) -> list[Any]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    for item in values:
        if rule and not rule.accepts(item):
            raise InputError(f"Each value of {name} must be {rule.wanted}, not {item!r}.")
    return values


def as_switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    return value


def require_known(
    kind: str,
    names: Iterable[str],
    choices: Iterable[str],
    synonyms: Mapping[str, str] | None = None,
) -> None:
    choices = list(dict.fromkeys(choices))
    for name in names:
        if name not in choices:
            raise unknown(kind, name, choices, synonyms)


def targets(value: Any) -> Iterator[str]:
    """Every `_target_` in it, at any depth."""
    if isinstance(value, dict):
        yield from [str(value["_target_"])] if "_target_" in value else []
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from targets(item)


def made(kind: str, key: str, value: Any) -> Any:
    """The object that a `_target_` describes. Any other value is returned as it is."""
    if not (isinstance(value, dict) and "_target_" in value):
        return value
    from hydra.errors import InstantiationException
    from hydra.utils import get_object, instantiate

    try:
        return instantiate(value, _convert_="all")
    except InstantiationException as error:
        cause = error.__cause__ or error
        if isinstance(cause, TypeError) and "unexpected keyword" in str(cause):
            accepted = [*signature(get_object(value["_target_"])).parameters, "_target_", "_args_"]
            require_known(f"argument of {key}", value, accepted)
        message = f"{kind} '{key}' cannot be made: {' '.join(str(cause).split())}"
        if isinstance(cause, ImportError) and str(value["_target_"]).startswith(_BOOSTERS):
            message = f"{key} needs the extra: in the checkout, pip install '.[boosters]'."
        elif isinstance(cause, ImportError):
            message += " Its module must be installed, or be in --config-dir or the current folder."
        raise InputError(message) from error
