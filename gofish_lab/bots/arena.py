"""Classic Go Fish as a tournament plays it. See `tournament.games.Game`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gofish_lab.bots.memory import memory_bot
from gofish_lab.bots.memory_kernels import play_deals
from gofish_lab.bots.protocol import Bot
from gofish_lab.bots.registry import BUILT_IN, resolve_bot
from gofish_lab.bots.seated import minds_for, seat, times_needed
from gofish_lab.engine.knowledge import Records
from gofish_lab.engine.lanes import LANES
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.engine.packs import blank_packs
from gofish_lab.engine.rules import ENGINE_VERSION, Rules, parse_rules, setup_for
from gofish_lab.engine.state import TABLE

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
    if all(bot.window for bot in bots):
        records = Records(np.zeros((0, 0), np.int32), **times_needed(bots))
        table, setup = blank_packs(TABLE, LANES), setup_for(rules, players)
        play_deals(table, minds_for(seated), setup, records, np.uint64(seed), first, out)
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
    on_lanes = memory_bot("sharp")
    play_games([replace(on_lanes, window=None), on_lanes], np.array([[0, 1]]), Rules(), 0, 0, 1)
