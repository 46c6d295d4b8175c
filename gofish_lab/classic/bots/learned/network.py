"""A small network that scores one ask at a time: 48 features, ReLU layers of 32 and 16, a score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.learned.feature_names import FEATURES, OF_ASK, OF_RANK, OF_TARGET
from gofish_lab.classic.bots.learned.features import Switches, describe_ranks, describe_target
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.knowledge.deduction import MOST, ROWS, believe
from gofish_lab.classic.knowledge.info_state import InfoState
from gofish_lab.classic.knowledge.tracking import fetch_ahead
from gofish_lab.classic.views.batched import View, info_of, tracked_cards
from gofish_lab.simd.floats import (
    WIDTH,
    FloatRows,
    Floats,
    float_rows,
    get,
    greater,
    multiply_add,
    put,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import popcount

HIDDEN = 2 * WIDTH

# All the weights are one array of rows of 16. These are the rows at which its parts start.
_FIRST_BIAS = 2 * FEATURES
_SECOND = _FIRST_BIAS + 2
_SECOND_BIAS = _SECOND + HIDDEN
_OUTPUT = _SECOND_BIAS + 1
SHAPE = _OUTPUT + 1, WIDTH

Weights = NDArray[np.float32]


class Layers(NamedTuple):
    """Views of the parts of the weights. A bias on the output would change no choice."""

    first: Weights  # (FEATURES, 32)
    first_bias: Weights
    second: Weights  # (32, 16)
    second_bias: Weights
    output: Weights

    @classmethod
    def of(cls, weights: Weights) -> "Layers":
        first = weights[:_SECOND].reshape(-1, HIDDEN)
        return cls(first[:-1], first[-1], weights[_SECOND:_SECOND_BIAS], *weights[_SECOND_BIAS:])


class Scored(NamedTuple):
    scores: NDArray[np.float64]  # (games, players, 13), and -inf for an ask not worth weighing
    features: NDArray[np.float32]  # (asks weighed, FEATURES) in that order, if they were kept


def score_asks(weights: Weights, view: View, *, keep_features: bool = False) -> Scored:
    info, players = info_of(view), view.players
    rows = float_rows(len(weights))
    rows[:] = weights
    scores = np.full((len(view), players, RANKS), -np.inf)
    kept = np.empty((keep_features * int(np.bitwise_count(info.legal).sum()), FEATURES), "f4")
    scratch = float_rows(players, ROWS), float_rows(FEATURES), float_rows(2 * RANKS), float_rows(2)
    count = _score(tracked_cards(view), info, Switches.of(view.rules), rows, *scratch, scores, kept)
    return Scored(scores, kept[:count])


@kernel
def _score(
    tracked: FloatRows,
    info: InfoState,
    rules: Switches,
    weights: FloatRows,
    belief: FloatRows,
    features: FloatRows,
    rank_sums: FloatRows,
    hidden: FloatRows,
    scores: NDArray[np.float64],
    kept: NDArray[np.float32],
) -> int:
    count, nothing = 0, (spread(0), spread(0))
    for i in range(len(scores)):
        fetch_ahead(tracked, info, i + 1)
        believe(tracked, info, i, rules.book_size, belief)
        describe_ranks(tracked, info, i, rules, belief, features)
        bias = get(weights, _FIRST_BIAS), get(weights, _FIRST_BIAS + 1)
        position = _add_features(bias, weights, features, 0, (0, OF_RANK))
        ranks = int(info.ones[i] | info.twos[i])
        while ranks:
            rank, ranks = _take_lowest(ranks)
            sums = _add_features(position, weights, features, rank, (OF_RANK, OF_TARGET))
            put(rank_sums, 2 * rank, sums[0])
            put(rank_sums, 2 * rank + 1, sums[1])
        for seat in range(1, len(belief)):
            describe_target(tracked, info, i, seat, belief, features)
            target = _add_features(nothing, weights, features, 0, (OF_TARGET, OF_ASK))
            ranks = int(info.legal[i, seat])
            while ranks:
                rank, ranks = _take_lowest(ranks)
                # With the pond dry a sure miss changes nothing, so two such bots could loop.
                if info.pond[i] == 0 and belief[seat, MOST, rank] == 0:
                    continue
                sums = (
                    target[0] + get(rank_sums, 2 * rank),
                    target[1] + get(rank_sums, 2 * rank + 1),
                )
                sums = _add_features(sums, weights, features, rank, (OF_ASK, FEATURES))
                scores[i, seat, rank] = _finish(sums, weights, hidden)
                if len(kept):
                    for feature in range(FEATURES):
                        kept[count, feature] = features[feature, rank]
                count += 1
    return count


@inline
def _take_lowest(members: int) -> tuple[int, int]:
    return popcount((members & -members) - 1), members & (members - 1)


@inline
def _add_features(
    sums: tuple[Floats, Floats],
    weights: FloatRows,
    features: FloatRows,
    rank: int,
    run: tuple[int, int],
) -> tuple[Floats, Floats]:
    left, right = sums
    for n in range(run[0], run[1]):
        left = multiply_add(get(weights, 2 * n), features[n, rank], left)
        right = multiply_add(get(weights, 2 * n + 1), features[n, rank], right)
    return left, right


@inline
def _finish(sums: tuple[Floats, Floats], weights: FloatRows, hidden: FloatRows) -> float:
    """From the first layer's sums to the score, in four sums that the processor can overlap."""
    put(hidden, 0, greater(sums[0], 0))
    put(hidden, 1, greater(sums[1], 0))
    a, b, c, d = get(weights, _SECOND_BIAS), spread(0), spread(0), spread(0)
    for n in range(0, WIDTH, 2):
        a = multiply_add(get(weights, _SECOND + n), hidden[0, n], a)
        b = multiply_add(get(weights, _SECOND + n + 1), hidden[0, n + 1], b)
        c = multiply_add(get(weights, _SECOND + WIDTH + n), hidden[1, n], c)
        d = multiply_add(get(weights, _SECOND + WIDTH + n + 1), hidden[1, n + 1], d)
    return total(greater((a + b) + (c + d), 0) * get(weights, _OUTPUT))
