"""Decide whether a column holds numbers or categories, and refuse one that is in between."""

import re
from math import isnan, nan

import numpy as np
import pandas as pd

from uscboost.data.advice import flag
from uscboost.data.cells import (
    Notation,
    NumberStyle,
    categories_of,
    counts_of,
    is_duration,
    is_nominal,
    recoded,
    spread,
    truth_values,
)
from uscboost.data.durations import SECONDS, are_durations, may_be_duration, read_seconds
from uscboost.data.ledger import is_ledger, usual_form
from uscboost.data.numerals import (
    MONEY,
    SIGNS,
    decimal_marks,
    last_place,
    read_number,
    split_bound,
    split_unit,
)
from uscboost.errors import InputError

# Among numbers, in any letter case. Elsewhere they may be categories.
_GAPS = {*"na n/a n.a. n.a #n/a <na> nan nat null <null> none missing . - -- – —".split()}
_MANY = 10  # different numbers; fewer may well be codes
# These would pass for a number with a unit.
_NAMES = [
    r"\d+(?: ?[A-Z]{1,2}|[a-z])\d?",  # 3A, 1B2
    r"(?:19|20)\d\d ?[^\W\d].*",  # 2014 Q2, 2005 Fall
    rf"(?!{MONEY})[A-Z]{{3}} \d+",  # MTH 101
    r"\d+ [A-Z][a-z]+ [A-Z].*",  # 12 Main Street
]
_NAME = re.compile("|".join(_NAMES))


def typed(column: pd.Series, notation: Notation) -> tuple[pd.Series, NumberStyle | None]:
    """Floats, or categories of text. Durations, and numbers that were text, come with a style."""
    if (numbers := notation.stored_numbers(column)) is not None:
        style = NumberStyle(unit=SECONDS) if is_duration(column) else None
        return _finite(numbers, training=True), style
    texts = notation.texts(column)
    if is_nominal(column):
        return texts, None
    if are_durations(words := categories_of(texts)):
        if _not_durations(words):
            return texts, None
        gaps = tuple(word for word in words if word.casefold() in _GAPS)
        return _seconds(texts, training=True), NumberStyle(unit=SECONDS, gaps=gaps)
    ledger = is_ledger(words)
    usual = _in_usual_form(texts, NumberStyle(ledger=True)) if ledger else texts
    if (style := _number_style(usual, notation.decimal)) is None:
        return texts, None
    numbers = _parsed(usual, style, notation, training=True)
    return _finite(numbers, training=True), style._replace(ledger=ledger)


def as_numbers(column: pd.Series, notation: Notation) -> pd.Series:
    """For a column that is known to hold numbers."""
    style = (notation.styles or {}).get(column.name, NumberStyle())
    if style.unit == "day" and is_duration(column):  # pandas writes whole days as `168 days`
        column = pd.to_timedelta(column) / pd.Timedelta(days=1)
    elif style.unit != SECONDS and is_duration(column):  # seconds would be a guess at the unit
        column = column.astype("str")
    if (numbers := notation.stored_numbers(column)) is None:
        texts = notation.texts(column.astype(object))
        if (truths := truth_values(texts)) is not None:
            return truths
        if style.unit == SECONDS and any(map(may_be_duration, words := categories_of(texts))):
            if strays := _not_durations(words):
                raise _stray_error(texts, strays, style, training=False)
            return _seconds(texts, training=False)
        texts = _in_usual_form(texts, style)
        decimal = notation.decimal or style.decimal or _own_decimal(texts)
        numbers = _parsed(texts, style._replace(decimal=decimal), notation, training=False)
    return _finite(numbers, training=False)


def strays_among_durations(texts: pd.Series) -> list[str]:
    """The words that keep a column of durations from being read as seconds."""
    words = categories_of(texts)
    return _not_durations(words) if are_durations(words) else []


def _not_durations(words: list[str]) -> list[str]:
    return [word for word in words if not may_be_duration(word) and word.casefold() not in _GAPS]


def _in_usual_form(texts: pd.Series, style: NumberStyle) -> pd.Series:
    words = categories_of(texts)
    usual = [word if word in style.gaps else usual_form(word, style.ledger) for word in words]
    return texts if usual == words else recoded(texts.array.codes, usual, texts)


def _number_style(texts: pd.Series, decimal: str) -> NumberStyle | None:
    """None for categories. docs/your-data.md states these rules."""
    rows = dict(zip(categories_of(texts), counts_of(texts).tolist(), strict=True))
    units = {word: amount[1] for word in rows if (amount := split_unit(word))}
    if not units:
        return None if rows else NumberStyle()
    others = [word for word in rows if word not in units]
    gaps = [word for word in others if word.casefold() in _GAPS]
    bounds = tuple(word for word in others if split_unit(split_bound(word)[0]))
    measured = len(units) > 2 and (bounds or max(map(len, units)) > 1)  # unlike K, 1, 2, 3
    if len(others) == 1 and measured and 2 * rows[others[0]] > sum(rows.values()):
        gaps = others  # too common to be a slip
    unit, *other_units = set(units.values())
    if other_units or len(gaps) < len(others):
        if not _mostly_numbers({w: count for w, count in rows.items() if w not in gaps}, units):
            return None
        unit = pd.Series(units).mode()[0]
    elif unit and len(units) <= _MANY and not re.search(f"[{SIGNS}]", unit):
        return None
    gaps = [word for word in gaps if word not in bounds]
    return NumberStyle(decimal or _own_decimal(texts), unit, tuple(gaps), bounds)


def _mostly_numbers(rows: dict[str, int], units: dict[str, str]) -> bool:
    """Whether half the rows are plain numbers, or most of many values are amounts."""
    plain = [word for word, unit in units.items() if not unit]
    amounts = [word for word in units if not _NAME.fullmatch(word)]
    if len({units[word] for word in amounts}) > 3:  # then they are parts of names
        amounts = plain
    in_half = 2 * sum(rows[word] for word in plain) >= sum(rows.values())
    return in_half or len(amounts) > max(_MANY, len(rows) / 2)


def _parsed(texts: pd.Series, style: NumberStyle, notation: Notation, training: bool) -> pd.Series:
    numbers, strays, codes = [], [], notation.gap_codes()
    for word in categories_of(texts):
        # Only where training had bounds, since only its notes say how they are read.
        amount, side = split_bound(word) if style.bounds else (word, 0)
        number, unit = split_unit(amount) or ("", "")
        decimal = style.decimal or "."
        if amount != word:  # in a workbook a bound is text, with a mark that the numbers lack
            decimal = max(decimal_marks([number])[0], default=decimal)
        value = read_number(number, decimal)
        if amount == word and value in codes:
            numbers.append(nan)
            continue
        # A zero needs no unit. Nor do the numbers that a model is given later.
        if unit != style.unit and (unit or (training and value != 0)):
            value = nan
        if isnan(value) and word not in style.gaps and word.casefold() not in _GAPS:
            strays.append(word)
        numbers.append(value + side * last_place(number, decimal) if side else value)
    if strays:
        raise _stray_error(texts, strays, style, training)
    return spread(numbers, texts)


def _seconds(texts: pd.Series, training: bool) -> pd.Series:
    return _finite(spread(list(map(read_seconds, categories_of(texts))), texts), training)


def _stray_error(
    texts: pd.Series, strays: list[str], style: NumberStyle, training: bool
) -> InputError:
    rows = texts[texts.isin(strays)]
    word, name, ways = rows.iloc[0], texts.name, ["Correct the cells"]
    number, unit = split_unit(word) or ("", style.unit)
    if unit == style.unit and (marks := decimal_marks([number])[0]):
        ways.append(f"add {flag('decimal', marks.pop())} if that is the file's decimal mark")
    elif training and len(strays) <= _MANY:  # more are values, such as 1.2K
        ways.append(f"add {flag('missing', word)} if it stands for no value")
    if training:
        ways += [f"{flag('nominal', name)} if the values are categories", flag("drop", name)]
    kinds = {"": "numbers", SECONDS: "durations, such as 26:30:00"}
    return InputError(
        f"Column '{name}' holds {kinds.get(style.unit, f'numbers in {style.unit!r}')}, but "
        f"'{word[:60]}' in data row {rows.index[0] + 1:,} is not one (such cells: {len(rows):,} of "
        f"{texts.count():,}). {', or '.join(ways)}."
    )


def _own_decimal(texts: pd.Series) -> str:
    amounts = filter(None, (split_unit(split_bound(word)[0]) for word in categories_of(texts)))
    marks, either = decimal_marks(number for number, _ in amounts)
    if not marks and either:
        raise InputError(
            f"Column '{texts.name}' holds '{either[0]}', where the mark could set off decimals or "
            "thousands. Name the decimal mark: --decimal . or --decimal ,"
        )
    return max(marks, default="")  # the point, if both occur


def _finite(numbers: pd.Series, training: bool) -> pd.Series:
    if (huge := np.abs(numbers.to_numpy()) > np.finfo(np.float32).max).any():
        row, value = next(iter(numbers[huge].items()))
        ways = f", or add {flag('missing', value)} or {flag('drop', numbers.name)}"
        raise InputError(
            f"Column '{numbers.name}' holds {value} in data row {row + 1:,}, which is too large to "
            f"fit on. Correct it{ways if training else ''}."
        )
    return numbers
