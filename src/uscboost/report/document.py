"""The parts of a report, as plain text that each format escapes in its own way."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from uscboost.bench.results import Results
from uscboost.report.looks import Look


class Cell(NamedTuple):
    text: str
    number: float | None = None  # what it sorts by
    bold: bool = False
    spread: float | None = None  # the number after ±, which a CSV gives a column of its own


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()  # rows that stay last when the table is sorted
    note: str = ""

    @property
    def numeric(self) -> list[bool]:
        """For each column: does it hold numbers, and so align right?"""
        return [
            any(row[i].number is not None for row in self.rows) for i in range(len(self.header))
        ]

    @property
    def is_prose(self) -> bool:
        """Does it hold sentences, which need a whole line on a narrow screen?"""
        return any(len(cell.text) > 50 for row in self.rows for cell in row[1:])


class Picture(NamedTuple):
    name: str  # of its .png and .pdf
    caption: str


class Curve(NamedTuple):
    title: str
    points: Sequence[tuple[float, float]]  # recall and precision
    look: Look | None  # None puts it in the background


class Curves(NamedTuple):
    """Precision-recall curves, which only the page shows."""

    lines: Sequence[Curve]
    caption: str


class Explorer(NamedTuple):
    """A leaderboard that the page works out again for its reader's choices."""

    table: Table
    data: dict[str, Any]  # for explorer.js


class Panel(NamedTuple):
    """Parts that only the page shows, once its reader opens them."""

    title: str
    parts: Sequence["Part"]


Part = str | Table | Picture | Curves | Explorer | Panel


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
    finding: str = ""  # what it adds to the report's opening
    page: Sequence["Section"] = ()  # its Markdown file, where that says more than the report


# It may write figures and CSV files into the folder. None leaves the section out.
SectionMaker = Callable[[Results, Path], Section | None]


def cell(value: Any, style: str = ".3f", bold: bool = False) -> Cell:
    """Text as it is, a number in this style, and a dash for no number."""
    if isinstance(value, Cell):
        return value
    if isinstance(value, str):
        return Cell(value, None, bold)
    if pd.isna(value):
        return Cell("–")
    return Cell(format(value, style).replace("-", "−"), float(value), bold)


def threshold_cell(threshold: float) -> Cell:
    """With all its digits, since users apply it."""
    return Cell(str(threshold).removesuffix(".0"), threshold)


def mean_cell(mean: float, spread: float, bold: bool = False) -> Cell:
    if pd.isna(spread):
        return cell(mean, bold=bold)
    return Cell(f"{cell(mean).text} ± {spread:.3f}", float(mean), bold, float(spread))


def frame_table(
    title: str, frame: pd.DataFrame, columns: dict[str, tuple[str, str]], note: str = ""
) -> Table:
    """`columns` gives each column's heading and number style."""
    styles = [style for _, style in columns.values()]
    values = zip(*(frame[name].tolist() for name in columns), strict=True)
    rows = [list(map(cell, row, styles)) for row in values]
    return Table(title, [heading for heading, _ in columns.values()], rows, note=note)


def listing(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def file_stem(metric: str) -> str:
    """A user's scorer may have any name."""
    return re.sub(r"[^\w-]", "_", metric)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
