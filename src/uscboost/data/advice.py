"""The parts of notes and errors that tell the user what to do."""

import shlex
from collections.abc import Mapping, Sequence

from uscboost.errors import InputError

_SHOWN = 8  # names in one note


class Advice(str):
    """A note that names a flag, for which a Python caller needs the equivalent."""


def flag(name: str, value: object) -> str:
    """As it would be typed. Without the =, a value like -inf would be taken for a flag."""
    return f"--{name}{'=' if str(value).startswith('-') else ' '}{shlex.quote(str(value))}"


def few(names: Sequence[str]) -> str:
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def together(problems: Mapping[str, InputError]) -> InputError:
    """One error for the problems of these columns."""
    names, errors = list(problems), list(problems.values())
    if len(errors) == 1:
        return errors[0]
    lines = [f"{len(errors):,} columns cannot be read.", *map(str, errors[:_SHOWN])]
    if names[_SHOWN:]:
        lines.append(f"The others: {', '.join(names[_SHOWN:])}.")
    return InputError("\n".join(lines))
