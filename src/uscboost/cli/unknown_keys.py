"""Explain a key that the config should not have."""

import json
from collections.abc import Collection, Mapping
from dataclasses import fields
from inspect import signature
from typing import Any

from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf

from uscboost.bench.builder import ALGORITHM_KEYS, SUITE_KEYS
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError, unknown

_RUN_GROUPS = ("cv", "backend")


def check_keys(base: DictConfig, overrides: list[Any]) -> None:
    """Hydra suggests adding a + to a key that it lacks, which a misspelt key must not get."""
    for override in overrides:
        node: Any = OmegaConf.to_container(base)
        path = override.key_or_group.split(".")
        if override.is_add() or override.is_force_add() or path[0].startswith("hydra"):
            continue
        _check_level(node, path, override.input_line)
        for depth, key in enumerate(path):
            if not isinstance(node, dict):
                break
            if key not in node:
                parent = ".".join(path[:depth])
                error = unknown(f"key under {parent}:" if parent else "key", key, node)
                if advice := _advice(node, path, depth, override.input_line):
                    error.add_note(advice)
                raise error
            node = node[key]


def check_levels(config: Mapping[str, Any], known: Collection[str]) -> None:
    """Hydra lets in any key that stands in a file or is added with a +."""
    ours = {key: value for key, value in config.items() if key in known}
    given = {str(key): value for key, value in config.items() if key not in known}
    for group in _RUN_GROUPS:
        if isinstance(entry := config.get(group), dict):
            given |= {f"{group}.{key}": value for key, value in entry.items()}
    for key, value in given.items():
        if not isinstance(value, dict):  # whose keys would each need an override
            written = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str)
            _check_level(ours, key.split("."), f"{key}={written}")


def _check_level(config: dict[str, Any], path: list[str], line: str) -> None:
    """Of a setting of the whole run. One meant for a single algorithm or dataset has no place."""
    parent, key, cv = ".".join(path[:-1]), path[-1], config.get("cv")
    if not parent and key not in config and isinstance(cv, dict) and key in cv:
        place = f"cv.{key}"
    elif parent in _RUN_GROUPS and key in config:
        place = key
    else:
        return
    meant = line.replace(".".join(path), place, 1)
    raise InputError(f"The key '{key}' is at another level: write {meant}.")


def _advice(node: dict[str, Any], path: list[str], depth: int, line: str) -> str:
    """For a key that the node lacks. Nothing is advised that would be refused too."""
    parent, key = ".".join(path[:depth]), path[depth]
    for name, inner in node.items():
        if isinstance(inner, dict) and "_target_" in inner and _takes(inner, key):
            moved = line.replace(f"{parent}.", f"{parent}.{name}.", 1)
            return f"It is an argument of its {name}: write {'+' * (key not in inner)}{moved}."
    may_add = _takes(node, key) if "_target_" in node else path[0] in ("sweep", "scorers")
    of_dataset = SUITE_KEYS if "suite" in node else [each.name for each in fields(DatasetSpec)]
    if depth == 2 and path[0] in ("algorithms", "datasets"):
        may_add |= key in (ALGORITHM_KEYS if path[0] == "algorithms" else of_dataset)
    return f"To add one that is not there, write +{line}." * may_add


def _takes(entry: dict[str, Any], key: str) -> bool:
    try:
        parameters = signature(get_object(entry["_target_"])).parameters.values()
    except (ImportError, TypeError, ValueError):
        return False
    return any(each.name == key or each.kind == each.VAR_KEYWORD for each in parameters)
