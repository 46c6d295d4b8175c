"""Making an event public: it goes in the log, and adds to what the table knows.

Table knowledge is what public events prove about who holds which rank. `learn` is the only
statement of it. It is here because each table keeps it as it plays, for speed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import ASK, BOOK, DRAW, MAX_EVENTS, encode
from gofish_lab.classic.engine.rules import RANKS, KernelRules, chairs
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, where, which_lanes
from gofish_lab.simd.packs import Pack, Rows, lane
from gofish_lab.simd.sets import has, take_lowest


class EventLog(NamedTuple):
    """What tables keep of their events besides table knowledge. Each part costs time.

    Attributes
    ----------
    words
        The packed events, as (events, games) from `blank_log`. With no rows, none are kept.
    first
        The column of a pack's first game.
    event_times, turn_times
        Whether to note the event, and the turn, at which each fact was last shown.
    """

    words: NDArray[np.int32]
    first: int
    event_times: bool
    turn_times: bool

    @classmethod
    def times_only(cls, event_times: bool = False, turn_times: bool = False) -> "EventLog":
        """Return a log that keeps no events, but at most the times of facts."""
        return cls(np.zeros((0, 0), np.int32), 0, event_times, turn_times)


def blank_log(games: int) -> NDArray[np.int32]:
    """Return an empty log of shape (events, games), with some spare columns.

    Games keep pace, so with a row for each event, only a few rows are in use at a time.
    """
    spare = 16  # Rows a power of two apart would fight over one cache set.
    return np.empty((MAX_EVENTS, games + spare), np.int32)


@inline
def learn(
    holds: Lanes, lacks: Lanes, chair: int, kind: int, player: Lanes, target: Lanes, rank: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """Apply one event to what is known of one chair.

    Returns the ranks that the chair is now known to hold, those that it lacks, and those that this
    event showed.
    """
    acted = has(player, chair)
    found = where(acted & ((kind == ASK) | (kind == DRAW)), rank, 0)
    gone = where(has(target, chair) | (acted & (kind == BOOK)), rank, 0)
    still_lacks = where(acted & (kind == DRAW) & (rank == 0), 0, lacks)  # unless it drew unseen
    return (holds | found) & ~gone, (still_lacks | gone) & ~found, found | gone


@inline
def announce(
    t: Pack,
    rules: KernelRules,
    log: EventLog,
    kind: int,
    player: Lanes,
    target: Lanes,
    rank: Lanes,
    cards: Lanes,
) -> None:
    """Make an event public, in the lanes where `player` is somebody."""
    if len(log.words):
        _append(t, log, player != 0, encode(kind, player, target, rank, cards))
    t.events += player != 0
    # The time of a fact matters only while its rank can be asked for.
    may_show = kind == ASK or (rules.lucky_draw_keeps_turn if kind == DRAW else rules.pairs)
    for chair in chairs(rules):
        t.holds[chair], t.lacks[chair], shown = learn(
            t.holds[chair], t.lacks[chair], chair, kind, player, target, rank
        )
        if may_show and log.event_times:
            stamp(t.shown_at_event, chair, shown, t.events)
        if may_show and log.turn_times:
            stamp(t.shown_at_turn, chair, shown, t.turn)


@inline
def _append(t: Pack, log: EventLog, happened: Lanes, words: Lanes) -> None:
    """Add a packed event, with its turn, to the log of each game in which it happened."""
    t.newest, games = words, which_lanes(happened)
    while games:
        game, games = take_lowest(games)
        at, column = np.uint64(lane(t.events, game)), np.uint64(log.first + game)
        log.words[at, column] = lane(t.newest, game) | lane(t.turn, game) << 16


@inline
def stamp(times: Rows, chair: int, shown: Lanes, now: Lanes) -> None:
    """Set the time of a chair's facts on the ranks that were just shown."""
    for rank in range(RANKS):
        times[chair * RANKS + rank] = where(has(shown, rank), now, times[chair * RANKS + rank])
