"""The memory bots on lanes, for speed. They ask just as they do from a view, in `bot.py`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import Marks, pick_ask
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import MAX_PLAYERS, KernelRules, chairs
from gofish_lab.classic.knowledge.luck import lapse_ticket, tickets_under
from gofish_lab.classic.knowledge.memory import FOREVER
from gofish_lab.classic.knowledge.windows import recall
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, Lanes, anywhere, narrow, where
from gofish_lab.simd.packs import Pack, blank_packs, pack, read_lanes, write_lanes
from gofish_lab.simd.sets import has, index_of

# Each chair's window and the last ticket on which it lapses, then working space. `others` is the
# chairs that mark their own asks, and `lapsing` those that ever lapse.
MEMORIES = np.dtype(
    [
        (name, np.uint16, (MAX_PLAYERS, LANES))
        for name in ("events", "turns", "last_lapse", "sure", "open", "best")
    ]
    + [(name, np.uint16, (LANES,)) for name in ("others", "lapsing")]
)


def _has_only_a_window(bot: Bot) -> bool:
    """Return whether a bot is a memory bot with no model of forgetting."""
    return bot.is_memory_bot and bot.memory.keeps_log


def memory_packs(
    bots: Sequence[Bot | None], seatings: NDArray[np.integer] | None = None
) -> NDArray[np.void]:
    """Return a pack of `MEMORIES` for each seating. By default, the bots sit as listed."""
    seatings = np.arange(len(bots))[None] if seatings is None else seatings
    windows = [bot.memory[:2] if bot and _has_only_a_window(bot) else (-1, -1) for bot in bots]
    events, turns = np.array(windows).T[:, seatings, None]
    packs, players = blank_packs(MEMORIES, len(seatings) * LANES), seatings.shape[1]
    packs["events"][:, :players], packs["turns"][:, :players] = events.clip(0), turns.clip(0)
    lapses = np.array([tickets_under(bot.lapse) if bot else 0 for bot in bots])[seatings, None]
    packs["last_lapse"][:, :players] = (lapses - 1).clip(0)
    each_chair = np.arange(players)[:, None]
    packs["others"] = ((events < 0) << each_chair).sum(axis=1)
    packs["lapsing"] = ((lapses > 0) << each_chair).sum(axis=1)
    return packs


def times_needed(bots: Sequence[Bot | None]) -> tuple[bool, bool]:
    """Return whether tables must note the event, and the turn, of each fact for these bots."""
    limits = [bot.memory for bot in bots if bot and _has_only_a_window(bot)]
    return (
        any(0 < limit.events < FOREVER for limit in limits),
        any(0 < limit.turns < FOREVER for limit in limits),
    )


@inline
def movers_hand(t: Pack, rules: KernelRules) -> Lanes:
    """Return the ranks that each mover holds."""
    hand = narrow(0)
    for chair in chairs(rules):
        hand |= where(has(t.mover, chair), t.ones[chair] | t.twos[chair], 0)
    return hand


def likeliest_marker(
    facts_of: Callable[[Any, int], tuple[Lanes, Lanes]],
) -> Callable[[Pack, Pack, KernelRules, Any], None]:
    """Return an inline function that fills `best` with the asks that are likeliest to hit.

    `facts_of(given, chair)` gives the ranks that a chair is known to hold and to lack.

    Best is a card known to be there; failing that, one not known to be absent; or else any.
    """

    @inline
    def mark(t: Pack, memories: Pack, rules: KernelRules, given: Any) -> None:
        hand = movers_hand(t, rules)
        any_sure = any_open = narrow(0)
        for chair in chairs(rules):
            legal, (holds, lacks) = where(has(t.targets, chair), hand, 0), facts_of(given, chair)
            memories.best[chair] = legal
            memories.sure[chair] = sure = legal & holds
            memories.open[chair] = still_open = legal & ~lacks
            any_sure |= sure
            any_open |= still_open
        for chair in chairs(rules):
            fallback = where(any_open != 0, memories.open[chair], memories.best[chair])
            memories.best[chair] = where(any_sure != 0, memories.sure[chair], fallback)

    return mark


@inline
def _in_window(given: tuple[Pack, EventLog, Lanes, Lanes], chair: int) -> tuple[Lanes, Lanes]:
    """Return the ranks that a chair holds and lacks, as far as the mover's window shows."""
    t, log, events, turns = given
    remembered = recall(t, log, chair, events, turns)
    return t.holds[chair] & remembered, t.lacks[chair] & remembered


_mark_by_window = likeliest_marker(_in_window)


@inline
def mark_remembered(t: Pack, memories: Pack, rules: KernelRules, log: EventLog) -> None:
    """Fill `memories.best` with each mover's best asks, by what its window shows."""
    events = turns = narrow(0)
    for chair in chairs(rules):
        events |= where(has(t.mover, chair), memories.events[chair], 0)
        turns |= where(has(t.mover, chair), memories.turns[chair], 0)
    _mark_by_window(t, memories, rules, (t, log, events, turns))


@inline
def gather_best(
    t: Pack, memories: Pack, rules: KernelRules, log: EventLog, marks: Marks, column: int
) -> None:
    """Fill `memories.best` with every mover's best asks.

    Bots with more than a window have marked theirs in `marks`, in the 32 columns from `column`.
    """
    mark_remembered(t, memories, rules, log)
    is_marked = t.mover & memories.others != 0
    if anywhere(is_marked):
        for chair in chairs(rules):
            marked = read_lanes(marks, (chair, column))
            memories.best[chair] = where(is_marked, marked, memories.best[chair])


@inline
def _lapse(t: Pack, memories: Pack, rules: KernelRules) -> None:
    """Make every legal ask one of the best, where the mover lapses."""
    last = narrow(0)
    for chair in chairs(rules):
        last |= where(has(t.mover, chair), memories.last_lapse[chair], 0)
    is_lapse = (t.mover & memories.lapsing != 0) & (narrow(lapse_ticket(t.luck)) <= last)
    hand = where(is_lapse, movers_hand(t, rules), 0)
    for chair in chairs(rules):
        memories.best[chair] |= where(has(t.targets, chair), hand, 0)


@inline
def next_ask(
    t: Pack, memories: Pack, rules: KernelRules, log: EventLog, marks: Marks, column: int
) -> tuple[Lanes, Lanes]:
    """Return the target and rank of every mover's ask, as sets. See `gather_best`."""
    gather_best(t, memories, rules, log, marks, column)
    if anywhere(t.mover & memories.lapsing != 0):
        _lapse(t, memories, rules)
    return pick_ask(t, memories.best, rules)


@kernel
def next_asks(
    tables: NDArray[np.void],
    memories: NDArray[np.void],
    rules: KernelRules,
    log: EventLog,
    marks: Marks,
    asks: NDArray[np.int16],
) -> None:
    """Write the target's chair and the rank of every mover's ask into (2, games).

    `memories` has a pack for each seating, and those take equal runs of the tables, in order.
    """
    each = len(tables) // len(memories)
    for index in range(len(tables)):
        t = pack(tables, index)
        if anywhere(t.mover != 0):
            target, rank = next_ask(
                t, pack(memories, index // each), rules, log, marks, index * LANES
            )
            write_lanes(asks, (0, index * LANES), where(target != 0, index_of(target), -1))
            write_lanes(asks, (1, index * LANES), where(target != 0, index_of(rank), -1))
