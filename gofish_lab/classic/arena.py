"""Classic Go Fish as a tournament plays it. See `tournament.arenas.Arena`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.memory.fused import memory_packs, play_deals, times_needed
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import BUILT_IN, resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import ENGINE_VERSION, Rules, parse_rules, setup_for
from gofish_lab.classic.engine.state import TABLE
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import blank_packs

__all__ = ["BUILT_IN", "ENGINE_VERSION", "parse_rules", "play_games", "resolve_bot", "warm_up"]

BATCH = 4096  # Games in lockstep when some bot needs views.


def play_games(
    bots: Sequence[Bot],
    seatings: NDArray[np.integer],
    rules: Rules,
    seed: int,
    first: int,
    count: int,
) -> Outcomes:
    """Play some deals in each seating."""
    seated = [[bots[index] for index in seating] for seating in seatings]
    players = seatings.shape[1]
    out = Outcomes.blank(len(seated), players, -(-count // LANES) * LANES)
    if all(bot.is_fused for bot in bots):
        log = EventLog.times_only(*times_needed(bots))
        table, setup = blank_packs(TABLE, LANES), setup_for(rules, players)
        play_deals(table, memory_packs(seated), setup, log, np.uint64(seed), first, out)
        return out.first(count)
    # A batch holds one seating, so no view shows a bot another chair's hand from the same deal.
    for seating, chairs in enumerate(seated):
        for start in range(0, count, BATCH):
            stop = min(start + BATCH, count)
            deals = np.arange(first + start, first + stop)
            tables = seat(chairs, rules, seed, deals, seating).play()
            for whole, part in zip(out, tables.outcomes(), strict=True):
                whole[seating, ..., start:stop] = part[0]
    return out.first(count)


def warm_up() -> None:
    fused = memory_bot("sharp")
    play_games([replace(fused, is_fused=False), fused], np.array([[0, 1]]), Rules(), 0, 0, 1)
