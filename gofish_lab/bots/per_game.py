"""The plain form: a bot that sees one game at a time and returns `(target, rank)`."""

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.bots.protocol import Foul
from gofish_lab.engine.deduction import Deduction
from gofish_lab.engine.rules import RANK_NAMES, RANKS
from gofish_lab.engine.view import View
from gofish_lab.loading import deadline

T = TypeVar("T")

MARK = "_gofish_lab_per_game"
FORGOT_MARK = "It seems to expect one game, but it gets many at once: mark it @gofish_lab.per_game."


def per_game(bot: T) -> T:
    """Mark a function or class that takes the view of one game and returns `(target, rank)`.

    A class gets one instance for each game and seat, and plays through `__call__` or `ask`.
    """
    setattr(bot, MARK, True)
    return bot


class Event(NamedTuple):
    """One event of the log. A missing target or rank is -1."""

    kind: int
    player: int
    target: int
    rank: int
    cards: int
    turn: int


class GameView:
    """One game of a `View`: the same attributes, without the axis of games."""

    _ARRAYS = ("hand", "counts", "pond", "books", "legal", "chair", "turn")

    def __init__(self, view: View, game: int, call: Callable[..., Any]) -> None:
        self._view, self._game, self._call, self._draws = view, game, call, 0
        self.rules, self.players = view.rules, view.players

    def __getattr__(self, name: str) -> Any:
        if name not in self._ARRAYS:
            raise AttributeError(f"a view has no attribute '{name}'")
        return getattr(self._view, name)[self._game]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._ARRAYS]

    @property
    def asks(self) -> list[tuple[int, int]]:
        """The legal asks, as (target, rank)."""
        return [divmod(ask, RANKS) for ask in np.flatnonzero(self.legal).tolist()]

    @property
    def log(self) -> list[Event]:
        """The public events, oldest first."""
        columns = (column[self._game].tolist() for column in self._view.log)
        return [Event(*event) for event in zip(*columns, strict=True) if event[0]]

    def knowledge(self, *, events: int | None = None, turns: int | None = None) -> NDArray[Any]:
        """(players, 13): HOLDS, LACKS or UNKNOWN."""
        return self._call("knowledge", events=events, turns=turns)[self._game]

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (players, 13)."""
        return Deduction._make(array[self._game] for array in self._call("deduction"))

    def random(self) -> float:
        """A seeded number in [0, 1). Each call gives a new one."""
        self._draws += 1
        return float(self._call("random", stream=self._draws)[self._game])

    def choice(self, options: Sequence[T]) -> T:
        """A seeded, uniform pick."""
        return options[int(self.random() * len(options))]


class OneAtATime:
    """Turns plain players into a policy. `new_player` is called once for each game."""

    def __init__(self, new_player: Callable[[], Callable[[GameView], Any]]) -> None:
        self._new_player = new_player
        self._players: dict[int, Callable[[GameView], Any]] = {}

    def __call__(self, view: View) -> NDArray[np.bool_]:
        shared = _cached_methods(view)
        scores = np.zeros(view.legal.shape, np.bool_)
        for game, row in enumerate(view._sight.row.tolist()):
            try:
                if row not in self._players:
                    self._players[row] = self._new_player()
                deadline.restart(game)
                ask = self._players[row](GameView(view, game, shared))
            except (Exception, SystemExit) as error:
                raise Foul("raised an exception", game) from error
            scores[game, *_legal_ask(ask, view, game)] = True
        return scores


def answers_one_game(policy: Any, view: View, error: BaseException | None) -> bool:
    """Whether a bot that failed on a batch was written for the plain form."""
    if isinstance(error, AttributeError) and isinstance(error.obj, View):
        return hasattr(GameView, error.name or "")
    try:
        _legal_ask(policy(GameView(view, 0, _cached_methods(view))), view, 0)
    except (Exception, SystemExit):
        return False
    return True


def _cached_methods(view: View) -> Callable[..., Any]:
    return cache(lambda method, **options: getattr(view, method)(**options))


def _legal_ask(ask: Any, view: View, game: int) -> tuple[int, int]:
    try:
        target, rank = map(operator.index, ask)
    except (TypeError, ValueError):
        raise Foul(f"returned {ask!r:.60}; expected two integers, (target, rank)", game) from None
    if not 0 < target < view.players:
        why = f"targets run from 1 to {view.players - 1}, and seat 0 is the bot itself"
    elif not 0 <= rank < RANKS:
        why = "ranks run from 0 (ace) to 12 (king)"
    elif not view.hand[game, rank]:
        why = f"it holds no {RANK_NAMES[rank]}"
    elif not view.legal[game, target, rank]:
        why = f"under {view.rules} rules that seat may not be asked now"
    else:
        return target, rank
    raise Foul(f"made the illegal ask ({target}, {rank}): {why}", game)
