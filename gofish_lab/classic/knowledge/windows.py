"""Windows on the log, on lanes.

Every fact rests on the last event that showed it, so knowledge in a window is full knowledge less
the facts last shown before it.
"""

from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, narrow, where
from gofish_lab.simd.packs import Pack, Rows


@inline
def recall(t: Pack, log: EventLog, chair: int, events: Lanes, turns: Lanes) -> Lanes:
    """Return the ranks whose facts on a chair lie in the last `events` events and `turns` turns.

    A window other than 0 or `FOREVER` needs its times kept.
    """
    ranks = where((events == 0) | (turns == 0), 0, ALL_RANKS)
    if log.event_times:
        ranks &= _shown_within(t.shown_at_event, chair, events, t.events)
    if log.turn_times:
        ranks &= _shown_within(t.shown_at_turn, chair, turns, t.turn)
    return ranks


@inline
def _shown_within(times: Rows, chair: int, window: Lanes, now: Lanes) -> Lanes:
    """Return the ranks whose facts on a chair were last shown within a window that ends now."""
    return stamped_from(times, chair, where(window > now, 0, now + 1 - window))


@inline
def stamped_from(times: Rows, chair: int, earliest: Lanes) -> Lanes:
    """Return the ranks whose times, for a chair, are `earliest` or later."""
    ranks = narrow(0)
    for rank in range(RANKS):
        ranks |= where(times[chair * RANKS + rank] >= earliest, 1 << rank, 0)
    return ranks
