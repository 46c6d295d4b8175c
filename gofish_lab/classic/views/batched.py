"""What a bot sees: its own hand and the public state, for many games at once."""

import math
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import NO_RANK, NO_TARGET, Log, decode
from gofish_lab.classic.engine.ranks import Ints, by_rank
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.knowledge.deduction import Deduction, deduce
from gofish_lab.classic.knowledge.facts import LACKS
from gofish_lab.classic.knowledge.info_state import InfoState
from gofish_lab.classic.knowledge.memory import UNLIMITED, Memory, forget, memory_limit
from gofish_lab.classic.knowledge.tracking import CardTracker
from gofish_lab.simd.floats import FloatRows
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.streams import random_bits

A = TypeVar("A", bound=np.ndarray)


def read_only(array: A) -> A:
    frozen = array.view()
    frozen.flags.writeable = False
    return frozen


class View:
    """One seat's view in each of a batch of games. Arrays are read-only; integers are `int32`.

    Seat 0 is the viewer and seat 1 moves next. Ranks 0 to 12 are A, 2 ... 10, J, Q, K.
    """

    def __init__(self, rules: Rules, info: InfoState, tracker: CardTracker) -> None:
        self._rules, self._info, self._tracker = rules, info, tracker

    def __len__(self) -> int:
        """The number of games."""
        return len(self._info.row)

    def __getitem__(self, games: int | slice | list[int] | np.ndarray) -> "View":
        """The view of some of the games, picked by a slice, a mask or indices."""
        rows = np.atleast_1d(np.arange(len(self))[games])
        return View(
            self._rules, InfoState._make(field[rows] for field in self._info), self._tracker
        )

    def __repr__(self) -> str:
        return f"<View of {len(self)} games, {self.players} players, {self.rules} rules>"

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def players(self) -> int:
        return self._info.counts.shape[1]

    @cached_property
    def hand(self) -> Ints:
        """(games, 13): the viewer's cards of each rank."""
        return read_only(by_rank(self._info.ones, self._info.twos, 2))

    @property
    def counts(self) -> Ints:
        """(games, players): cards in each hand."""
        return read_only(self._info.counts)

    @property
    def pond(self) -> Ints:
        """(games,): cards left in the pond."""
        return read_only(self._info.pond)

    @cached_property
    def books(self) -> Ints:
        """(games, players, 13): books laid, by seat and rank."""
        return read_only(by_rank(self._info.booked, self._info.booked_twice, 1))

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """(games, players, 13): the asks that the viewer may make."""
        return read_only(by_rank(self._info.legal, self._info.legal, 0) > 0)

    @property
    def chair(self) -> Ints:
        """(games,): where the viewer sits. Chair 0 moved first."""
        return read_only(self._info.chair)

    @property
    def turn(self) -> Ints:
        """(games,): the number of the current turn, from 0."""
        return read_only(self._info.turn)

    @cached_property
    def log(self) -> Log:
        """The public events, oldest first, as six (games, events) arrays."""
        longest = (self._info.events - self._info.oldest).max(initial=0)
        fields = np.full((len(Log._fields), len(self), longest), -1, np.int32)
        fields[0] = 0
        _unpack_log(self._tracker.log, self._info, fields)
        return Log(*read_only(fields))

    def knowledge(self, *, events: int | None = None, turns: int | None = None) -> Ints:
        """(games, players, 13): HOLDS, LACKS or UNKNOWN, from the whole log or its latest part."""
        info = self._within(memory_limit(events, turns))
        return read_only(by_rank(info.holds, info.lacks, LACKS))

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (games, players, 13): see `Deduction`."""
        found = deduce(tracked_cards(self), self._info, self._rules.book_size)
        return Deduction._make(map(read_only, found))

    def window(self, *, events: int | None = None, turns: int | None = None) -> "View":
        """This view with all but the last events, or the last turns, cut from its log."""
        info = self._within(memory_limit(events, turns))
        return self if info is self._info else View(self._rules, info, self._tracker)

    def random(self, *shape: int, stream: int = 0) -> NDArray[np.float64]:
        """(games, *shape): uniform numbers in [0, 1), fixed by the seed, game and ask.

        Asking twice gives the same numbers. Another `stream` gives independent ones.
        """
        keys = random_bits(self._info.noise[:, None], np.array([stream], np.uint64))
        bits = random_bits(keys, np.arange(math.prod(shape), dtype=np.uint64))
        return ((bits >> np.uint64(11)) * 2.0**-53).reshape(len(self), *shape)

    def _within(self, memory: Memory) -> InfoState:
        if memory == UNLIMITED:
            return self._info
        info = InfoState._make(field.copy() for field in self._info)
        forget(self._tracker.log, info, *memory)
        return info


# Built-in bots' kernels read a view in its packed form. These are functions, and not attributes,
# so that no user's bot comes upon the whole log under a memory limit.


def info_of(view: View) -> InfoState:
    return view._info  # noqa: SLF001


def tracked_cards(view: View) -> FloatRows:
    return view._tracker.read(info_of(view), view.rules.book_size)  # noqa: SLF001


@kernel
def _unpack_log(log: Ints, info: InfoState, out: Ints) -> None:
    """Spell out the visible events into (6, games, events), with seats counted from the viewer."""
    players = info.counts.shape[1]
    for i in range(len(info.row)):
        for n in range(info.events[i] - info.oldest[i]):
            kind, player, target, rank, cards, turn = decode(log[info.row[i], info.oldest[i] + n])
            player, whom = player - info.chair[i], target - info.chair[i]
            out[0, i, n], out[4, i, n], out[5, i, n] = kind, cards, turn
            out[1, i, n] = player + players * (player < 0)
            out[2, i, n] = -1 if target == NO_TARGET else whom + players * (whom < 0)
            out[3, i, n] = -1 if rank == NO_RANK else rank
