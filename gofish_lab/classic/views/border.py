"""The border between tables and bots: views go out across it, and scores come back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.classic.engine.rules import CARDS, RANKS
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.knowledge.info_state import InfoState
from gofish_lab.classic.knowledge.tracking import CardTracker
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.lanes import LANES, popcount, where
from gofish_lab.simd.streams import below, random_bits


class Border:
    """A view is made from a copy of what its chair may see, and from the public log."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._tracker = tables, CardTracker(tables.log.words, tables.players)

    def view(self, games: ArrayLike | None = None, chairs: ArrayLike | None = None) -> View:
        """What some chairs see in some games: by default the movers, in every game."""
        tables = self._tables
        rows = np.arange(tables.games)[slice(None) if games is None else np.asarray(games)]
        info = InfoState.blank(len(rows), tables.players)
        info.row[:] = rows
        info.chair[:] = tables.mover[rows] if chairs is None else chairs
        if ((info.chair < 0) | (info.chair >= tables.players)).any():
            raise ValueError("no such chair; a finished game has no mover")
        _look(tables.packs, info)
        return View(tables.rules, info, self._tracker)

    def choose(self, view: View, scores: NDArray[np.float64], asks: NDArray[np.int16]) -> None:
        """Write each game's best-scored legal ask into `asks`. Ties break at random."""
        shape = len(view), view.players, RANKS
        _choose(self._tables.packs, info_of(view), np.broadcast_to(scores, shape), asks)


@kernel
def _look(tables: NDArray[np.void], info: InfoState) -> None:
    """Fill in an information state whose rows and chairs are set."""
    players = info.counts.shape[1]
    for i in range(len(info.row)):
        t, game, chair = tables[info.row[i] // LANES], info.row[i] % LANES, info.chair[i]
        info.ones[i], info.twos[i] = t.ones[chair, game], t.twos[chair, game]
        info.pond[i], info.asks[i] = CARDS - t.drawn[game], t.asks[game]
        info.turn[i], info.events[i] = t.turn[game], t.events[game]
        # Folding a stream's key into its output leaves no way to run the generator backwards.
        key = random_bits(t.key[game], np.uint64(t.asks[game]))
        info.noise[i] = random_bits(key, np.uint64(0)) ^ key
        targets = t.targets[game] if t.mover[game] == 1 << chair else 0
        for seat in range(players):
            at = chair + seat - (players if chair + seat >= players else 0)
            info.counts[i, seat] = popcount(t.ones[at, game]) + 2 * popcount(t.twos[at, game])
            info.booked[i, seat] = t.booked[at, game]
            info.booked_twice[i, seat] = t.booked_twice[at, game]
            info.holds[i, seat], info.lacks[i, seat] = t.holds[at, game], t.lacks[at, game]
            info.legal[i, seat] = (targets >> at & 1) * (info.ones[i] | info.twos[i])


@kernel
def _choose(
    packs: NDArray[np.void], info: InfoState, scores: NDArray[np.float64], asks: NDArray[np.int16]
) -> None:
    """Equal asks are counted clockwise from the mover and then by rank, as the memory bots do."""
    players = scores.shape[1]
    equals = np.empty(players * RANKS + 1, np.int64)
    for i in range(len(scores)):
        best, count = -np.inf, 0
        for seat in range(1, players):
            ranks = np.int64(info.legal[i, seat])
            while ranks:
                rank = popcount((ranks & -ranks) - 1)
                ranks &= ranks - 1
                score = scores[i, seat, rank]
                count = where(score > best, 0, count)
                best = max(best, score)
                equals[count] = seat << 4 | rank
                count += score == best
        if count:
            row = info.row[i]
            bits = random_bits(packs[row // LANES].key[row % LANES], np.uint64(info.asks[i]))
            ask = equals[below(bits, np.uint64(count))]
            asks[0, row], asks[1, row] = (info.chair[i] + (ask >> 4)) % players, ask & 15
