"""What a bot sees: its own hand and the public state, for many games at once."""

import math
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.engine.deduction import Deduction, deduce
from gofish_lab.engine.events import Log
from gofish_lab.engine.floats import FloatRows
from gofish_lab.engine.knowledge import FOREVER, LACKS, window_size
from gofish_lab.engine.rules import Rules
from gofish_lab.engine.sight import Ints, Sight, by_rank, forget, unpack_log
from gofish_lab.engine.streams import number
from gofish_lab.engine.tracking import Notes

A = TypeVar("A", bound=np.ndarray)


def read_only(array: A) -> A:
    frozen = array.view()
    frozen.flags.writeable = False
    return frozen


class View:
    """One seat's view in each of a batch of games. Arrays are read-only; integers are `int32`.

    Seat 0 is the viewer and seat 1 moves next. Ranks 0 to 12 are A, 2 ... 10, J, Q, K.
    """

    def __init__(self, rules: Rules, sight: Sight, notes: Notes) -> None:
        self._rules, self._sight, self._notes = rules, sight, notes

    def __len__(self) -> int:
        """The number of games."""
        return len(self._sight.row)

    def __getitem__(self, games: Any) -> "View":
        """The view of some of the games, picked by a slice, a mask or indices."""
        rows = np.atleast_1d(np.arange(len(self))[games])
        return View(self._rules, Sight._make(field[rows] for field in self._sight), self._notes)

    def __repr__(self) -> str:
        return f"<View of {len(self)} games, {self.players} players, {self.rules} rules>"

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def players(self) -> int:
        return self._sight.counts.shape[1]

    @cached_property
    def hand(self) -> Ints:
        """(games, 13): the viewer's cards of each rank."""
        return read_only(by_rank(self._sight.ones, self._sight.twos, 2))

    @property
    def counts(self) -> Ints:
        """(games, players): cards in each hand."""
        return read_only(self._sight.counts)

    @property
    def pond(self) -> Ints:
        """(games,): cards left in the pond."""
        return read_only(self._sight.pond)

    @cached_property
    def books(self) -> Ints:
        """(games, players, 13): books laid, by seat and rank."""
        return read_only(by_rank(self._sight.booked, self._sight.booked_twice, 1))

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """(games, players, 13): the asks that the viewer may make."""
        return read_only(by_rank(self._sight.legal, self._sight.legal, 0) > 0)

    @property
    def chair(self) -> Ints:
        """(games,): where the viewer sits. Chair 0 moved first."""
        return read_only(self._sight.chair)

    @property
    def turn(self) -> Ints:
        """(games,): the number of the current turn, from 0."""
        return read_only(self._sight.turn)

    @cached_property
    def log(self) -> Log:
        """The public events, oldest first, as six (games, events) arrays."""
        longest = (self._sight.events - self._sight.oldest).max(initial=0)
        fields = np.full((len(Log._fields), len(self), longest), -1, np.int32)
        fields[0] = 0
        unpack_log(self._notes.log, self._sight, fields)
        return Log(*read_only(fields))

    def knowledge(self, *, events: int | None = None, turns: int | None = None) -> Ints:
        """(games, players, 13): HOLDS, LACKS or UNKNOWN, from the whole log or its latest part."""
        sight = self.window(events=events, turns=turns)._sight
        return read_only(by_rank(sight.holds, sight.lacks, LACKS))

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (games, players, 13): see `Deduction`."""
        found = deduce(self._tracked(), self._sight, self._rules.book_size)
        return Deduction._make(map(read_only, found))

    def _tracked(self) -> FloatRows:
        return self._notes.read(self._sight, self._rules.book_size)

    def window(self, *, events: int | None = None, turns: int | None = None) -> "View":
        """This view with all but the last events, or the last turns, cut from its log."""
        sizes = window_size("events", events), window_size("turns", turns)
        if sizes == (FOREVER, FOREVER):
            return self
        sight = Sight._make(field.copy() for field in self._sight)
        forget(self._notes.log, sight, *sizes)
        return View(self._rules, sight, self._notes)

    def random(self, *shape: int, stream: int = 0) -> NDArray[np.float64]:
        """(games, *shape): uniform numbers in [0, 1), fixed by the seed, game and ask.

        Asking twice gives the same numbers. Another `stream` gives independent ones.
        """
        keys = number(self._sight.noise[:, None], np.array([stream], np.uint64))
        bits = number(keys, np.arange(math.prod(shape), dtype=np.uint64))
        return ((bits >> np.uint64(11)) * 2.0**-53).reshape(len(self), *shape)
