"""Compose a config with Hydra, and turn its errors into ones that name the fix."""

import json
import re
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Quote, QuotedString
from hydra.errors import HydraException, OverrideParseException
from omegaconf import MISSING, DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from uscboost.bench.registry import CONF, options
from uscboost.cli.catalogue import GROUPS
from uscboost.errors import InputError, unknown

_SINGULAR = {"datasets": "dataset", "algorithms": "algorithm"}
_PATH_KEYS = ("out", "cache", "published")


@dataclass(frozen=True)
class Composer:
    config_dir: Path | None = None
    config_path: Path | None = None
    config_name: str = "config"

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        overrides = [_quote_path(override) for override in overrides]
        self._check_choices(overrides)
        find_modules_in(self.config_dir)
        with _explained():
            try:
                return self._compose(overrides)
            except HydraException:
                self._check_keys(overrides)
                raise

    def _compose(self, overrides: Sequence[str]) -> DictConfig:
        places = [f"file://{self.config_dir.resolve()}"] if self.config_dir else []
        places.append("pkg://uscboost.conf")
        search_path = f"hydra.searchpath={json.dumps(places, ensure_ascii=False)}"
        with TemporaryDirectory() as alone, warnings.catch_warnings(action="ignore"):
            if self.config_path is None:
                # Hydra looks beside the main config first, and the user's files must beat ours.
                shutil.copy(CONF / "config.yaml", alone)
            elif not (self.config_path / self.config_name).with_suffix(".yaml").is_file():
                raise InputError(f"{self.config_path} has no {self.config_name}.yaml.")
            with initialize_config_dir(
                str(Path(self.config_path or alone).resolve()), version_base="1.3"
            ):
                return compose(self.config_name, [*overrides, search_path])

    def _check_choices(self, overrides: Sequence[str]) -> None:
        offered = {group: options(group, self.config_dir) for group in GROUPS}
        for override in _parse(overrides):
            group = override.key_or_group
            if override.is_sweep_override():
                raise InputError(
                    f"{override.input_line} has several values. Write a list as {group}=[a,b], "
                    "or add --multirun to run each value in turn."
                )
            if group in offered and not override.is_delete():
                chosen = override.value()
                for name in chosen if isinstance(chosen, list) else [chosen]:
                    if str(name) not in offered[group]:
                        raise unknown(_SINGULAR.get(group, group), name, offered[group])

    def _check_keys(self, overrides: Sequence[str]) -> None:
        """Hydra suggests adding a + to a key that it lacks, which a misspelt key must not get."""
        parsed = _parse(overrides)
        base = self._compose([o.input_line for o in parsed if o.key_or_group in GROUPS])
        for override in (o for o in parsed if not o.is_add() and not o.is_force_add()):
            node: Any = OmegaConf.to_container(base)
            path = override.key_or_group.split(".")
            for depth, key in enumerate(path):
                if not isinstance(node, dict):
                    break
                if key not in node:
                    parent = ".".join(path[:depth])
                    error = unknown(f"key under {parent}:" if parent else "key", key, node)
                    if depth >= 2 or parent in ("sweep", "scorers"):
                        error.add_note(
                            f"To add one that is not there, write +{override.input_line}."
                        )
                    raise error
                node = node[key]


def find_modules_in(config_dir: Path | None) -> None:
    """The user's code may be there, or in the current folder."""
    for folder in (Path.cwd(), config_dir):
        if folder and str(folder.resolve()) not in sys.path:
            sys.path.append(str(folder.resolve()))


def combinations(overrides: Sequence[str]) -> list[list[str]]:
    """The overrides of each job of a --multirun."""
    choices = []
    for override in _parse([_quote_path(override) for override in overrides]):
        if not override.is_sweep_override():
            choices.append([override.input_line])
            continue
        listed = override.is_discrete_sweep() and not isinstance(override.value(), Glob)
        values = list(override.sweep_string_iterator()) if listed else []
        if not values:
            raise InputError(f"{override.input_line} lists no values. Write them out, as in a=1,2.")
        choices.append([f"{override.get_key_element()}={value}" for value in values])
    return [list(combination) for combination in product(*choices)]


def to_values(config: DictConfig) -> dict[str, Any]:
    with _explained():
        values = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    return cast(dict[str, Any], values)


def to_yaml(config: DictConfig, resolve: bool = False) -> str:
    with _explained():
        return OmegaConf.to_yaml(config, resolve=resolve)


def portable_yaml(config: DictConfig) -> str:
    """The config to store: all that decides results, and nothing of the place where it ran."""
    defaults = {"out": None, "cache": ".uscboost_cache", "n_jobs": -1, "published": None}
    values = _without_calls(OmegaConf.to_container(config), to_values(config))
    values.pop("backend", None)
    return OmegaConf.to_yaml({"defaults": ["_self_", {"backend": "local"}]} | values | defaults)


def _without_calls(written: Any, resolved: Any) -> Any:
    """${oc.env:S} gives way to its value. ${max_depth} stays, so that an override still acts."""
    if isinstance(written, dict):
        return {key: _without_calls(item, resolved[key]) for key, item in written.items()}
    if isinstance(written, list):
        return list(map(_without_calls, written, resolved))
    is_call = isinstance(written, str) and re.search(r"\$\{[^}]*:", written)
    return literal(resolved) if is_call else written


def literal(value: Any) -> Any:
    """With each ${ escaped, which a config would read as a reference."""
    if isinstance(value, dict):
        return {key: literal(item) for key, item in value.items()}
    if isinstance(value, list):
        return [literal(item) for item in value]
    if value == MISSING:  # to a config ??? means "not set"; names and cells are read trimmed
        return f"{value} "
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


def _quote_path(override: str) -> str:
    """Hydra's grammar refuses many characters that file names have."""
    key, _, value = override.partition("=")
    if key not in _PATH_KEYS or value in ("", "null"):
        return override
    if re.search(r"^['\"]|\\|\$\{", value):  # the user may have quoted or escaped it already
        with suppress(InputError):
            _parse([override])
            return override
    return f"{key}={QuotedString(value, Quote.single).with_quotes()}"


def _parse(overrides: Sequence[str]) -> list[Any]:
    try:
        return list(OverridesParser.create().parse_overrides(list(overrides)))
    except OverrideParseException as error:
        raise InputError(
            f"Cannot read '{error.override}'. Write KEY=VALUE, and quote a value that has spaces "
            "or symbols twice, as in \"KEY='a (1)'\"."
        ) from error


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeError) as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        text = " ".join((str(error).partition("Config search path")[0] + cause).split())
        raise InputError(f"The config cannot be read: {text}") from error
