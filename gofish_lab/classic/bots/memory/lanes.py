"""The memory bots on lanes, for speed. They ask just as they do from a view, in `bot.py`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import MAX_PLAYERS, Setup
from gofish_lab.classic.knowledge.memory import FOREVER, recall
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import (
    LANES,
    Lanes,
    anywhere,
    narrow,
    popcount,
    where,
    widen,
)
from gofish_lab.simd.packs import Pack, blank_packs, pack, write_lanes
from gofish_lab.simd.sets import has, index_of, nth, row_of
from gofish_lab.simd.streams import below

# Each chair's memory limit, then working space.
MEMORIES = np.dtype(
    [
        (name, np.uint16, (MAX_PLAYERS, LANES))
        for name in ("events", "turns", "sure", "open", "best")
    ]
)


def memory_packs(seatings: Sequence[Sequence[Bot | None]]) -> NDArray[np.void]:
    """One pack for each seating, with the limits of its memory bots."""
    packs = blank_packs(MEMORIES, len(seatings) * LANES)
    for index, chairs in enumerate(seatings):
        for chair, bot in enumerate(chairs):
            if bot and bot.is_memory_bot:
                packs["events"][index, chair], packs["turns"][index, chair] = bot.memory
    return packs


def times_needed(bots: Sequence[Bot | None]) -> tuple[bool, bool]:
    """Whether tables must note the event, and the turn, of each fact for these bots."""
    limits = [bot.memory for bot in bots if bot and bot.is_memory_bot]
    return (
        any(0 < limit.events < FOREVER for limit in limits),
        any(0 < limit.turns < FOREVER for limit in limits),
    )


@inline
def memory_ask(t: Pack, memories: Pack, rules: Setup, log: EventLog) -> tuple[Lanes, Lanes]:
    """Ask for a card known to be there; failing that, not known to be absent; failing that, any."""
    hand = row_of(t.ones, t.mover, rules.players) | row_of(t.twos, t.mover, rules.players)
    events = row_of(memories.events, t.mover, rules.players)
    turns = row_of(memories.turns, t.mover, rules.players)
    any_sure = any_open = narrow(0)
    for chair in range(rules.players):
        legal = where(has(t.targets, chair), hand, 0)
        remembered = recall(t, log, chair, events, turns)
        memories.best[chair] = legal
        memories.sure[chair] = sure = legal & t.holds[chair] & remembered
        memories.open[chair] = still_open = legal & ~(t.lacks[chair] & remembered)
        any_sure |= sure
        any_open |= still_open
    for chair in range(rules.players):
        fallback = where(any_open != 0, memories.open[chair], memories.best[chair])
        memories.best[chair] = where(any_sure != 0, memories.sure[chair], fallback)
    return _uniform_ask(t, memories, rules)


@inline
def _uniform_ask(t: Pack, memories: Pack, rules: Setup) -> tuple[Lanes, Lanes]:
    """Pick one of the best asks, counting them clockwise from the mover and then by rank."""
    total = before_mover = narrow(0)
    for chair in range(rules.players):
        before_mover = where(has(t.mover, chair), total, before_mover)
        total += popcount(memories.best[chair])
    place = before_mover + narrow(below(t.luck, widen(total)))
    place = where(place >= total, place - total, place)
    target = ranks = skipped = seen = narrow(0)
    for chair in range(rules.players):
        reached = seen <= place
        target, ranks = (
            where(reached, 1 << chair, target),
            where(reached, memories.best[chair], ranks),
        )
        skipped = where(reached, seen, skipped)
        seen += popcount(memories.best[chair])
    return where(total != 0, target, 0), where(total != 0, nth(ranks, place - skipped), 0)


@kernel
def choose_asks(
    tables: NDArray[np.void],
    memories: NDArray[np.void],
    rules: Setup,
    log: EventLog,
    asks: NDArray[np.int16],
) -> None:
    """Write the target's chair and the rank of every mover's ask into (2, games)."""
    for index in range(len(tables)):
        t = pack(tables, index)
        target = rank = narrow(0)
        if anywhere(t.mover != 0):
            target, rank = memory_ask(t, pack(memories, 0), rules, log)
        write_lanes(asks, (0, index * LANES), where(target != 0, index_of(target), -1))
        write_lanes(asks, (1, index * LANES), where(target != 0, index_of(rank), -1))
