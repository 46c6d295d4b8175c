"""What solving the game gives."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

CHANCE_UNITS = 10_000  # The table keeps each chance to four decimal places.


@dataclass(frozen=True, eq=False)
class StateValues:
    """The value of every state, in the order of their keys. Seats count from the asker."""

    keys: NDArray[np.int64]
    verdicts: NDArray[np.uint8]
    chances: NDArray[np.uint16]  # (states, players): of winning under random play


@dataclass(frozen=True)
class Solution:
    """The solved game. Each tuple describes the opening, by seat, starting with the first asker."""

    players: int
    rules: str
    states: int
    asker_wins: int  # The states in which the asker can force a win.
    can_force_win: tuple[bool, ...]
    can_avoid_loss: tuple[bool, ...]
    random_win_probability: tuple[float, ...]
    random_mean_turns: float
    _values: StateValues = field(repr=False, compare=False)


def summary(solution: Solution) -> dict[str, object]:
    """The public fields of a solution."""
    return {name: value for name, value in vars(solution).items() if name != "_values"}


def values_of(solution: Solution) -> StateValues:
    return solution._values  # noqa: SLF001
