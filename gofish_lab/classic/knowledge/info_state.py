"""The information state: all that one chair may know, as kernels read it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.ranks import Ints
from gofish_lab.simd.floats import Floats, flags
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import where


class InfoState(NamedTuple):
    """One chair in each of some games. Seats count from it, and sets of ranks are masks."""

    # (games,)
    row: Ints  # where the game is in its batch, and so in the log
    chair: Ints
    ones: Ints
    twos: Ints
    pond: Ints
    asks: Ints
    turn: Ints
    oldest: Ints  # the visible log is events oldest .. events - 1
    events: Ints
    # (games, players)
    counts: Ints
    booked: Ints
    booked_twice: Ints
    holds: Ints
    lacks: Ints
    legal: Ints
    # (games,)
    noise: NDArray[np.uint64]

    @classmethod
    def blank(cls, games: int, players: int) -> "InfoState":
        own, seats = np.zeros((9, games), np.int32), np.zeros((6, games, players), np.int32)
        return cls._make([*own, *seats, np.zeros(games, np.uint64)])


@inline
def own_hand(info: InfoState, i: int) -> Floats:
    return flags(info.ones[i]) + 2 * flags(info.twos[i])


@inline
def chair_of(chairs: Ints, i: int, seat: int, players: int) -> int:
    return chairs[i] + seat - where(chairs[i] + seat >= players, players, 0)
