"""Errors that the command line shows as one message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The user's config, arguments or data cannot be used. The message names the fix."""


class RunStoppedError(RuntimeError):
    """Something outside the user's input ended a run, such as a dead worker."""


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among its valid choices."""
    valid = [str(choice) for choice in choices]
    near = get_close_matches(str(name), valid, n=1)
    hint = f" Did you mean '{near[0]}'?" if near else ""
    listed = ", ".join(valid[:60]) + (f" and {len(valid) - 60} more" if len(valid) > 60 else "")
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {listed}.")


def with_its_type(error: BaseException) -> str:
    """Another library's message may be empty, or say little alone."""
    return f"{type(error).__name__}: {error}"


def cut_short(text: str, most: int = 300) -> str:
    """Another library's message may hold a whole array."""
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most:,} more characters)"
