"""From tracked cards and one's own hand to bounds and chances: the second half of deduction.

Kernels work on a belief, an array of shape (seats, ROWS, 16). Its first four rows are the fields of
`Deduction`. The viewer knows its own hand, so the pond takes seat 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import gofish_lab.classic.knowledge.info_state as info_state
import gofish_lab.classic.knowledge.tracking as tracking
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates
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

LEAST, MOST, CHANCE, EXPECTED, _LOW, _HIGH, _SIZE, _SLOTS, ROWS = range(9)
POND = 0

_ROUNDS = 3
_TINY = 1e-4


class Deduction(NamedTuple):
    """What the log and the viewer's hand imply about every hand, as `view.deduction()` gives it.

    Each field is a read-only array of shape (games, players, 13), or (players, 13) from the view of
    one game. Seat 0 is the viewer's own hand, which is known exactly.

    Attributes
    ----------
    least : ndarray of int32
        The fewest cards of the rank that the seat can hold. It is a proven bound.
    most : ndarray of int32
        The most cards of the rank that the seat can hold. It is a proven bound.
    chance : ndarray of float32
        The estimated chance that the seat holds any. It is 0 or 1 only where that is proven.
    expected : ndarray of float32
        The estimated number of cards of the rank that the seat holds.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> found = gl.replay("sharp").view(5).deduction()
    >>> found.least[0, 1].tolist()  # Seat 1 has two fours, two sevens and an eight, at least.
    [0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 0, 0, 0]
    """

    least: NDArray[np.int32]
    most: NDArray[np.int32]
    chance: NDArray[np.float32]
    expected: NDArray[np.float32]


def deduce(tracked: FloatRows, infos: InfoStates) -> Deduction:
    """Return the deduction for some information states, whose tracked cards are up to date."""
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
        tracking.fetch_ahead(tracked, infos, i + 1)
        compute_belief(tracked, infos[i], belief)
        hand = info_state.own_hand(infos[i])
        for row in range(4):
            put(belief, (0, row), lesser(hand, 1) if row == CHANCE else hand)
        for seat in range(infos[i].players):
            for row in range(2):
                put_first(bounds, (row, i, seat), get(belief, (seat, LEAST + row)), RANKS)
                put(means, (row, i, seat), get(belief, (seat, CHANCE + row)))


@inline
def unlocated(tracked: FloatRows, info: InfoState) -> Floats:
    """Return the cards of each rank that are in the pond or unseen in an opponent's hand."""
    players, left = tracked.shape[2], 4 * info_state.deck_ranks(info) - info_state.own_hand(info)
    for seat in range(players):
        left -= info.book_size * info_state.laid_books(info, seat)
        if seat:
            left -= tracking.proven_of(tracked, info, seat)
    return left


@inline
def compute_belief(tracked: FloatRows, info: InfoState, belief: FloatRows) -> None:
    """Fill in a belief from an information state."""
    players, game = info.players, info.row
    left = unlocated(tracked, info)
    put(belief, (POND, LEAST), 0)
    put(belief, (POND, _HIGH), left)
    put(belief, (POND, _SIZE), info.pond)
    put(belief, (POND, _SLOTS), info.pond)
    put(belief, (POND, EXPECTED), left * (info.pond / (total(left) + _TINY)))
    for seat in range(1, players):
        chair = info_state.chair_of(info, seat)
        known = get(tracked, (tracking.KNOWN, game, chair))
        unseen = tracking.unseen(tracked, game, chair)
        room = lesser(info.book_size - 1 - known, left)
        put(belief, (seat, LEAST), known)
        put(belief, (seat, _HIGH), lesser(get(tracked, (tracking.OPEN, game, chair)), room))
        put(belief, (seat, _SIZE), unseen)
        put(belief, (seat, _SLOTS), get(tracked, (tracking.OPEN, game, chair)))
        mean = spread(0)
        for card in range(tracking.LIKELIHOODS, tracking.LIKELIHOODS + unseen):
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
    """Spread the remaining cards over the open slots, by iterative proportional fitting."""
    for seat in range(players):
        low, high = get(belief, (seat, _LOW)), get(belief, (seat, _HIGH))
        put(belief, (seat, _SIZE), get(belief, (seat, _SIZE)) - total(low))
        put(belief, (seat, EXPECTED), (high > low) * greater(get(belief, (seat, EXPECTED)), 0.002))
    for done in range(_ROUNDS + 1):
        assigned = spread(1e-9)
        for seat in range(players):
            assigned += get(belief, (seat, EXPECTED))
        scale = left / assigned
        for seat in range(players):
            mean = get(belief, (seat, EXPECTED)) * scale
            if done < _ROUNDS:
                mean *= belief[seat, _SIZE, 0] / (total(mean) + np.float32(1e-9))
            put(belief, (seat, EXPECTED), mean)


@inline
def _chance_of_any(mean: Floats, slots: Floats, left: Floats) -> Floats:
    """Return the chance that a hand has any card of each rank, given the expected number.

    The hand's open cards are taken to be drawn without replacement from a pool that gives this
    mean.
    """
    slots = greater(slots, greater(mean, 1))
    ways = missing = spread(1)
    for card in range(4):
        pool = greater(slots * left - card * mean, _TINY)
        ways *= pool
        missing *= greater(pool - slots * mean * (left > card), 0)
    return 1 - missing / ways
