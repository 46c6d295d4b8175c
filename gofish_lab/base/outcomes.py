"""How games ended: all that a tournament needs from either game."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WIN = 60  # The share of a sole winner. A tie among up to six splits it into whole numbers.
FINISHED, STALLED, DRAW, PARADOX = range(4)
STALL_WARNING = 0.01  # Users are told when more than this part of the games stall.


class Outcomes(NamedTuple):
    """The results of some games.

    The first four arrays are (seatings, players, deals); `ending` is (seatings, deals).
    """

    share: NDArray[np.int16]
    books: NDArray[np.int16]
    asks: NDArray[np.int16]
    hits: NDArray[np.int16]
    ending: NDArray[np.int16]

    @classmethod
    def blank(cls, seatings: int, players: int, deals: int) -> "Outcomes":
        """Return outcomes of this shape that are all zero, to be filled in."""
        share, books, asks, hits = np.zeros((4, seatings, players, deals), np.int16)
        return cls(share, books, asks, hits, np.zeros((seatings, deals), np.int16))

    def fill(self, seating: int, start: int, part: "Outcomes") -> None:
        """Copy in the outcomes of one seating, for the deals from position `start`."""
        for whole, given in zip(self, part, strict=True):
            whole[seating, ..., start : start + given.shape[-1]] = given[0]

    def split(self, seatings: int) -> "Outcomes":
        """Return one run of games as so many seatings, which take equal parts of it in order."""
        parts = (array[0].reshape(*array.shape[1:-1], seatings, -1) for array in self)
        return Outcomes(*(np.moveaxis(part, -2, 0) for part in parts))

    def first(self, deals: int) -> "Outcomes":
        """Return the outcomes of only the first so many deals."""
        return Outcomes(*(np.ascontiguousarray(array[..., :deals]) for array in self))
