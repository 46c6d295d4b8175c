"""`limit`."""

from __future__ import annotations

from pathlib import Path

from gofish_lab.api.types import BotLike
from gofish_lab.classic.bots.limited import limited
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.knowledge.memory import PARAMETERS


def limit(
    bot: BotLike,
    *,
    events: int | None = None,
    turns: int | None = None,
    half_life: float | None = None,
    capacity: int | None = None,
    attention: float | None = None,
    facts: str | None = None,
) -> Bot:
    """Give a stateless bot a memory limit, with any of these together.

    `events` and `turns` are windows on the log. The others replace the log with a list of facts:
    `half_life` is the turns in which half of them fade, `capacity` is how many fit, `attention` is
    the chance of noticing an ask between two others, and `facts` is "holds", "lacks" or "both".
    """
    given = zip(PARAMETERS, (events, turns, half_life, capacity, attention, facts), strict=True)
    return limited(resolve_bot(bot, Path()), dict(given))
