"""The public log: its kinds of event, and how one event packs into a 32-bit word.

    bits 0-2 kind | 3-5 player | 6-8 target | 9-12 rank | 13-14 cards | 16-30 turn

The player and target are chairs. A missing target or rank has all its bits set.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import CARDS, MAX_ASKS
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, where
from gofish_lab.simd.sets import index_of

ASK, DRAW, BOOK, DEALT_BOOK = 1, 2, 3, 4
NO_TARGET, NO_RANK = 7, 15
MAX_EVENTS = MAX_ASKS + CARDS + CARDS // 2


class Event(NamedTuple):
    """One event of the log. A missing target or rank is -1."""

    kind: int
    player: int
    target: int
    rank: int
    cards: int
    turn: int


class Log(NamedTuple):
    """Events, oldest first: (games, events) arrays padded with kind 0, and -1 for "none"."""

    kind: NDArray[np.int32]
    player: NDArray[np.int32]
    target: NDArray[np.int32]
    rank: NDArray[np.int32]
    cards: NDArray[np.int32]
    turn: NDArray[np.int32]


@inline
def encode(kind: int, player: Lanes, target: Lanes, rank: Lanes, cards: Lanes) -> Lanes:
    """The low half of the word, from chairs and a rank given as sets."""
    whom = where(target != 0, index_of(target), NO_TARGET)
    what = where(rank != 0, index_of(rank), NO_RANK)
    return kind | index_of(player) << 3 | whom << 6 | what << 9 | cards << 13


@inline
def decode(word: int) -> tuple[int, int, int, int, int, int]:
    """The fields of an `Event`, as plain numbers."""
    return word & 7, word >> 3 & 7, word >> 6 & 7, word >> 9 & 15, word >> 13 & 3, word >> 16


@inline
def blanked(word: int) -> int:
    """An event of no kind, in the same turn."""
    return word >> 16 << 16 | NO_TARGET << 6 | NO_RANK << 9
