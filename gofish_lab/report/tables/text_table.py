"""A table of text, and its form in Markdown."""

import re
from dataclasses import dataclass

from gofish_lab.base.text import printable


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # How many columns, from the left, hold text and not numbers.
    note: str
    remarks: int = 0  # How many of the last text columns describe a row, and do not name it.
    answer: tuple[str, ...] = ()  # the columns that a reader wants most, if they are not first
    is_prose: bool = False  # Its cells are too long for columns, so a terminal gives each a line.

    @property
    def names(self) -> int:
        """How many columns, from the left, tell the rows apart."""
        return self.labels - self.remarks

    @property
    def characters(self) -> int:
        """How many characters the longest cells of all the columns have together."""
        return sum(max(map(len, column)) for column in zip(self.header, *self.rows, strict=True))

    def answer_first(self) -> "TextTable":
        """Return the table with its answer just after the names, where a phone shows it."""
        if not self.answer:
            return self
        rest = sorted(
            range(self.names, len(self.header)), key=lambda n: self.header[n] not in self.answer
        )
        order = [*range(self.names), *rest]
        header, *rows = ([row[n] for n in order] for row in [self.header, *self.rows])
        return TextTable(self.title, header, rows, self.names, self.note)


def markdown(table: TextTable) -> str:
    """Return a table as Markdown, with its title and note below it."""

    def plain(text: str) -> str:
        markup = r"([\\`*|<>&$~#]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[]))"
        return re.sub(markup, r"\\\1", printable(text))

    rule = ["---" if column < table.labels else "---:" for column in range(len(table.header))]
    lines = [map(plain, table.header), rule, *(map(plain, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{body}\n\n{plain(table.title)}. {plain(table.note)}\n"
