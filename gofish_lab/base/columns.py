"""Lining text up in columns, for a terminal."""

from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len

from gofish_lab.base.text import printable


def aligned(
    rows: Iterable[Sequence[object]], right: Container[int] = (), *, ruled: bool = False
) -> list[str]:
    """Return a line of text for each row, with the columns lined up.

    The columns in `right` are flush right. `ruled` underlines the first row.
    """
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if ruled:
        cells.insert(1, ["-" * width for width in widths])

    def padded(column: int, cell: str) -> str:
        pad = " " * (widths[column] - cell_len(cell))
        return pad + cell if column in right else cell + pad

    return ["  ".join(padded(*item) for item in enumerate(row)).rstrip() for row in cells]
