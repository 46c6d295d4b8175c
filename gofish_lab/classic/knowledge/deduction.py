"""From tracked cards and one's own hand to bounds and chances: the second half of deduction.

A belief is an array of shape (seats, 4, 16), whose rows are the fields of `Deduction`. The viewer
knows its own hand, so the pond takes seat 0.

Within one game each step waits for the last, so every step is taken for several games in turn,
which the processor can overlap.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import gofish_lab.classic.knowledge.info_state as info_state
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints, other_seats, seats
from gofish_lab.classic.knowledge.hands import (
    CardTracker,
    fetch_ahead,
    hand_at,
    known_cards,
    likelihood,
    open_cards,
)
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates
from gofish_lab.simd.calls import on_stack, short_loop
from gofish_lab.simd.floats import (
    WIDTH,
    FloatRows,
    Floats,
    any_positive,
    get,
    greater,
    lesser,
    put,
    put_first,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.sets import take_lowest

LEAST, MOST, CHANCE, EXPECTED, ROWS = range(5)
POND = 0

# The rows of a seat's working: its known cards; the fewest, the most and the mean number of each
# rank among its unseen cards; how many of those it has; and how many of them may be each rank.
_KNOWN, _LOW, _HIGH, _MEAN, _SIZE, _SLOTS, _WORKING_ROWS = range(7)
_GAMES_AT_ONCE = 8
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


def deduce(tracker: CardTracker, infos: InfoStates) -> Deduction:
    """Return the deduction for some information states, whose tracker is up to date."""
    games, players = len(infos), tracker.hands.shape[1]
    bounds = np.empty((2, games, players, RANKS), np.int32)
    beliefs = beliefs_of(tracker, infos)
    seat_viewers(infos, beliefs, bounds)
    return Deduction(
        bounds[0], bounds[1], beliefs[:, :, CHANCE, :RANKS], beliefs[:, :, EXPECTED, :RANKS]
    )


def beliefs_of(tracker: CardTracker, infos: InfoStates) -> FloatRows:
    """Return the belief of each information state, whose tracker is up to date."""
    beliefs = np.empty((len(infos), tracker.hands.shape[1], ROWS, WIDTH), np.float32)
    write_beliefs(tracker, infos, beliefs)
    return beliefs


@kernel
def seat_viewers(infos: InfoStates, beliefs: FloatRows, bounds: Ints) -> None:
    """Put each viewer's hand in the pond's place, and copy the bounds out as whole numbers."""
    for i in range(len(infos)):
        hand = info_state.own_hand(infos[i])
        for row in range(ROWS):
            put(beliefs, (i, 0, row), lesser(hand, 1) if row == CHANCE else hand)
        for seat in seats(infos[i].players):
            put_first(bounds, (0, i, seat), get(beliefs, (i, seat, LEAST)), RANKS)
            put_first(bounds, (1, i, seat), get(beliefs, (i, seat, MOST)), RANKS)


@inline
def unlocated(tracker: CardTracker, info: InfoState) -> Floats:
    """Return the cards of each rank that are in the pond or unseen in an opponent's hand."""
    laid = info_state.laid_books(info, 0)
    left = 4 * info_state.deck_ranks(info) - info_state.own_hand(info)
    for seat in other_seats(info.players):
        laid += info_state.laid_books(info, seat)
        left -= known_cards(hand_at(tracker, info, seat))
    return left - info.book_size * laid


@kernel
def write_beliefs(tracker: CardTracker, infos: InfoStates, beliefs: FloatRows) -> None:
    """Write the belief of each information state into (games, players, 4, 16)."""
    players = tracker.hands.shape[1]
    working = on_stack(np.float32, _GAMES_AT_ONCE, MAX_PLAYERS, _WORKING_ROWS, WIDTH)
    left = on_stack(np.float32, _GAMES_AT_ONCE, WIDTH)  # the cards that are yet to be located
    for first in range(0, len(infos), _GAMES_AT_ONCE):
        games = min(_GAMES_AT_ONCE, len(infos) - first)
        for n in range(games):
            fetch_ahead(tracker, infos, first + n + _GAMES_AT_ONCE)
            put(left, n, unlocated(tracker, infos[first + n]))
            _lay_out(tracker, infos[first + n], get(left, n), working[n])
        unsettled = (1 << games) - 1
        while unsettled:
            waiting = unsettled
            while waiting:
                n, waiting = take_lowest(waiting)
                unsettled ^= _tighten(working[n], players, get(left, n)) << n
        for n in range(games):
            put(left, n, get(left, n) - _set_aside(working[n], players))
        for _ in range(_ROUNDS):
            for n in range(games):
                _share_out(working[n], players, get(left, n))
        for n in range(games):
            _conclude(working[n], players, get(left, n), beliefs[first + n])


@inline
def _lay_out(tracker: CardTracker, info: InfoState, left: Floats, working: FloatRows) -> None:
    """Start each seat's working from what the tracker has of that hand alone."""
    put(working, (POND, _KNOWN), 0)
    put(working, (POND, _LOW), 0)
    put(working, (POND, _HIGH), left)
    put(working, (POND, _SIZE), info.pond)
    put(working, (POND, _SLOTS), info.pond)
    put(working, (POND, _MEAN), left * (info.pond / (total(left) + _TINY)))
    for seat in range(1, info.players):
        hand = hand_at(tracker, info, seat)
        room = lesser(info.book_size - 1 - known_cards(hand), left)
        put(working, (seat, _KNOWN), known_cards(hand))
        put(working, (seat, _LOW), 0)
        put(working, (seat, _HIGH), lesser(open_cards(hand), room))
        put(working, (seat, _SIZE), hand.unseen)
        put(working, (seat, _SLOTS), open_cards(hand))
        to_come = left * (room > 0)
        mean = spread(0)
        chair = np.uint64(info_state.chair_of(info, seat))
        likelihoods = tracker.likelihoods[:, np.uint64(info.row), chair]
        for card in range(np.int64(hand.unseen)):
            short_loop()
            odds = likelihood(hand, likelihoods, card) * to_come
            mean += odds * (np.float32(1) / (total(odds) + np.float32(1e-20)))
        put(working, (seat, _MEAN), mean)


@inline
def _tighten(working: FloatRows, players: int, left: Floats) -> bool:
    """Tighten the bounds once: every hand is full, and every card is somewhere.

    Returns whether to stop: once the second rule adds nothing, the first can add no more. Bounds
    that cross would never settle. No real game has those, but a kernel must not loop for ever.
    """
    lows = highs = gained = spread(0)
    for seat in seats(players):
        low = get(working, (seat, _LOW))
        high = get(working, (seat, _HIGH))
        size = get(working, (seat, _SIZE))
        put(working, (seat, _LOW), greater(low, size - total(high) + high))
        put(working, (seat, _HIGH), lesser(high, size - total(low) + low))
        lows += get(working, (seat, _LOW))
        highs += get(working, (seat, _HIGH))
    for seat in seats(players):
        low = get(working, (seat, _LOW))
        high = get(working, (seat, _HIGH))
        put(working, (seat, _LOW), greater(low, left - highs + high))
        put(working, (seat, _HIGH), lesser(high, left - lows + low))
        gained += get(working, (seat, _LOW)) - low + high - get(working, (seat, _HIGH))
    has_crossed = any_positive(lows - highs)
    return has_crossed | (not any_positive(gained))


@inline
def _set_aside(working: FloatRows, players: int) -> Floats:
    """Leave out of the sharing the cards that the bounds have located, and return those."""
    located = spread(0)
    for seat in seats(players):
        low = get(working, (seat, _LOW))
        is_open = get(working, (seat, _HIGH)) > low
        put(working, (seat, _SIZE), get(working, (seat, _SIZE)) - total(low))
        put(working, (seat, _MEAN), is_open * greater(get(working, (seat, _MEAN)), 0.002))
        located += low
    return located


@inline
def _share_out(working: FloatRows, players: int, left: Floats) -> None:
    """Do one round of proportional fitting: to the cards left, and then to the hands' sizes."""
    scale = _scale_to(working, players, left)
    for seat in seats(players):
        mean = get(working, (seat, _MEAN)) * scale
        mean *= working[seat, _SIZE, 0] / (total(mean) + np.float32(1e-9))
        put(working, (seat, _MEAN), mean)


@inline
def _scale_to(working: FloatRows, players: int, left: Floats) -> Floats:
    """Return the factor for each rank that makes the seats' means add up to the cards left."""
    assigned = spread(1e-9)
    for seat in seats(players):
        assigned += get(working, (seat, _MEAN))
    return left / assigned


@inline
def _conclude(working: FloatRows, players: int, left: Floats, belief: FloatRows) -> None:
    """Turn the working into a belief."""
    scale = _scale_to(working, players, left)
    for seat in range(players):
        low = get(working, (seat, _LOW))
        least = get(working, (seat, _KNOWN)) + low
        room = get(working, (seat, _HIGH)) - low
        mean = lesser(get(working, (seat, _MEAN)) * scale, room)
        chance = _chance_of_any(mean, get(working, (seat, _SLOTS)), left)
        chance += (room == 1) * (mean - chance)
        chance = lesser(greater(chance, _TINY), 1 - _TINY) * (room > 0)
        put(belief, (seat, LEAST), least)
        put(belief, (seat, MOST), least + room)
        put(belief, (seat, CHANCE), greater(chance, least > 0))
        put(belief, (seat, EXPECTED), least + mean)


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
