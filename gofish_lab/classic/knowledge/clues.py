"""What one player has seen, as clues to the deck: finding a deck that fits, and sampling them all.

Unlike `sampling.py`, which is quick and rough, this makes every deck that fits equally likely.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import CARDS, RANKS
from gofish_lab.simd.jit import allocating_kernel, inline
from gofish_lab.simd.lanes import popcount
from gofish_lab.simd.sets import take_lowest
from gofish_lab.simd.streams import random_bits, random_index, sample_bits

Longs = NDArray[np.int64]
Decks = NDArray[np.int8]  # (decks, cards)

TRIES_BETWEEN = 200  # two samples, after which they are all but independent
_SAMPLES_DROPPED = 200
_SAMPLES_AT_ONCE = 4096  # Short calls, since a kernel cannot be interrupted.
_BITS = 1 << np.arange(CARDS)


class Clue(NamedTuple):
    """From `least` to `most` cards of a rank lie in a set of positions of the deck.

    `positions` is a bit mask. Of any two clues about one rank, the sets are disjoint, or one
    contains the other.
    """

    rank: int
    positions: int
    least: int
    most: int


def fits(deck: Sequence[int], clues: Sequence[Clue]) -> bool:
    """Return whether a deck satisfies every clue."""
    where = [0] * RANKS
    for position, rank in enumerate(deck):
        where[rank] |= 1 << position
    return all(
        low <= (where[rank] & positions).bit_count() <= high for rank, positions, low, high in clues
    )


def find_deck(clues: Sequence[Clue], ranks: int) -> list[int] | None:
    """Return a deck that satisfies every clue, or None if there is none.

    It is a maximum flow: four cards leave each rank, and pass through ever narrower clues to the
    positions.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    cards = 4 * ranks
    size = cards + ranks + len(clues) + 2  # positions, ranks, clues, the source and the sink
    room, supply = np.zeros((size, size), np.int32), np.zeros(size, np.int32)
    supply[:cards], supply[cards : cards + ranks] = -1, 4
    narrowest = np.repeat(cards + np.arange(ranks)[:, None], cards, axis=1)
    widest_first = sorted(clues, key=lambda clue: -clue.positions.bit_count())
    for node, (rank, positions, least, most) in enumerate(widest_first, cards + ranks):
        inside = _BITS[:cards] & positions != 0
        above = narrowest[rank, inside.argmax()]
        room[above, node], narrowest[rank, inside] = most - least, node
        supply[above] -= least
        supply[node] += least
    room[narrowest, np.arange(cards)] = 1
    room[-2], room[:, -1] = supply.clip(0), (-supply).clip(0)
    found = maximum_flow(csr_array(room), size - 2, size - 1)
    if found.flow_value < room[-2].sum():
        return None
    return found.flow.toarray()[narrowest, np.arange(cards)].argmax(axis=0).tolist()


class DeckWalk:
    """A random walk among the decks that fit some clues, which favours none of them."""

    def __init__(self, deck: Sequence[int], clues: Sequence[Clue]) -> None:
        """Prepare to walk, given one deck that fits."""
        self._deck = np.array(deck, np.int8)
        # A card moves only among positions in the same exact clues, or their counts would change.
        bits = _BITS[: len(deck)]
        reach = np.full((RANKS, len(deck)), bits.sum())
        for rank, positions, least, most in clues:
            if least == most:
                reach[rank] &= np.where(bits & positions, positions, ~positions)
        is_loose = reach[deck, np.arange(len(deck))] != bits
        self._loose = np.flatnonzero(is_loose)
        self._reach = reach & bits[is_loose].sum()
        # The other clues, by rank, padded with ones that always hold.
        others = [[c[1:] for c in clues if c.rank == r and c.least < c.most] for r in range(RANKS)]
        width = max(map(len, others)) + 1
        self._limits = np.array([[*own, *[(0, 0, 0)] * (width - len(own))] for own in others])

    def sample(self, samples: int, seed: int) -> Decks:
        """Return decks that lie far apart along one walk."""
        out = np.tile(self._deck, (_SAMPLES_DROPPED + samples, 1))
        starts = range(0, len(out), _SAMPLES_AT_ONCE)
        for start, key in zip(starts, sample_bits(seed, len(starts)), strict=True):
            out[start] = out[max(start - 1, 0)]
            self._walk(out[start : start + _SAMPLES_AT_ONCE], TRIES_BETWEEN, key, is_one_walk=True)
        return out[_SAMPLES_DROPPED:]

    def moved(self, decks: Decks, tries: int, key: np.uint64) -> Decks:
        """Return each deck after so many tries at a step. The way back is just as likely."""
        out = decks.copy()
        self._walk(out, tries, key, is_one_walk=False)
        return out

    def _walk(self, out: Decks, tries: int, key: np.uint64, *, is_one_walk: bool) -> None:
        if len(self._loose):
            _walk(self._loose, self._reach, self._limits, tries, is_one_walk, key, out)


@allocating_kernel
def _walk(
    loose: Longs,
    reach: Longs,
    limits: Longs,
    tries: int,
    is_one_walk: bool,
    key: np.uint64,
    out: Decks,
) -> None:
    """Move each row of `out` by Metropolis steps, from itself or in one walk from the row before.

    A step passes cards round a ring, since swaps alone would not reach every deck.

    A card is lifted, and replaces another, which does likewise, until a coin says that the card in
    hand must fill the first position. The way back would make the same choices, but for the first
    card's and the last's, so those two make the odds of accepting.
    """
    deck, tried = out[0].copy(), out[0].copy()
    where, moved = np.zeros(RANKS, np.int64), np.zeros(RANKS, np.int64)
    options = np.zeros((RANKS, CARDS, CARDS), np.int8)
    for rank in range(RANKS):
        for position in range(len(deck)):
            left = reach[rank, position]
            for n in range(popcount(left)):
                options[rank, position, n], left = take_lowest(left)
    ring = np.zeros(CARDS, np.int64)
    for sample in range(len(out)):
        if sample == 0 or not is_one_walk:
            where[:] = 0
            for position in range(len(deck)):
                deck[position] = out[sample, position]
                where[deck[position]] |= 1 << position
        for _ in range(tries):
            key = random_bits(key, np.uint64(0))
            ring[0] = hole = position = loose[random_index(key, 2, len(loose))]
            size, taken = 1, 1 << hole
            while True:
                rank = deck[position]
                option = random_index(key, 2 * size + 1, popcount(reach[rank, position]))
                position = options[rank, position, option]
                if taken >> position & 1:
                    size = 0
                    break
                ring[size] = position
                size += 1
                taken |= 1 << position
                if random_index(key, 2 * size, 3):
                    break
            first, last = reach[deck[hole], hole], reach[deck[position], position]
            is_ring = size and last >> hole & 1
            if not is_ring or random_index(key, 1, popcount(last)) >= popcount(first):
                continue
            for n in range(size):
                moved[deck[ring[n]]] = where[deck[ring[n]]] & ~taken
            for n in range(size):
                onward = ring[(n + 1) % size]
                tried[onward] = deck[ring[n]]
                moved[tried[onward]] |= 1 << onward
            holds = True
            for n in range(size):
                holds &= _holds(limits, deck[ring[n]], moved[deck[ring[n]]])
            if holds:
                for n in range(size):
                    deck[ring[n]] = rank = tried[ring[n]]
                    where[rank] = moved[rank]
        for position in range(len(deck)):
            out[sample, position] = deck[position]


@inline
def _holds(limits: Longs, rank: int, where: int) -> bool:
    """Return whether a rank's cards, at this set of positions, satisfy its inexact clues."""
    holds = True
    for n in range(limits.shape[1]):
        count = popcount(where & limits[rank, n, 0])
        holds &= (limits[rank, n, 1] <= count) & (count <= limits[rank, n, 2])
    return holds
