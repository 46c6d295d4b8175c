"""A table of text, and its forms for the terminal and Markdown."""

import re
import textwrap
from dataclasses import dataclass

from gofish_lab.base.columns import aligned
from gofish_lab.base.text import printable


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # How many columns, from the left, hold text and not numbers.
    note: str


def terminal(table: TextTable) -> str:
    """Return a table as aligned text, between its title and its note."""
    numbers = range(table.labels, len(table.header))
    body = aligned([table.header, *table.rows], numbers, ruled=True)
    return "\n".join([printable(table.title), "", *body, "", textwrap.fill(table.note, 80)])


def markdown(table: TextTable) -> str:
    """Return a table as Markdown, with its title and note below it."""

    def plain(text: str) -> str:
        markup = r"([\\`*|<>&$~#]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[]))"
        return re.sub(markup, r"\\\1", printable(text))

    rule = ["---" if column < table.labels else "---:" for column in range(len(table.header))]
    lines = [map(plain, table.header), rule, *(map(plain, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{body}\n\n{plain(table.title)}. {plain(table.note)}\n"
