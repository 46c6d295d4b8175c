"""The fused loop: whole games between compiled bots, 32 at a time, with no return to Python.

A bot with a scorer or a memory model asks through a record of `_CALLS`. That holds the address of
the kernel for each of `_STAGES`, or 0 to skip it, then the bot's rows of data, and then its memory.
The kernels are the same ones that `SeatedBots` calls.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.choosing import Marks, blank_marks
from gofish_lab.classic.bots.memory.lanes import memory_packs, next_ask, times_needed
from gofish_lab.classic.bots.memory.modelled import follow, mark_recalled, show_recalled
from gofish_lab.classic.bots.protocol import Bot, Scorer
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.deal import deal, shuffle
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.engine.state import TABLE
from gofish_lab.classic.engine.step import step, write_outcomes
from gofish_lab.classic.knowledge.deduction import write_beliefs
from gofish_lab.classic.knowledge.draws import DRAWERS, Drawers
from gofish_lab.classic.knowledge.forgetting import cut_to_window
from gofish_lab.classic.knowledge.memory import FOREVER, UNLIMITED, Memory
from gofish_lab.classic.knowledge.models import FACT_LIST, FactLists
from gofish_lab.classic.knowledge.tracking import catch_up
from gofish_lab.classic.views.border import first_index, look_to_ask, write_draws
from gofish_lab.classic.views.packed import Needs, PackedView, blank_view
from gofish_lab.simd.calls import address_of, call
from gofish_lab.simd.floats import FloatRows, float_rows
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, anywhere, lane_numbers, where
from gofish_lab.simd.packs import Packs, blank_packs, lane, pack
from gofish_lab.simd.sets import has, take_lowest
from gofish_lab.simd.streams import deck_key, game_key

_STAGES = "follow", "mark", "look", "cut", "recall", "track", "draws", "believe", "score"
_CALLS = np.dtype(
    [
        *((name, np.intp) for name in (*_STAGES, "start", "stop")),
        *((name, type(value)) for name, value in UNLIMITED._asdict().items()),
    ],
    align=True,
)
_SEATINGS_AT_ONCE = 256  # Their packs stay in the cache, and Ctrl-C can act between calls.


class _Buffers(NamedTuple):
    """The arrays shared by all bots that are called by address. `lists` is by chair."""

    seen: PackedView
    data: FloatRows
    scores: NDArray[np.float64]  # empty, as only the marks are wanted
    marks: Marks
    lists: FactLists
    drawers: Drawers
    among: Packs  # just the one


def play_fused(
    bots: Sequence[Bot],
    seatings: NDArray[np.integer],
    rules: Rules,
    seed: int,
    first: int,
    count: int,
) -> Outcomes:
    """Play `count` deals from `first` in each seating, and return their outcomes.

    Seatings with a bot that is not compiled are left blank.
    """
    players, table = seatings.shape[1], blank_packs(TABLE, LANES)
    scorers = {index: bot.scorer(rules, players) for index, bot in enumerate(bots) if bot.scorer}
    buffers = _Buffers(
        blank_view(rules, players, first_index(seed, first, LANES)),
        float_rows(sum(len(scorer.data) for scorer in scorers.values())),
        np.zeros((0, players, RANKS)),
        blank_marks(players, LANES),
        blank_packs(FACT_LIST, players * LANES),
        np.zeros(LANES, DRAWERS),
        np.arange(1),
    )
    calls = np.zeros(len(bots), _CALLS)
    start = 0
    log = EventLog.times_only(*times_needed(bots))
    for index, bot in enumerate(bots):
        if not bot.compiled or (not (scorer := scorers.get(index)) and bot.memory.keeps_log):
            continue
        stop = start + len(scorer.data) if scorer else start
        if scorer:
            buffers.data[start:stop] = scorer.data
        calls[index] = *_addresses(scorer, bot.memory, table, buffers), start, stop, *bot.memory
        if (scorer and scorer.needs) or bot.memory != UNLIMITED:
            log = log._replace(words=buffers.seen.tracker.log)
        start = stop
    out = Outcomes.blank(len(seatings), players, -(-count // LANES) * LANES)
    numbers = np.flatnonzero(are_compiled(bots, seatings))
    for start in range(0, len(numbers), _SEATINGS_AT_ONCE):
        part = numbers[start : start + _SEATINGS_AT_ONCE]
        seated = part, memory_packs(bots, seatings[part]), calls[seatings[part]]
        _play_deals(table, *seated, buffers, log, np.uint64(seed), first, count, out)
    return out.first(count)


def are_compiled(bots: Sequence[Bot], seatings: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Return whether each seating has only compiled bots, so that this loop can play it."""
    return np.array([bot.compiled for bot in bots])[seatings].all(axis=1)


def _addresses(
    scorer: Scorer | None, memory: Memory, table: NDArray[np.void], buffers: _Buffers
) -> list[int]:
    """Return the address of a bot's kernel for each of `_STAGES`, or 0 for a stage that it skips.

    Each is compiled for example arguments, whose types must be those that `_ask` passes.
    """
    seen, data, scores, marks, lists, drawers, among = buffers
    infos, tracker, draws, beliefs, rules, *_ = seen
    log = tracker.log
    has_model = not memory.keeps_log
    found = {"follow": has_model and address_of(follow, table, among, lists, log, rules, 0, memory)}
    if scorer is None:
        found["mark"] = address_of(mark_recalled, table, among, lists, rules, 0, marks)
    else:
        has_window = min(memory.events, memory.turns) < FOREVER
        needs_tracker = bool(scorer.needs & (Needs.COUNTS | Needs.BELIEFS))
        needs_draws = Needs.DRAWS in scorer.needs
        needs_beliefs = Needs.BELIEFS in scorer.needs
        found |= {
            "look": address_of(look_to_ask, table, among, rules, 0, infos),
            "cut": has_window and address_of(cut_to_window, log, infos, memory),
            "recall": has_model and address_of(show_recalled, lists, infos),
            "track": needs_tracker and address_of(catch_up, tracker, infos, True),
            "draws": needs_draws and address_of(write_draws, table, log, drawers, infos, draws),
            "believe": needs_beliefs and address_of(write_beliefs, tracker, infos, beliefs),
            "score": address_of(scorer.kernel, seen, data, scores, marks),
        }
    return [found.get(stage, 0) for stage in _STAGES]


@kernel
def _play_deals(
    table: NDArray[np.void],
    numbers: NDArray[np.intp],
    memories: NDArray[np.void],
    calls: NDArray[np.void],
    buffers: _Buffers,
    log: EventLog,
    seed: np.uint64,
    first: int,
    count: int,
    out: Outcomes,
) -> None:
    """Shuffle, deal, play and score in one pack, which stays in the L1 cache.

    `numbers` and `memories` have an item for each seating, and `calls` is (seatings, players).
    """
    t, rules = pack(table, 0), buffers.seen.rules
    for start in range(0, count, LANES):
        deals = lane_numbers() + (first + start)
        shuffle(t, rules, deck_key(seed, deals))
        for seating in range(len(memories)):
            t.key = game_key(seed, deals, np.uint64(numbers[seating]))
            deal(t, rules, log)
            t.mover = where(deals < first + count, t.mover, 0)  # No bot may fail in a spare lane.
            t.targets = where(t.mover != 0, t.targets, 0)
            if len(log.words):
                for game in range(LANES):  # The log's readers start afresh.
                    buffers.seen.tracker.progress[game].end = 0
                    buffers.drawers[game].end = 0
            others = lane(pack(memories, seating).others, 0)
            while anywhere(t.mover != 0):
                called = others
                while called:
                    chair, called = take_lowest(called)
                    if anywhere(has(t.mover, chair)):
                        _ask(table, chair, calls[seating, chair], buffers)
                target, rank = next_ask(t, pack(memories, seating), rules, log, buffers.marks, 0)
                step(t, rules, log, target, rank)
            write_outcomes(t, rules, out, numbers[seating], start)


@inline
def _ask(table: NDArray[np.void], chair: int, calls: Any, buffers: _Buffers) -> None:
    """Call one chair's stages in order, which marks its best asks where it is to move."""
    infos, tracker, draws, beliefs, rules, games, start, _ = buffers.seen
    lists, memory = buffers.lists[chair : chair + 1], _memory_in(calls)
    among = buffers.among
    if calls.follow:
        call(calls.follow, table, among, lists, tracker.log, rules, chair, memory)
    if calls.mark:
        call(calls.mark, table, among, lists, rules, chair, buffers.marks)
        return
    infos = infos[: call(calls.look, table, among, rules, chair, infos)]
    if calls.cut:
        call(calls.cut, tracker.log, infos, memory)
    if calls.recall:
        call(calls.recall, lists, infos)
    if calls.track:
        call(calls.track, tracker, infos, calls.believe != 0)
    if calls.draws:
        call(calls.draws, table, tracker.log, buffers.drawers, infos, draws)
    if calls.believe:
        call(calls.believe, tracker, infos, beliefs)
    view = PackedView(infos, tracker, draws, beliefs, rules, games, start, memory)
    call(calls.score, view, buffers.data[calls.start : calls.stop], buffers.scores, buffers.marks)


@inline
def _memory_in(calls: Any) -> Memory:
    """Return the `Memory` whose fields a record of `_CALLS` holds."""
    return Memory(
        *(calls.events, calls.turns, calls.half_life, calls.capacity, calls.attention),
        *(calls.keeps_holds, calls.keeps_lacks, calls.keeps_log),
    )
