"""How kernels are compiled: once, onto disk, and with a word to the user."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile

from uscboost.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]

# numba compiles a function anew for each literal and integer type that it is called with.
int64 = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return _cached(function, _nrt=True)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes and returns no arrays.

    In exchange it counts no references, which on small nodes would cost more than the work.
    """
    return _cached(function, _nrt=False)


def helper(function: Function) -> Function:
    """Compile a lean function into the compiled functions that call it."""
    return _compiled(function, no_cpython_wrapper=True, _nrt=False, forceinline=True)


def allocating_helper(function: Function) -> Function:
    """A helper that may make arrays and lists."""
    return _compiled(function, no_cpython_wrapper=True, _nrt=True)


def _cached(function: Function, **options: bool) -> Function:
    # numba watches only the function's own file, and would miss a changed helper in another.
    function.__qualname__ += f"_{_EDITION}"
    compiled: Any = _compiled(function, **options)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder is writable
        compiled._cache = FunctionCache(function)
        compiled._cache._cache_file = _CodeFiles(compiled._cache)
    return cast(Function, compiled)


class _CodeFiles:
    """A kernel's compiled forms, each under a name of its own.

    numba numbers them, and writes the number down before the code. Workers that compile at once
    could then load an older numba's code, or keep Gini's code as that for entropy.
    """

    def __init__(self, cache: Any) -> None:
        self._folder, self._name = cache.cache_path, cache._impl.filename_base
        self._made_from = numba.__version__, cache._impl.locator.get_source_stamp()

    def load(self, key: Any) -> Any:
        return self._file(key).load(key)

    def save(self, key: Any, code: Any) -> None:
        self._file(key).save(key, code)

    def _file(self, key: Any) -> IndexDataCacheFile:
        digest = hashlib.sha256(repr((self._made_from, key)).encode()).hexdigest()[:16]
        return IndexDataCacheFile(self._folder, f"{self._name}-{digest}", source_stamp=None)


def _compiled(function: Function, **options: bool) -> Function:
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


def frozen(array: Array) -> Array:
    """A read-only view. Writable and read-only inputs would each compile every kernel."""
    view = array.view()
    view.flags.writeable = False
    return view


class _CompileNotice(event.Listener):
    """Says why the first fit waits. Loading from the disk cache raises no such event."""

    shown = False

    def on_start(self, started: Any) -> None:
        if not self.shown and started.data["dispatcher"].__module__.startswith("uscboost."):
            self.shown = True
            print(
                "uscboost: compiling the trees, which takes up to half a minute. "
                "Later runs load them from disk.",
                file=sys.stderr,
            )

    def on_end(self, ended: Any) -> None:
        pass


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
