"""Write a report's parts as Markdown. Whatever the text holds, it stays text."""

import re

from uscboost.report.document import Cell, Explorer, Picture, Section, Table

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word means nothing to Markdown, and names such as vowel_3 are common.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#<>&]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\w):(?=//)")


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


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda m: _ENTITIES.get(m[0], "\\" + m[0]), one_line(text))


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
