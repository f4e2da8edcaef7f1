"""How kernels are compiled: once, onto disk, and with a word to the user."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from uscboost.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]

# numba compiles a function anew for each literal and integer type that it is called with.
int64 = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    # numba watches only the function's own file, and would miss a changed helper in another.
    function.__qualname__ += f"_{_EDITION}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(Function, numba.njit(**_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a function that only other compiled functions may call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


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


event.register("numba:compile", _CompileNotice())
