"""Turn a composed config into typed objects, refusing what is wrong before any fit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from importlib.util import find_spec
from inspect import signature
from itertools import count
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate

from uscboost.bench.algorithm import Algorithm
from uscboost.bench.backends import Backend, LocalBackend
from uscboost.bench.splits import Protocol
from uscboost.bench.study import Study, variants
from uscboost.cli.catalogue import options
from uscboost.cli.published import read_published
from uscboost.data.dataset import Dataset
from uscboost.data.keel import load_keel
from uscboost.data.sources import DatasetSpec, load
from uscboost.errors import InputError, unknown
from uscboost.rules import COUNT, THREADS, UNIT, Rule

_KEYS = (
    "datasets algorithms cv backend experiment seed n_estimators max_depth metric sweep noise rows "
    "source published out cache n_jobs"
).split()
_ALGORITHM_KEYS = ("title", "grid", "raw_input", "budget")  # the rest go to the constructor


@dataclass(frozen=True)
class Settings:
    study: Study
    backend: Backend
    cache: Path | None
    out: Path | None
    published: Sequence[Mapping[str, Any]] = ()


def read_settings(config: Mapping[str, Any], datasets: Iterable[Dataset] | None = None) -> Settings:
    """`config` is plain data. Pass `datasets` if those that it names are loaded already."""
    config = {"datasets": {}, "algorithms": {}, **config}  # Hydra drops the key of an empty list
    _require_known("key", config, _KEYS)
    if lacking := [key for key in _KEYS if key not in config]:
        raise InputError(f"The config lacks the key '{lacking[0]}'.")
    _require_known("key under cv:", _mapping("cv", config["cv"]), ["folds", "repeats"])
    protocol = Protocol(**config["cv"], seed=config["seed"])
    algorithms = list(_algorithms(config))
    noise, sizes = _list("noise", config["noise"], UNIT), _list("rows", config["rows"], COUNT)
    if datasets is None:
        entries = _entries("datasets", config["datasets"])
        datasets = [
            data for key, entry in entries for data in _datasets(key, entry, config["source"])
        ]
    datasets = [variant for data in datasets for variant in variants(data, noise, sizes, protocol)]
    study = Study(datasets, algorithms, protocol, str(config["metric"]), str(config["experiment"]))
    study.check()
    file = _path("published", config)
    published = read_published(file, study) if file else []
    return Settings(
        study, _backend(config), _path("cache", config), _path("out", config), published
    )


def new_run_folder() -> Path:
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    candidates = (Path("results/runs", f"{stem}_{n}" if n > 1 else stem) for n in count(1))
    for folder in candidates:
        try:
            folder.mkdir(parents=True)  # claims the name against a run started in the same second
        except FileExistsError:
            continue
        break
    return folder


def _datasets(key: str, entry: dict[str, Any], source: str) -> list[Dataset]:
    if "suite" in entry:
        _require_known(f"key under datasets.{key}:", entry, ["suite", "part", "only"])
        _require_known("suite", [entry["suite"]], ["keel"])
        return load_keel(entry.get("part", "all"), list(map(str, _list("only", entry.get("only")))))
    _require_known(f"key under datasets.{key}:", entry, [f.name for f in fields(DatasetSpec)])
    if "positive" in entry:
        entry["positive"] = tuple(_list("positive", entry["positive"]))
    for name in entry.keys() & {"title", "family", "status"}:
        entry[name] = str(entry[name])
    return [load(key, DatasetSpec(**entry), source)]


def _algorithms(config: Mapping[str, Any]) -> Iterator[Algorithm]:
    entries = dict(_entries("algorithms", config["algorithms"]))
    sweep = _mapping("sweep", config["sweep"])
    # An experiment's sweep may name a bundled algorithm that the user has left out.
    _require_known("algorithm under sweep:", sweep, [*entries, *options("algorithms", None)])
    for key, entry in entries.items():
        own = {name: entry.pop(name) for name in _ALGORITHM_KEYS if name in entry}
        grid = _value_lists(f"algorithms.{key}.grid", own.get("grid"))
        algorithm = Algorithm(
            key,
            str(own.get("title", key)),
            _instantiate(key, entry),
            {name: _instantiate(key, {"values": grid[name]}, False)["values"] for name in grid},
            bool(own.get("raw_input")),
            str(own.get("budget", "")),
            repr([entry, grid]),
        )
        algorithm.check()
        yield from algorithm.sweep(_value_lists(f"sweep.{key}", sweep.get(key)))


def _instantiate(key: str, entry: dict[str, Any], needs_target: bool = True) -> Any:
    if needs_target and "_target_" not in entry:
        raise InputError(
            f"algorithms.{key} has no _target_. To change an algorithm's arguments, select it too, "
            f"as in algorithms=[{key}]."
        )
    try:
        return instantiate(entry, _convert_="all")
    except InstantiationException as error:
        cause = error.__cause__ or error
        if isinstance(cause, TypeError) and "unexpected keyword" in str(cause):
            accepted = [*signature(get_object(entry["_target_"])).parameters, "_target_", "_args_"]
            _require_known(f"argument of {key}", entry, accepted)
        hint = " Its module must be installed, or be in --config-dir or the current folder."
        raise InputError(
            f"Algorithm '{key}' cannot be made: {' '.join(str(cause).split())}"
            + hint * isinstance(cause, ImportError)
        ) from error


def _backend(config: Mapping[str, Any]) -> Backend:
    n_jobs = config["n_jobs"]
    if not THREADS.accepts(n_jobs):
        raise InputError(
            f"n_jobs must be a number of workers, or -1 for all cores, not {n_jobs!r}."
        )
    entry = _mapping("backend", config["backend"])
    _require_known("backend", [str(entry.get("name"))], ["local", "dask"])
    is_local = entry["name"] == "local"
    _require_known("key under backend:", entry, ["name"] if is_local else ["name", "address"])
    if is_local:
        return LocalBackend(n_jobs or 1)
    if not find_spec("distributed"):
        raise InputError("backend=dask needs the extra: in the checkout, pip install '.[dask]'.")
    from uscboost.bench.dask_backend import DaskBackend

    return DaskBackend(n_jobs or 1, entry.get("address"))


def _entries(group: str, entries: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(entries, list | str) and entries:
        raise InputError(f"A stored run fixes its {group}. Drop one with '~{group}.NAME'.")
    for key, entry in _mapping(group, entries).items():
        if not isinstance(entry, dict) or key.startswith("_"):
            raise InputError(
                f"{group}.{key} is not an entry. A file {group}/NAME.yaml must begin with the line "
                "'NAME:', and have its keys indented beneath that."
            )
        yield str(key), dict(entry)


def _mapping(name: str, value: Any) -> Mapping[str, Any]:
    if value and not isinstance(value, dict):
        raise InputError(f"{name} must hold keys and values, not {value!r}.")
    return {str(key): item for key, item in (value or {}).items()}


def _value_lists(name: str, value: Any) -> dict[str, list[Any]]:
    return {key: _list(key, values) for key, values in _mapping(name, value).items()}


def _list(name: str, value: Any, rule: Rule | None = None) -> list[Any]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    for item in values:
        if rule and not rule.accepts(item):
            raise InputError(f"Each value of {name} must be {rule.wanted}, not {item!r}.")
    return values


def _path(name: str, config: Mapping[str, Any]) -> Path | None:
    return None if config[name] in (None, "") else Path(str(config[name])).expanduser()


def _require_known(kind: str, names: Iterable[str], choices: Iterable[str]) -> None:
    choices = list(dict.fromkeys(choices))
    for name in names:
        if name not in choices:
            raise unknown(kind, name, choices)
