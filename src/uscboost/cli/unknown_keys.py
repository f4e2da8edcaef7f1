"""Explain an override whose key the config lacks."""

from dataclasses import fields
from inspect import signature
from typing import Any

from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf

from uscboost.bench.builder import ALGORITHM_KEYS, SUITE_KEYS
from uscboost.data.spec import DatasetSpec
from uscboost.errors import InputError, unknown


def check_keys(base: DictConfig, overrides: list[Any]) -> None:
    """Hydra suggests adding a + to a key that it lacks, which a misspelt key must not get."""
    for override in overrides:
        node: Any = OmegaConf.to_container(base)
        path = override.key_or_group.split(".")
        if override.is_add() or override.is_force_add() or path[0].startswith("hydra"):
            continue
        if place := _proper_place(node, path):
            meant = override.input_line.replace(override.key_or_group, place, 1)
            raise InputError(f"The key '{path[-1]}' is at another level: write {meant}.")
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


def _proper_place(config: dict[str, Any], path: list[str]) -> str | None:
    """Of a setting of the whole run. One meant for a single algorithm or dataset has none."""
    *parents, key = path
    cv = config.get("cv")
    if not parents and key not in config and isinstance(cv, dict) and key in cv:
        return f"cv.{key}"
    return key if parents in (["cv"], ["backend"]) and key in config else None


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
