"""From scores to an ask: the best legal one, with ties broken at random."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, chair_of
from gofish_lab.classic.views.batched import View
from gofish_lab.simd.calls import assume, on_stack
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import where
from gofish_lab.simd.sets import take_lowest
from gofish_lab.simd.streams import below

Asks = NDArray[np.int16]  # (2, games): the chair and the rank of each game's ask

_MOST_ASKS = MAX_PLAYERS * RANKS


def spare_asks(view: View) -> Asks:
    """For a kernel to write in, where only its scores are wanted."""
    return np.empty((2, view.batch_size), np.int16)


def chooser(score_of: Callable[[Any, int, int], float]) -> Callable[[InfoState, Any, Asks], None]:
    """An inline function that calls `score_of(given, target, rank)` and writes the best ask.

    Equal asks are counted clockwise from the mover and then by rank, as the memory bots do.
    """

    @inline
    def choose_one(info: InfoState, given: Any, asks: Asks) -> None:
        equals, best, count = on_stack(np.uint8, _MOST_ASKS), -np.inf, 0
        targets, hand = np.int64(info.targets), np.int64(info.ones | info.twos)
        while targets:
            target, targets = take_lowest(targets)
            ranks = hand
            while ranks:
                rank, ranks = take_lowest(ranks)
                assume((rank < RANKS) & (count >= 0))
                score = np.float64(score_of(given, target, rank))
                count = where(score > best, 0, count)
                equals[count] = target << 4 | rank
                count += score >= best
                best = score if score > best else best
        if count:
            ask, row = equals[below(info.luck, np.uint64(count))], np.uint64(info.row)
            asks[0, row], asks[1, row] = chair_of(info, ask >> 4), ask & 15

    return choose_one


@inline
def _look_up(scores: NDArray[Any], target: int, rank: int) -> float:
    return scores[target, rank]


choose_from = chooser(_look_up)


@kernel
def choose(infos: InfoStates, scores: NDArray[Any], asks: Asks) -> None:
    for i in range(len(infos)):
        choose_from(infos[i], scores[i], asks)
