"""Information states cut down to what a memory keeps, or to some chosen events."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import blanked, decode
from gofish_lab.classic.engine.rules import Ints
from gofish_lab.classic.knowledge.facts import fold
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, chair_of
from gofish_lab.classic.knowledge.memory import Memory
from gofish_lab.classic.knowledge.models import FACT_LIST, clear, copy_recalled, read_on
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, narrow
from gofish_lab.simd.packs import pack


@kernel
def cut_to_window(log: Ints, infos: InfoStates, memory: Memory) -> None:
    """Shorten each visible log to the memory's window, and redo table knowledge from it."""
    for i in range(len(infos)):
        info = infos[i]
        start = max(info.oldest, info.events - memory.events)
        while start < info.events and decode(log[start, info.row])[5] <= info.turn - memory.turns:
            start += 1
        if start > info.oldest:
            info.oldest = start
            _learn_again(log, info)


@kernel
def apply_model(log: Ints, infos: InfoStates, memory: Memory) -> None:
    """Replace table knowledge of each viewer's opponents with what it recalls under a model."""
    lists = on_stack(FACT_LIST, 1)
    facts, cells = pack(lists, 0), lists[0]
    for start in range(0, len(infos), LANES):
        part = infos[start : start + LANES]
        facts.players, facts.book_size = narrow(part[0].players), narrow(part[0].book_size)
        for game in range(LANES):
            info = part[min(game, len(part) - 1)]
            cells.game_key[game], cells.column[game] = info.game_key, info.row
            cells.chair[game], cells.turn[game] = info.chair, info.turn
            cells.events[game] = info.events * (game < len(part))
        clear(facts)
        read_on(lists, log, memory)
        for game in range(len(part)):
            copy_recalled(facts, game, part[game])


@kernel
def keep_events(log: Ints, infos: InfoStates, keep: NDArray[np.bool_], kept_log: Ints) -> None:
    """Move information states to another log, which lacks the visible events that are not kept."""
    for i in range(len(infos)):
        info = infos[i]
        for at in range(info.events):
            word = log[at, info.row]
            is_kept = at < info.oldest or keep[i, at - info.oldest]
            kept_log[at, i] = word if is_kept else blanked(word)
        info.row = i
        _learn_again(kept_log, info)


@inline
def _learn_again(log: Ints, info: InfoState) -> None:
    """Work out an information state's table knowledge anew from its visible log."""
    for seat in range(info.players):
        info.holds[seat], info.lacks[seat] = fold(log, info, chair_of(info, seat))
