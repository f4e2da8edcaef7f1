"""What the terminal shows. Text is never read as rich's markup."""

import sys
from collections.abc import Sequence
from pathlib import Path

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from uscboost.analysis.scores import Scores
from uscboost.bench.results import Results
from uscboost.errors import cut_short
from uscboost.report.comparison import failure_table
from uscboost.report.decision import goal_table
from uscboost.report.details import Details
from uscboost.report.document import Cell, Table
from uscboost.report.facts import is_multiclass
from uscboost.report.leaderboard import leaderboard_table
from uscboost.report.markup import one_line
from uscboost.report.tables import table3, zero_fold_tables

_LARGEST_TABLE_3 = 20, 8  # datasets and algorithms; beyond that, the leaderboard says more


def say(text: str, bold: bool = False) -> None:
    console = _console()
    console.print(Text(one_line(text), "bold" * bold), soft_wrap=not console.is_terminal)


def show_results(results: Results, finding: Sequence[str], folder: Path) -> None:
    means = Scores.main(results, "f1").means
    parts: list[object]
    if "decision" in results.run:
        parts, finding = [*finding, goal_table(results, narrow=True)], []
    elif 1 < len(means) <= _LARGEST_TABLE_3[0] and len(means.columns) <= _LARGEST_TABLE_3[1]:
        parts = list(table3(results).parts)
    else:
        parts = [leaderboard_table(results)]
    if len(means) == 1 and finding:
        parts += zero_fold_tables(results)
        if is_multiclass(results):
            parts += Details(results).counts(means.index[0])[:1]
    if len(results.failures):
        parts.append(failure_table(results))
    for part in [*parts, *finding]:
        _console().print()
        show_table(part) if isinstance(part, Table) else say(str(part))
    _console().print()
    if warned := len(results.warnings):
        say(f"{warned:,} of {len(results.folds):,} fits gave a warning. The report lists them.")
        commonest = results.each_warning["message"].value_counts().idxmax()
        say(f"The commonest: {cut_short(commonest)}")
    say(f"Report: {folder / 'report.html'}", bold=True)


def show_table(table: Table) -> None:
    console = _console()

    def text(cell: Cell) -> Text:
        plain_mark = "*" * (cell.bold and not console.is_terminal)
        return Text(plain_mark + cut_short(one_line(cell.text)), "bold" * cell.bold)

    shown = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for heading, numeric in zip(table.header, table.numeric, strict=True):
        shown.add_column(
            text(Cell(heading)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in [*table.rows, *table.footer]:
        shown.add_row(*map(text, row))
    if table.title:
        say(table.title, bold=True)
    console.print(shown)
    if table.note:
        say(table.note)


def _console() -> Console:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a legacy code page lacks † and −
    return Console(width=None if sys.stdout.isatty() else 160)
