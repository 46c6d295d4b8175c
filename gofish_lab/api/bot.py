"""`bot`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from gofish_lab.api.types import BotLike
from gofish_lab.base import defaults
from gofish_lab.tournament.arenas import AnyBot, arena

if TYPE_CHECKING:
    from gofish_lab.classic.bots.protocol import Bot


@overload
def bot(spec: BotLike, *, game: Literal["classic"] = ...) -> Bot: ...
@overload
def bot(spec: BotLike, *, game: str) -> AnyBot: ...
def bot(spec: BotLike, *, game: str = defaults.GAME) -> AnyBot:
    """Make any bot an object, to call on a view inside another bot or to give in place of its spec.

    Parameters
    ----------
    spec
        A spec such as ``"sharp"`` or ``"mine.py:bot"``, or your own function, class or object.
    game
        ``"classic"`` or ``"quantum"``.

    Returns
    -------
    Bot
        Called on a `View` it returns scores, and on a `GameView` its ``(target, rank)``. A quantum
        bot returns its ask or its answer, whichever is due.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> sharp = gl.bot("sharp")
    >>> def holder(view):
    ...     return sharp(view) + 0.1 * view.hand[:, None, :]
    >>> gl.match(holder, deals=100)["bot"].tolist()
    ['holder']
    """
    return arena(game).resolve_bot(spec, Path())
