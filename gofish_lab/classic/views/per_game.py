"""The view of one game, for bots that take one at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.events import Event
from gofish_lab.classic.engine.rules import Ints, Rules
from gofish_lab.classic.knowledge.deduction import Deduction
from gofish_lab.classic.views.arrays import keep_fault
from gofish_lab.classic.views.batched import View, info_of, limit_of
from gofish_lab.classic.views.description import describe
from gofish_lab.classic.views.shared import SharedView
from gofish_lab.classic.wording.replies import ask_in

T = TypeVar("T")
Ask = tuple[int, int]


class GameView:
    """What one seat sees in one game: its own hand, and all that is public.

    A `@per_game` bot is called with one, and the view of a `@compiled` bot has the same attributes
    and methods, apart from `describe` and `parse`. It is a `View` without the axis of games. Seat 0
    is the viewer and seat 1 moves next. Ranks 0 to 12 are A, 2 ... 10, J, Q, K. Arrays are
    read-only.

    Under a memory model, whatever comes from the log is refused: `log`, `proven`, `age`,
    `fact_luck`, `event_luck`, `deduction()` and `knowledge(keep=)`.

    Attributes
    ----------
    asks : list of (int, int)
        The legal asks, as `(target, rank)`.
    hand, counts, books, legal : ndarray
        The cards as the viewer sees them, and the legal asks as an array.
    pond, chair, turn : int
        The cards in the pond, where the viewer sits, and how far the game has got.
    log : list of Event
        The public events.
    proven, draws : ndarray
        The cards that the log shows each seat to hold, and those that the viewer drew.
    age, fact_luck, event_luck : ndarray
        The materials for a memory model of your own.
    rules : Rules
        The rules in force.
    players, index, batch_size : int
        The size of the table, the game's index in its batch, and the size of that batch.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> @gl.per_game
    ... def likeliest(view: gl.GameView) -> tuple[int, int]:
    ...     return max(view.asks, key=lambda ask: view.deduction().chance[ask])
    >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
    >>> likeliest(view) in view.asks
    True
    """

    def __init__(self, shared: SharedView, game: int) -> None:
        self._shared = shared
        self._game = game
        self._calls = 0

    @property
    def rules(self) -> Rules:
        """The `Rules` in force, with each switch as an attribute.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.rules.book_size
        4
        """
        return self._shared.view.rules

    @property
    def players(self) -> int:
        """The number of players at the table, from 2 to 6.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.players
        2
        """
        return self._shared.view.players

    @property
    def batch_size(self) -> int:
        """The number of games that started together with this one, itself included.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.batch_size
        1
        """
        return self._shared.view.batch_size

    @property
    def index(self) -> np.int32:
        """The game's index in its batch, below `batch_size`. A memory limit refuses it.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> int(view.index)
        0
        """
        return self._shared.attributes["index"][self._game]

    @property
    def hand(self) -> Ints:
        """The viewer's cards of each rank: `int32`, (13,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.hand.tolist()  # A A 2 3 10 J
        [2, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0]
        """
        return self._shared.attributes["hand"][self._game]

    @property
    def counts(self) -> Ints:
        """The number of cards in each seat's hand: `int32`, (players,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.counts.tolist()
        [6, 9]
        """
        return self._shared.attributes["counts"][self._game]

    @property
    def pond(self) -> np.int32:
        """The number of cards left in the pond.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> int(view.pond)
        37
        """
        return self._shared.attributes["pond"][self._game]

    @property
    def books(self) -> Ints:
        """The books that each seat has laid, by rank: `int32`, (players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.books.sum(axis=1).tolist()  # each seat's score
        [0, 0]
        """
        return self._shared.attributes["books"][self._game]

    @property
    def legal(self) -> NDArray[np.bool_]:
        """Whether the viewer may ask each seat for each rank: `bool`, (players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> bool(view.legal[1, 12])  # It holds no king.
        False
        """
        return self._shared.attributes["legal"][self._game]

    @property
    def chair(self) -> np.int32:
        """Where the viewer sits. Chair 0 moved first.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> int(view.chair)
        1
        """
        return self._shared.attributes["chair"][self._game]

    @property
    def turn(self) -> np.int32:
        """The number of the current turn, from 0.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> int(view.turn)  # A turn may have several asks.
        1
        """
        return self._shared.attributes["turn"][self._game]

    @property
    def proven(self) -> Ints:
        """The cards that the log alone proves each seat to hold: `int32`, (players, 13).

        Each is a lower bound. Seat 0 is what the table has seen of the viewer's hand.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.proven[1].tolist()  # two fours, two sevens and an eight
        [0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 0, 0, 0]
        """
        return self._shared.attributes["proven"][self._game]

    @property
    def age(self) -> Ints:
        """The turns since each fact was last shown, or -1 if none is known: `int32`, (players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.age[1].tolist()
        [0, -1, -1, 1, -1, -1, 1, 1, -1, -1, -1, -1, -1]
        """
        return self._shared.attributes["age"][self._game]

    @property
    def fact_luck(self) -> NDArray[np.float64]:
        """A lasting random number for each fact: `float64`, (players, 13).

        Each lies between 0 and 1, and stays the same until its fact is shown again. It is 1 where
        `knowledge()` is `UNKNOWN`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> faded = view.knowledge() * (view.fact_luck < 0.5 ** (view.age / 2))
        >>> bool((faded == view.knowledge(half_life=2))[1:].all())
        True
        """
        return self._shared.attributes["fact_luck"][self._game]

    @property
    def asks(self) -> list[Ask]:
        """The legal asks, as a list of `(target, rank)`, by target and then by rank.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.asks
        [(1, 0), (1, 1), (1, 2), (1, 9), (1, 10)]
        """
        return self._shared.asks[self._game].copy()

    @property
    def draws(self) -> Ints:
        """The ranks that the viewer drew from the pond, oldest first: `int32`, (draws,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=9)).game_view
        >>> view.draws.tolist()  # a five
        [4]
        """
        return self._shared.draws[self._game]

    @property
    def log(self) -> list[Event]:
        """The public events, oldest first, as a list of `Event`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> [event.rank for event in view.log if event.kind == gl.ASK and event.player == 1]
        [6, 3, 7]
        """
        return self._shared.log_of(self._game)

    @property
    def event_luck(self) -> NDArray[np.float64]:
        """A lasting random number in [0, 1) for each event of `log`: `float64`, (events,).

        Unlike the other arrays it is a copy, which may be changed.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.knowledge(keep=view.event_luck < 0.5).shape  # It notices half of the events.
        (2, 13)
        """
        return self._shared.view.event_luck[self._game, : self._shared.events[self._game]].copy()

    def knowledge(self, *, keep: ArrayLike | None = None, **limits: float | str | None) -> Ints:
        """Return what the log shows about who holds which rank, in full or under memory limits.

        Parameters
        ----------
        keep : array_like of bool, shape (events,), optional
            Whether each event of `log` was noticed. The others are as if never seen.
        **limits : float or str, optional
            Any of the memory limits that `limit` takes, such as `events=6` or `half_life=2`.

        Returns
        -------
        ndarray of int32, shape (players, 13)
            `HOLDS` (1), `UNKNOWN` (0) or `LACKS` (-1). Seat 0 is what others know of the viewer.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> [ask for ask in view.asks if view.knowledge()[ask] != gl.LACKS]
        [(1, 1), (1, 2), (1, 9), (1, 10)]
        """
        if keep is not None:
            view = alone(self)
            (info,) = info_of(view)
            mask = np.asarray(keep)
            shape = (int(info["events"] - info["oldest"]),)
            if mask.shape != shape and limit_of(view).keeps_log:
                raise UsageError(keep_fault(shape, mask))
            return view.knowledge(keep=mask[None], **limits)[0]  # type: ignore[arg-type]
        return self._shared.knowledge[tuple(limits.items()) if limits else ()][self._game]

    def deduction(self) -> Deduction:
        """Count cards, and return bounds and chances for every seat and rank.

        Returns
        -------
        Deduction
            `least` and `most` (`int32`), and `chance` and `expected` (`float32`), each of shape
            (players, 13).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> round(float(view.deduction().chance[1, 9]), 2)  # that seat 1 holds a ten
        0.33
        """
        return self._shared.deduction[self._game]

    def random(self, stream: int | None = None) -> float:
        """Return a uniform random number that is fixed by the seed, the game and the decision.

        Parameters
        ----------
        stream : int, optional
            A stream gives one number for the whole decision. By default, calls take streams 1, 2
            and so on in turn, so that each gives a new number.

        Returns
        -------
        float
            A number in [0, 1).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.random() == view.random(), view.random(stream=7) == view.random(stream=7)
        (False, True)
        """
        if stream is None:
            stream = self._calls = self._calls + 1
        return self._shared.random[stream][self._game]

    def choice(self, options: Sequence[T]) -> T:
        """Return one of some options, picked uniformly with the next number from `random`.

        Parameters
        ----------
        options : sequence
            What to pick from. It must not be empty.

        Returns
        -------
        object
            One of the options.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.choice(view.asks) in view.asks
        True
        """
        return options[int(self.random() * len(options))]

    def describe(self, *, log: bool = True, panel: bool = False) -> str:
        """Return the rules, the game so far, the position and the legal asks, in plain words.

        The text is a prompt that asks for one ask, which `parse` finds in the reply. It calls the
        opponent in seat 1 "Player 1", and so on. Under a memory limit, it has only what that keeps.

        Parameters
        ----------
        log : bool, default True
            Whether to list the events so far. A memory model keeps no events, so under one the
            panel takes their place.
        panel : bool, default False
            Whether to list the ranks that each opponent is known to hold and to lack, as
            `knowledge()` has them.

        Returns
        -------
        str
            Paragraphs of plain ASCII text.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> print(view.describe().splitlines()[-2])
        It is your turn. You may ask Player 1 for aces, twos, threes, tens or jacks.
        """
        one = alone(self)
        keeps_log = limit_of(one).keeps_log
        return describe(
            self,
            log=log and keeps_log,
            panel=panel or (log and not keeps_log),
            is_log_cut=bool(info_of(one)["oldest"][0]),
        )

    def parse(self, text: str) -> Ask | None:
        """Find the ask in a reply to `describe`, which may say much else.

        A closing "I ask Player 1 for jacks" settles it, or else a label such as "Answer:".
        Otherwise the reply must make just one ask. Those that it only weighs or tells of do not
        count.

        Parameters
        ----------
        text : str
            The reply.

        Returns
        -------
        tuple of (int, int) or None
            The ask as `(target, rank)`, or None if it is missing, illegal or ambiguous.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
        >>> view.parse("Hmm. Player 1 asked for fours, but I'll ask Player 1 for **jacks**!")
        (1, 10)
        >>> print(view.parse("Player 1, do you have any tens or jacks?"))
        None
        """
        if not isinstance(text, str):
            raise UsageError(f"parse takes the text of a reply, not {text!r:.60}")
        return ask_in(text, self.asks)


def alone(view: GameView) -> View:
    """Return the batched view of just this game."""
    return view._shared.view[view._game]  # noqa: SLF001
