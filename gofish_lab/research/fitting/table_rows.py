"""The rows of a table of events, from a CSV file, a Parquet file or a DataFrame."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.text import listed, read_text

if TYPE_CHECKING:
    import pandas as pd

_NEEDED = "game_id", "kind", "player", "target", "rank", "cards"
_COLUMNS = *_NEEDED, "name", "chair", "players", "rules", "event", "shown", "participant"
_ALIASES = {
    "game": "game_id",
    **dict.fromkeys(("participant_id", "subject", "subject_id"), "participant"),
}
_BLANKS = "", "na", "nan", "null"  # as R, pandas and databases write them
_MOST_MEGABYTES = 200
_OPENING = 10_000  # characters, which show the delimiter
_TITLE_CELLS = 2  # at most. Any row of a game fills more.


class Row(NamedTuple):
    """One event. A cell is empty if the table lacks its column."""

    number: int
    game_id: str
    kind: str
    player: str
    target: str
    rank: str
    cards: str
    name: str
    chair: str
    players: str
    rules: str
    event: str
    shown: str
    participant: str

    def has(self, column: str) -> bool:
        """Say whether a cell is filled in."""
        return getattr(self, column).lower() not in _BLANKS

    def whole(self, column: str, low: int, high: int) -> int:
        """Return a cell as a whole number, or raise `UsageError`."""
        cell = getattr(self, column)
        return whole_number(
            f"row {self.number}: {column}", int(cell) if cell.isdecimal() else cell, low, high
        )


def csv_rows(path: Path) -> Iterator[Row]:
    """Return the rows of a CSV file, numbered as a spreadsheet does."""
    return _text_rows(read_text(path, _MOST_MEGABYTES))


def _text_rows(text: str) -> Iterator[Row]:
    """Yield the rows of a table whose cells are parted by commas, semicolons or tabs."""
    delimiter = max(",;\t", key=text[:_OPENING].count)
    lines = csv.reader(io.StringIO(text), delimiter=delimiter)
    try:
        yield from _rows(lines, 1)
    except csv.Error as error:
        raise UsageError(f"line {lines.line_num}: {error}") from None


def parquet_rows(path: Path) -> Iterator[Row]:
    """Return the rows of a Parquet file, numbered from 0."""
    import pandas as pd

    try:
        frame = pd.read_parquet(path)
    except (ValueError, OSError) as error:
        raise UsageError(f"{path} cannot be read as Parquet: {error}") from None
    return frame_rows(frame)


def frame_rows(frame: "pd.DataFrame") -> Iterator[Row]:
    """Return the rows of a DataFrame, numbered from 0."""
    cells = frame.astype(object).where(frame.notna(), "")
    return _rows([frame.columns, *cells.itertuples(index=False, name=None)], -1)


def _rows(lines: Iterable[Sequence[object]], first: int) -> Iterator[Row]:
    """Yield the lines after any title and the header, unless empty. They count from `first`."""
    places: list[int] = []
    for number, line in enumerate(lines, first):
        cells = [str(cell).strip() for cell in line]
        if not any(cells):
            continue
        if not places:
            if sum(map(bool, cells)) > _TITLE_CELLS:
                places = _places(cells)
            continue
        row = [cells[place] if 0 <= place < len(cells) else "" for place in places]
        yield Row(number, *map(_without_decimals, row))
    if not places:
        raise UsageError(f"a table of events needs a header, with {listed(_NEEDED)}")


def _without_decimals(cell: str) -> str:
    """Return a whole number as such, where it was written as `1.0` or `1,0` beside some gaps."""
    return cell[:-2] if cell.endswith((".0", ",0")) and cell[:-2].isdecimal() else cell


def _places(header: Sequence[str]) -> list[int]:
    """Return where each of `_COLUMNS` is in a header, or -1."""
    names = [name.lower().replace(" ", "_") for name in header]
    for alias, name in _ALIASES.items():
        if alias in names and name not in names:
            names[names.index(alias)] = name
    if missing := [name for name in _NEEDED if name not in names]:
        raise UsageError(f"a table of events needs a column for {listed(missing)}")
    if repeated := [name for name in _COLUMNS if names.count(name) > 1]:
        raise UsageError(f"it has two columns called {repeated[0]}")
    return [names.index(name) if name in names else -1 for name in _COLUMNS]
