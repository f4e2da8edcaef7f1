"""Write a report's parts as Markdown or LaTeX. Whatever the text holds, it stays text."""

import re
from collections.abc import Sequence

from uscboost.report.document import Cell, Explorer, Picture, Section, Table

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word means nothing to Markdown, and names such as vowel_3 are common.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#<>&]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\w):(?=//)")
LATEX_ESCAPES = {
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
}


def markdown(*sections: Section) -> str:
    blocks = []
    for index, section in enumerate(sections):
        blocks.append(f"{'##' if index else '#'} {escape_markdown(section.title)}")
        for part in section.parts:
            if isinstance(part, Table):
                blocks += _markdown_table(part)
            elif isinstance(part, Explorer):
                blocks += _markdown_table(part.table)
            elif isinstance(part, Picture):
                blocks += [f"![{part.name}]({part.name}.png)", escape_markdown(part.caption)]
            elif isinstance(part, str):
                blocks.append(escape_markdown(part))
    return "\n\n".join(blocks) + "\n"


def latex(tables: Sequence[Table], caption: str) -> str:
    """One table with a block for each of `tables`, which share their header."""
    width = len(tables[0].header)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{escape_latex(caption)}}}",
        rf"\begin{{tabular}}{{l{'c' * (width - 1)}}}",
        r"\toprule",
        _latex_row([Cell(text) for text in tables[0].header]),
    ]
    for table in tables:
        lines += [
            r"\midrule",
            rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escape_latex(table.title)}}}}} \\",
        ]
        lines += map(_latex_row, table.rows)
        if table.footer:
            lines += [r"\addlinespace[2pt]", *map(_latex_row, table.footer)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table*}", ""])


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda m: _ENTITIES.get(m[0], "\\" + m[0]), one_line(text))


def escape_latex(text: str) -> str:
    return one_line(text).translate(str.maketrans(LATEX_ESCAPES))


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that could steer a terminal."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def _markdown_table(table: Table) -> list[str]:
    def shown(cell: Cell) -> str:
        return f"**{escape_markdown(cell.text)}**" if cell.bold else escape_markdown(cell.text)

    rows = [
        [escape_markdown(text) for text in table.header],
        ["---:" if numeric else "---" for numeric in table.numeric],
        *([shown(cell) for cell in row] for row in [*table.rows, *table.footer]),
    ]
    title = f"### {escape_markdown(table.title)}" if table.title else ""
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return [block for block in (title, body, escape_markdown(table.note)) if block]


def _latex_row(cells: Sequence[Cell]) -> str:
    texts = [
        rf"\textbf{{{escape_latex(c.text)}}}" if c.bold else escape_latex(c.text) for c in cells
    ]
    return " & ".join(texts) + r" \\"
