"""Compose a config with Hydra, and turn its errors into ones that name the fix."""

import json
import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Quote, QuotedString
from hydra.errors import HydraException, OverrideParseException
from omegaconf import MISSING, DictConfig, OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException

from uscboost.bench.registry import CONF, options
from uscboost.cli.catalogue import GROUPS
from uscboost.cli.choices import matching, selection
from uscboost.errors import InputError

_PATH_KEYS = ("out", "cache", "published", "with", "focus", "hydra.run.dir", "hydra.sweep.dir")
_HYDRAS_FOLDERS = [root + "/${now:%Y-%m-%d}/${now:%H-%M-%S}" for root in ("outputs", "multirun")]


@dataclass(frozen=True)
class Composer:
    config_dir: Path | None = None
    config_path: Path | None = None
    config_name: str = "config"

    def compose(self, overrides: Sequence[str], job: int | None = None) -> DictConfig:
        """`job` is its number in a multirun."""
        overrides = self._understood(overrides)
        with _explained(), self._hydra() as search_path:
            try:
                config = compose(self.config_name, [*overrides, search_path], True)
            except HydraException:
                from uscboost.cli.unknown_keys import check_keys  # which imports scikit-learn

                chosen = [o.input_line for o in _parse(overrides) if o.key_or_group in GROUPS]
                check_keys(compose(self.config_name, [*chosen, search_path]), _parse(overrides))
                raise
            with open_dict(config):
                _honour_hydra(config, job)
                if self.config_dir:
                    config.config_dir = literal(os.path.relpath(self.config_dir))
        find_modules_in(Path(config.config_dir) if config.get("config_dir") else None)
        return config

    def show_info(self, kind: str, overrides: Sequence[str]) -> None:
        overrides = self._understood(overrides)
        with _explained(), self._hydra() as search_path:
            hydra: Any = GlobalHydra.instance().hydra
            hydra.show_info(kind, self.config_name, [*overrides, search_path])

    @contextmanager
    def _hydra(self) -> Iterator[str]:
        """Start it, and give the override that says where configs are."""
        places = [f"file://{self.config_dir.resolve()}"] if self.config_dir else []
        places.append("pkg://uscboost.conf")
        with TemporaryDirectory() as alone, warnings.catch_warnings(action="ignore"):
            if self.config_path is None:
                # Hydra looks beside the main config first, and the user's files must beat ours.
                shutil.copy(CONF / "config.yaml", alone)
            elif not (self.config_path / self.config_name).with_suffix(".yaml").is_file():
                raise InputError(f"{self.config_path} has no {self.config_name}.yaml.")
            folder = Path(self.config_path or alone).resolve()
            with initialize_config_dir(str(folder), version_base="1.3"):
                yield f"hydra.searchpath={json.dumps(places, ensure_ascii=False)}"

    def _understood(self, overrides: Sequence[str]) -> list[str]:
        """With each dataset and algorithm under the name of its config."""
        options("algorithms", self.config_dir)  # which refuses a folder that is none
        lines, keel_sets = [], list[str]()
        for override in _parse([_quoted(override) for override in overrides]):
            group, value = override.key_or_group, override.value()
            if re.match(r"hydra[./](launcher|sweeper)", group):
                _warn_of_launcher(override.input_line)
                continue
            if isinstance(value, Glob) and group in ("datasets", "algorithms"):
                value = matching(group, value, self.config_dir)
            elif override.is_sweep_override():
                raise InputError(
                    f"{override.input_line} has several values. Write a list as {group}=[a,b], "
                    "or add --multirun to run each value in turn."
                )
            if group not in GROUPS or override.is_delete():
                lines.append(override.input_line)
                continue
            names = value if isinstance(value, list) else [value]
            names, sets = selection(group, names, self.config_dir)
            keel_sets = sets if group == "datasets" else keel_sets
            chosen = json.dumps(names if isinstance(value, list) else names[0], ensure_ascii=False)
            lines.append(f"{override.get_key_element()}={chosen}")
        return [*lines, *[f"datasets.keel.only={json.dumps(keel_sets)}"] * bool(keel_sets)]


def _honour_hydra(config: DictConfig, job: int | None) -> None:
    """Take Hydra's own node out of the config. The folders that were named there stay."""
    hydra = config.hydra
    hydra.job.num = hydra.job.id = job or 0
    written: Any = OmegaConf.to_container(hydra)
    if not written["launcher"]["_target_"].endswith(".BasicLauncher"):
        _warn_of_launcher(written["launcher"]["_target_"])
    if job is None and written["run"]["dir"] not in _HYDRAS_FOLDERS and config.get("out") is None:
        config.out = literal(str(hydra.run.dir))
    if job is not None and written["sweep"]["dir"] not in _HYDRAS_FOLDERS:
        config.sweep_dir = literal(str(hydra.sweep.dir))
    if job is not None and written["sweep"]["subdir"] != "${hydra.job.num}":
        config.subdir = literal(str(hydra.sweep.subdir))
    del config["hydra"]


@cache
def _warn_of_launcher(name: str) -> None:
    print(
        f"uscboost: warning: {name} is not used. Jobs run in turn, each on all cores; for a "
        "cluster, use backend=dask.",
        file=sys.stderr,
    )


def find_modules_in(config_dir: Path | None) -> None:
    """The user's code may be there, or in the current folder."""
    for folder in (Path.cwd(), config_dir):
        if folder and str(folder.resolve()) not in sys.path:
            sys.path.append(str(folder.resolve()))


def combinations(overrides: Sequence[str], config_dir: Path | None) -> list[list[str]]:
    """The overrides of each job of a --multirun."""
    choices = []
    for override in _parse([_quoted(override) for override in overrides]):
        if not override.is_sweep_override():
            choices.append([override.input_line])
            continue
        if isinstance(glob := override.value(), Glob):
            is_group = override.key_or_group in GROUPS
            values = matching(override.key_or_group, glob, config_dir) if is_group else []
        else:
            values = list(override.sweep_string_iterator()) if override.is_discrete_sweep() else []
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


def _quoted(override: str) -> str:
    """Hydra's grammar refuses many characters that file names and titles have."""
    key, _, value = override.partition("=")
    if key in ("datasets", "algorithms") and re.search(r" \(|[†‡§]", value) and "'" not in value:
        return f"{key}=" + re.sub(
            r'[^\[\],"]+(?=[,\]]|$)', lambda name: f"'{name[0].strip()}'", value
        )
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
