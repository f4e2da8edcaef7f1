"""Errors that the command line shows without a traceback, and other libraries' messages."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from warnings import WarningMessage

NEXT_WARNING = "\nAnother warning: "  # in one text, since the results have one message for a fit
_MOST_WARNINGS = 5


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


def distinct_warnings(caught: Iterable[WarningMessage]) -> list[str]:
    """The first few that differ in their words. A solver may warn anew with each of its numbers."""
    texts: dict[str, str] = {}
    for text in (str(each.message) for each in caught):
        texts.setdefault(re.sub(r"[\W\d]", "", text), text)
    return list(texts.values())[:_MOST_WARNINGS]


def cut_short(text: str, most: int = 300) -> str:
    """Another library's message may hold a whole array."""
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most:,} more characters)"
