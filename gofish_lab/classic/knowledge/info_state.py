"""The information state: all that one chair may know of one game, as kernels read it."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import MAX_PLAYERS
from gofish_lab.simd.floats import Floats, flags
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import where
from gofish_lab.simd.streams import Bits, random_bits

InfoState: TypeAlias = Any  # one record of `INFO`
InfoStates: TypeAlias = NDArray[np.void]

_EACH_SEAT = (MAX_PLAYERS,)

# Seats count from the viewer. Sets of ranks or seats are masks.
INFO = np.dtype(
    [
        ("luck", np.uint64),  # It breaks ties. Bots get only `noise_of` it.
        ("game_key", np.uint64),  # Bots get only their own luck in remembering from it.
        ("row", np.int32),  # where the game is in its batch, and so in the log
        ("chair", np.int32),
        ("players", np.int32),
        ("pond", np.int32),
        ("asks", np.int32),
        ("turn", np.int32),
        ("oldest", np.int32),  # the visible log is events oldest .. events - 1
        ("events", np.int32),
        ("counts", np.int32, _EACH_SEAT),
        ("ones", np.int16),
        ("twos", np.int16),
        ("targets", np.int16),  # the seats that it may ask
        ("book_size", np.int8),
        ("ranks", np.int8),  # how many the deck has
        ("booked", np.int16, _EACH_SEAT),
        ("booked_twice", np.int16, _EACH_SEAT),
        ("holds", np.int16, _EACH_SEAT),
        ("lacks", np.int16, _EACH_SEAT),
    ],
    align=True,
)


@inline
def noise_of(luck: Bits) -> Bits:
    """Return the key of a bot's random numbers, from the luck that breaks its ties.

    Folding a stream's key into its output leaves no way to run the generator backwards.
    """
    return random_bits(luck, luck ^ luck) ^ luck


@inline
def deck_ranks(info: InfoState) -> Floats:
    """Return 1 for each rank that the deck has."""
    return flags((1 << info.ranks) - 1)


@inline
def own_hand(info: InfoState) -> Floats:
    """Return the viewer's cards of each rank."""
    return flags(info.ones) + 2 * flags(info.twos)


@inline
def laid_books(info: InfoState, seat: int) -> Floats:
    """Return the books of each rank that a seat has laid."""
    return flags(info.booked[seat]) + flags(info.booked_twice[seat])


@inline
def legal_ranks(info: InfoState, seat: int) -> int:
    """Return the set of ranks that the viewer may ask a seat for."""
    return where(info.targets >> seat & 1 != 0, info.ones | info.twos, 0)


@inline
def chair_of(info: InfoState, seat: int) -> int:
    """Return the chair of a seat, which is counted from the viewer."""
    return info.chair + seat - where(info.chair + seat >= info.players, info.players, 0)


@inline
def seat_of(info: InfoState, chair: int) -> int:
    """Return the seat, counted from the viewer, of a chair."""
    return chair - info.chair + where(chair < info.chair, info.players, 0)
