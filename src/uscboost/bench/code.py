"""Which code a fit runs: ours, the user's own, and that of libraries."""

import ast
import hashlib
import platform
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from importlib import metadata
from importlib.util import resolve_name
from inspect import isclass, isroutine
from pathlib import Path
from pickle import PicklingError
from typing import Any
from uuid import uuid4

import joblib

from uscboost.bench.algorithm import Algorithm
from uscboost.bench.study import Study

_OURS = Path(__file__).resolve().parent.parent
_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
_LIBRARIES = ("imbalanced-learn", "llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")
_KNOWN_PACKAGES = {"imblearn", "llvmlite", "numba", "numpy", "pandas", "sklearn", "scipy", "joblib"}


def described(value: Any, modules: set[str]) -> Any:
    """The value as plain data that is the same in every process. Adds to `modules` on the way."""
    describe = partial(described, modules=modules)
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
    if hasattr(value, "get_params"):
        return describe(type(value)), describe(value.get_params(deep=False))
    try:
        return describe(type(value)), joblib.hash(value)
    except (PicklingError, TypeError):  # what cannot be compared matches nothing
        return describe(type(value)), uuid4().hex


def modules_of(value: Any, made_by: Iterable[str] = ()) -> set[str]:
    """The modules that define the value's parts, and those that these import in turn."""
    defining = set(made_by)
    described(value, defining)
    return set().union(*map(_reachable, defining))


def modules_used(algorithm: Algorithm) -> set[str]:
    return modules_of([algorithm.estimator, algorithm.grid], algorithm.made_by)


def study_modules(study: Study) -> set[str]:
    """Those of all the code that a worker is sent."""
    shared = modules_of([study.scorers, study.cv.splitter])
    return shared.union(*map(modules_used, study.algorithms))


def other_libraries(study: Study) -> set[str]:
    """The installed packages that the study uses, beyond those that we depend on."""
    return set().union(*map(_distributions, study_modules(study)))


def is_users(module: str) -> bool:
    ours = module.partition(".")[0] == "uscboost"
    return not ours and not _is_library(module) and _file(module) is not None


@cache
def code_digest(modules: frozenset[str]) -> str:
    """Imports do not show all that a user's code runs, so it stands with every file of theirs."""
    files = {file for module in modules if not _is_basic(module) and (file := _file(module))}
    if own := [_file(module) for module in modules if is_users(module)]:
        folders = {file.parent for file in own if file} | {Path(place) for place in sys.path}
        files.update(*(_sources_under(folder.resolve()) for folder in folders))
        files.update(_OURS.glob("trees/*.py"), _OURS.glob("ensemble/*.py"))
    # By content, so that a project can move.
    contents = sorted((file.name, _content(file)) for file in {file.resolve() for file in files})
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def versions(modules: Iterable[str]) -> dict[str, str]:
    """Of Python, the libraries under every fit, and any other that these modules are from."""
    names = {"uscboost", *_LIBRARIES}.union(*map(_distributions, modules))
    return {"python": platform.python_version()} | {n: _version(n) for n in sorted(names)}


@cache
def environment(distributions: tuple[str, ...]) -> dict[str, str]:
    """What must be the same on every machine that takes part in a run."""
    found = {"python": ".".join(platform.python_version_tuple()[:2])}
    for name in sorted(set(distributions) - {"python", "uscboost"}):
        found[name] = next((d.version for d in metadata.distributions(name=name)), "not installed")
    code = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(_OURS.rglob("*.py"))))
    return found | {"uscboost": f"with code {code.hexdigest()[:8]}"}


@cache
def _sources_under(folder: Path) -> list[Path]:
    """Only folders of Python files are entered, which leaves out data and environments."""
    if folder == _OURS or _is_installed(folder) or folder.is_relative_to(_STANDARD):
        return []
    inner = {file.parent for file in folder.glob("*/*.py") if not file.parent.is_symlink()}
    packages = [_sources_under(each) for each in inner if each.name.isidentifier()]
    return [*folder.glob("*.py"), *(file for package in packages for file in package)]


@cache
def _reachable(module: str) -> frozenset[str]:
    found, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            if name != "uscboost" and not _is_library(name):
                pending.extend(_imports(name))
    return frozenset(found)


@cache
def _imports(module: str) -> list[str]:
    if not (file := _file(module)) or file.suffix != ".py":
        return []
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    found: list[str] = []
    for node in _statements(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            members = [] if _is_basic(origin) else [f"{origin}.{a.name}" for a in node.names]
            found += [origin, *filter(_file, members)]
    return found


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. ast.walk would visit every expression too, which is far slower."""
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for inner in getattr(node, name, ()):
            yield inner
            yield from _statements(inner)


def _file(module: str) -> Path | None:
    """Where the module is, found without importing it: an import may wait inside a function."""
    if (file := getattr(sys.modules.get(module), "__file__", None)) and Path(file).is_file():
        return Path(file)
    package, _, name = module.rpartition(".")
    home = _file(package) if package else None
    roots = [home.parent] if home and home.stem == "__init__" else map(Path, sys.path)
    stem = name if home and home.stem == "__init__" else module.replace(".", "/")
    places = (root / f"{stem}{ending}" for root in roots for ending in ("/__init__.py", ".py"))
    return next((place for place in places if place.is_file()), None)


@cache
def _content(file: Path) -> str:
    """Read once: a module that was edited after its import still runs its old code."""
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError:  # such as an editor's dangling link; what cannot be read cannot be imported
        return ""


def _is_basic(module: str) -> bool:
    """Our front page counts too: it names every method, and one more changes no result."""
    package = module.partition(".")[0]
    return module == "uscboost" or package in sys.stdlib_module_names or package in _KNOWN_PACKAGES


def _is_library(module: str) -> bool:
    """Is it installed, so that a version stands for its code?"""
    if module.partition(".")[0] == "uscboost":
        return False
    return _is_basic(module) or bool((file := _file(module)) and _is_installed(file))


def _is_installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & {*path.parts})


def _distributions(module: str) -> list[str]:
    if _is_basic(module) or not _is_library(module):
        return []
    return list(_packages().get(module.partition(".")[0], []))


_packages = cache(metadata.packages_distributions)
_version = cache(metadata.version)
