"""The kernel that plays a policy of version 1: 48 features, and layers of 32 and 16."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import Marks, blank_marks, mark_by_scores
from gofish_lab.classic.bots.learned.feature_names import EXTRA, OF_ASK, OF_RANK, OF_TARGET, Feature
from gofish_lab.classic.bots.learned.features import describe_ranks, describe_target
from gofish_lab.classic.bots.learned.network import Network, Weights
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS
from gofish_lab.classic.knowledge.deduction import MOST
from gofish_lab.classic.knowledge.hands import fetch_ahead
from gofish_lab.classic.knowledge.info_state import legal_ranks
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs, PackedView, packed
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import (
    WIDTH,
    FloatRows,
    Floats,
    get,
    greater,
    multiply_add,
    put,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.sets import take_lowest

HIDDEN = 2 * WIDTH

# All the weights are one array of rows of 16. These are the rows at which its parts start.
_FIRST_BIAS = 2 * EXTRA
_SECOND = _FIRST_BIAS + 2
_SECOND_BIAS = _SECOND + HIDDEN
_OUTPUT = _SECOND_BIAS + 1
SHAPE = _OUTPUT + 1, WIDTH


def network_of(weights: Weights) -> Network:
    """Return the network whose weights are one array of version 1."""
    layers = weights[:_SECOND].reshape(-1, HIDDEN), weights[_SECOND:_OUTPUT], weights[_OUTPUT:].T
    return Network(tuple(Feature)[:EXTRA], layers, version=1)


def score_asks(weights: Weights, view: View) -> NDArray[np.float64]:
    """Return the scores as (games, players, 13), with -inf for an ask not worth weighing."""
    scores = np.full((len(view), view.players, RANKS), -np.inf)
    marks = blank_marks(view.players, view.batch_size)
    score_packed(packed(view, Needs.BELIEFS), weights, scores, marks)
    return scores


@kernel
def score_packed(
    view: PackedView, weights: FloatRows, scores: NDArray[np.float64], marks: Marks
) -> None:
    """Score each legal ask with the network, and mark the best."""
    infos, tracker = view.infos, view.tracker
    scratch = on_stack(np.float64, MAX_PLAYERS, RANKS)
    features, hidden = on_stack(np.float32, EXTRA, WIDTH), on_stack(np.float32, 2, WIDTH)
    rank_sums = on_stack(np.float32, HIDDEN, WIDTH)
    nothing = spread(0), spread(0)
    for i in range(len(infos)):
        info = infos[i]
        fetch_ahead(tracker, infos, i + 1)
        belief = view.beliefs[i]
        found = scores[i] if len(scores) else scratch
        describe_ranks(tracker, info, view.rules, belief, features)
        bias = get(weights, _FIRST_BIAS), get(weights, _FIRST_BIAS + 1)
        position = _add_features(bias, weights, features, 0, (0, OF_RANK))
        ranks = int(info.ones | info.twos)
        while ranks:
            rank, ranks = take_lowest(ranks)
            sums = _add_features(position, weights, features, rank, (OF_RANK, OF_TARGET))
            put(rank_sums, 2 * rank, sums[0])
            put(rank_sums, 2 * rank + 1, sums[1])
        for seat in range(1, info.players):
            describe_target(tracker, info, seat, belief, features)
            target = _add_features(nothing, weights, features, 0, (OF_TARGET, OF_ASK))
            ranks = legal_ranks(info, seat)
            while ranks:
                rank, ranks = take_lowest(ranks)
                # With the pond dry a sure miss changes nothing, so two such bots could loop.
                if info.pond == 0 and belief[seat, MOST, rank] == 0:
                    found[seat, rank] = -np.inf
                    continue
                left, right = get(rank_sums, 2 * rank), get(rank_sums, 2 * rank + 1)
                sums = target[0] + left, target[1] + right
                sums = _add_features(sums, weights, features, rank, (OF_ASK, EXTRA))
                found[seat, rank] = _finish(sums, weights, hidden)
        mark_by_scores(info, found, marks)


@inline
def _add_features(
    sums: tuple[Floats, Floats],
    weights: FloatRows,
    features: FloatRows,
    rank: int,
    run: tuple[int, int],
) -> tuple[Floats, Floats]:
    """Return the first layer's sums with a run of features, for one rank, added in."""
    left, right = sums
    for n in range(run[0], run[1]):
        left = multiply_add(get(weights, 2 * n), features[n, rank], left)
        right = multiply_add(get(weights, 2 * n + 1), features[n, rank], right)
    return left, right


@inline
def _finish(sums: tuple[Floats, Floats], weights: FloatRows, hidden: FloatRows) -> float:
    """Return the score that follows from the first layer's sums.

    The second layer is added up in four sums, which the processor can overlap.
    """
    put(hidden, 0, greater(sums[0], 0))
    put(hidden, 1, greater(sums[1], 0))
    a, b, c, d = get(weights, _SECOND_BIAS), spread(0), spread(0), spread(0)
    for n in range(0, WIDTH, 2):
        a = multiply_add(get(weights, _SECOND + n), hidden[0, n], a)
        b = multiply_add(get(weights, _SECOND + n + 1), hidden[0, n + 1], b)
        c = multiply_add(get(weights, _SECOND + WIDTH + n), hidden[1, n], c)
        d = multiply_add(get(weights, _SECOND + WIDTH + n + 1), hidden[1, n + 1], d)
    return total(greater((a + b) + (c + d), 0) * get(weights, _OUTPUT))
