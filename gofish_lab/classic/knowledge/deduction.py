"""From tracked cards and one's own hand to bounds and chances: the second half of deduction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.knowledge.info_state import (
    InfoState,
    InfoStates,
    chair_of,
    deck_ranks,
    laid_books,
    own_hand,
)
from gofish_lab.classic.knowledge.tracking import (
    KNOWN,
    LIKELIHOODS,
    OPEN,
    fetch_ahead,
    proven_of,
    unseen,
)
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import (
    WIDTH,
    FloatRows,
    Floats,
    get,
    greater,
    lesser,
    put,
    put_first,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel

# A belief is (seats, ROWS, 16). The viewer knows its own hand, so the pond takes seat 0.
LEAST, MOST, CHANCE, EXPECTED, _LOW, _HIGH, _SIZE, _SLOTS, ROWS = range(9)
POND = 0

_ROUNDS = 3
_TINY = 1e-4


class Deduction(NamedTuple):
    """Four (games, players, 13) arrays. Seat 0 is the viewer's own hand."""

    least: NDArray[np.int32]  # Proven bounds on the number of cards held.
    most: NDArray[np.int32]
    chance: NDArray[np.float32]  # Of holding any. It is 0 or 1 only where that is proven.
    expected: NDArray[np.float32]


def deduce(tracked: FloatRows, infos: InfoStates) -> Deduction:
    games, players = len(infos), tracked.shape[2]
    bounds = np.empty((2, games, players, RANKS), np.int32)
    means = np.empty((2, games, players, WIDTH), np.float32)
    deduce_all(tracked, infos, bounds, means)
    return Deduction(*bounds, *means[..., :RANKS])


@kernel
def deduce_all(tracked: FloatRows, infos: InfoStates, bounds: Ints, means: FloatRows) -> None:
    """Write the arrays of a `Deduction`: the first two in `bounds`, and the rest in `means`."""
    belief = on_stack(np.float32, MAX_PLAYERS, ROWS, WIDTH)
    for i in range(len(infos)):
        fetch_ahead(tracked, infos, i + 1)
        compute_belief(tracked, infos[i], belief)
        hand = own_hand(infos[i])
        for row in range(4):
            put(belief, (0, row), lesser(hand, 1) if row == CHANCE else hand)
        for seat in range(infos[i].players):
            for row in range(2):
                put_first(bounds, (row, i, seat), get(belief, (seat, LEAST + row)), RANKS)
                put(means, (row, i, seat), get(belief, (seat, CHANCE + row)))


@inline
def unlocated(tracked: FloatRows, info: InfoState) -> Floats:
    """The cards of each rank that are in the pond or unseen in an opponent's hand."""
    players, left = tracked.shape[2], 4 * deck_ranks(info) - own_hand(info)
    for seat in range(players):
        left -= info.book_size * laid_books(info, seat)
        if seat:
            left -= proven_of(tracked, info, seat)
    return left


@inline
def compute_belief(tracked: FloatRows, info: InfoState, belief: FloatRows) -> None:
    """Fill in a belief from an information state."""
    players, game, left = info.players, info.row, unlocated(tracked, info)
    put(belief, (POND, LEAST), 0)
    put(belief, (POND, _HIGH), left)
    put(belief, (POND, _SIZE), info.pond)
    put(belief, (POND, _SLOTS), info.pond)
    put(belief, (POND, EXPECTED), left * (info.pond / (total(left) + _TINY)))
    for seat in range(1, players):
        chair = chair_of(info, seat)
        known = get(tracked, (KNOWN, game, chair))
        room = lesser(info.book_size - 1 - known, left)
        put(belief, (seat, LEAST), known)
        put(belief, (seat, _HIGH), lesser(get(tracked, (OPEN, game, chair)), room))
        put(belief, (seat, _SIZE), unseen(tracked, game, chair))
        put(belief, (seat, _SLOTS), get(tracked, (OPEN, game, chair)))
        mean = spread(0)
        for card in range(LIKELIHOODS, LIKELIHOODS + unseen(tracked, game, chair)):
            odds = get(tracked, (card, game, chair)) * left * (room > 0)
            mean += odds * (np.float32(1) / (total(odds) + np.float32(1e-20)))
        put(belief, (seat, EXPECTED), mean)
    left -= _eliminate(belief, players, left)
    _share_out(belief, players, left)
    for seat in range(players):
        low, high = get(belief, (seat, _LOW)), get(belief, (seat, _HIGH))
        least, room = get(belief, (seat, LEAST)) + low, high - low
        mean = lesser(get(belief, (seat, EXPECTED)), room)
        chance = _chance_of_any(mean, get(belief, (seat, _SLOTS)), left)
        chance += (room == 1) * (mean - chance)
        chance = lesser(greater(chance, _TINY), 1 - _TINY) * (room > 0)
        put(belief, (seat, LEAST), least)
        put(belief, (seat, MOST), least + room)
        put(belief, (seat, CHANCE), greater(chance, least > 0))
        put(belief, (seat, EXPECTED), least + mean)


@inline
def _eliminate(belief: FloatRows, players: int, left: Floats) -> Floats:
    """Tighten the bounds until they settle: every card is somewhere, and every hand is full.

    Returns the cards that this locates.
    """
    for seat in range(players):
        put(belief, (seat, _LOW), 0)
    slack = np.float32(-1)
    while True:
        lows = highs = spread(0)
        for seat in range(players):
            low, high = get(belief, (seat, _LOW)), get(belief, (seat, _HIGH))
            size = get(belief, (seat, _SIZE))
            low, high = (
                greater(low, size - total(high) + high),
                lesser(high, size - total(low) + low),
            )
            put(belief, (seat, _LOW), low)
            put(belief, (seat, _HIGH), high)
            lows, highs = lows + low, highs + high
        before, slack = slack, total(highs - lows)
        if slack == before or slack <= 0:
            return lows
        for seat in range(players):
            low, high = get(belief, (seat, _LOW)), get(belief, (seat, _HIGH))
            put(belief, (seat, _LOW), greater(low, left - highs + high))
            put(belief, (seat, _HIGH), lesser(high, left - lows + low))


@inline
def _share_out(belief: FloatRows, players: int, left: Floats) -> None:
    """Spread the remaining cards over their open places, by iterative proportional fitting."""
    for seat in range(players):
        low, high = get(belief, (seat, _LOW)), get(belief, (seat, _HIGH))
        put(belief, (seat, _SIZE), get(belief, (seat, _SIZE)) - total(low))
        put(belief, (seat, EXPECTED), (high > low) * greater(get(belief, (seat, EXPECTED)), 0.002))
    for done in range(_ROUNDS + 1):
        placed = spread(1e-9)
        for seat in range(players):
            placed += get(belief, (seat, EXPECTED))
        scale = left / placed
        for seat in range(players):
            mean = get(belief, (seat, EXPECTED)) * scale
            if done < _ROUNDS:
                mean *= belief[seat, _SIZE, 0] / (total(mean) + np.float32(1e-9))
            put(belief, (seat, EXPECTED), mean)


@inline
def _chance_of_any(mean: Floats, slots: Floats, left: Floats) -> Floats:
    """Treat a hand's open cards as drawn without replacement from a pool that gives this mean."""
    slots = greater(slots, greater(mean, 1))
    ways = missing = spread(1)
    for card in range(4):
        pool = greater(slots * left - card * mean, _TINY)
        ways *= pool
        missing *= greater(pool - slots * mean * (left > card), 0)
    return 1 - missing / ways
