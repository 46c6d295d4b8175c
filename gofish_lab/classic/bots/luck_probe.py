"""Finding out which kinds of luck sway some bots' asks, by trying other random numbers."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.likelihood import chances_along
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, SeatedBots
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.simd.packs import set_field
from gofish_lab.simd.streams import random_bits


class Luck(NamedTuple):
    """The kinds of luck that sway some bots. Any that a bot keeps in notes counts as lasting."""

    lasts: bool  # all game, as in remembering
    is_fresh: bool  # at each ask, as in breaking ties


def luck_in(deal: Callable[[int], SeatedBots], script: Script) -> Luck:
    """Return the luck that sways the bots along a script. `deal` seats them, given a seed."""
    seated = deal(0)
    bots = [bot for bot in seated.chairs if bot]
    if all(bot.is_memory_bot for bot in bots):
        lasts = any(_forgets_by_chance(bot, len(seated.chairs)) for bot in bots)
        return Luck(lasts=lasts, is_fresh=False)
    games = np.arange(seated.tables.games, dtype=np.uint64)

    def chances(seed: int, redrawn: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Return (asks, games) of chances, with other fresh luck where asks are `redrawn`."""
        seated = deal(seed)
        found = np.ones((len(script), len(games)))
        keys = (~games if is_redrawn else games for is_redrawn in redrawn)
        for number, each in chances_along(seated, with_fresh_luck(seated.tables, script, keys)):
            found[number] = each.attentive
        return found

    is_odd = np.arange(len(script)) % 2 == 1
    never = np.zeros_like(is_odd)
    usual = chances(0, never)
    if (chances(0, never) != usual).any():  # The seed does not fix them.
        is_stateless = all(bot.stateless for bot in bots)
        return Luck(lasts=not is_stateless, is_fresh=is_stateless)
    is_fresh = False
    for redrawn in is_odd, ~is_odd:
        differs = (chances(0, redrawn) != usual).any(axis=1)
        if differs[~redrawn].any():
            # One ask's luck has swayed another, so no ask's luck can be averaged on its own.
            return Luck(lasts=True, is_fresh=False)
        is_fresh |= bool(differs.any())
    return Luck(lasts=bool((chances(1, never) != usual).any()), is_fresh=is_fresh)


def with_fresh_luck(
    tables: Tables, script: Iterable[NDArray[np.int16]], keys: Iterable[NDArray[np.uint64]]
) -> Iterator[NDArray[np.int16]]:
    """Yield each step of a script, after drawing each game's luck for it from that step's keys."""
    for number, (made, key) in enumerate(zip(script, keys, strict=False)):
        set_field(tables.packs, "luck", random_bits(key, np.full_like(key, number)))
        yield made


def _forgets_by_chance(bot: Bot, players: int) -> bool:
    return bot.memory.half_life < math.inf or (bot.memory.attention < 1 and players > 2)
