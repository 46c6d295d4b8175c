"""The kernel that plays a policy of version 2, and shows a trainer what it weighed."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import gofish_lab.classic.bots.learned.extra_features as extra_features
from gofish_lab.classic.bots.choosing import Marks, blank_marks, mark_by_scores
from gofish_lab.classic.bots.learned.feature_names import (
    EXTRA,
    EXTRA_OF_ASK,
    EXTRA_OF_RANK,
    EXTRA_OF_TARGET,
    FEATURES,
    OF_ASK,
    OF_RANK,
    OF_TARGET,
)
from gofish_lab.classic.bots.learned.features import describe_ranks, describe_target
from gofish_lab.classic.bots.learned.network import FIRST_UNITS, Network, Weights, flat
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, KernelRules
from gofish_lab.classic.knowledge.deduction import MOST
from gofish_lab.classic.knowledge.hands import CardTracker, fetch_ahead
from gofish_lab.classic.knowledge.info_state import InfoState, legal_ranks
from gofish_lab.classic.views.arrays import uniform
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs, PackedView, packed
from gofish_lab.simd.calls import on_stack, short_loop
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
from gofish_lab.simd.jit import HAS_AVX_512, inline, kernel
from gofish_lab.simd.sets import take_lowest

_Sums: TypeAlias = tuple[Floats, Floats, Floats, Floats]  # of one layer, for one ask

# The kernel's data is rows of 16. These are the rows at which the parts after the first start.
_FIRST_BIAS = 4 * FEATURES
_SECOND = _FIRST_BIAS + 4
_SECOND_BIAS = _SECOND + 2 * FIRST_UNITS
_OUTPUT = _SECOND_BIAS + 2
_TEMPERATURE = _OUTPUT + 2
_NOTES = _TEMPERATURE + 1  # Only a trainer's data has rows from here on.

# A note on an ask is its features, and then these.
GAME, CHANCE, IS_CHOSEN = range(FEATURES, FEATURES + 3)
NOTE_ROWS = -(-(FEATURES + 3) // WIDTH)
UNLIKELY = 0.004  # An ask with less chance gets no note, unless it is chosen.

_MOST_ASKS = MAX_PLAYERS * RANKS
_ASKS_AT_ONCE = 2 if HAS_AVX_512 else 1  # as many as have room in the registers
_STREAM = np.uint64(2**62)  # a stream of `view.random`, far from any that a calling bot uses


class Scored(NamedTuple):
    """A policy's scores for a batch of games, and its notes for a trainer."""

    scores: NDArray[np.float64]  # (games, players, 13), and -inf for an ask not worth weighing
    notes: Weights  # a row for each likely ask, game by game


def data_of(network: Network, *, notes: int = 0) -> FloatRows:
    """Return a network as the kernel's data, with room for so many notes.

    Notes are written only at a temperature above 0.
    """
    data = float_rows(_NOTES + notes * NOTE_ROWS)
    data[:_TEMPERATURE] = flat(network.widened()).reshape(-1, WIDTH)
    data[_TEMPERATURE] = network.temperature
    return data


def score_asks(data: FloatRows, view: View) -> Scored:
    """Score every ask of a view. The notes last until the next call with the same data."""
    notes = data[_NOTES:].reshape(-1, NOTE_ROWS * WIDTH)
    assert not 0 < len(notes) < len(view) * (view.players - 1) * RANKS
    scores = np.full((len(view), view.players, RANKS), -np.inf)
    marks = blank_marks(view.players, view.batch_size)
    return Scored(scores, notes[: score_packed(packed(view, Needs.BELIEFS), data, scores, marks)])


@kernel
def score_packed(
    view: PackedView, data: FloatRows, scores: NDArray[np.float64], marks: Marks
) -> int:
    """Score each legal ask with the network, mark the best, and return the number of notes.

    The scores are written out only if there is room for them.
    """
    scratch = on_stack(np.float64, MAX_PLAYERS, RANKS)
    features = on_stack(np.float32, MAX_PLAYERS, FEATURES, WIDTH)  # shared, and then by target
    asks = on_stack(np.uint8, _MOST_ASKS, 2)
    hidden = on_stack(np.float32, _MOST_ASKS, 4, WIDTH)
    outputs = on_stack(np.float64, _MOST_ASKS)
    notes = 0
    for i in range(len(view.infos)):
        info = view.infos[i]
        belief = view.beliefs[i]
        found = scores[i] if len(scores) else scratch
        fetch_ahead(view.tracker, view.infos, i + 1)
        _describe(view.tracker, info, view.rules, belief, features)
        count = _list_asks(info, belief, asks, found)
        _first_layer(info, data, features, asks[:count], hidden)
        for n in range(0, count, _ASKS_AT_ONCE):
            _finish(hidden[n:], data, outputs[n:])
        for n in range(count):
            short_loop()
            found[asks[n, 0], asks[n, 1]] = outputs[n]
        if data[_TEMPERATURE, 0] > 0:
            notes += _sample(info, i, found, features, data, notes)
        mark_by_scores(info, found, marks)
    return notes


@inline
def _describe(
    tracker: CardTracker, info: InfoState, rules: KernelRules, belief: FloatRows, out: FloatRows
) -> None:
    """Write all the features of a position: those that its asks share, and each target's."""
    describe_ranks(tracker, info, rules, belief, out[0])
    extra_features.describe_position(tracker, info, rules, belief, out[0])
    odds = extra_features.describe_each_rank(tracker, info, belief, out[0])
    for seat in range(1, info.players):
        describe_target(tracker, info, seat, belief, out[seat])
        extra_features.describe_asks(tracker, info, seat, belief, odds, out[seat])


@inline
def _list_asks(
    info: InfoState, belief: FloatRows, asks: NDArray[np.uint8], scores: NDArray[np.float64]
) -> int:
    """List the target and rank of each ask worth weighing, and count them. The rest score -inf."""
    count = 0
    for seat in range(1, info.players):
        ranks = legal_ranks(info, seat)
        while ranks:
            rank, ranks = take_lowest(ranks)
            scores[seat, rank] = -np.inf
            asks[count, 0] = seat
            asks[count, 1] = rank
            # With the pond dry a sure miss changes nothing, so two such bots could loop.
            count += (info.pond > 0) | (belief[seat, MOST, rank] > 0)
    return count


@inline
def _first_layer(
    info: InfoState, data: FloatRows, features: FloatRows, asks: NDArray[np.uint8], out: FloatRows
) -> None:
    """Write each ask's first hidden layer. What asks have in common is added up only once."""
    of_rank = on_stack(np.float32, RANKS, 4, WIDTH)
    of_target = on_stack(np.float32, MAX_PLAYERS, 4, WIDTH)
    shared = features[0]
    nothing = spread(0), spread(0), spread(0), spread(0)
    position = _add(_rows(data, _FIRST_BIAS), data, shared, 0, 0, OF_RANK)
    position = _add(position, data, shared, 0, EXTRA, EXTRA_OF_RANK)
    for seat in range(1, info.players):
        sums = _add(nothing, data, features[seat], 0, OF_TARGET, OF_ASK)
        sums = _add(sums, data, features[seat], 0, EXTRA_OF_TARGET, EXTRA_OF_ASK)
        _put_rows(of_target[seat], sums)
    ranks = int(info.ones | info.twos)
    while ranks:
        rank, ranks = take_lowest(ranks)
        sums = _add(position, data, shared, rank, OF_RANK, OF_TARGET)
        sums = _add(sums, data, shared, rank, EXTRA_OF_RANK, EXTRA_OF_TARGET)
        _put_rows(of_rank[rank], sums)
    for n in range(len(asks)):
        seat = asks[n, 0]
        rank = asks[n, 1]
        a, b, c, d = _rows(of_target[seat], 0)
        e, f, g, h = _rows(of_rank[rank], 0)
        sums = _add((a + e, b + f, c + g, d + h), data, features[seat], rank, OF_ASK, EXTRA)
        sums = _add(sums, data, features[seat], rank, EXTRA_OF_ASK, FEATURES)
        for row, value in enumerate(sums):
            put(out, (n, row), greater(value, 0))
    _put_rows(out[len(asks)], nothing)  # to make up a pair


@inline
def _rows(rows: FloatRows, at: int) -> _Sums:
    """Return the four rows that start at an index."""
    return get(rows, at), get(rows, at + 1), get(rows, at + 2), get(rows, at + 3)


@inline
def _put_rows(rows: FloatRows, sums: _Sums) -> None:
    """Write a layer's sums into four rows."""
    for n, value in enumerate(sums):
        put(rows, n, value)


@inline
def _add(sums: _Sums, data: FloatRows, features: FloatRows, rank: int, at: int, end: int) -> _Sums:
    """Add the features from `at` to `end`, for one rank, to the first layer's sums."""
    a, b, c, d = sums
    for n in range(at, end):
        a = multiply_add(get(data, 4 * n), features[n, rank], a)
        b = multiply_add(get(data, 4 * n + 1), features[n, rank], b)
        c = multiply_add(get(data, 4 * n + 2), features[n, rank], c)
        d = multiply_add(get(data, 4 * n + 3), features[n, rank], d)
    return a, b, c, d


@inline
def _finish(hidden: FloatRows, data: FloatRows, scores: NDArray[np.float64]) -> None:
    """Write the scores that follow from the first hidden layers of `_ASKS_AT_ONCE` asks.

    Each second layer is added up in four sums, and the processor can overlap them all.
    """
    sums = on_stack(np.float32, _ASKS_AT_ONCE, 4, WIDTH)
    bias = get(data, _SECOND_BIAS), get(data, _SECOND_BIAS + 1), spread(0), spread(0)
    for ask in range(_ASKS_AT_ONCE):
        _put_rows(sums[ask], bias)
    for row in range(4):
        for n in range(0, WIDTH, 2):
            weights = _rows(data, _SECOND + 2 * (row * WIDTH + n))
            for ask in range(_ASKS_AT_ONCE):
                a, b, c, d = _rows(sums[ask], 0)
                a = multiply_add(weights[0], hidden[ask, row, n], a)
                b = multiply_add(weights[1], hidden[ask, row, n], b)
                c = multiply_add(weights[2], hidden[ask, row, n + 1], c)
                d = multiply_add(weights[3], hidden[ask, row, n + 1], d)
                _put_rows(sums[ask], (a, b, c, d))
    for ask in range(_ASKS_AT_ONCE):
        a, b, c, d = _rows(sums[ask], 0)
        left, right = greater(a + c, 0), greater(b + d, 0)
        scores[ask] = total(left * get(data, _OUTPUT) + right * get(data, _OUTPUT + 1))


@inline
def _sample(
    info: InfoState,
    game: int,
    scores: NDArray[np.float64],
    features: FloatRows,
    data: FloatRows,
    first_note: int,
) -> int:
    """Add Gumbel noise to the scores, so that the best is a draw from the softmax.

    If the data has room, also write a note on each likely ask. Returns the number of notes.

    The noise is rounded to single precision, which hides how a machine works out logarithms.
    """
    temperature = data[_TEMPERATURE, 0]
    asks, plain = on_stack(np.int64, _MOST_ASKS), on_stack(np.float64, _MOST_ASKS)
    count = 0
    chosen = 0
    best = -np.inf  # the highest score with its noise
    top = -np.inf  # the highest logit
    for seat in range(1, info.players):
        ranks = legal_ranks(info, seat)
        while ranks:
            rank, ranks = take_lowest(ranks)
            luck = uniform(info.luck, _STREAM, np.uint64(seat * RANKS + rank))
            asks[count], plain[count] = seat * RANKS + rank, scores[seat, rank] / temperature
            scores[seat, rank] += temperature * np.float32(-math.log(-math.log(luck + 1e-300)))
            if scores[seat, rank] > best:
                chosen, best = count, scores[seat, rank]
            top, count = max(top, plain[count]), count + 1
    if len(data) == _NOTES:
        return 0
    whole, written = 0.0, 0
    for n in range(count):
        plain[n] = math.exp(plain[n] - top)
        whole += plain[n]
    for n in range(count):
        if n == chosen or plain[n] > UNLIKELY * whole:
            note = data[_NOTES + (first_note + written) * NOTE_ROWS :]
            seat, rank = asks[n] // RANKS, asks[n] % RANKS
            _copy(features[0], rank, note, 0, OF_TARGET)
            _copy(features[seat], rank, note, OF_TARGET, EXTRA)
            _copy(features[0], rank, note, EXTRA, EXTRA_OF_TARGET)
            _copy(features[seat], rank, note, EXTRA_OF_TARGET, FEATURES)
            note[GAME // WIDTH, GAME % WIDTH] = game
            note[CHANCE // WIDTH, CHANCE % WIDTH] = plain[n] / whole
            note[IS_CHOSEN // WIDTH, IS_CHOSEN % WIDTH] = n == chosen
            written += 1
    return written


@inline
def _copy(features: FloatRows, rank: int, note: FloatRows, at: int, end: int) -> None:
    """Copy the features from `at` to `end`, for one rank, into a note."""
    for n in range(at, end):
        note[n // WIDTH, n % WIDTH] = features[n, rank]
