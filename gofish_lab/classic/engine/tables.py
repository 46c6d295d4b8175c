"""A batch of games that Python advances one ask at a time, with their public logs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.engine.announce import EventLog, blank_log
from gofish_lab.classic.engine.deal import deal, shuffle
from gofish_lab.classic.engine.rules import (
    CARDS,
    RANKS,
    Ints,
    KernelRules,
    Rules,
    chairs,
    kernel_rules,
    top_of_deck,
)
from gofish_lab.classic.engine.state import TABLE
from gofish_lab.classic.engine.step import step, write_outcomes
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, anywhere, narrow, where
from gofish_lab.simd.packs import blank_packs, get_field, pack, read_lanes, set_field
from gofish_lab.simd.sets import has
from gofish_lab.simd.streams import deck_key, game_key

_CHAIR_OF = np.array([chair.bit_length() - 1 for chair in range(64)], np.int32)


class Tables:
    """The full state of some games, hidden cards included. Bots get a `View`, never this.

    Chair 0 is dealt to first and moves first. `decks` is (games, cards) ranks from the top, to use
    instead of the shuffled decks. `times` are as in `EventLog`.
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
        times: tuple[bool, bool] = (False, False),
    ) -> None:
        self.rules, self.setup = rules, kernel_rules(rules, players)
        self.seed = seed
        self.deals, self.seatings = np.broadcast_arrays(
            np.array(deals, np.uint64, ndmin=1), np.array(seatings, np.uint64)
        )
        self.games, self.players = len(self.deals), players
        self.packs = blank_packs(TABLE, self.games)
        self.log = EventLog(blank_log(len(self.packs) * LANES), 0, *times)
        seeds = np.array([seed], np.uint64)
        if decks is None:
            set_field(self.packs, "key", deck_key(seeds, self.deals))
            _shuffle_all(self.packs, self.setup)
        else:
            set_field(self.packs, "deck", pack_decks(np.asarray(decks), self.setup))
        set_field(self.packs, "key", game_key(seeds, self.deals, self.seatings))
        _deal_all(self.packs, self.setup, self.log)
        self.play_only(True)

    def play_only(self, is_wanted: NDArray[np.bool_] | bool) -> None:
        """Stop the games that are not wanted, and the spare lanes of the last pack."""
        for name in ("mover", "targets"):
            set_field(self.packs, name, self.field(name) * is_wanted)
        self.movers = int(np.bitwise_or.reduce(self.field("mover")))  # the set, over all games

    def field(self, name: str) -> NDArray[np.uint16]:
        """Return a copy of one field of `TABLE`, as (games,) or (games, rows)."""
        return get_field(self.packs, name, self.games)

    @property
    def mover(self) -> Ints:
        """(games,): the chair that asks next, or -1 where the game is over."""
        return _CHAIR_OF[self.field("mover")]

    @property
    def hands(self) -> Ints:
        """(games, players, 13): everyone's cards."""
        ones, twos = (self.field(name)[:, : self.players, None] for name in ("ones", "twos"))
        ranks = np.arange(RANKS, dtype=np.int32)
        return (ones >> ranks & 1) + 2 * (twos >> ranks & 1)

    @property
    def logs(self) -> Ints:
        """(games, MAX_EVENTS): the packed events, padded with zeros."""
        words = self.log.words[:, : self.games].T
        return words * (np.arange(words.shape[1]) < self.field("events")[:, None])

    @property
    def decks(self) -> Ints:
        """(games, cards): the ranks in the order in which they are dealt and drawn."""
        nibbles = self.field("deck")[:, :, None] >> np.arange(0, 16, 4) & 15
        return nibbles.reshape(self.games, CARDS)[:, top_of_deck(self.setup) :].astype(np.int32)

    def no_asks(self) -> NDArray[np.int16]:
        """Return blank asks for `step`: row 0 takes the targets' chairs and row 1 the ranks."""
        return np.full((2, len(self.packs) * LANES), -1, np.int16)

    def step(self, asks: NDArray[np.int16]) -> None:
        """Play one ask in each game, where a target of -1 waits. An illegal ask plays none."""
        if asks.shape != (2, len(self.packs) * LANES):
            raise ValueError("asks must come from no_asks()")
        if (movers := _step_all(self.packs, self.setup, self.log, asks)) < 0:
            raise ValueError("illegal ask")
        self.movers = movers

    def outcomes(self) -> Outcomes:
        """Return the scores as they stand, as one seating with a deal for each game."""
        out = Outcomes.blank(1, self.players, len(self.packs) * LANES)
        _score_all(self.packs, self.setup, out)
        return out.first(self.games)


def pack_decks(decks: NDArray[np.integer], rules: KernelRules) -> NDArray[np.integer]:
    """Turn (games, cards) ranks into the rows of the `deck` field."""
    whole = np.arange(rules.ranks).repeat(4)
    decks = decks.astype(np.promote_types(decks.dtype, np.int32))  # Bytes sort far more slowly.
    if decks.shape[1] != len(whole) or (np.sort(decks, axis=1) != whole).any():
        raise ValueError(f"a deck holds four each of the ranks 0 to {rules.ranks - 1}")
    decks = np.pad(decks, ((0, 0), (top_of_deck(rules), 0)))
    return decks.reshape(len(decks), -1, 4) @ (1 << np.arange(0, 16, 4))


@inline
def _log_of(log: EventLog, index: int) -> EventLog:
    """Return the log with `first` set to the columns of one pack."""
    return EventLog(log.words, index * LANES, log.event_times, log.turn_times)


@kernel
def _shuffle_all(packs: NDArray[np.void], rules: KernelRules) -> None:
    """Shuffle the deck of every game, by the stream in its `key`."""
    for index in range(len(packs)):
        shuffle(pack(packs, index), rules, pack(packs, index).key)


@kernel
def _deal_all(packs: NDArray[np.void], rules: KernelRules, log: EventLog) -> None:
    """Deal every game from its deck."""
    for index in range(len(packs)):
        deal(pack(packs, index), rules, _log_of(log, index))


@kernel
def _step_all(
    packs: NDArray[np.void], rules: KernelRules, log: EventLog, asks: NDArray[np.int16]
) -> int:
    """Play the asks in every pack, and return the set of chairs that are then to move.

    If any ask is illegal, play none and return -1.
    """
    for index in range(len(packs)):
        t = pack(packs, index)
        whom, rank = read_lanes(asks, (0, index * LANES)), read_lanes(asks, (1, index * LANES))
        legal = whom == -1
        for chair in chairs(rules):
            held = has(t.mover, chair) & ((t.ones[chair] | t.twos[chair]) >> (rank & 15) & 1 != 0)
            in_range = (whom < rules.players) & (rank < RANKS)
            legal |= held & in_range & (t.targets >> (whom & 15) & 1 != 0)
        if anywhere(~legal):
            return -1
    movers = narrow(0)
    for index in range(len(packs)):
        whom, rank = read_lanes(asks, (0, index * LANES)), read_lanes(asks, (1, index * LANES))
        if anywhere(whom != -1):
            target = where(whom != -1, 1 << (whom & 15), 0)
            wanted = where(whom != -1, 1 << (rank & 15), 0)
            step(pack(packs, index), rules, _log_of(log, index), target, wanted)
        movers |= pack(packs, index).mover
    found = 0
    for chair in chairs(rules):
        found |= anywhere(has(movers, chair)) << chair
    return found


@kernel
def _score_all(packs: NDArray[np.void], rules: KernelRules, out: Outcomes) -> None:
    """Write the outcome of every game into `out`."""
    for index in range(len(packs)):
        write_outcomes(pack(packs, index), rules, out, 0, index * LANES)
