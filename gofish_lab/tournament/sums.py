"""Integer sums over fixed blocks of deals: all that is kept of a cell's games.

Integers add exactly, so no result depends on how the deals were cut into chunks. Blocks are the
same in every cell, so any two cells pair. The first 64 deals are a block each and every doubling
after that has 32, so a billion deals take under a thousand blocks.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.tournament.cell import Cell

MAX_DEALS = 10**12  # This is short of `TRAINING_DEALS`.
MAX_CHAIRS = 8


class Totals(NamedTuple):
    """One measured bot's sums. A score is its win shares in all games of a deal, in sixtieths.

    Results that are already stored lack any column added later, so give it the default None.
    """

    deals: int
    score: int
    score_squared: int
    sole_wins: int
    shared_wins: int
    books: int
    asks: int
    hits: int
    table_asks: int
    table_ties: int
    stalled: int
    draws: int
    paradoxes: int


def _chair_columns(chair: int) -> tuple[str, str]:
    """Return the names of the columns for a bot's score in one chair, and for its square."""
    return f"chair{chair}_score", f"chair{chair}_score_squared"


def _table_columns(count: int) -> list[str]:
    """Return the names of the columns for a pool bot's score at each table where it sits."""
    return [f"table{n}_score" for n in range(count)]


COLUMNS = (*Totals._fields, *(name for n in range(MAX_CHAIRS) for name in _chair_columns(n)))
FIRST_COLUMNS = tuple(name for name in COLUMNS if name not in Totals._field_defaults)  # of 0.1

BLOCK_STARTS = np.concatenate([np.arange(32), *(np.arange(32, 64) << shift for shift in range(36))])

Longs = NDArray[np.int64]


def piece_starts(first: int, deals: int) -> Longs:
    """Return the first deal of each piece, for so many deals from `first`."""
    return np.append(first, BLOCK_STARTS[(first < BLOCK_STARTS) & (first + deals > BLOCK_STARTS)])


@dataclass(frozen=True, eq=False)
class Sums:
    """Sums over a run of deals, in pieces that never cross a block's edge."""

    first: Longs  # (pieces,)
    table: Longs  # (pieces, subjects, columns)
    columns: tuple[str, ...]  # Another release may have stored fewer than `COLUMNS`, or more.

    @classmethod
    def empty(cls, cell: Cell) -> "Sums":
        """Return the sums of no deals, with the columns that this cell needs."""
        tables = np.count_nonzero(pool.copies, axis=0).max() if (pool := cell.pool) else 0
        columns = *COLUMNS, *_table_columns(tables)
        table = np.zeros((0, len(cell.subjects), len(columns)), np.int64)
        return cls(np.zeros(0, np.int64), table, columns)

    @property
    def end(self) -> int:
        """The first deal that is not summed."""
        return int(self.first[-1] + self.sizes[-1]) if len(self.first) else 0

    @property
    def has_all_columns(self) -> bool:
        return {*COLUMNS} <= {*self.columns}

    @property
    def sizes(self) -> Longs:
        """(pieces,): the deals in each."""
        return self._column(0, "deals")

    def scores(self, subject: int) -> Longs:
        """Return (pieces,): one bot's score in each."""
        return self._column(subject, "score")

    def totals(self, subject: int) -> Totals:
        """Return one bot's sums over all the pieces."""
        sums = zip(self.columns, self.table[:, subject].sum(axis=0).tolist(), strict=True)
        return Totals(**{name: total for name, total in sums if name in Totals._fields})

    def chair_totals(self, subject: int, chair: int) -> tuple[int, int]:
        """Return the sum of one bot's scores in one chair, and of their squares."""
        score, squared = (int(self._column(subject, name).sum()) for name in _chair_columns(chair))
        return score, squared

    def table_scores(self, subject: int, tables: int) -> Longs:
        """Return (pieces, tables): one bot's score at each table of a pool where it sits."""
        return self.table[:, subject, self._numbers(_table_columns(tables))]

    def select(self, columns: Iterable[str]) -> Longs:
        """Return (pieces, subjects, columns): the table with these columns, in this order."""
        return self.table[..., self._numbers(columns)]

    def agrees_with(self, other: "Sums") -> bool:
        """Say whether two sums are equal, in the columns that both have."""
        _, (ours, theirs) = _shared_columns(self, other)
        return np.array_equal(ours, theirs)

    def joined(self, *later: "Sums") -> "Sums":
        """Return these sums and those that follow on from them, as one piece for each block."""
        first = np.concatenate([part.first for part in (self, *later)])
        columns, tables = _shared_columns(self, *later)
        is_start = np.diff(np.searchsorted(BLOCK_STARTS, first, "right"), prepend=0) > 0
        if is_start.all() and not later:
            return self
        blocks: list[Longs] = []
        for piece, starts in zip(itertools.chain(*tables), is_start, strict=True):
            blocks.append(piece if starts else blocks.pop() + piece)
        return Sums(first[is_start], np.array(blocks) if blocks else tables[0], columns)

    def last_cut(self, deals: int) -> int:
        """Return the most deals, up to this many, that whole pieces cover."""
        return self.end if deals >= self.end else int(self.first[self.first <= deals][-1])

    def head(self, deals: int) -> "Sums":
        """Return the sums of the first deals, which must end where a piece does."""
        if self.last_cut(deals) != deals:
            raise ValueError(f"no piece ends at deal {deals}")
        wanted = slice(np.searchsorted(self.first, deals))
        return Sums(self.first[wanted], self.table[wanted], self.columns).joined()

    def after(self, deals: int) -> "Sums":
        """Return the pieces that hold none of the first deals."""
        wanted = self.first >= deals
        return Sums(self.first[wanted], self.table[wanted], self.columns)

    def split(self, front: "Sums") -> "Sums":
        """Cut a piece in two, given the sums of its front part."""
        at = int(np.searchsorted(self.first, front.first[0]))
        columns, (whole, (part,)) = _shared_columns(self, front)
        table = np.insert(whole, at, part, axis=0)
        table[at + 1] -= part
        return Sums(np.insert(self.first, at + 1, front.end), table, columns)

    def _numbers(self, columns: Iterable[str]) -> list[int]:
        """Return the index of each of these columns."""
        return list(map({name: n for n, name in enumerate(self.columns)}.__getitem__, columns))

    def _column(self, subject: int, name: str) -> Longs:
        return self.table[:, subject, self.columns.index(name)]


def last_common_cut(parts: list[Sums], deals: int) -> int:
    """Return the most deals, up to this many, at which a piece ends in all of these sums."""
    while (cut := min(part.last_cut(deals) for part in parts)) < deals:
        deals = cut
    return deals


def _shared_columns(*parts: Sums) -> tuple[tuple[str, ...], list[Longs]]:
    """Return the columns that all have, and each table cut down to them.

    A column that only some have is dropped, as half a sum would mislead.
    """
    columns = parts[0].columns
    if all(part.columns == columns for part in parts):
        return columns, [part.table for part in parts]
    columns = tuple(name for name in columns if all(name in part.columns for part in parts))
    return columns, [part.select(columns) for part in parts]
