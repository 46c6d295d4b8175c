"""From scores to an ask. A bot's best legal asks are marked, and one is picked at random."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, KernelRules, chairs
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, legal_ranks
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.classic.views.per_game import Ask
from gofish_lab.simd.calls import assume, on_stack
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, Lanes, narrow, popcount, where, widen
from gofish_lab.simd.packs import Pack, Rows
from gofish_lab.simd.sets import has, nth, take_lowest
from gofish_lab.simd.streams import below

Marks = NDArray[np.int16]  # (chairs, games): the ranks for which it is best to ask each chair


def blank_marks(players: int, games: int) -> Marks:
    """Return empty marks for some games, rounded up to whole packs."""
    return np.zeros((players, -(-games // LANES) * LANES), np.int16)


def marker(score_of: Callable[[Any, int, int], float]) -> Callable[[InfoState, Any, Marks], None]:
    """Return an inline function to mark a game's best asks by `score_of(given, target, rank)`."""

    @inline
    def mark(info: InfoState, given: Any, marks: Marks) -> None:
        players, best = info.players, -np.inf
        tops, equals = on_stack(np.float64, MAX_PLAYERS), on_stack(np.int64, MAX_PLAYERS)
        for target in range(1, players):
            ranks, level = legal_ranks(info, target), 0
            while ranks:
                rank, ranks = take_lowest(ranks)
                assume(rank < RANKS)
                score = np.float64(score_of(given, target, rank))
                level = where(score > best, 0, level) | (score >= best) << rank
                best = score if score > best else best
            tops[target], equals[target] = best, level
        chair, row = np.int64(info.chair), np.uint64(info.row)
        marks[np.uint64(chair), row] = 0
        for target in range(1, players):
            chair = where(chair + 1 == players, 0, chair + 1)
            marks[np.uint64(chair), row] = equals[target] * (tops[target] >= best)

    return mark


@inline
def _look_up(scores: NDArray[Any], target: int, rank: int) -> float:
    """Return one ask's score from a (players, 13) array."""
    return scores[target, rank]


mark_by_scores = marker(_look_up)


@kernel
def mark_best(infos: InfoStates, scores: NDArray[Any], marks: Marks) -> None:
    """Mark each game's best legal asks, from scores of shape (games, players, 13)."""
    for i in range(len(infos)):
        mark_by_scores(infos[i], scores[i], marks)


@inline
def pick_ask(t: Pack, best: Rows, rules: KernelRules) -> tuple[Lanes, Lanes]:
    """Pick one of the best asks, counting them clockwise from the mover and then by rank."""
    total = before_mover = narrow(0)
    for chair in chairs(rules):
        before_mover = where(has(t.mover, chair), total, before_mover)
        total += popcount(best[chair])
    index = before_mover + narrow(below(t.luck, widen(total)))
    index = where(index >= total, index - total, index)
    target = ranks = skipped = seen = narrow(0)
    for chair in chairs(rules):
        reached = seen <= index
        target, ranks = where(reached, 1 << chair, target), where(reached, best[chair], ranks)
        skipped = where(reached, seen, skipped)
        seen += popcount(best[chair])
    return where(total != 0, target, 0), where(total != 0, nth(ranks, index - skipped), 0)


def picked_ask(view: View, scores: NDArray[np.float64]) -> Ask:
    """Return the ask that `pick_ask` would make, in a view of one game."""
    if not len(legal := np.flatnonzero(view.legal)):
        raise UsageError("there is no ask to make, as it is not this player's turn")
    equals = legal[scores.flat[legal] == scores.flat[legal].max()]
    index = below(info_of(view)["luck"][0], np.uint64(len(equals)))
    return divmod(int(equals[index]), RANKS)
