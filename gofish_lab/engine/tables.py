"""A batch of games that Python advances one ask at a time, with their public logs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.engine.deal import deal, shuffle
from gofish_lab.engine.events import MAX_EVENTS
from gofish_lab.engine.jit import inline, kernel
from gofish_lab.engine.knowledge import Records
from gofish_lab.engine.lanes import LANES, anywhere, popcount, where
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.engine.packs import blank_packs, get_field, pack, read_lanes, set_field
from gofish_lab.engine.rules import CARDS, RANKS, Rules, Setup, setup_for
from gofish_lab.engine.sets import has
from gofish_lab.engine.sight import Ints, Sight, by_rank, look
from gofish_lab.engine.state import TABLE
from gofish_lab.engine.step import step, write_outcomes
from gofish_lab.engine.streams import below, deck_key, game_key, number
from gofish_lab.engine.tracking import Notes
from gofish_lab.engine.view import View

_CHAIR_OF = np.array([seat.bit_length() - 1 for seat in range(64)], np.int32)


class Tables:
    """The full state of some games, hidden cards included. Bots get `view`, never this.

    Seats here are chairs: chair 0 is dealt to first and moves first. `decks` is (games, 52)
    ranks from the top, to use in place of the shuffled decks.
    """

    def __init__(
        self,
        rules: Rules,
        players: int,
        seed: int,
        deals: ArrayLike,
        seatings: ArrayLike = 0,
        *,
        decks: ArrayLike | None = None,
        event_times: bool = False,
        turn_times: bool = False,
    ) -> None:
        self.rules, self.setup, self.seed = rules, setup_for(rules, players), seed
        self.deals, self.seatings = np.broadcast_arrays(
            np.array(deals, np.uint64, ndmin=1), np.array(seatings, np.uint64)
        )
        self.games, self.players = len(self.deals), players
        self.packs = blank_packs(TABLE, self.games)
        log = np.zeros((len(self.packs) * LANES, MAX_EVENTS + 1), np.int32)
        self.records = Records(log, event_times, turn_times)
        self._notes = Notes(log, players)
        seeds = np.array([seed], np.uint64)
        if decks is None:
            set_field(self.packs, "key", deck_key(seeds, self.deals))
            _shuffle_all(self.packs)
        else:
            set_field(self.packs, "deck", pack_decks(np.asarray(decks)))
        set_field(self.packs, "key", game_key(seeds, self.deals, self.seatings))
        _deal_all(self.packs, self.setup, self.records)
        for name in ("mover", "targets"):  # Spare lanes in the last pack never play.
            set_field(self.packs, name, self.field(name))

    def field(self, name: str) -> NDArray[np.uint16]:
        """A copy of one field of `TABLE`, as (games,) or (games, rows)."""
        return get_field(self.packs, name, self.games)

    @property
    def mover(self) -> Ints:
        """(games,): the chair that asks next, or -1 where the game is over."""
        return _CHAIR_OF[self.field("mover")]

    @property
    def hands(self) -> Ints:
        """(games, players, 13): everyone's cards."""
        return by_rank(self.field("ones"), self.field("twos"), 2)[:, : self.players]

    @property
    def decks(self) -> Ints:
        """(games, 52): the ranks in the order in which they are dealt and drawn."""
        nibbles = self.field("deck")[:, :, None] >> np.arange(0, 16, 4) & 15
        return nibbles.reshape(self.games, CARDS).astype(np.int32)

    def view(self, games: ArrayLike | None = None, chairs: ArrayLike | None = None) -> View:
        """What some chairs see in some games: by default the movers, in every game."""
        rows = np.arange(self.games)[slice(None) if games is None else np.asarray(games)]
        sight = Sight.blank(len(rows), self.players)
        sight.row[:] = rows
        sight.chair[:] = self.mover[rows] if chairs is None else chairs
        if ((sight.chair < 0) | (sight.chair >= self.players)).any():
            raise ValueError("no such chair; a finished game has no mover")
        look(self.packs, sight)
        return View(self.rules, sight, self._notes)

    def no_asks(self) -> NDArray[np.int16]:
        """A blank for `step`: row 0 takes the targets' chairs and row 1 the ranks."""
        return np.full((2, len(self.packs) * LANES), -1, np.int16)

    def choose(self, view: View, scores: NDArray[np.float64], asks: NDArray[np.int16]) -> None:
        """Write each game's best-scored legal ask into `asks`. Ties break at random."""
        shape = len(view), self.players, RANKS
        _choose(self.packs, view._sight, np.broadcast_to(scores, shape), asks)

    def step(self, asks: NDArray[np.int16]) -> None:
        """Play one ask in each game, where a target of -1 waits. An illegal ask plays none."""
        if asks.shape != (2, len(self.packs) * LANES):
            raise ValueError("asks must come from no_asks()")
        if not _step_all(self.packs, self.setup, self.records, asks):
            raise ValueError("illegal ask")

    def outcomes(self) -> Outcomes:
        """The scores as they stand, as one seating with a deal for each game."""
        out = Outcomes.blank(1, self.players, len(self.packs) * LANES)
        _score_all(self.packs, self.setup, out)
        return out.first(self.games)


def pack_decks(decks: NDArray[np.integer]) -> NDArray[np.integer]:
    """Turn (games, 52) ranks into the rows of the `deck` field."""
    if (np.sort(decks, axis=1) != np.arange(CARDS) // 4).any():
        raise ValueError("a deck holds four each of the ranks 0 to 12")
    return (decks.reshape(len(decks), -1, 4).astype(np.int64) << np.arange(0, 16, 4)).sum(axis=2)


@inline
def _records_of(records: Records, index: int) -> Records:
    log = records.log[index * LANES : (index + 1) * LANES]
    return Records(log, records.event_times, records.turn_times)


@kernel
def _shuffle_all(packs: NDArray[np.void]) -> None:
    for index in range(len(packs)):
        shuffle(pack(packs, index), pack(packs, index).key)


@kernel
def _deal_all(packs: NDArray[np.void], rules: Setup, records: Records) -> None:
    for index in range(len(packs)):
        deal(pack(packs, index), rules, _records_of(records, index))


@kernel
def _step_all(
    packs: NDArray[np.void], rules: Setup, records: Records, asks: NDArray[np.int16]
) -> bool:
    for index in range(len(packs)):
        t = pack(packs, index)
        chair, rank = read_lanes(asks, (0, index * LANES)), read_lanes(asks, (1, index * LANES))
        legal = chair == -1
        for seat in range(rules.players):
            held = has(t.mover, seat) & ((t.ones[seat] | t.twos[seat]) >> (rank & 15) & 1 != 0)
            in_range = (chair < rules.players) & (rank < RANKS)
            legal |= held & in_range & (t.targets >> (chair & 15) & 1 != 0)
        if anywhere(~legal):
            return False
    for index in range(len(packs)):
        chair, rank = read_lanes(asks, (0, index * LANES)), read_lanes(asks, (1, index * LANES))
        if anywhere(chair != -1):
            target = where(chair != -1, 1 << (chair & 15), 0)
            wanted = where(chair != -1, 1 << (rank & 15), 0)
            step(pack(packs, index), rules, _records_of(records, index), target, wanted)
    return True


@kernel
def _score_all(packs: NDArray[np.void], rules: Setup, out: Outcomes) -> None:
    for index in range(len(packs)):
        write_outcomes(pack(packs, index), rules, out, 0, index * LANES)


@kernel
def _choose(
    packs: NDArray[np.void], sight: Sight, scores: NDArray[np.float64], asks: NDArray[np.int16]
) -> None:
    """Equal asks are counted clockwise from the mover and then by rank, as the memory bots do."""
    players = scores.shape[1]
    equals = np.empty(players * RANKS + 1, np.int64)
    for i in range(len(scores)):
        best, count = -np.inf, 0
        for seat in range(1, players):
            ranks = np.int64(sight.legal[i, seat])
            while ranks:
                rank = popcount((ranks & -ranks) - 1)
                ranks &= ranks - 1
                score = scores[i, seat, rank]
                count = where(score > best, 0, count)
                best = max(best, score)
                equals[count] = seat << 4 | rank
                count += score == best
        if count:
            row = sight.row[i]
            bits = number(packs[row // LANES].key[row % LANES], np.uint64(sight.asks[i]))
            ask = equals[below(bits, np.uint64(count))]
            asks[0, row], asks[1, row] = (sight.chair[i] + (ask >> 4)) % players, ask & 15
