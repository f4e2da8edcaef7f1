"""Digests of all that decides a result: data, split, arguments, code and library versions."""

import ast
import hashlib
import platform
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from importlib import metadata
from importlib.util import resolve_name
from inspect import isclass, isroutine
from pathlib import Path
from typing import Any

import joblib
from pandas.util import hash_pandas_object

import uscboost
from uscboost.bench import evaluate
from uscboost.bench.algorithm import Algorithm
from uscboost.bench.study import Study
from uscboost.data.dataset import Dataset

_LIBRARIES = ("imbalanced-learn", "llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")
_KNOWN_PACKAGES = {"imblearn", "llvmlite", "numba", "numpy", "pandas", "sklearn", "scipy", "joblib"}


def versions(algorithms: Iterable[Algorithm]) -> dict[str, str]:
    """Of Python, the libraries under every fit, and any other that these algorithms use."""
    names = {"uscboost", *_LIBRARIES}
    for algorithm in algorithms:
        names.update(*map(_distributions, modules_used(algorithm)))
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in sorted(names)}


@cache
def environment(distributions: tuple[str, ...]) -> dict[str, str]:
    """What must be the same on every machine that takes part in a run."""
    found = {"python": ".".join(platform.python_version_tuple()[:2])}
    for name in sorted(set(distributions) - {"python", "uscboost"}):
        found[name] = next((d.version for d in metadata.distributions(name=name)), "not installed")
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    code = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()
    return found | {"uscboost": f"with code {code[:8]}"}


def cell_keys(study: Study) -> dict[tuple[int, int], str]:
    """A digest for each dataset and algorithm, by their places in the study."""
    datasets = [
        (data.checksum, data.classes, data.base, data.settings.get("noise"), _given_digest(data))
        for data in study.datasets
    ]
    shared = study.cv.folds, study.cv.seed, _described(study.scorers)
    algorithms = [(algorithm_key(a), a.grid and study.metric, shared) for a in study.algorithms]
    return {
        (i, j): hashlib.sha256(repr((dataset, algorithm)).encode()).hexdigest()[:32]
        for i, dataset in enumerate(datasets)
        for j, algorithm in enumerate(algorithms)
    }


def _given_digest(dataset: Dataset) -> str:
    if dataset.given is None:
        return ""
    return str(joblib.hash([list(dataset.given), hash_pandas_object(dataset.given).to_numpy()]))


def _described(scorers: Mapping[str, Any]) -> Any:
    modules: set[str] = set()
    plain = _describe(scorers, modules)
    return plain, [_source_digest(m) for m in sorted(set().union(*map(_reachable, modules)))]


def algorithm_key(algorithm: Algorithm) -> str:
    arguments = _describe([algorithm.estimator, algorithm.grid], set())
    modules = modules_used(algorithm) | _reachable(evaluate.__name__)
    code = [(name, _source_digest(name)) for name in sorted(modules)]
    described = (
        algorithm.base,
        algorithm.form,
        algorithm.recipe,
        arguments,
        code,
        versions([algorithm]),
    )
    return hashlib.sha256(repr(described).encode()).hexdigest()


def modules_used(algorithm: Algorithm) -> set[str]:
    """The modules that define the algorithm's parts, and those that these import in turn."""
    defining: set[str] = set()
    _describe([algorithm.estimator, algorithm.grid], defining)
    return set().union(*map(_reachable, defining))


def study_modules(study: Study) -> set[str]:
    """Those of all the code that a worker is sent."""
    defining: set[str] = set()
    _describe([study.scorers, study.cv.splitter], defining)
    return set().union(*map(_reachable, defining), *map(modules_used, study.algorithms))


def is_library(module: str) -> bool:
    """Is it installed from a package, so that a version stands for its code?"""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package in _KNOWN_PACKAGES:
        return True
    file = _file(module)
    return package != "uscboost" and bool(
        file and {"site-packages", "dist-packages"} & {*file.parts}
    )


def _describe(value: Any, modules: set[str]) -> Any:
    """The value as plain data that is the same in every process. Adds to `modules` on the way."""
    describe = partial(_describe, modules=modules)
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, Mapping):
        return [(describe(key), describe(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [type(value).__name__, *map(describe, value)]
    if isinstance(value, partial):
        return describe([value.func, value.args, value.keywords])
    if isclass(value) or isroutine(value):
        origins = [
            str(getattr(part, "__module__", "")) for part in getattr(value, "__mro__", [value])
        ]
        modules.update(origins)
        return origins[0], value.__qualname__
    if hasattr(value, "_score_func"):  # from make_scorer
        return describe(vars(value))
    state = describe(value.get_params(deep=False)) if hasattr(value, "get_params") else None
    return describe(type(value)), joblib.hash(value) if state is None else state


@cache
def _reachable(module: str) -> frozenset[str]:
    found, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending.extend(() if is_library(name) else _imports(name))
    return frozenset(found)


def _imports(module: str) -> Iterator[str]:
    # Our front page names every method, and adding one must not void the others' results.
    if module == "uscboost" or not (source := _source(module)):
        return
    package = module if _file(module).stem == "__init__" else module.rpartition(".")[0]  # type: ignore[union-attr]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
            if any(alias.name == "uscboost" for alias in node.names):
                yield from _homes(uscboost.__all__)
        elif isinstance(node, ast.ImportFrom) and node.module == "uscboost" and not node.level:
            yield from _homes(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield origin
            if not is_library(origin):
                yield from (f"{origin}.{a.name}" for a in node.names if _file(f"{origin}.{a.name}"))


def _homes(public_names: Iterable[str]) -> list[str]:
    """The modules of those of our classifiers that are named."""
    classifiers = [name for name in public_names if name.endswith("Classifier")]
    return [f"uscboost.{uscboost._HOMES[name]}" for name in classifiers if name in uscboost._HOMES]


@cache
def _file(module: str) -> Path | None:
    """Where the module is, found without importing it: an import may wait inside a function."""
    if file := getattr(sys.modules.get(module), "__file__", None):
        return Path(file)
    package, _, name = module.rpartition(".")
    home = _file(package) if package else None
    roots = [home.parent] if home and home.stem == "__init__" else map(Path, sys.path)
    stem = name if home and home.stem == "__init__" else module.replace(".", "/")
    places = (root / f"{stem}{ending}" for root in roots for ending in ("/__init__.py", ".py"))
    return next((place for place in places if place.is_file()), None)


@cache
def _source(module: str) -> bytes:
    """Read once: a module that was edited after its import still runs its old code."""
    file = _file(module)
    return file.read_bytes() if file and file.suffix == ".py" and file.is_file() else b""


@cache
def _source_digest(module: str) -> str:
    package = module.partition(".")[0]
    if module == "uscboost" or package in sys.stdlib_module_names or package in _KNOWN_PACKAGES:
        return ""
    return hashlib.sha256(_source(module)).hexdigest()


def _distributions(module: str) -> list[str]:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package in _KNOWN_PACKAGES or not is_library(module):
        return []
    return list(_packages().get(package, []))


_packages = cache(metadata.packages_distributions)
