"""What a bot sees: its own hand and the public state, for many games at once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.events import Log
from gofish_lab.classic.engine.rules import RANKS, Ints, Rules
from gofish_lab.classic.knowledge.deduction import Deduction, deduce
from gofish_lab.classic.knowledge.forgetting import apply_model, cut_to_window, keep_events
from gofish_lab.classic.knowledge.info_state import InfoStates
from gofish_lab.classic.knowledge.memory import (
    PARAMETERS,
    UNLIMITED,
    Memory,
    checked_params,
    combined,
    could_revive,
    memory_of,
)
from gofish_lab.classic.knowledge.tracking import CardTracker, catch_up
from gofish_lab.classic.views import arrays
from gofish_lab.simd.floats import FloatRows

A = TypeVar("A", bound=np.ndarray)


def read_only(array: A) -> A:
    frozen = array.view()
    frozen.setflags(write=False)
    return frozen


@dataclass(eq=False)
class Batch:
    """What all views of the same games share."""

    rules: Rules
    players: int
    size: int
    first_index: int
    log: Ints
    draws: Callable[[InfoStates], Ints]  # It gives each viewer's own: see `border.write_draws`.
    policies: dict[object, Any] = field(default_factory=dict)  # of bots that other bots call

    @cached_property
    def tracker(self) -> CardTracker:
        return CardTracker.of(self.log, self.players)


class View:
    """One seat's view in each of a batch of games. Arrays are read-only; integers are `int32`.

    Seat 0 is the viewer and seat 1 moves next. Ranks 0 to 12 are A, 2 ... 10, J, Q, K.
    """

    def __init__(self, batch: Batch, infos: InfoStates, memory: Memory = UNLIMITED) -> None:
        self._batch, self._infos, self._memory = batch, infos, memory

    def __len__(self) -> int:
        """The number of games."""
        return len(self._infos)

    def __getitem__(self, games: int | slice | list[int] | np.ndarray) -> "View":
        """The view of some of the games, picked by a slice, a mask or indices."""
        infos = self._infos.take(np.ravel(np.arange(len(self))[games]))
        return View(self._batch, infos, self._memory)

    def __repr__(self) -> str:
        return f"<View of {len(self)} games, {self.players} players, {self.rules} rules>"

    @property
    def rules(self) -> Rules:
        return self._batch.rules

    @property
    def players(self) -> int:
        return self._batch.players

    @property
    def batch_size(self) -> int:
        """How many games started together. Every `index` is below it."""
        return self._batch.size

    @cached_property
    def index(self) -> Ints:
        """(games,): each game's place in its batch, which it keeps until it ends."""
        if self._memory != UNLIMITED:
            raise UsageError(arrays.NO_INDEX)
        return read_only((self._infos["row"] + self._batch.first_index) % self._batch.size)

    @cached_property
    def hand(self) -> Ints:
        """(games, 13): the viewer's cards of each rank."""
        arrays.write_hands(self._infos, hands := np.empty((len(self), RANKS), np.int32))
        return read_only(hands)

    @cached_property
    def counts(self) -> Ints:
        """(games, players): cards in each hand."""
        return read_only(self._infos["counts"][:, : self.players].copy())

    @cached_property
    def pond(self) -> Ints:
        """(games,): cards left in the pond."""
        return self._field("pond")

    @cached_property
    def books(self) -> Ints:
        """(games, players, 13): books laid, by seat and rank."""
        return self._grid(arrays.write_books)

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """(games, players, 13): the asks that the viewer may make."""
        return self._grid(arrays.write_legal, np.bool_)

    @cached_property
    def chair(self) -> Ints:
        """(games,): where the viewer sits. Chair 0 moved first."""
        return self._field("chair")

    @cached_property
    def turn(self) -> Ints:
        """(games,): the number of the current turn, from 0."""
        return self._field("turn")

    @cached_property
    def proven(self) -> Ints:
        """(games, players, 13): the cards that the log alone proves each seat to hold."""
        return self._grid(partial(arrays.write_proven, tracked_cards(self, "proven")))

    @cached_property
    def draws(self) -> Ints:
        """(games, draws): the ranks that the viewer drew, ending with the latest, after any -1."""
        draws = self._batch.draws(self._infos)
        return read_only(draws[:, -(draws >= 0).sum(axis=1).max(initial=1) :].copy())

    @cached_property
    def log(self) -> Log:
        """The public events, oldest first, as six (games, events) arrays."""
        fields = np.full((len(Log._fields), *self._log_shape("log")), -1, np.int32)
        fields[0] = 0
        arrays.write_log(self._batch.log, self._infos, fields)
        return Log(*read_only(fields))

    @cached_property
    def event_luck(self) -> NDArray[np.float64]:
        """(games, events): a number that each event of `log` keeps all game; 1 as padding."""
        arrays.write_event_luck(self._infos, luck := np.ones(self._log_shape("event_luck")))
        return read_only(luck)

    @property
    def age(self) -> Ints:
        """(games, players, 13): the turns since each fact was last shown, or -1 if unknown."""
        _check_log(self, "age")
        return self._showings[0]

    @property
    def fact_luck(self) -> NDArray[np.float64]:
        """(games, players, 13): a number that a fact keeps until shown again; 1 if unknown."""
        _check_log(self, "fact_luck")
        return self._showings[1]

    def knowledge(
        self,
        *,
        events: int | None = None,
        turns: int | None = None,
        half_life: float | None = None,
        capacity: int | None = None,
        attention: float | None = None,
        facts: str | None = None,
        keep: ArrayLike | None = None,
    ) -> Ints:
        """(games, players, 13): HOLDS, LACKS or UNKNOWN, from the whole log or as a memory has it.

        The limits are those of `limit`. `keep` is a truth value for each event of `log`, and the
        events that it leaves out are as if unseen.
        """
        limits = events, turns, half_life, capacity, attention, facts
        if keep is None and all(value is None for value in limits):
            return self._grid(arrays.write_knowledge)
        memory = memory_of(checked_params(dict(zip(PARAMETERS, limits, strict=True))))
        view = self if keep is None else self._keeping(np.asarray(keep))
        return restricted(view, memory).knowledge()

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (games, players, 13): see `Deduction`."""
        return Deduction._make(map(read_only, deduce(tracked_cards(self), self._infos)))

    def window(self, *, events: int | None = None, turns: int | None = None) -> "View":
        """This view with all but the last events, or the last turns, cut from its log."""
        return restricted(self, memory_of(checked_params({"events": events, "turns": turns})))

    def random(self, *shape: int, stream: int = 0) -> NDArray[np.float64]:
        """(games, *shape): uniform numbers in [0, 1), fixed by the seed, game and ask.

        Asking twice gives the same numbers. Another `stream` gives independent ones.
        """
        numbers = np.empty((len(self), math.prod(shape)))
        arrays.write_random(self._infos, np.uint64(stream), numbers)
        return numbers.reshape(len(self), *shape)

    @cached_property
    def _showings(self) -> tuple[Ints, NDArray[np.float64]]:
        ages = np.empty((len(self), self.players, RANKS), np.int32)
        arrays.write_showings(self._batch.log, self._infos, ages, lucks := np.empty(ages.shape))
        return read_only(ages), read_only(lucks)

    def _log_shape(self, wanted: str) -> tuple[int, int]:
        _check_log(self, wanted)
        return len(self), int((self._infos["events"] - self._infos["oldest"]).max(initial=0))

    def _keeping(self, keep: np.ndarray) -> "View":
        shape, infos = self._log_shape("keep="), self._infos.copy()
        if keep.shape != shape or (keep.size and keep.dtype != bool):
            raise UsageError(arrays.keep_fault(shape, keep))
        log = np.empty((infos["events"].max(initial=0), len(self)), np.int32)
        keep_events(self._batch.log, infos, np.array(keep, bool, order="C"), log)
        return View(replace(self._batch, log=log), infos, self._memory)

    def _field(self, name: str) -> Ints:
        return read_only(self._infos[name].copy())

    def _grid(self, write: Callable[..., None], kind: type = np.int32) -> NDArray[Any]:
        grid: NDArray[Any] = np.empty((len(self), self.players, RANKS), kind)
        write(self._infos, grid)
        return read_only(grid)


# Built-in bots' kernels read a view in its packed form. These are functions, and not attributes,
# so that no user's bot comes upon the whole log under a memory limit.


def info_of(view: View) -> InfoStates:
    return view._infos  # noqa: SLF001


def batch_of(view: View) -> Batch:
    return view._batch  # noqa: SLF001


def limit_of(view: View) -> Memory:
    return view._memory  # noqa: SLF001


def restricted(view: View, memory: Memory) -> View:
    """The view under one more limit."""
    if (memory := combined(limit_of(view), memory)) == limit_of(view):
        return view
    if could_revive(limit_of(view), memory):
        raise UsageError(arrays.NO_REVIVING)
    batch, infos = batch_of(view), info_of(view[:])
    cut_to_window(batch.log, infos, memory)
    if not memory.keeps_log:
        apply_model(batch.log, infos, memory)
    return View(batch, infos, memory)


def tracked_cards(view: View, wanted: str = "deduction") -> FloatRows:
    _check_log(view, wanted)
    catch_up(tracker := batch_of(view).tracker, info_of(view))
    return tracker.tracked


def _check_log(view: View, wanted: str) -> None:
    if not limit_of(view).keeps_log:
        raise UsageError(f"{wanted} is refused: {arrays.NO_LOG}")
