"""The per-game form: a bot that sees one game at a time and returns `(target, rank)`."""

import inspect
from collections.abc import Callable
from operator import index
from types import CoroutineType
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, true_or_false, whole_number
from gofish_lab.classic.bots.awaiting import awaited
from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from gofish_lab.classic.wording.words import PLURALS
from gofish_lab.loading import deadline

T = TypeVar("T")

MOST_CONCURRENCY = 1024

_MARK = "_gofish_lab_per_game"
_OPTIONS = "_gofish_lab_options"
_USUAL_OPTIONS = 1, False  # concurrency, costly
_NO_ASK = ". Every path must return an ask; view.choice(view.asks) gives one to fall back on"
FORGOT_MARK = "It seems to expect one game, but it gets many at once: mark it @gl.per_game."


class Calling(NamedTuple):
    """How a per-game bot is to be called. Its fields are those of `Bot`."""

    concurrency: int | None = None
    is_costly: bool = False


@overload
def per_game(bot: T) -> T: ...
@overload
def per_game(*, concurrency: int = ..., costly: bool = ...) -> Callable[[T], T]: ...
def per_game(
    bot: T | None = None, *, concurrency: int | None = None, costly: bool | None = None
) -> T | Callable[[T], T]:
    """Mark a bot that takes the view of one game and returns its ask, `(target, rank)`.

    This is the simplest form of bot, and the slowest. It may run any Python. A measure that is
    marked takes one finished game, and returns its number.

    Parameters
    ----------
    bot : function or class
        A function of a `GameView`. Or a class, which gets one instance for each game and seat, so
        that it may keep notes, and plays through `__call__(view)` or `ask(view)`. Any of these may
        be `async`.
    concurrency : int, optional
        How many of its decisions may be in flight at once, each in a game of its own, up to 1,024.
        It is for a bot that spends its time waiting, as for a model's reply. It defaults to 1,
        or to a base class's.
    costly : bool, optional
        Whether to play each of its games only once, and keep it in the folder ``kept-games``
        beside its file. Whatever wants that game again then reads it from there. It defaults
        to False, or to a base class's.

    Returns
    -------
    function or class
        The same object, marked. Without `bot`, it is a decorator that has these options.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> @gl.per_game
    ... def first(view: gl.GameView) -> tuple[int, int]:
    ...     sure = [ask for ask in view.asks if view.knowledge()[ask] == gl.HOLDS]
    ...     return (sure or view.asks)[0]
    >>> first(gl.position(gl.replay("sharp").transcript(ask=5)).game_view)
    (1, 0)

    >>> @gl.per_game(concurrency=32, costly=True)
    ... async def agent(view: gl.GameView) -> tuple[int, int]:
    ...     reply = "I ask Player 1 for jacks."  # as a model might answer view.describe()
    ...     return view.parse(reply) or view.choice(view.asks)
    """
    if concurrency is not None:
        concurrency = whole_number("concurrency", concurrency, 1, MOST_CONCURRENCY)
    if costly is not None:
        costly = true_or_false("costly", costly)
    if isinstance(bot, int):
        raise UsageError(f"per_game takes its options by name, as in per_game(concurrency={bot})")

    def mark(marked: T) -> T:
        setattr(marked, _MARK, True)
        inherited = getattr(marked, _OPTIONS, _USUAL_OPTIONS)
        options = concurrency or inherited[0], inherited[1] if costly is None else costly
        if options != inherited:
            setattr(marked, _OPTIONS, options)
        return marked

    return mark if bot is None else mark(bot)


def calling_of(thing: object) -> Calling:
    """Return how a user's function, class or object is to be called, or a bot made of one."""
    if isinstance(thing, Bot):
        return Calling(thing.concurrency, thing.is_costly)
    for part in thing, *_playing_parts(thing):
        if (options := getattr(part, _OPTIONS, _USUAL_OPTIONS)) != _USUAL_OPTIONS:
            return Calling(*options)
    return Calling(1 if is_async(thing) else None)


def is_async(thing: object) -> bool:
    """Say whether a function, class or object plays through an `async` function."""
    return any(map(inspect.iscoroutinefunction, _playing_parts(thing)))


def _playing_parts(thing: object) -> list[object]:
    """Return a bot without any `partial` around it, and the methods through which it may play."""
    inner = getattr(thing, "func", thing)
    return [inner, *(getattr(inner, name, None) for name in ("__call__", "ask"))]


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
                if type(ask) is CoroutineType:
                    ask = awaited(ask)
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
        what = f"returned {ask!r:.60}; expected two integers, (target, rank)"
        raise ProtocolError(what + (_NO_ASK if ask is None else ""), game) from None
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
        why = f"it holds no {PLURALS[rank]} (ranks count from 0, the ace)"
    else:
        why = f"under {view.rules} rules that seat may not be asked now"
    return f"made the illegal ask ({target}, {rank}): {why}"
