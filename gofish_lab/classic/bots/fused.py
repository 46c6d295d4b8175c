"""The fused loop: whole games between compiled bots, 32 at a time, with no return to Python."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.choosing import Marks, blank_marks
from gofish_lab.classic.bots.memory.lanes import memory_packs, next_ask, times_needed
from gofish_lab.classic.bots.protocol import Bot, Scorer
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.deal import deal, shuffle
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.engine.state import TABLE
from gofish_lab.classic.engine.step import step, write_outcomes
from gofish_lab.classic.knowledge.memory import UNLIMITED, forget
from gofish_lab.classic.knowledge.tracking import catch_up
from gofish_lab.classic.views.border import first_index, look_to_ask, write_draws
from gofish_lab.classic.views.packed import Needs, PackedView, blank_view
from gofish_lab.simd.calls import address_of, call
from gofish_lab.simd.floats import FloatRows, float_rows
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, anywhere, lane_numbers, where
from gofish_lab.simd.packs import blank_packs, pack
from gofish_lab.simd.sets import has
from gofish_lab.simd.streams import deck_key, game_key

# How a bot with a scorer asks: the addresses of the kernels to call, in order, or 0 to skip one.
# They are those that serve any view. Then its memory limit, and its rows of the data.
_STAGES = "look", "forget", "track", "draws", "score"
_CALLS = np.dtype([(name, np.intp) for name in (*_STAGES, "events", "turns", "start", "stop")])


class _Desk(NamedTuple):
    """What the scorers of a table share."""

    seen: PackedView
    data: FloatRows
    scores: NDArray[np.float64]
    marks: Marks


def play_fused(
    bots: Sequence[Bot],
    seatings: NDArray[np.integer],
    rules: Rules,
    seed: int,
    first: int,
    count: int,
) -> Outcomes:
    players, table = seatings.shape[1], blank_packs(TABLE, LANES)
    scorers = {index: bot.scorer(rules) for index, bot in enumerate(bots) if bot.scorer}
    desk = _Desk(
        blank_view(rules, players, first_index(seed, first, LANES)),
        float_rows(sum(len(scorer.data) for scorer in scorers.values())),
        np.zeros((LANES, players, RANKS)),
        blank_marks(players, LANES),
    )
    calls, start, log = np.zeros(len(bots), _CALLS), 0, EventLog.times_only(*times_needed(bots))
    for index, scorer in scorers.items():
        stop, memory = start + len(scorer.data), bots[index].memory
        desk.data[start:stop] = scorer.data
        calls[index] = *_addresses(scorer, memory != UNLIMITED, table, desk), *memory, start, stop
        if scorer.needs or memory != UNLIMITED:
            log = log._replace(words=desk.seen.tracker.log)
        start = stop
    memories = memory_packs([[bots[index] for index in seating] for seating in seatings])
    out = Outcomes.blank(len(seatings), players, -(-count // LANES) * LANES)
    _play_deals(table, memories, calls[seatings], desk, log, np.uint64(seed), first, count, out)
    return out.first(count)


def _addresses(scorer: Scorer, is_limited: bool, table: NDArray[np.void], desk: _Desk) -> list[int]:
    """The arguments are examples of those in `_ask_scorer`."""
    infos, tracker, draws, rules, *_ = desk.seen
    return [
        address_of(look_to_ask, table, rules, 0, infos),
        is_limited and address_of(forget, tracker.log, infos, 0, 0),
        Needs.TRACKING in scorer.needs and address_of(catch_up, tracker, infos),
        Needs.DRAWS in scorer.needs and address_of(write_draws, table, tracker.log, infos, draws),
        address_of(scorer.kernel, desk.seen, desk.data, desk.scores, desk.marks),
    ]


@kernel
def _play_deals(
    table: NDArray[np.void],
    memories: NDArray[np.void],
    calls: NDArray[np.void],
    desk: _Desk,
    log: EventLog,
    seed: np.uint64,
    first: int,
    count: int,
    out: Outcomes,
) -> None:
    """Shuffle, deal, play and score in one pack, which stays in the L1 cache.

    `memories` has a pack for each seating, and `calls` is (seatings, players).
    """
    t, rules = pack(table, 0), desk.seen.rules
    for start in range(0, count, LANES):
        deals = lane_numbers() + (first + start)
        shuffle(t, deck_key(seed, deals))
        for seating in range(len(memories)):
            t.key = game_key(seed, deals, np.uint64(seating))
            deal(t, rules, log)
            t.mover = where(deals < first + count, t.mover, 0)  # No bot may fail in a spare lane.
            t.targets = where(t.mover != 0, t.targets, 0)
            for game in range(LANES):
                desk.seen.tracker.spans[game, 0] = -1
            while anywhere(t.mover != 0):
                for chair in range(rules.players):
                    if calls[seating, chair].score and anywhere(has(t.mover, chair)):
                        _ask_scorer(table, chair, calls[seating, chair], desk)
                target, rank = next_ask(t, pack(memories, seating), rules, log, desk.marks, 0)
                step(t, rules, log, target, rank)
            write_outcomes(t, rules, out, seating, start)


@inline
def _ask_scorer(table: NDArray[np.void], chair: int, calls: Any, desk: _Desk) -> None:
    infos, tracker, draws, rules, games, start = desk.seen
    infos = infos[: call(calls.look, table, rules, chair, infos)]
    if calls.forget:
        call(calls.forget, tracker.log, infos, calls.events, calls.turns)
    if calls.track:
        call(calls.track, tracker, infos)
    if calls.draws:
        call(calls.draws, table, tracker.log, infos, draws)
    view = PackedView(infos, tracker, draws, rules, games, start)
    call(calls.score, view, desk.data[calls.start : calls.stop], desk.scores, desk.marks)
