"""From scores to an ask. A bot's best legal asks are marked, and one is picked at random."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import RANKS, KernelRules, chairs, other_seats
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.classic.views.per_game import Ask
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, Lanes, narrow, popcount, where, widen
from gofish_lab.simd.maxima import higher, highest, places_of, row_at
from gofish_lab.simd.packs import Pack, Rows
from gofish_lab.simd.sets import has, nth, take_lowest
from gofish_lab.simd.streams import below

Marks = NDArray[np.int16]  # (chairs, games): the ranks for which it is best to ask each chair


def blank_marks(players: int, games: int) -> Marks:
    """Return empty marks for some games, rounded up to whole packs."""
    return np.zeros((players, -(-games // LANES) * LANES), np.int16)


@inline
def mark_by_scores(info: InfoState, scores: NDArray[Any], marks: Marks) -> None:
    """Mark one game's best legal asks, from (players, 13) scores whose rows are contiguous."""
    players = info.players
    targets = info.targets
    held = np.int64(info.ones | info.twos)
    target, others = take_lowest(where(targets != 0, targets, 1))  # None, if it is not to move.
    tops = row_at(scores, target, RANKS)
    while others:
        target, others = take_lowest(others)
        tops = higher(tops, row_at(scores, target, RANKS))
    best = highest(tops, held)
    chair = np.int64(info.chair)
    game = np.uint64(info.row)
    marks[np.uint64(chair), game] = 0
    for seat in other_seats(players):
        chair = where(chair + 1 == players, 0, chair + 1)
        ranks = places_of(row_at(scores, seat, RANKS), best) & held
        marks[np.uint64(chair), game] = where(targets >> seat & 1 != 0, ranks, 0)


@kernel
def mark_best(infos: InfoStates, scores: NDArray[Any], marks: Marks) -> None:
    """Mark each game's best legal asks, from contiguous scores of shape (games, players, 13)."""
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
