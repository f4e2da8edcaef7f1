"""What people type in cells: gaps, numbers in either notation, and spellings of one word."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from uscboost.arrays import Array
from uscboost.errors import InputError

MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "<null>")
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


@dataclass(frozen=True)
class Notation:
    """How one table writes its cells."""

    decimal: str = ""  # empty where each column must show its own
    missing: tuple[str, ...] = ()  # beside MISSING

    def texts(self, column: pd.Series) -> pd.Series:
        """The cells as categories of trimmed text. The work is done once for each value."""
        if is_nested(column):
            raise InputError(f"Column '{column.name}' holds lists or records, not single values.")
        codes, values = pd.factorize(column)
        words = _trimmed(pd.Series(np.asarray(values, object)))
        words = words.mask(words.isin([*MISSING, *map(str.strip, self.missing)]))
        return recoded(codes, words, column)

    def stored_numbers(self, column: pd.Series) -> pd.Series | None:
        """The column as floats, if it holds numbers and no text."""
        if column.dtype.kind not in "iuf" and (
            column.dtype != object or pd.api.types.infer_dtype(column) not in _NUMBER_KINDS
        ):
            return None
        values = column.to_numpy(np.float64, na_value=np.nan)
        numbers = pd.Series(values, column.index, name=column.name, copy=False)
        if not self.missing:
            return numbers
        gaps = read_numbers(pd.Series(self.missing), self.decimal or ".")
        return numbers.mask(numbers.isin(gaps))


def is_nested(column: pd.Series) -> bool:
    return bool(column.dtype == object and not all(map(pd.api.types.is_hashable, column)))


def categories_of(texts: pd.Series) -> pd.Series:
    return pd.Series(texts.cat.categories, dtype="str")


def counts_of(texts: pd.Series) -> Array:
    """The rows that hold each category."""
    codes = texts.cat.codes.to_numpy(np.int64)
    return np.bincount(codes + 1, minlength=len(texts.cat.categories) + 1)[1:]


def spread(values: pd.Series, texts: pd.Series) -> pd.Series:
    """From a number for each category, the number for each row."""
    rows = np.append(values.to_numpy(np.float64), np.nan)[texts.cat.codes]
    return pd.Series(rows, texts.index, name=texts.name)


def recoded(codes: Array, words: pd.Series, like: pd.Series) -> pd.Series:
    """A column with the word at each code. Equal words become one category."""
    merged, categories = pd.factorize(words, sort=True)
    values = pd.Categorical.from_codes(np.append(merged, -1)[codes], categories)
    return pd.Series(values, like.index, name=like.name)


def read_numbers(words: pd.Series, decimal: str) -> pd.Series:
    """NaN for a word that is no number with this decimal mark.

    >>> read_numbers(pd.Series(["1.234,5", "1 234", "1.5"]), ",").tolist()
    [1234.5, 1234.0, nan]
    """
    between = "[, '\u2019]" if decimal == "." else "[. '\u2019]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{between}[0-9]{{2,3}})*{between}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:e[+-]?[0-9]+)?"
    words = words.astype("str").str.normalize("NFKC").str.replace("\u2212", "-").str.lower()
    words = words.where(words.str.fullmatch(rf"[+-]?(?:{digits}|inf|infinity)"))
    return words.str.replace(between, "", regex=True).str.replace(",", ".").astype(np.float64)


def decimal_marks(words: pd.Series) -> tuple[set[str], pd.Series]:
    """The marks that some word shows to be decimal, and the words that could be read both ways."""
    point, comma = read_numbers(words, "."), read_numbers(words, ",")
    shown = {".": point.notna() & comma.isna(), ",": comma.notna() & point.isna()}
    either = words[point.notna() & comma.notna() & (point != comma)]
    return {mark for mark, places in shown.items() if places.any()}, either


def loose(words: pd.Series) -> pd.Series:
    """Words without what differs between spellings: letter case and width, and a final stop."""
    return words.str.normalize("NFKC").str.casefold().str.replace(r"(.)\.$", r"\1", regex=True)


def merge_spellings(texts: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    """Give each word its commonest spelling. Also return the spellings that were replaced."""
    words = categories_of(texts)
    by_use = words.iloc[np.argsort(-counts_of(texts), kind="stable")]
    usual = by_use.groupby(loose(by_use), sort=False).transform("first").sort_index()
    changed = usual != words
    replaced = dict(zip(words[changed], usual[changed], strict=True))
    return recoded(texts.cat.codes.to_numpy(), usual, texts), replaced


def _trimmed(values: pd.Series) -> pd.Series:
    # A spreadsheet stores the code 7 as 7.0.
    words = values.map(lambda v: str(int(v) if isinstance(v, float) and v.is_integer() else v))
    words = words.astype("str").str.normalize("NFC")
    return words.str.replace("[\\s\x00\xa0\u200b\u202f\u3000\ufeff]+", " ", regex=True).str.strip()
