"""The per-game form: a bot that sees one game at a time and returns `(target, rank)`."""

from collections.abc import Callable
from operator import index
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.protocol import ProtocolError
from gofish_lab.classic.engine.rules import RANK_NAMES, RANKS
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.classic.views.per_game import GameView, SharedView
from gofish_lab.loading import deadline

T = TypeVar("T")

_MARK = "_gofish_lab_per_game"
FORGOT_MARK = "It seems to expect one game, but it gets many at once: mark it @gofish_lab.per_game."


def per_game(bot: T) -> T:
    """Mark a bot that takes the view of one game and returns its ask, `(target, rank)`.

    This is the simplest form of bot, and the slowest. It may run any Python. A measure that is
    marked takes one finished game, and returns its number.

    Parameters
    ----------
    bot : function or class
        A function of a `GameView`. Or a class, which gets one instance for each game and seat, so
        that it may keep notes, and plays through `__call__(view)` or `ask(view)`.

    Returns
    -------
    function or class
        The same object, marked.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> @gl.per_game
    ... def first(view: gl.GameView) -> tuple[int, int]:
    ...     sure = [ask for ask in view.asks if view.knowledge()[ask] == gl.HOLDS]
    ...     return (sure or view.asks)[0]
    >>> first(gl.position(gl.replay("sharp").transcript(ask=5)).game_view)
    (1, 0)
    """
    setattr(bot, _MARK, True)
    return bot


def is_per_game(thing: object) -> bool:
    """Say whether a function, class or object is marked, perhaps inside a `partial`."""
    return bool(
        getattr(thing, _MARK, False) or getattr(getattr(thing, "func", thing), _MARK, False)
    )


class OneAtATime:
    """Turns plain players into a policy. `new_player` is called once for each game."""

    def __init__(self, new_player: Callable[[], Callable[[GameView], object]]) -> None:
        self._new_player = new_player
        self._players: dict[int, Callable[[GameView], object]] = {}

    def __call__(self, view: View) -> NDArray[np.float64]:
        shared, players = SharedView(view), self._players
        asks = []
        asks_made = info_of(view)["asks"].tolist() if deadline.limit() else None
        for game, row in enumerate(info_of(view)["row"].tolist()):
            try:
                if asks_made:
                    deadline.restart(row, asks_made[game], 1)
                if row not in players:
                    players[row] = self._new_player()
                ask = players[row](GameView(shared, game))
            except (Exception, SystemExit) as error:
                raise ProtocolError("raised an exception", game) from error
            asks.append(_legal_ask(ask, shared, game))
        scores = np.zeros((len(view), view.players * RANKS))
        scores[np.arange(len(view)), asks] = 1
        return scores.reshape(len(view), view.players, RANKS)


def answers_one_game(
    policy: Callable[..., object], view: View, error: BaseException | None
) -> bool:
    """Return whether a bot that failed on a batch was written for the per-game form."""
    if isinstance(error, AttributeError) and isinstance(error.obj, View):
        return hasattr(GameView, error.name or "")
    try:
        _legal_ask(policy(GameView(shared := SharedView(view), 0)), shared, 0)
    except (Exception, SystemExit):
        return False
    return True


def _legal_ask(ask: Any, shared: SharedView, game: int) -> int:
    """Return a bot's answer as `13 * target + rank`, or raise `ProtocolError` if it is illegal."""
    try:
        target, rank = ask
        target, rank = index(target), index(rank)
    except (TypeError, ValueError):
        raise ProtocolError(
            f"returned {ask!r:.60}; expected two integers, (target, rank)", game
        ) from None
    if (target, rank) in shared.asks[game]:
        return RANKS * target + rank
    raise ProtocolError(why_illegal(shared.view, game, target, rank), game)


def why_illegal(view: View, game: int, target: int, rank: int) -> str:
    """Say that a bot made an illegal ask in one game of a view, and what is wrong with it."""
    if not 0 < target < view.players:
        why = f"targets run from 1 to {view.players - 1}, and seat 0 is the bot itself"
    elif not 0 <= rank < RANKS:
        why = "ranks run from 0 (ace) to 12 (king)"
    elif not view.hand[game, rank]:
        why = f"it holds no {RANK_NAMES[rank]}"
    else:
        why = f"under {view.rules} rules that seat may not be asked now"
    return f"made the illegal ask ({target}, {rank}): {why}"
