"""`limit`: a bot under a memory limit."""

from __future__ import annotations

from pathlib import Path

from gofish_lab.api.types import BotLike
from gofish_lab.classic.bots.limited import limited
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot


def limit(
    bot: BotLike,
    *,
    events: int | None = None,
    turns: int | None = None,
    half_life: float | None = None,
    capacity: int | None = None,
    attention: float | None = None,
    facts: str | None = None,
    lapse: float | None = None,
) -> Bot:
    """Return a bot that plays under a memory limit, or with lapses.

    `events` and `turns` are windows on the log. The next four are models of forgetting, which
    replace the log with a list of facts. Any limits may be given together, and None is no limit.

    Parameters
    ----------
    bot : str or callable
        A spec or a function. A class, an object or a program takes only a lapse, since it could
        keep old views. A bot that deduces from the log, such as `expert`, takes no model.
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
    lapse : float, optional
        The chance, from 0 to 1, that an ask is a uniformly random legal one.

    Returns
    -------
    Bot
        The limited bot. It can be given wherever a spec can, or called on a view.

    Raises
    ------
    UsageError
        If no limit is given, a limit is out of range, or the bot cannot be limited.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.limit("sharp", capacity=4)
    <bot limit(bot=sharp, capacity=4)>
    """
    return limited(resolve_bot(bot, Path()), locals())  # It picks out the limits by name.
