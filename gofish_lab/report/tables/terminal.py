"""A table as text that fits the terminal."""

import shutil
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

from gofish_lab.base.columns import aligned
from gofish_lab.base.text import printable
from gofish_lab.report.tables.text_table import TextTable

_PIPED_WIDTH = 100  # where there is no terminal to ask
_PROSE_WIDTH = 80
_GAP = 2  # between columns


def terminal(table: TextTable) -> str:
    """Return a table as aligned text, between its title and its note.

    One that is too wide is split into several, which each repeat the rows' names.
    """
    width = _width()
    names = list(range(table.names))
    if table.is_prose:
        blocks = ["\n  ".join(printable(cell) for cell in row if cell) for row in table.rows]
    else:
        blocks = [_block(table, [*names, *group]) for group in _column_groups(table, width)]
    whole = {"break_long_words": False, "break_on_hyphens": False}
    title = textwrap.fill(printable(table.title), width, **whole)  # type: ignore[arg-type]
    return "\n\n".join([title, *blocks, paragraph(table.note)])


def paragraph(text: str) -> str:
    """Return some sentences as lines that fit the terminal."""
    return textwrap.fill(printable(text), min(_width(), _PROSE_WIDTH))


def _width() -> int:
    return shutil.get_terminal_size((_PIPED_WIDTH, 24)).columns


def _block(table: TextTable, columns: Sequence[int]) -> str:
    """Return some columns of a table, without the rows that have nothing in them."""
    rows = [[row[n] for n in columns] for row in [table.header, *table.rows]]
    if len(columns) < len(table.header):
        rows = [row for row in rows if any(row[table.names :])]
    numbers = [place for place, column in enumerate(columns) if column >= table.labels]
    return "\n".join(aligned(rows, numbers, ruled=True))


def _column_groups(table: TextTable, width: int) -> list[list[int]]:
    """Share the columns after the names among as few blocks as each fit this width.

    A name is never cut, as users copy it. So if the names leave no room, they are not counted.
    """
    columns = zip(table.header, *table.rows, strict=True)
    widths = [_GAP + max(cell_len(printable(cell)) for cell in column) for column in columns]
    room = width + _GAP - sum(widths[: table.names])
    if room < max(widths[table.names :], default=0):
        room = width
    groups: list[list[int]] = [[]]
    for column in range(table.names, len(widths)):
        if groups[-1] and sum(widths[n] for n in [*groups[-1], column]) > room:
            groups.append([])
        groups[-1].append(column)
    return groups
