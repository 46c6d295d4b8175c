"""Table knowledge: what public events prove about who holds which rank.

`learn` is the only statement of it. Tables apply it as events happen, and `fold` applies it to a
stretch of a stored log. Every fact rests on the last event that showed it, so knowledge under a
memory limit is full knowledge less the facts last shown before the window: see `recall`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import whole_number
from gofish_lab.engine.events import ASK, BOOK, DRAW, MAX_EVENTS, decode, encode
from gofish_lab.engine.jit import inline
from gofish_lab.engine.lanes import LANES, Lanes, narrow, where
from gofish_lab.engine.packs import Pack, Rows, lane
from gofish_lab.engine.rules import RANKS, Setup
from gofish_lab.engine.sets import has
from gofish_lab.engine.state import ALL_RANKS

HOLDS, UNKNOWN, LACKS = 1, 0, -1
FOREVER = MAX_EVENTS + 1  # A window this long leaves nothing out.


class Records(NamedTuple):
    """What a pack keeps of its events besides full knowledge. Each costs time."""

    log: NDArray[np.int32]  # (32, MAX_EVENTS), or no rows to keep no log
    event_times: bool
    turn_times: bool


def window_size(name: str, size: object) -> int:
    """Check a memory limit, where None means no limit."""
    return FOREVER if size is None else min(whole_number(name, size, 0, 10**9), FOREVER)


@inline
def learn(
    holds: Lanes, lacks: Lanes, seat: int, kind: int, player: Lanes, target: Lanes, rank: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """What one event tells about one seat: the ranks it now holds and lacks, and those shown."""
    acted = has(player, seat)
    found = where(acted & ((kind == ASK) | (kind == DRAW)), rank, 0)
    gone = where(has(target, seat) | (acted & (kind == BOOK)), rank, 0)
    still_lacks = where(acted & (kind == DRAW) & (rank == 0), 0, lacks)  # unless it drew unseen
    return (holds | found) & ~gone, (still_lacks | gone) & ~found, found | gone


@inline
def announce(
    t: Pack,
    rules: Setup,
    records: Records,
    kind: int,
    player: Lanes,
    target: Lanes,
    rank: Lanes,
    cards: Lanes,
) -> None:
    """Make an event public, in the lanes where `player` is somebody."""
    if len(records.log):
        _append(t, records.log, player != 0, encode(kind, player, target, rank, cards))
    t.events += player != 0
    may_show = kind != DRAW or rules.lucky_draw_keeps_turn
    for seat in range(rules.players):
        t.holds[seat], t.lacks[seat], shown = learn(
            t.holds[seat], t.lacks[seat], seat, kind, player, target, rank
        )
        if may_show and records.event_times:
            _stamp(t.shown_at_event, seat, shown, t.events)
        if may_show and records.turn_times:
            _stamp(t.shown_at_turn, seat, shown, t.turn)


@inline
def recall(t: Pack, records: Records, seat: int, events: Lanes, turns: Lanes) -> Lanes:
    """The ranks on which the last `events` events and `turns` turns say something of a seat.

    A window other than 0 or `FOREVER` needs its times kept.
    """
    ranks = where((events == 0) | (turns == 0), 0, ALL_RANKS)
    if records.event_times:
        ranks &= _shown_within(t.shown_at_event, seat, events, t.events)
    if records.turn_times:
        ranks &= _shown_within(t.shown_at_turn, seat, turns, t.turn)
    return ranks


@inline
def fold(words: NDArray[np.int32], seat: int) -> tuple[int, int]:
    """The ranks that a stretch of one game's log shows a seat to hold and to lack."""
    holds = lacks = 0
    for word in words:
        kind, player, target, rank, _, _ = decode(word)
        holds, lacks, _ = learn(
            holds, lacks, seat, kind, 1 << player, 1 << target, (1 << rank) & ALL_RANKS
        )
    return holds, lacks


@inline
def _append(t: Pack, log: NDArray[np.int32], happened: Lanes, words: Lanes) -> None:
    words, places, turns = where(happened, words, 0), t.events, t.turn
    for game in range(LANES):  # Elsewhere this writes just past the end, which saves a branch.
        log[game, lane(places, game)] = lane(words, game) | lane(turns, game) << 16


@inline
def _stamp(times: Rows, seat: int, shown: Lanes, now: Lanes) -> None:
    for rank in range(RANKS):
        times[seat * RANKS + rank] = where(has(shown, rank), now, times[seat * RANKS + rank])


@inline
def _shown_within(times: Rows, seat: int, window: Lanes, now: Lanes) -> Lanes:
    oldest = where(window > now, 0, now + 1 - window)
    ranks = narrow(0)
    for rank in range(RANKS):
        ranks |= where(times[seat * RANKS + rank] >= oldest, 1 << rank, 0)
    return ranks
