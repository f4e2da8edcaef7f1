"""The one registry of datasets, methods and experiments: the files of conf/, and the user's."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from uscboost.errors import InputError, unknown

CONF = Path(str(files("uscboost.conf")))


def options(group: str, config_dir: Path | None = None) -> dict[str, Path]:
    bundled = _configs(CONF / group)
    if config_dir is None:
        return bundled
    if not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir} is not a folder.")
    if misnamed := next((config_dir / group).glob("*.yml"), None):
        raise InputError(f"Hydra reads only files that end in .yaml. Rename {misnamed}.")
    return bundled | _configs(config_dir / group)  # so that no new bundled name takes a user's


def method(name: str) -> tuple[str, dict[str, Any]]:
    """A bundled method's key and config, by its key, its title or the name of our class."""
    key = key_of_class(name) or name.lower()
    titles = {entry["title"].lower(): each for each, entry in _methods().items()}
    key = key if key in _methods() else titles.get(key, "")
    if not key:
        raise unknown("algorithm", name, _methods())
    return key, _resolved([key])[key]


def methods_of(experiment: str) -> dict[str, dict[str, Any]]:
    """The configs of those that a bundled experiment selects."""
    return _resolved(read(f"experiment/{experiment}")["defaults"][0]["override /algorithms"])


def _resolved(keys: list[str]) -> dict[str, Any]:
    from omegaconf import OmegaConf

    config = OmegaConf.create(
        read("config") | {"algorithms": {key: _methods()[key] for key in keys}}
    )
    resolved: Any = OmegaConf.to_container(config.algorithms, resolve=True)
    return dict(resolved)


def key_of_class(name: str) -> str:
    """The key of the plain config of our class of this name, or else nothing."""
    name = name.lower().removesuffix("classifier")
    target = f"uscboost.{name}classifier"
    keys = [key for key, each in _methods().items() if each["_target_"].lower() == target]
    return min(keys, key=lambda key: key.replace("_", "") != name, default="")


def read(name: str) -> dict[str, Any]:
    """One bundled file, as it is written."""
    import yaml

    return dict(yaml.safe_load((CONF / f"{name}.yaml").read_bytes()))


@cache
def _methods() -> dict[str, dict[str, Any]]:
    return {key: read(f"algorithms/{key}")[key] for key in options("algorithms")}


def _configs(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted(folder.glob("*.yaml"))}
