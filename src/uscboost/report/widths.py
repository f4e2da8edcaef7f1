"""Cut a table that is too wide for its sheet into blocks of columns."""

from dataclasses import replace

from uscboost.report.document import Table

# In characters of the printed page's font.
_SHEET = 112
_PADDING = 2
_WRAPPED = 14  # what a column of text needs, however long its lines


def column_blocks(table: Table, line: int = _SHEET, upright: bool = False) -> list[Table]:
    """Each block repeats the first column. A table that fits is its own only block.

    Headings that stand `upright` take no width, and no text wraps beneath them.
    """
    first, *others = _widths(table, upright)
    blocks: list[list[int]] = [[0]]
    used = first
    for column, width in enumerate(others, 1):
        if used + width > line and len(blocks[-1]) > 1:
            blocks.append([0])
            used = first
        blocks[-1].append(column)
        used += width
    return [table] if len(blocks) == 1 else [_only(table, columns) for columns in blocks]


def _widths(table: Table, upright: bool) -> list[int]:
    widths = []
    for column, (heading, numeric) in enumerate(zip(table.header, table.numeric, strict=True)):
        cells = [row[column] for row in [*table.rows, *table.footer]]
        # Numbers never wrap, and a heading wraps between its words.
        fixed = [len(cell.text) for cell in cells if cell.number is not None]
        texts = [len(cell.text) for cell in cells if cell.number is None]
        words = [len(word) for word in heading.split()]
        limit = _WRAPPED if numeric or column else 2 * _WRAPPED
        wrapped = texts if upright else [min(n, limit) for n in texts + words]
        widths.append(_PADDING + max([0, *fixed, *wrapped]))
    return widths


def _only(table: Table, columns: list[int]) -> Table:
    rows, footer = (
        [[row[column] for column in columns] for row in part] for part in (table.rows, table.footer)
    )
    return replace(table, header=[table.header[i] for i in columns], rows=rows, footer=footer)
