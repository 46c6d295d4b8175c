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
    """One public event, as an item of `GameView.log`.

    Attributes
    ----------
    kind : int
        `ASK`, `DRAW`, `BOOK`, or `DEALT_BOOK` for a book that was laid from the deal.
    player : int
        The seat that asked, drew or laid the book. In a view, seat 0 is the viewer.
    target : int
        The seat that was asked, or -1 if the event is not an ask.
    rank : int
        The rank, from 0 (ace) to 12 (king), or -1 for a draw that was not shown.
    cards : int
        The cards that an ask took. It is 0 for "go fish", and for any other kind of event.
    turn : int
        The number of the turn, from 0.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
    >>> view.log[-1]  # The viewer has just taken one ace from seat 1.
    Event(kind=1, player=0, target=1, rank=0, cards=1, turn=1)
    """

    kind: int
    player: int
    target: int
    rank: int
    cards: int
    turn: int


class Log(NamedTuple):
    """The public events of a batch of games, oldest first, as `View.log` gives them.

    Each field is a read-only `int32` array of shape (games, events), whose items are as in `Event`.
    A shorter log is padded at its end with 0 in `kind`, and -1 in the other fields.

    Attributes
    ----------
    kind : ndarray
        `ASK`, `DRAW`, `BOOK` or `DEALT_BOOK`.
    player : ndarray
        The seat that asked, drew or laid the book.
    target : ndarray
        The seat that was asked, or -1 if the event is not an ask.
    rank : ndarray
        The rank, or -1 for a draw that was not shown.
    cards : ndarray
        The cards that an ask took, or else 0.
    turn : ndarray
        The number of the turn, from 0.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> log = gl.replay("sharp").view(5).log
    >>> log.cards[log.kind == gl.ASK].tolist()  # The third ask missed.
    [1, 1, 0, 1]
    """

    kind: NDArray[np.int32]
    player: NDArray[np.int32]
    target: NDArray[np.int32]
    rank: NDArray[np.int32]
    cards: NDArray[np.int32]
    turn: NDArray[np.int32]


@inline
def encode(kind: int, player: Lanes, target: Lanes, rank: Lanes, cards: Lanes) -> Lanes:
    """Pack an event, apart from its turn, into 16 bits. Chairs and the rank are given as sets."""
    whom = where(target != 0, index_of(target), NO_TARGET)
    what = where(rank != 0, index_of(rank), NO_RANK)
    return kind | index_of(player) << 3 | whom << 6 | what << 9 | cards << 13


@inline
def decode(word: int) -> tuple[int, int, int, int, int, int]:
    """Unpack a word of the log into the fields of an `Event`, as plain numbers."""
    return word & 7, word >> 3 & 7, word >> 6 & 7, word >> 9 & 15, word >> 13 & 3, word >> 16


@inline
def blanked(word: int) -> int:
    """Return the word of an event of no kind, in the same turn as this one."""
    return word >> 16 << 16 | NO_TARGET << 6 | NO_RANK << 9
