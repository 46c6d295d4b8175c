"""Bots under a memory model, whose lists of facts follow their games and never start again."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import Marks
from gofish_lab.classic.bots.memory.lanes import MEMORIES, likeliest_marker
from gofish_lab.classic.engine.rules import Ints, KernelRules, chairs
from gofish_lab.classic.knowledge.info_state import InfoStates
from gofish_lab.classic.knowledge.memory import Memory
from gofish_lab.classic.knowledge.models import FactLists, clear, copy_recalled, read_on
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, Lanes, anywhere, lane_numbers, narrow, where
from gofish_lab.simd.packs import Pack, Packs, pack, read_lanes, write_lanes
from gofish_lab.simd.sets import has


@kernel
def follow(
    tables: NDArray[np.void],
    among: Packs,
    lists: FactLists,
    log: Ints,
    rules: KernelRules,
    chair: int,
    memory: Memory,
) -> None:
    """Bring one chair's lists up to date, with a pack of them for each of some packs of tables."""
    for n, index in enumerate(among):
        t, facts = pack(tables, index), pack(lists, n)
        if anywhere(facts.game_key != t.key):
            facts.game_key, facts.column = t.key, lane_numbers() + index * LANES
            facts.chair, facts.players = narrow(chair), narrow(rules.players)
            facts.book_size = narrow(where(rules.pairs, 2, 4))
            clear(facts)
        facts.events, facts.turn = t.events, t.turn
    read_on(lists, log, memory)


@inline
def _in_list(given: tuple[Pack, int, int], chair: int) -> tuple[Lanes, Lanes]:
    """Return the ranks that a chair holds and lacks, as the viewer's list recalls them."""
    facts, viewer, players = given
    seat = chair - viewer + where(chair < viewer, players, 0)
    return facts.recalls_holds[seat], facts.recalls_lacks[seat]


_mark_by_list = likeliest_marker(_in_list)


@kernel
def mark_recalled(
    tables: NDArray[np.void],
    among: Packs,
    lists: FactLists,
    rules: KernelRules,
    mover: int,
    marks: Marks,
) -> None:
    """Mark a memory bot's best asks, in some packs, where its chair is to move."""
    memories = pack(on_stack(MEMORIES, 1), 0)
    for n, index in enumerate(among):
        t = pack(tables, index)
        _mark_by_list(t, memories, rules, (pack(lists, n), mover, rules.players))
        for chair in chairs(rules):
            at = chair, index * LANES
            best = where(has(t.mover, mover), memories.best[chair], read_lanes(marks, at))
            write_lanes(marks, at, best)


@kernel
def show_recalled(lists: FactLists, infos: InfoStates) -> None:
    """Replace table knowledge of each viewer's opponents with what its list recalls."""
    for i in range(len(infos)):
        copy_recalled(pack(lists, infos[i].row // LANES), infos[i].row % LANES, infos[i])
