"""From the outcomes of games to sums."""

import functools

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import DRAW, PARADOX, STALLED, WIN, Outcomes
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Longs, Sums, piece_starts

Counts = NDArray[np.int32]

# The order in which `_add_games` fills its rows. A score for each chair follows.
_OF_TABLE = "table_asks", "table_ties", "stalled", "draws", "paradoxes"
_OF_BOT = "sole_wins", "shared_wins", "books", "asks", "hits"
_OWN, _CHAIRS = len(_OF_TABLE), len(_OF_TABLE) + len(_OF_BOT)


def tally(cell: Cell, outcomes: Outcomes, first: int) -> Sums:
    """Sum the games of the deals that start at `first`."""
    count, columns = outcomes.ending.shape[1], Sums.empty(cell).columns
    starts = piece_starts(first, count)
    table = np.zeros((len(starts), len(cell.subjects), len(columns)), np.int64)
    counts = np.zeros((len(cell.subjects), _CHAIRS + cell.players, count), np.int32)
    _add_games(outcomes, measured_bots(cell), np.empty((_OWN, count), np.int32), counts)

    scores = {f"chair{chair}_score": counts[:, _CHAIRS + chair] for chair in range(cell.players)}
    scores["score"] = counts[:, _CHAIRS:].sum(axis=1, dtype=np.int32)
    by_deal = scores | {name: counts[:, n] for n, name in enumerate(_OF_TABLE + _OF_BOT)}
    by_deal |= {f"{name}_squared": np.square(s, dtype=np.int64) for name, s in scores.items()}
    for name, values in by_deal.items():
        sums = np.add.reduceat(values, starts - first, axis=1, dtype=np.int64)
        table[..., columns.index(name)] = sums.T
    edges = np.append(starts - first, count)
    table[..., columns.index("deals")] = np.diff(edges)[:, None]
    if pool := cell.pool:
        nth = np.cumsum(pool.copies > 0, axis=0)[pool.table[:, None], pool.seatings] - 1
        table_columns = columns.index("table0_score") + nth
        _add_tables(outcomes.share, pool.seatings, table_columns, edges, table)
    return Sums(starts, table, columns)


@functools.lru_cache(maxsize=16)
def measured_bots(cell: Cell) -> Longs:
    """Return (seatings, players): the bot whose strength each chair counts towards, or -1."""
    return np.where(np.any([*map(cell.appearances, cell.subjects)], axis=0), cell.seatings, -1)


@kernel
def _add_games(outcomes: Outcomes, measured: Longs, whole: Counts, counts: Counts) -> None:
    """Add up each measured bot's results over all seatings, deal by deal, into `counts`.

    `counts` is (subjects, rows, deals), and `whole` is room for one seating's first rows.
    """
    share, books, asks, hits, ending = outcomes
    for seating in range(len(measured)):
        for deal in range(ending.shape[1]):
            whole[0, deal] = whole[1, deal] = 0
        for row, kind in enumerate((STALLED, DRAW, PARADOX), 2):
            for deal in range(ending.shape[1]):
                whole[row, deal] = ending[seating, deal] == kind
        for chair in range(measured.shape[1]):
            _add(whole[0], asks[seating, chair])
            for deal in range(ending.shape[1]):
                whole[1, deal] |= _is_tie(share[seating, chair, deal])
        seen = 0
        for chair in range(measured.shape[1]):
            bot, won = measured[seating, chair], share[seating, chair]
            if bot < 0:
                continue
            own = counts[bot]
            if not seen >> bot & 1:
                for row in range(_OWN):
                    _add(own[row], whole[row])
            seen |= 1 << bot
            for deal in range(len(won)):
                own[_OWN, deal] += won[deal] == WIN
            for deal in range(len(won)):
                own[_OWN + 1, deal] += _is_tie(won[deal])
            _add(own[_OWN + 2], books[seating, chair])
            _add(own[_OWN + 3], asks[seating, chair])
            _add(own[_OWN + 4], hits[seating, chair])
            _add(own[_CHAIRS + chair], won)


@inline
def _add(totals: Counts, values: NDArray[np.integer]) -> None:
    """Add each deal's value to its total."""
    for deal in range(len(totals)):
        totals[deal] += values[deal]


@inline
def _is_tie(share: int) -> bool:
    return (share > 0) & (share < WIN)


@kernel
def _add_tables(
    share: NDArray[np.int16], seatings: Longs, columns: Longs, edges: Longs, table: Longs
) -> None:
    """Add each chair's score to its bot's column for that table of the pool, piece by piece."""
    for seating in range(len(seatings)):
        for chair in range(seatings.shape[1]):
            for piece in range(len(table)):
                score = 0
                for won in share[seating, chair, edges[piece] : edges[piece + 1]]:
                    score += won
                table[piece, seatings[seating, chair], columns[seating, chair]] += score
