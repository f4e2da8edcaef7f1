"""Rules for the values that an argument or a config key may take."""

from collections.abc import Callable
from math import inf
from numbers import Integral, Real
from typing import Any, NamedTuple


class Rule(NamedTuple):
    """The values that an argument may take."""

    wanted: str
    accepts: Callable[[Any], bool]

    def __or__(self, other: "Rule") -> "Rule":
        return Rule(
            f"{self.wanted} or {other.wanted}",
            lambda value: self.accepts(value) or other.accepts(value),
        )


def one_of(*choices: object) -> Rule:
    def accepts(value: Any) -> bool:
        return any(isinstance(value, type(choice)) and value == choice for choice in choices)

    return Rule(" or ".join(map(repr, choices)), accepts)


def number(wanted: str, accepts: Callable[[Any], bool], kind: type = Real) -> Rule:
    return Rule(
        wanted, lambda value: isinstance(value, kind) and type(value) is not bool and accepts(value)
    )


COUNT = number("a whole number of at least 1", lambda value: value >= 1, Integral)
POSITIVE = number("a number above 0", lambda value: 0 < value < inf)
NOT_NEGATIVE = number("a number of at least 0", lambda value: 0 <= value < inf)
UNIT = number("a number in [0, 1]", lambda value: 0 <= value <= 1)
SHARE = number("a number in (0, 1]", lambda value: 0 < value <= 1)
THREADS = number("a whole number other than 0", lambda value: value != 0, Integral) | one_of(None)
