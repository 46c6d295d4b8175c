"""What a bot sees: its own hand and the public state, for many games at once.

Built-in bots' kernels read a view in its packed form, through `info_of` and `batch_of`. Those are
functions, and not attributes, so that no user's bot comes upon the whole log under a memory limit.
"""

from __future__ import annotations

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
from gofish_lab.classic.knowledge.hands import CardTracker
from gofish_lab.classic.knowledge.info_state import InfoStates
from gofish_lab.classic.knowledge.memory import (
    UNLIMITED,
    Memory,
    checked_params,
    combined,
    could_revive,
    memory_of,
)
from gofish_lab.classic.knowledge.tracking import catch_up
from gofish_lab.classic.views import arrays

A = TypeVar("A", bound=np.ndarray)


def read_only(array: A) -> A:
    """Return a NumPy view of an array that cannot be written to."""
    frozen = array.view()
    frozen.setflags(write=False)
    return frozen


@dataclass(eq=False)
class Batch:
    """What all views of the same games share.

    Attributes
    ----------
    draws
        A function that returns each viewer's own draws, as `border.write_draws` lays them out.
    policies
        The started policies of bots that other bots call, by bot and chair.
    """

    rules: Rules
    players: int
    size: int
    first_index: int
    log: Ints
    draws: Callable[[InfoStates], Ints]
    policies: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def tracker(self) -> CardTracker:
        """The card tracker for these games, made when it is first wanted."""
        return CardTracker.of(self.log, self.players)


class View:
    """What one seat sees in each of a batch of games: its own hand, and all that is public.

    A bot without a decorator is called with a view, and returns a score for every ask, in an array
    of shape (games, players, 13). Seat 0 is the viewer and seat 1 moves next. Ranks 0 to 12 are A,
    2 ... 10, J, Q, K. Arrays are read-only, and their first axis is the games. `len(view)` is the
    number of games, and `view[games]` is the view of some of them.

    Under a memory model, whatever comes from the log raises `UsageError`: `log`, `proven`, `age`,
    `fact_luck`, `event_luck`, `deduction()` and `knowledge(keep=)`.

    Attributes
    ----------
    hand, counts, pond, books, legal : ndarray
        The cards as the viewer sees them, and the asks that it may make.
    chair, turn : ndarray
        Where the viewer sits, and how far each game has got.
    log : Log
        The public events.
    proven, draws : ndarray
        The cards that the log shows each seat to hold, and those that the viewer drew.
    age, fact_luck, event_luck : ndarray
        The materials for a memory model of your own.
    index : ndarray
        Each game's index in its batch, for a bot that keeps notes.
    rules : Rules
        The rules in force.
    players, batch_size : int
        The size of the table, and of the batch.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> def hoarder(view: gl.View):
    ...     return view.hand[:, None, :] + 10 * (view.knowledge() == gl.HOLDS)
    >>> view = gl.replay("sharp").view(5)  # before the fifth ask of one game
    >>> hoarder(view).shape
    (1, 2, 13)
    """

    def __init__(self, batch: Batch, infos: InfoStates, memory: Memory = UNLIMITED) -> None:
        self._batch = batch
        self._infos = infos
        self._memory = memory

    def __len__(self) -> int:
        """Return the number of games."""
        return len(self._infos)

    def __getitem__(self, games: int | slice | list[int] | np.ndarray) -> View:
        """Return the view of some of the games, picked by a slice, a mask or indices."""
        infos = self._infos.take(np.ravel(np.arange(len(self))[games]))
        return View(self._batch, infos, self._memory)

    def __repr__(self) -> str:
        return f"<View of {len(self)} games, {self.players} players, {self.rules} rules>"

    @property
    def rules(self) -> Rules:
        """The `Rules` in force, with each switch as an attribute.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.rules.book_size
        4
        """
        return self._batch.rules

    @property
    def players(self) -> int:
        """The number of players at each table, from 2 to 6.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.players
        2
        """
        return self._batch.players

    @property
    def batch_size(self) -> int:
        """The number of games that started together. Every `index` is below it.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> notes = [[] for _ in range(view.batch_size)]
        >>> notes[view.index[0]].append("seen")
        """
        return self._batch.size

    @cached_property
    def index(self) -> Ints:
        """Each game's index in its batch, which it keeps until it ends: `int32`, (games,).

        Indices start at random and batches vary, so use it only to find a bot's notes on a game. A
        view under a memory limit refuses it.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.index.tolist()
        [0]
        """
        if self._memory != UNLIMITED:
            raise UsageError(arrays.NO_INDEX)
        return read_only((self._infos["row"] + self._batch.first_index) % self._batch.size)

    @cached_property
    def hand(self) -> Ints:
        """The viewer's cards of each rank: `int32`, (games, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.hand[0].tolist()  # A A 2 3 10 J
        [2, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0]
        """
        arrays.write_hands(self._infos, hands := np.empty((len(self), RANKS), np.int32))
        return read_only(hands)

    @cached_property
    def counts(self) -> Ints:
        """The number of cards in each seat's hand: `int32`, (games, players).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.counts.tolist()
        [[6, 9]]
        """
        return read_only(self._infos["counts"][:, : self.players].copy())

    @cached_property
    def pond(self) -> Ints:
        """The number of cards left in the pond: `int32`, (games,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.pond.tolist()
        [37]
        """
        return self._field("pond")

    @cached_property
    def books(self) -> Ints:
        """The books that each seat has laid, by rank: `int32`, (games, players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.books.sum(axis=2).tolist()  # each seat's score
        [[0, 0]]
        """
        return self._grid(arrays.write_books)

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """Whether the viewer may ask each seat for each rank: `bool`, (games, players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.legal[0, 1].nonzero()[0].tolist()  # the ranks that seat 1 may be asked for
        [0, 1, 2, 9, 10]
        """
        return self._grid(arrays.write_legal, np.bool_)

    @cached_property
    def chair(self) -> Ints:
        """Where the viewer sits, where chair 0 moved first: `int32`, (games,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.chair.tolist()
        [1]
        """
        return self._field("chair")

    @cached_property
    def turn(self) -> Ints:
        """The number of the current turn, from 0: `int32`, (games,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.turn.tolist()  # A turn may have several asks.
        [1]
        """
        return self._field("turn")

    @cached_property
    def proven(self) -> Ints:
        """The cards that the log alone proves each seat to hold: `int32`, (games, players, 13).

        Each is a lower bound. Seat 0 is what the table has seen of the viewer's hand.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> (view.hand - view.proven[:, 0])[0].tolist()  # the cards that are still secret
        [0, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0]
        """
        _check_log(self, "proven")
        return self._grid(partial(arrays.write_proven, counted_cards(self)))

    @cached_property
    def draws(self) -> Ints:
        """The ranks that the viewer drew from the pond, oldest first: `int32`, (games, draws).

        Rows are padded on the left with -1, so `draws[:, -1]` is the latest draw, or -1 if there
        has been none.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.replay("sharp").view(9).draws[:, -1].tolist()  # a five
        [4]
        """
        draws = self._batch.draws(self._infos)
        return read_only(draws[:, -(draws >= 0).sum(axis=1).max(initial=1) :].copy())

    @cached_property
    def log(self) -> Log:
        """The public events, oldest first: a `Log` of six `int32` arrays, each (games, events).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> (view.log.kind == gl.ASK).sum(axis=1).tolist()  # the asks so far
        [4]
        """
        fields = np.full((len(Log._fields), *self._log_shape("log")), -1, np.int32)
        fields[0] = 0
        arrays.write_log(self._batch.log, self._infos, fields)
        return Log(*read_only(fields))

    @cached_property
    def event_luck(self) -> NDArray[np.float64]:
        """A lasting random number for each event of `log`: `float64`, (games, events).

        Each lies between 0 and 1, and is the same for this viewer all game. The padding is 1. These
        are the numbers by which the limit `attention` misses events.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.knowledge(keep=view.event_luck < 0.5).shape  # It notices half of the events.
        (1, 2, 13)
        """
        arrays.write_event_luck(self._infos, luck := np.ones(self._log_shape("event_luck")))
        return read_only(luck)

    @property
    def age(self) -> Ints:
        """The turns since each fact was last shown: `int32`, (games, players, 13).

        It is -1 where `knowledge()` is `UNKNOWN`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.age[0, 1].tolist()
        [0, -1, -1, 1, -1, -1, 1, 1, -1, -1, -1, -1, -1]
        """
        _check_log(self, "age")
        return self._showings[0]

    @property
    def fact_luck(self) -> NDArray[np.float64]:
        """A lasting random number for each fact: `float64`, (games, players, 13).

        Each lies between 0 and 1, and stays the same until its fact is shown again. It is 1 where
        `knowledge()` is `UNKNOWN`. These are the numbers by which facts fade under `half_life`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> faded = view.knowledge() * (view.fact_luck < 0.5 ** (view.age / 2))
        >>> bool((faded == view.knowledge(half_life=2))[:, 1:].all())
        True
        """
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
        """Return what the log shows about who holds which rank, in full or under memory limits.

        The limits are those of `limit`. Any may be given together, and None is no limit.

        Parameters
        ----------
        events : int, optional
            Remember only this many of the latest events.
        turns : int, optional
            Remember only this many turns, counting the current one.
        half_life : float, optional
            The number of turns in which half of the facts fade.
        capacity : int, optional
            How many facts fit in memory. The oldest are dropped first.
        attention : float, optional
            The chance, from 0 to 1, of noticing an ask between two other players.
        facts : {"holds", "lacks", "both"}, optional
            The kinds of fact that are kept.
        keep : array_like of bool, shape (games, events), optional
            Whether each event of `log` was noticed. The others are as if never seen.

        Returns
        -------
        ndarray of int32, shape (games, players, 13)
            `HOLDS` (1), `UNKNOWN` (0) or `LACKS` (-1). Seat 0 is what others know of the viewer.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.knowledge()[0, 1].tolist()  # Seat 1 lacks aces, and holds 4s, 7s and 8s.
        [-1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0]
        >>> view.knowledge(events=1)[0, 1].tolist()
        [-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        """
        limits = checked_params(locals())
        if keep is None and not limits:
            return self._grid(arrays.write_knowledge)
        view = self if keep is None else self._keeping(np.asarray(keep))
        return restricted(view, memory_of(limits)).knowledge()

    def deduction(self) -> Deduction:
        """Count cards, and return bounds and chances for every seat and rank.

        Returns
        -------
        Deduction
            `least` and `most` (`int32`), and `chance` and `expected` (`float32`), each of shape
            (games, players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> round(float(view.deduction().chance[0, 1, 9]), 2)  # that seat 1 holds a ten
        0.33
        """
        return Deduction._make(map(read_only, deduce(tracked_cards(self), self._infos)))

    def window(self, *, events: int | None = None, turns: int | None = None) -> View:
        """Return this view with only the latest part of its log.

        Parameters
        ----------
        events : int, optional
            Keep only this many of the latest events.
        turns : int, optional
            Keep only this many turns, counting the current one.

        Returns
        -------
        View
            The same games. Its knowledge and deduction follow from the shorter log.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.log.kind.shape, view.window(events=2).log.kind.shape
        ((1, 5), (1, 2))
        """
        return restricted(self, memory_of(checked_params({"events": events, "turns": turns})))

    def random(self, *shape: int, stream: int = 0) -> NDArray[np.float64]:
        """Return uniform random numbers that are fixed by the seed, the game and the decision.

        Asking twice in one decision gives the same numbers, and the next decision has new ones.

        Parameters
        ----------
        *shape : int
            The shape of each game's numbers. By default a game gets one.
        stream : int, default 0
            Another stream gives independent numbers.

        Returns
        -------
        ndarray of float64, shape ``(games, *shape)``
            Numbers in [0, 1).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp").view(5)
        >>> view.random(view.players, 13).shape  # a random score for every ask
        (1, 2, 13)
        """
        numbers = np.empty((len(self), math.prod(shape)))
        arrays.write_random(self._infos, np.uint64(stream), numbers)
        return numbers.reshape(len(self), *shape)

    @cached_property
    def _showings(self) -> tuple[Ints, NDArray[np.float64]]:
        """The arrays `age` and `fact_luck`, which one kernel writes together."""
        ages = np.empty((len(self), self.players, RANKS), np.int32)
        arrays.write_showings(self._batch.log, self._infos, ages, lucks := np.empty(ages.shape))
        return read_only(ages), read_only(lucks)

    def _log_shape(self, wanted: str) -> tuple[int, int]:
        """Return the visible log's (games, events), or refuse what is `wanted` if it is hidden."""
        _check_log(self, wanted)
        return len(self), int((self._infos["events"] - self._infos["oldest"]).max(initial=0))

    def _keeping(self, keep: np.ndarray) -> View:
        """Return this view with the events that are not kept blanked out of its log."""
        shape, infos = self._log_shape("keep="), self._infos.copy()
        if keep.shape != shape or (keep.size and keep.dtype != bool):
            raise UsageError(arrays.keep_fault(shape, keep))
        log = np.empty((infos["events"].max(initial=0), len(self)), np.int32)
        keep_events(self._batch.log, infos, np.array(keep, bool, order="C"), log)
        return View(replace(self._batch, log=log), infos, self._memory)

    def _field(self, name: str) -> Ints:
        """Return a read-only copy of one field of the information states."""
        return read_only(self._infos[name].copy())

    def _grid(self, write: Callable[..., None], kind: type = np.int32) -> NDArray[Any]:
        """Return a read-only (games, players, 13) array that a kernel fills in."""
        grid: NDArray[Any] = np.empty((len(self), self.players, RANKS), kind)
        write(self._infos, grid)
        return read_only(grid)


def info_of(view: View) -> InfoStates:
    """Return a view's information states, one for each game."""
    return view._infos  # noqa: SLF001


def batch_of(view: View) -> Batch:
    """Return what a view shares with all others of the same games."""
    return view._batch  # noqa: SLF001


def limit_of(view: View) -> Memory:
    """Return the memory limit that a view is under."""
    return view._memory  # noqa: SLF001


def restricted(view: View, memory: Memory) -> View:
    """Return the view under one more limit."""
    if (memory := combined(limit_of(view), memory)) == limit_of(view):
        return view
    if could_revive(limit_of(view), memory):
        raise UsageError(arrays.NO_REVIVING)
    batch, infos = batch_of(view), info_of(view[:])
    cut_to_window(batch.log, infos, memory)
    if not memory.keeps_log:
        apply_model(batch.log, infos, memory)
    return View(batch, infos, memory)


def counted_cards(view: View) -> CardTracker:
    """Return the card tracker, with the known cards of a view's games up to date."""
    tracker = batch_of(view).tracker
    catch_up(tracker, info_of(view), False)
    return tracker


def tracked_cards(view: View) -> CardTracker:
    """Return the card tracker, with all that deduction needs of a view's games up to date."""
    _check_log(view, "deduction")
    tracker = batch_of(view).tracker
    catch_up(tracker, info_of(view), True)
    return tracker


def _check_log(view: View, wanted: str) -> None:
    """Raise `UsageError`, naming what was wanted, if a memory model hides the view's log."""
    if not limit_of(view).keeps_log:
        raise UsageError(f"{wanted} is refused: {arrays.NO_LOG}")
