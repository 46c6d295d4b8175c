"""The border between tables and bots: kernels that copy out what one seat may see."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.engine.events import NO_RANK, NO_TARGET, decode
from gofish_lab.engine.jit import kernel
from gofish_lab.engine.knowledge import fold
from gofish_lab.engine.lanes import LANES, popcount
from gofish_lab.engine.rules import CARDS, RANKS
from gofish_lab.engine.streams import number

Ints = NDArray[np.int32]


class Sight(NamedTuple):
    """The packed contents of a view. Seats count from the viewer, and sets of ranks are masks."""

    # (games,)
    row: Ints  # where the game is in its batch, and so in the log
    chair: Ints
    ones: Ints
    twos: Ints
    pond: Ints
    asks: Ints
    turn: Ints
    oldest: Ints  # the visible log is events oldest .. events - 1
    events: Ints
    # (games, players)
    counts: Ints
    booked: Ints
    booked_twice: Ints
    holds: Ints
    lacks: Ints
    legal: Ints
    # (games,)
    noise: NDArray[np.uint64]

    @classmethod
    def blank(cls, games: int, players: int) -> "Sight":
        own, seats = np.zeros((9, games), np.int32), np.zeros((6, games, players), np.int32)
        return cls._make([*own, *seats, np.zeros(games, np.uint64)])


@kernel
def look(tables: NDArray[np.void], sight: Sight) -> None:
    """Fill in a sight whose rows and chairs are set."""
    players = sight.counts.shape[1]
    for i in range(len(sight.row)):
        t, game, chair = tables[sight.row[i] // LANES], sight.row[i] % LANES, sight.chair[i]
        sight.ones[i], sight.twos[i] = t.ones[chair, game], t.twos[chair, game]
        sight.pond[i], sight.asks[i] = CARDS - t.drawn[game], t.asks[game]
        sight.turn[i], sight.events[i] = t.turn[game], t.events[game]
        # Folding a stream's key into its output leaves no way to run the generator backwards.
        key = number(t.key[game], np.uint64(t.asks[game]))
        sight.noise[i] = number(key, np.uint64(0)) ^ key
        targets = t.targets[game] if t.mover[game] == 1 << chair else 0
        for seat in range(players):
            at = chair + seat - (players if chair + seat >= players else 0)
            sight.counts[i, seat] = popcount(t.ones[at, game]) + 2 * popcount(t.twos[at, game])
            sight.booked[i, seat] = t.booked[at, game]
            sight.booked_twice[i, seat] = t.booked_twice[at, game]
            sight.holds[i, seat], sight.lacks[i, seat] = t.holds[at, game], t.lacks[at, game]
            sight.legal[i, seat] = (targets >> at & 1) * (sight.ones[i] | sight.twos[i])


@kernel
def forget(log: Ints, sight: Sight, events: int, turns: int) -> None:
    """Cut a sight down to a window, and work out its knowledge from what is left."""
    players = sight.counts.shape[1]
    for i in range(len(sight.row)):
        words, end = log[sight.row[i]], sight.events[i]
        start = max(sight.oldest[i], end - events)
        while start < end and decode(words[start])[5] <= sight.turn[i] - turns:
            start += 1
        sight.oldest[i] = start
        for seat in range(players):
            chair = (sight.chair[i] + seat) % players
            sight.holds[i, seat], sight.lacks[i, seat] = fold(words[start:end], chair)


@kernel
def unpack_log(log: Ints, sight: Sight, out: Ints) -> None:
    """Spell out the visible events into (6, games, events), with seats counted from the viewer."""
    players = sight.counts.shape[1]
    for i in range(len(sight.row)):
        for n in range(sight.events[i] - sight.oldest[i]):
            kind, player, target, rank, cards, turn = decode(log[sight.row[i], sight.oldest[i] + n])
            player, whom = player - sight.chair[i], target - sight.chair[i]
            out[0, i, n], out[4, i, n], out[5, i, n] = kind, cards, turn
            out[1, i, n] = player + players * (player < 0)
            out[2, i, n] = -1 if target == NO_TARGET else whom + players * (whom < 0)
            out[3, i, n] = -1 if rank == NO_RANK else rank


@kernel
def unpack_ranks(first: Ints, second: Ints, weight: int, out: Ints) -> None:
    """For two flat arrays of sets, write `first + weight * second` rank by rank into (n, 13)."""
    for i in range(len(first)):
        a, b = first[i], second[i]
        for rank in range(RANKS):
            out[i, rank] = (a >> rank & 1) + weight * (b >> rank & 1)


def by_rank(first: NDArray[np.integer], second: NDArray[np.integer], weight: int) -> Ints:
    """Turn two arrays of sets into `first + weight * second`, with a last axis of 13 ranks."""
    out = np.empty((first.size, RANKS), np.int32)
    ones, others = (np.ascontiguousarray(sets, np.int32).ravel() for sets in (first, second))
    unpack_ranks(ones, others, weight, out)
    return out.reshape(*first.shape, RANKS)
