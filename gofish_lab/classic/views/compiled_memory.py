"""`knowledge` with limits, inside a compiled bot.

Its error messages are short, since Python replays a failed decision and gives the full one.
"""

import math
from typing import Any

import numpy as np
from numba import literal_unroll

from gofish_lab.classic.engine.rules import RANKS, Ints
from gofish_lab.classic.knowledge.forgetting import apply_model, cut_to_window, keep_events
from gofish_lab.classic.knowledge.info_state import InfoStates
from gofish_lab.classic.knowledge.memory import FOREVER, Memory, combined, could_revive
from gofish_lab.classic.views import arrays
from gofish_lab.classic.views.compiled_type import RECALL_KEY, RECALLS
from gofish_lab.classic.views.packed import PackedView
from gofish_lab.simd.calls import call, on_stack
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import LANES


@inline
def check_log(source: PackedView) -> None:
    """Raise if a memory model hides the view's log."""
    if not source.memory.keeps_log:
        raise ValueError(arrays.NO_LOG)


@inline
def checked_memory(
    events: Any, turns: Any, half_life: Any, capacity: Any, attention: Any, facts: Any
) -> Memory:
    """Check the limits that a compiled bot gives, and return them as a `Memory`.

    It is `memory_of(checked_params(...))` in the Python that Numba can compile.
    """
    if half_life is not None and not 0 < half_life < math.inf:
        raise ValueError("half_life must be a number above 0")
    if attention is not None and not 0 <= attention <= 1:
        raise ValueError("attention must be a number from 0 to 1")
    holds, lacks = _kinds(facts)
    return Memory(
        _size(events),
        _size(turns),
        math.inf if half_life is None else float(half_life),
        _size(capacity),
        1.0 if attention is None else float(attention),
        holds,
        lacks,
        # Without `bool`, Numba turns a condition that it can decide into an integer.
        bool(half_life is None and capacity is None and attention is None and facts is None),
    )


@inline
def _kinds(facts: Any) -> tuple[bool, bool]:
    """Check `facts`, and return whether it keeps holds, and whether it keeps lacks."""
    if facts is None:
        return True, True
    holds, lacks = facts == "holds", facts == "lacks"
    if not (holds or lacks or facts == "both"):
        raise ValueError("facts must be 'holds', 'lacks' or 'both'")
    return not lacks, not holds


@inline
def _size(size: Any) -> int:
    """Check a window or a capacity, and return it with `FOREVER` for no limit."""
    if size is None:
        return FOREVER
    if not (size >= 0 and size == int(size)):
        raise ValueError("a window or a capacity must be a whole number, from 0")
    return min(int(size), FOREVER)


@inline
def knowledge_under(source: PackedView, memo: Any, memory: Memory, keep: Any) -> Ints:
    """Return one game's (players, 13) knowledge under one more limit, and any `keep`."""
    memory = combined(source.memory, memory)
    log = source.tracker.log
    game = memo.game
    if could_revive(source.memory, memory):
        raise ValueError(arrays.NO_REVIVING)
    if keep is None and not memory.keeps_log:
        return _recalled(source, memo, memory)
    infos = source.infos[game : game + 1].copy()
    if keep is not None:
        check_log(source)
        log = _keeping(log, infos, np.asarray(keep))
    known = np.empty((1, infos[0].players, RANKS), np.int32)
    _write(log, infos, memory, known)
    return known[0]


@inline
def _keeping(log: Ints, infos: InfoStates, keep: np.ndarray) -> Ints:
    """Return a copy of one game's log without the events that are not kept.

    The information state is changed to match.
    """
    if keep.shape != (infos[0].events - infos[0].oldest,) or not _is_truth(keep):
        raise ValueError("keep needs True or False for each event of the log")
    kept_log = np.empty((infos[0].events, 1), np.int32)
    call(keep_events, log, infos, keep.astype(np.bool_).reshape(1, len(keep)), kept_log)
    return kept_log


@inline
def _is_truth(keep: np.ndarray) -> bool:
    """Return whether an array's type is boolean."""
    return isinstance(keep.dtype.type(0), bool)


@inline
def _recalled(source: PackedView, memo: Any, memory: Memory) -> Ints:
    """Return one game's (players, 13) knowledge under a memory model.

    A model costs as much for one game as for a pack, so the memo keeps a few packs' answers.
    """
    start, game = memo.game // LANES * LANES, memo.game % LANES
    key, n = on_stack(np.float64, RECALL_KEY), 0
    key[-1] = start
    for limit in literal_unroll(memory):
        key[n] = limit
        n += 1  # noqa: SIM113 - Numba cannot unroll an `enumerate`
    for slot in range(min(memo.recalls, RECALLS)):
        if _is_same(memo.recall_keys[slot], key):
            break
    else:
        slot = memo.recalls % RECALLS
        memo.recalls += 1
        for n, value in enumerate(key):
            memo.recall_keys[slot, n] = value
        infos = source.infos[start : start + LANES].copy()
        _write(source.tracker.log, infos, memory, memo.recalled[slot])
    return memo.recalled[slot, game, : source.rules.players].copy()


@inline
def _is_same(row: np.ndarray, key: np.ndarray) -> bool:
    """Return whether two keys of the memo's answers are equal."""
    is_same = True
    for n, value in enumerate(key):
        is_same &= row[n] == value
    return is_same


@inline
def _write(log: Ints, infos: InfoStates, memory: Memory, known: Ints) -> None:
    """Apply a memory limit to information states, and write their knowledge into `known`."""
    call(cut_to_window, log, infos, memory)
    if not memory.keeps_log:
        call(apply_model, log, infos, memory)
    call(arrays.write_knowledge, infos, known)
