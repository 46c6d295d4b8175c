"""`bot`."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, cast, overload

from gofish_lab import quantum
from gofish_lab.api.types import BotLike
from gofish_lab.base import defaults
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.tournament.arenas import arena


@overload
def bot(spec: BotLike, *, game: Literal["quantum"]) -> quantum.Bot: ...  # type: ignore[overload-overlap]
@overload
def bot(spec: BotLike, *, game: str = ...) -> Bot: ...
def bot(spec: BotLike, *, game: str = defaults.GAME) -> Bot | quantum.Bot:
    """Make any bot an object, to call on a view inside another bot or to give in place of its spec.

    Parameters
    ----------
    spec
        A spec such as ``"sharp"`` or ``"mine.py:bot"``, or your own function, class or object.
    game
        ``"classic"`` or ``"quantum"``.

    Returns
    -------
    Bot or gofish_lab.quantum.Bot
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
    return cast(Bot, arena(game).resolve_bot(spec, Path()))
