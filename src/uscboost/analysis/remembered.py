"""A report asks for the same means dozens of times."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from uscboost.bench.results import Results

Value = TypeVar("Value")

# Unlike functools.cache, this does not keep a run's results alive.
_KNOWN: WeakKeyDictionary[Results, dict[str, Any]] = WeakKeyDictionary()


def remembered(results: Results, name: str, compute: Callable[[], Value]) -> Value:
    """The value is shared among all who ask for it, so none may change it."""
    known = _KNOWN.setdefault(results, {})
    if name not in known:
        known[name] = compute()
    value: Value = known[name]
    return value
