"""From the names that people type for datasets and algorithms to the names of their configs."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from hydra.core.override_parser.types import Glob

from uscboost.bench.registry import options
from uscboost.errors import InputError, unknown

_SINGULAR = {"datasets": "dataset", "algorithms": "algorithm"}


def matching(group: str, glob: Glob, config_dir: Path | None) -> list[str]:
    """Configs or, if none matches, KEEL's sets."""

    def of(names: Iterable[str]) -> list[str]:
        def fits(name: str, patterns: list[str]) -> bool:
            return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)

        return [name for name in names if fits(name, glob.include) and not fits(name, glob.exclude)]

    found = of(options(group, config_dir))
    if not found and group == "datasets":
        found = [f"keel_{name}" for name in of(_keel_sets())]
    if not found:
        raise InputError(f"No name under {group} matches {', '.join(glob.include)}.")
    return found


def selection(group: str, names: list[Any], config_dir: Path | None) -> tuple[list[str], list[str]]:
    """The configs that these names stand for, and the sets to take from the KEEL suite."""
    offered, configs, sets = options(group, config_dir), [], []
    for name in map(str, names):
        if config := name if name in offered else _config_called(name, offered):
            configs.append(config)
        elif group == "datasets" and (keel := _keel_set_called(name)):
            sets.append(keel)
        elif group == "cv" and name.isdecimal():  # as scikit-learn takes it
            raise InputError(f"cv names a config. For a number of folds, write cv.folds={name}.")
        else:
            keel_sets = _keel_sets() if group == "datasets" else []
            raise unknown(_SINGULAR.get(group, group), name, [*offered, *keel_sets])
    if "keel" in configs or not sets:
        return configs, []
    return [*configs, "keel"], sets


def _config_called(name: str, offered: dict[str, Path]) -> str:
    """By its key in another letter case, or by its title."""
    wanted = _plain(name)
    by_key = (key for key in offered if _plain(key) == wanted)
    by_title = (key for key, file in offered.items() if wanted in map(_plain, _titles(file)))
    return next(by_key, "") or next(by_title, "")


def _titles(file: Path) -> list[str]:
    try:
        entries = yaml.safe_load(file.read_bytes()).values()
        return [str(entry["title"]) for entry in entries if "title" in entry]
    except (yaml.YAMLError, AttributeError, TypeError):  # Hydra reports that, if it is chosen
        return []


def _keel_set_called(name: str) -> str:
    wanted = _plain(name).removesuffix(" (keel)").removeprefix("keel_")
    return next((each for each in _keel_sets() if each.lower() == wanted), "")


def _keel_sets() -> list[str]:
    from uscboost.data.keel import keel_names  # which imports pandas

    return keel_names()


def _plain(name: str) -> str:
    return name.casefold().rstrip(" †‡§")
