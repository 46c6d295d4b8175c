"""Integer sums over fixed blocks of deals: all that is kept of a cell's games.

Integers add exactly, so no result depends on how the deals were cut into chunks. Blocks are the
same in every cell, so any two cells pair. The first 64 deals are a block each and every doubling
after that has 32, so a billion deals take under a thousand blocks.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofish_lab.engine.outcomes import DRAW, PARADOX, STALLED, WIN, Outcomes
from gofish_lab.tournament.cell import Cell

MAX_DEALS = 10**12  # This is short of `TRAINING_DEALS`.
MAX_CHAIRS = 8

# A score is a bot's win shares in all games of one deal, in sixtieths.
COLUMNS = (
    *("deals", "score", "score_squared", "sole_wins", "shared_wins", "books", "asks", "hits"),
    *("table_asks", "table_ties", "stalled", "draws", "paradoxes"),
    *(f"chair{n}_{name}" for n in range(MAX_CHAIRS) for name in ("score", "score_squared")),
)

_STARTS = np.concatenate([np.arange(32), *(np.arange(32, 64) << shift for shift in range(36))])

Longs = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sums:
    """Sums over a run of deals, in pieces that never cross a block's edge."""

    first: Longs  # (pieces,)
    table: Longs  # (pieces, subjects, COLUMNS)

    @classmethod
    def empty(cls, cell: Cell) -> "Sums":
        table = np.zeros((0, len(cell.subjects), len(COLUMNS)), np.int64)
        return cls(np.zeros(0, np.int64), table)

    @property
    def end(self) -> int:
        """The first deal that is not summed."""
        return int(self.first[-1] + self.table[-1, 0, 0]) if len(self.first) else 0

    def column(self, subject: int, name: str) -> Longs:
        return self.table[:, subject, COLUMNS.index(name)]

    def joined(self, *later: "Sums") -> "Sums":
        """These sums and those that follow on from them, as one piece for each block."""
        first = np.concatenate([part.first for part in (self, *later)])
        table = np.concatenate([part.table for part in (self, *later)])
        starts = np.unique(np.searchsorted(_STARTS, first, "right"), return_index=True)[1]
        return Sums(first[starts], np.add.reduceat(table, starts))

    def last_cut(self, deals: int) -> int:
        """The most deals, up to this many, that whole pieces cover."""
        return self.end if deals >= self.end else int(self.first[self.first <= deals][-1])

    def head(self, deals: int) -> "Sums":
        """The first deals, which must end where a piece does."""
        if self.last_cut(deals) != deals:
            raise ValueError(f"no piece ends at deal {deals}")
        wanted = self.first < deals
        return Sums(self.first[wanted], self.table[wanted]).joined()

    def split(self, front: "Sums") -> "Sums":
        """Cut a piece in two, given the sums of its front part."""
        at = int(np.searchsorted(self.first, front.first[0]))
        table = np.insert(self.table, at, front.table[0], axis=0)
        table[at + 1] -= front.table[0]
        return Sums(np.insert(self.first, at + 1, front.end), table)


def tally(cell: Cell, outcomes: Outcomes, first: int) -> Sums:
    """Sum the games of the deals that start at `first`."""
    share, books, asks, hits, ending = outcomes
    count = ending.shape[1]
    starts = np.append(first, _STARTS[(first < _STARTS) & (first + count > _STARTS)])
    table = np.zeros((len(starts), len(cell.subjects), len(COLUMNS)), np.int64)

    def over_games(values: NDArray[np.integer] | NDArray[np.bool_]) -> NDArray[np.int32]:
        return values.reshape(-1, count).sum(axis=0, dtype=np.int32)

    best = share.max(axis=1)
    whole_table = {
        "deals": np.ones(count, np.int32),
        "table_asks": over_games(asks),
        "table_ties": over_games((best > 0) & (best < WIN)),
        "stalled": over_games(ending == STALLED),
        "draws": over_games(ending == DRAW),
        "paradoxes": over_games(ending == PARADOX),
    }
    for subject in cell.subjects:
        seats = cell.seatings == subject
        own = share[seats]
        scores = {"score": over_games(own)} | {
            f"chair{chair}_score": over_games(share[seats[:, chair], chair])
            for chair in range(cell.players)
        }
        by_deal = whole_table | scores
        by_deal |= {f"{name}_squared": np.square(s, dtype=np.int64) for name, s in scores.items()}
        by_deal |= {
            "sole_wins": over_games(own == WIN),
            "shared_wins": over_games((own > 0) & (own < WIN)),
            "books": over_games(books[seats]),
            "asks": over_games(asks[seats]),
            "hits": over_games(hits[seats]),
        }
        for name, values in by_deal.items():
            sums = np.add.reduceat(values, starts - first, dtype=np.int64)
            table[:, subject, COLUMNS.index(name)] = sums
    return Sums(starts, table)
