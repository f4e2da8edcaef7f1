"""Errors that the command line shows without a traceback, and other libraries' messages."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from warnings import WarningMessage

NEXT_WARNING = "\nAnother warning: "  # in one text, since the results have one message for a fit
_MOST_WARNINGS = 5


class InputError(ValueError):
    """The user's config, arguments or data cannot be used. The message names the fix."""


class RunStoppedError(RuntimeError):
    """Something outside the user's input ended a run, such as a dead worker."""


def unknown(
    kind: str, name: object, choices: Iterable[object], synonyms: Mapping[str, str] | None = None
) -> InputError:
    """The error for a name that is not among its valid choices."""
    valid, lower = [str(choice) for choice in choices], str(name).lower()
    synonym = (synonyms or {}).get(re.sub(r"[-_ ]", "", lower), "")
    meant = synonym if synonym and synonym in valid else _spelt_like(lower, valid)
    hint = f" Did you mean '{meant}'?" if meant else ""
    listed = ", ".join(valid[:60]) + (f" and {len(valid) - 60} more" if len(valid) > 60 else "")
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {listed}.")


def _spelt_like(lower: str, choices: list[str]) -> str:
    """Failing a near spelling, the longest choice that the name begins with, as f1_score does."""
    spelt = {choice.lower(): choice for choice in choices}
    stems = [choice for choice in spelt if len(choice) > 1 and lower.startswith(choice)]
    near = get_close_matches(lower, spelt, n=1) or stems
    return spelt[max(near, key=len)] if near else ""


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
