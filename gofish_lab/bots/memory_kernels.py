"""The memory bots on lanes, for speed. They ask just as `memory.memory` does from a view."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.engine.deal import deal, shuffle
from gofish_lab.engine.jit import inline, kernel
from gofish_lab.engine.knowledge import Records, recall
from gofish_lab.engine.lanes import (
    LANES,
    Lanes,
    anywhere,
    lane_numbers,
    narrow,
    popcount,
    where,
    widen,
)
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.engine.packs import Pack, pack, write_lanes
from gofish_lab.engine.rules import MAX_PLAYERS, Setup
from gofish_lab.engine.sets import has, index_of, nth, row_of
from gofish_lab.engine.step import step, write_outcomes
from gofish_lab.engine.streams import below, deck_key, game_key, number

# Each seat's windows, then working space.
MINDS = np.dtype(
    [
        (name, np.uint16, (MAX_PLAYERS, LANES))
        for name in ("events", "turns", "sure", "open", "best")
    ]
)


@inline
def memory_ask(t: Pack, minds: Pack, rules: Setup, records: Records) -> tuple[Lanes, Lanes]:
    """Ask for a card known to be there; failing that, not known to be absent; failing that, any."""
    hand = row_of(t.ones, t.mover, rules.players) | row_of(t.twos, t.mover, rules.players)
    events = row_of(minds.events, t.mover, rules.players)
    turns = row_of(minds.turns, t.mover, rules.players)
    any_sure = any_open = narrow(0)
    for seat in range(rules.players):
        legal = where(has(t.targets, seat), hand, 0)
        remembered = recall(t, records, seat, events, turns)
        minds.best[seat] = legal
        minds.sure[seat] = sure = legal & t.holds[seat] & remembered
        minds.open[seat] = still_open = legal & ~(t.lacks[seat] & remembered)
        any_sure |= sure
        any_open |= still_open
    for seat in range(rules.players):
        fallback = where(any_open != 0, minds.open[seat], minds.best[seat])
        minds.best[seat] = where(any_sure != 0, minds.sure[seat], fallback)
    return _uniform_ask(t, minds, rules)


@inline
def _uniform_ask(t: Pack, minds: Pack, rules: Setup) -> tuple[Lanes, Lanes]:
    """Pick one of the best asks, counting them clockwise from the mover and then by rank."""
    total = before_mover = narrow(0)
    for seat in range(rules.players):
        before_mover = where(has(t.mover, seat), total, before_mover)
        total += popcount(minds.best[seat])
    place = before_mover + narrow(below(number(t.key, widen(t.asks)), widen(total)))
    place = where(place >= total, place - total, place)
    target = ranks = skipped = seen = narrow(0)
    for seat in range(rules.players):
        reached = seen <= place
        target, ranks = where(reached, 1 << seat, target), where(reached, minds.best[seat], ranks)
        skipped = where(reached, seen, skipped)
        seen += popcount(minds.best[seat])
    return where(total != 0, target, 0), where(total != 0, nth(ranks, place - skipped), 0)


@inline
def play_out(t: Pack, minds: Pack, rules: Setup, records: Records) -> None:
    """Play a pack's games to the end with a memory bot in every chair."""
    while anywhere(t.mover != 0):
        target, rank = memory_ask(t, minds, rules, records)
        step(t, rules, records, target, rank)


@kernel
def play_deals(
    tables: NDArray[np.void],
    all_minds: NDArray[np.void],
    rules: Setup,
    records: Records,
    seed: np.uint64,
    first: int,
    out: Outcomes,
) -> None:
    """The fused loop: shuffle, deal, play and score, in one pack that stays in the L1 cache.

    `all_minds` has a pack for each seating, and `out` a multiple of 32 deals.
    """
    t = pack(tables, 0)
    for start in range(0, out.ending.shape[1], LANES):
        deals = lane_numbers() + (first + start)
        shuffle(t, deck_key(seed, deals))
        for seating in range(len(all_minds)):
            t.key = game_key(seed, deals, np.uint64(seating))
            deal(t, rules, records)
            play_out(t, pack(all_minds, seating), rules, records)
            write_outcomes(t, rules, out, seating, start)


@kernel
def choose_asks(
    tables: NDArray[np.void],
    minds: NDArray[np.void],
    rules: Setup,
    records: Records,
    asks: NDArray[np.int16],
) -> None:
    """Write the target's chair and the rank of every mover's ask into (2, games)."""
    for index in range(len(tables)):
        t = pack(tables, index)
        target = rank = narrow(0)
        if anywhere(t.mover != 0):
            target, rank = memory_ask(t, pack(minds, 0), rules, records)
        write_lanes(asks, (0, index * LANES), where(target != 0, index_of(target), -1))
        write_lanes(asks, (1, index * LANES), where(target != 0, index_of(rank), -1))
