"""Classic Go Fish as a tournament plays it. See `tournament.arenas.Arena`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import BotError
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.fused import are_compiled, play_fused
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.protocol import Bot, through_views
from gofish_lab.classic.bots.registry import BUILT_IN, resolve_bot
from gofish_lab.classic.bots.seated import finished_tables
from gofish_lab.classic.bots.sharing import may_share, shared_outcomes
from gofish_lab.classic.bots.varying import varied
from gofish_lab.classic.engine.rules import ENGINE_VERSION, Rules, parse_rules
from gofish_lab.loading import deadline

__all__ = [
    "BUILT_IN",
    "ENGINE_VERSION",
    "parse_rules",
    "play_games",
    "resolve_bot",
    "varied",
    "warm_up",
]


def play_games(
    bots: Sequence[Bot],
    seatings: NDArray[np.integer],
    rules: Rules,
    seed: int,
    first: int,
    count: int,
) -> Outcomes:
    """Play some deals in each seating."""
    users, fault = [bot.name for bot in bots if bot.code], None
    is_done = are_compiled(bots, seatings) & (not (users and deadline.limit()))
    if is_done.any():
        try:
            out = play_fused(bots, seatings, rules, seed, first, count)
        except (Exception, SystemExit) as error:
            if not users:
                raise
            fault = error  # The other loop meets it too, and can say whose it is, and where.
            is_done[:] = False
    if not is_done.any():
        out = Outcomes.blank(len(seatings), seatings.shape[1], count)
    deals = range(first, first + count)
    is_shared = ~is_done & may_share(bots, seatings, deals)
    if is_shared.any():
        numbers = np.flatnonzero(is_shared)
        for part, outcomes in shared_outcomes(bots, seatings, numbers, rules, seed, deals):
            for whole, given in zip(out, outcomes, strict=True):
                whole[part] = given
    for seating in np.flatnonzero(~is_done & ~is_shared).tolist():
        chairs = [bots[index] for index in seatings[seating]]
        for start, tables in finished_tables(chairs, rules, seed, deals, seating):
            out.fill(seating, start, tables.outcomes())
    if fault:
        names = listed(users, "or")
        raise BotError(f"bot {names} raised {fault!r}, but not when the games were played again")
    return out


def warm_up() -> None:
    """Play one game between a bot that takes views and one that does not, to load their kernels."""
    sharp = memory_bot("sharp")
    play_games([through_views(sharp), sharp], np.array([[0, 1]]), Rules(), 0, 0, 1)
