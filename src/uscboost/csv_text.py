"""CSV files in which no name can become a spreadsheet formula."""

from pathlib import Path
from typing import Any

import pandas as pd

# A spreadsheet takes what follows an apostrophe as text. Guarding it too makes this reversible.
_GUARDED = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def write_csv(frame: pd.DataFrame, path: Path, digits: int = 12) -> None:
    frame = frame.rename(columns=_guard)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            column = frame.iloc[:, position]
            frame.isetitem(position, column.map({v: _guard(v) for v in column.dropna().unique()}))
    frame.to_csv(path, index=False, lineterminator="\n", float_format=f"%.{digits}g")


def read_csv(path: Path, text_columns: list[str]) -> pd.DataFrame:
    types = dict.fromkeys(text_columns, "str")
    frame = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], low_memory=False)
    for name in frame.columns.intersection(text_columns):
        frame[name] = frame[name].fillna("").str.removeprefix("'")
    return frame


def formula_columns(frame: pd.DataFrame) -> list[str]:
    """For a table that must be written unchanged: the columns that would need a guard."""
    return [
        str(name)
        for name, column in frame.items()
        if column.dtype.kind == "O" and column.astype("str").str.match(r"[=@]|[-+].*[(!|]").any()
    ]


def _guard(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_GUARDED) else value
