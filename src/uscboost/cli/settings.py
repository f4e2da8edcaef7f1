"""Turn a composed config into typed objects, refusing what is wrong before any fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any

from uscboost.bench.backends import Backend, LocalBackend
from uscboost.bench.builder import STUDY_KEYS, build_study
from uscboost.bench.config_values import as_list, as_mapping, require_known
from uscboost.bench.folder import check_destination
from uscboost.bench.registry import options
from uscboost.bench.results import Results
from uscboost.bench.reuse import REUSED, reusable
from uscboost.bench.study import Study
from uscboost.cli.sections import read_contents
from uscboost.cli.unknown_keys import check_levels
from uscboost.data.dataset import Dataset, plain_name
from uscboost.errors import InputError, unknown
from uscboost.paper.published import read_published

RUNS = Path("results/runs")
_REQUIRED = ("backend", "published", "out", "cache", "n_jobs")
_KEYS = (
    *STUDY_KEYS,
    *"n_estimators max_depth sections claims may_fail with focus focus_by config_dir".split(),
    *_REQUIRED,
)


@dataclass(frozen=True)
class Settings:
    study: Study
    backend: Backend
    cache: Path | None
    out: Path | None
    contents: Mapping[str, Any]  # what the report is to hold, as keys of run.json
    may_fail: Sequence[str] = ()  # algorithms whose failed fits leave the exit status at 0
    stored: Results | None = None  # to be added to the run's own

    def status(self, results: Results) -> int:
        counted = [each.key for each in self.study.algorithms if each.base not in self.may_fail]
        failed = {*results.failures["algorithm"], *results.late_failures}
        return int(not failed.isdisjoint(counted))


def read_settings(config: Mapping[str, Any], datasets: Sequence[Dataset] | None = None) -> Settings:
    """`config` is plain data. Pass `datasets` if those that it names are loaded already."""
    check_levels(config, _KEYS)
    require_known("key", config, _KEYS)
    if lacking := [key for key in _REQUIRED if key not in config]:
        raise InputError(f"The config lacks the key '{lacking[0]}'.")
    contents, study = read_contents(config), build_study(config, datasets)
    if file := _path("published", config):
        contents["published"] = read_published(file, study)
    may_fail = as_list("may_fail", config.get("may_fail"))
    known = [*(algorithm.key for algorithm in study.algorithms), *options("algorithms")]
    require_known("algorithm under may_fail:", may_fail, known)
    cache, out, earlier = (_path(key, config) for key in ("cache", "out", "with"))
    if earlier and out and earlier.resolve() == out.resolve():
        raise InputError(f"The run would replace the results in {out}, which it reuses.")
    stored = reusable(earlier, study) if earlier else None
    contents |= _focus(config, study, stored)
    return Settings(study, _backend(config), cache, out, contents, may_fail, stored)


def _focus(config: Mapping[str, Any], study: Study, stored: Results | None) -> dict[str, str]:
    if config.get("focus") is None:
        return {}
    entries = [each.describe() for each in study.algorithms]
    entries += stored.run["algorithms"] if stored else []
    names = {
        plain_name(entry[kind].removesuffix(REUSED)): entry["key"]
        for kind in ("title", "key")
        for entry in entries
        if entry["key"] == entry["base"]
    }
    if (key := names.get(plain_name(config["focus"]))) is None:
        raise unknown("algorithm to focus on", config["focus"], dict.fromkeys(names.values()))
    require_known("focus_by", [config.get("focus_by", "family")], ["family", "dataset"])
    return {"focus": key, "focus_by": config.get("focus_by", "family")}


def new_run_folder() -> Path:
    check_destination(RUNS, [])
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    candidates = (RUNS / (f"{stem}_{n}" if n > 1 else stem) for n in count(1))
    for folder in candidates:
        try:
            folder.mkdir(parents=True)  # claims the name against a run started in the same second
        except FileExistsError:
            continue
        break
    return folder


def _backend(config: Mapping[str, Any]) -> Backend:
    local = LocalBackend(config["n_jobs"], for_command=True)
    entry = as_mapping("backend", config["backend"])
    require_known("backend", [str(entry.get("name"))], ["local", "dask"])
    is_local = entry["name"] == "local"
    require_known("key under backend:", entry, ["name"] if is_local else ["name", "address"])
    if is_local:
        return local
    if not find_spec("distributed"):
        raise InputError("backend=dask needs the extra: in the checkout, pip install '.[dask]'.")
    from uscboost.bench.dask_backend import DaskBackend

    return DaskBackend(local.n_jobs or 1, entry.get("address"))


def _path(name: str, config: Mapping[str, Any]) -> Path | None:
    return None if config.get(name) in (None, "") else Path(str(config[name])).expanduser()
