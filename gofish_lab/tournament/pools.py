"""The tables at which a pool of bots plays: all that there are, or else a balanced sample.

Stored sums hold a column for each of these tables, so none of this may ever change.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.simd.streams import sample_bits

MAX_POOL = 50
_MOST_SEATINGS = 10_000  # A pool that has more plays a sample,
_SAMPLE = 2_000  # of about this many, or more so that any two bots meet twice in each seat.
_ROUNDS = 3  # of evening it out

Longs = NDArray[np.int64]


class PoolTables(NamedTuple):
    """The tables of a pool. Each is a set of bots in all its orders, or in a sample one seating."""

    seatings: Longs  # (seatings, players), table by table
    table: Longs  # (seatings,): which table each is
    copies: Longs  # (tables, bots): how many chairs each bot has
    orders: Longs  # (tables,): how many seatings each has
    drawn: int  # The first so many tables make pool strength. The rest complete `against`.
    against: Longs  # (bots, bots): the table at which one bot meets a field of another

    @property
    def is_sample(self) -> bool:
        return self.drawn < len(self.copies)


@functools.lru_cache(maxsize=32)
def pool_tables(bots: int, players: int, seed: int) -> PoolTables:
    """Return the tables at which a pool of so many bots plays."""
    fields = [[tuple(sorted([a, *[b] * (players - 1)])) for b in range(bots)] for a in range(bots)]
    if bots**players <= _MOST_SEATINGS:
        sample, whole = [], list(itertools.combinations_with_replacement(range(bots), players))
    else:
        sample, whole = _balanced(bots, players, seed), sorted({*itertools.chain(*fields)})
    tables = [[seating] for seating in sample]
    tables += [sorted(set(itertools.permutations(table))) for table in whole]
    number = {table: n for n, table in enumerate(whole, len(sample))}
    orders = np.array(list(map(len, tables)))
    return PoolTables(
        seatings=np.array(list(itertools.chain(*tables))),
        table=np.repeat(np.arange(len(tables)), orders),
        copies=np.array([np.bincount(table[0], minlength=bots) for table in tables]),
        orders=orders,
        drawn=len(sample or tables),
        against=np.array([[number[table] for table in row] for row in fields]),
    )


def _balanced(bots: int, players: int, seed: int) -> list[tuple[int, ...]]:
    """Return a random but balanced sample of seatings.

    Each bot takes each chair equally often, and has each other bot about equally often in each
    seat. Who moves just before a bot matters to it a great deal.

    Adding 1, 2, ... to every bot's number, round the pool, turns one seating into as many as there
    are bots. Two bots then meet as often as the gap between their numbers occurs. So each chair of
    each first seating is given, in turn, the bot that makes the gaps which are rarest so far.
    """
    bits = sample_bits(seed, max(_SAMPLE // bots, 2 * bots) * players)
    firsts = (bits % np.uint64(bots)).astype(np.int64).reshape(-1, players)
    seats, numbers = np.arange(1, players), np.arange(bots)[:, None]
    met = np.zeros((players, bots), np.int64)  # by seat and gap
    for seat in seats:
        met[seat] = np.bincount((np.roll(firsts, -seat, 1) - firsts).ravel() % bots, minlength=bots)
    for _, first, chair in itertools.product(range(_ROUNDS), firsts, range(players)):
        choices = (first[chair] + numbers) % bots  # A tie leaves the chair as it is.
        gaps = (first[(chair + seats) % players] - choices) % bots
        met[seats, gaps[0]] -= 1
        met[-seats, -gaps[0]] -= 1
        best = met[seats, gaps].sum(axis=1).argmin()
        met[seats, gaps[best]] += 1
        met[-seats, -gaps[best]] += 1
        first[chair] = choices[best, 0]
    return list(map(tuple, ((firsts[:, None] + numbers) % bots).reshape(-1, players).tolist()))
