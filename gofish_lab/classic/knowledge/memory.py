"""Memory limits: how much of the log a bot recalls.

Every fact rests on the last event that showed it, so knowledge under a limit is full knowledge less
the facts last shown before the window.
"""

from typing import Any, NamedTuple

from gofish_lab.base.errors import whole_number
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.events import MAX_EVENTS, decode
from gofish_lab.classic.engine.rules import RANKS, Ints
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.classic.knowledge.facts import fold
from gofish_lab.classic.knowledge.info_state import InfoStates, chair_of
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import Lanes, narrow, where
from gofish_lab.simd.packs import Pack, Rows

FOREVER = MAX_EVENTS + 1  # A window this long leaves nothing out.


class Memory(NamedTuple):
    """A window on the log: its last `events` events, if they are in its last `turns` turns."""

    events: int = FOREVER
    turns: int = FOREVER

    def within(self, other: "Memory") -> "Memory":
        return Memory(min(self.events, other.events), min(self.turns, other.turns))


UNLIMITED = Memory()


def memory_limit(events: object = None, turns: object = None) -> Memory:
    """Check a limit as a user gives it, where None means no limit."""
    return Memory(_size("events", events), _size("turns", turns))


def as_params(events: Any = None, turns: Any = None) -> dict[str, int]:
    """A limit that `memory_limit` has passed, as a bot's name spells it."""
    return {key: int(n) for key, n in (("events", events), ("turns", turns)) if n is not None}


def _size(name: str, size: object) -> int:
    return FOREVER if size is None else min(whole_number(name, size, 0, 10**9), FOREVER)


@inline
def recall(t: Pack, log: EventLog, chair: int, events: Lanes, turns: Lanes) -> Lanes:
    """The ranks on which the last `events` events and `turns` turns say something of a chair.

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
    oldest = where(window > now, 0, now + 1 - window)
    ranks = narrow(0)
    for rank in range(RANKS):
        ranks |= where(times[chair * RANKS + rank] >= oldest, 1 << rank, 0)
    return ranks


@kernel
def forget(log: Ints, infos: InfoStates, events: int, turns: int) -> None:
    """Cut information states down to a window, and work out their knowledge from what is left."""
    for i in range(len(infos)):
        info = infos[i]
        start = max(info.oldest, info.events - events)
        while start < info.events and decode(log[start, info.row])[5] <= info.turn - turns:
            start += 1
        info.oldest, info.is_limited = start, True
        for seat in range(info.players):
            info.holds[seat], info.lacks[seat] = fold(log, info, chair_of(info, seat))
