"""Tables as LaTeX that fits an article's page. Whatever their text holds, it stays text."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from uscboost.report.document import Cell, Table
from uscboost.report.markup import one_line
from uscboost.report.widths import column_blocks

ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # they could follow a line's \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
}
_LINE = 88  # characters of \scriptsize in an article's line
_LONGEST_FLOAT = 45  # rows


def float_of_blocks(tables: Sequence[Table], caption: str) -> str:
    """One float with a block for each of `tables`, or long tables if a page cannot hold it."""
    width = len(tables[0].header)
    if sum(len(table.rows) for table in tables) > _LONGEST_FLOAT or width > 7:
        return "\n".join(long_table(table, caption) for table in tables)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{escape(caption)}}}",
        rf"\begin{{tabular}}{{l{'c' * (width - 1)}}}",
        r"\toprule",
        _row([Cell(text) for text in tables[0].header]),
    ]
    for table in tables:
        lines += [
            r"\midrule",
            rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escape(table.title)}}}}} \\",
        ]
        lines += _body(table)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table*}", ""])


def float_table(table: Table) -> str:
    """Its note is its caption. It shrinks only if it is wider than the line."""
    if len(table.rows) > _LONGEST_FLOAT:
        return long_table(table, table.note)
    headings = [
        rf"\shortstack[{side}]{{{_stacked(text)}}}"
        for side, text in zip(_sides(table), table.header, strict=True)
    ]
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table*}",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{escape(table.note)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{_sides(table)}}}",
        *(r"\toprule", " & ".join(headings) + r" \\", r"\midrule", *_body(table), r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join([*lines, ""])


def long_table(table: Table, caption: str) -> str:
    """It breaks across pages. Columns that do not fit follow in more parts, of the same number."""
    lines = [r"% Needs \usepackage{booktabs,graphicx,longtable}."]
    lines.append(r"{\scriptsize\setlength{\tabcolsep}{2.5pt}")
    rows = [
        [first, *(Cell("–") if len(c.text) > 20 and c.number is None else c for c in rest)]
        for first, *rest in table.rows  # such a cell tells of failed fits, as the caption does
    ]
    for number, block in enumerate(column_blocks(replace(table, rows=rows), _LINE, upright=True)):
        turned = (rf"\rotatebox{{90}}{{{escape(text)}}}" for text in block.header[1:])
        head = [r"\toprule", " & ".join([escape(block.header[0]), *turned]) + r" \\", r"\midrule"]
        again = rf"\caption[]{{{escape(table.title)}, continued.}} \\"
        first = rf"\caption{{{escape(f'{table.title}. {caption}'.lstrip('. '))}}} \\"
        lines += [r"\addtocounter{table}{-1}"] * bool(number)
        lines += [rf"\begin{{longtable}}{{{_sides(block)}}}", again if number else first]
        lines += [*head, r"\endfirsthead", again, *head, r"\endhead", r"\bottomrule", r"\endfoot"]
        lines += [*_body(block), r"\end{longtable}"]
    return "\n".join([*lines, "}", ""])


def escape(text: str) -> str:
    return one_line(text).translate(str.maketrans(ESCAPES))


def _stacked(heading: str) -> str:
    return r"\\".join(map(escape, textwrap.wrap(heading, 10, break_long_words=False)))


def _sides(table: Table) -> str:
    return "".join("r" if numeric else "l" for numeric in table.numeric)


def _body(table: Table) -> list[str]:
    space = [r"\addlinespace[2pt]"] * bool(table.footer)
    return [*map(_row, table.rows), *space, *map(_row, table.footer)]


def _row(cells: Sequence[Cell]) -> str:
    texts = [rf"\textbf{{{escape(c.text)}}}" if c.bold else escape(c.text) for c in cells]
    return " & ".join(texts) + r" \\"
