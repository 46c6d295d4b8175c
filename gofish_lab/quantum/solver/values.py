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
    """The solved game, as `solve` returns it.

    Each tuple describes the opening, by seat, starting with the first asker. To force a result is
    to get it against all the other players together.

    Attributes
    ----------
    players : int
        The size of the table.
    rules : str
        The rules, as a spec.
    states : int
        How many positions can start a turn, up to renaming suits and rotating the table.
    asker_wins : int
        In how many of those the asker can force a win.
    can_force_win, can_avoid_loss : tuple of bool
        Whether each seat can force a win, and whether it can force not losing.
    random_win_probability : tuple of float
        Each seat's chance of winning if all play at random.
    random_mean_turns : float
        The mean length of such a game.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> solution = quantum.solve(2)
    >>> solution.states, solution.random_win_probability
    (7, (0.78125, 0.21875))
    """

    players: int
    rules: str
    states: int
    asker_wins: int
    can_force_win: tuple[bool, ...]
    can_avoid_loss: tuple[bool, ...]
    random_win_probability: tuple[float, ...]
    random_mean_turns: float
    _values: StateValues = field(repr=False, compare=False)


def summary(solution: Solution) -> dict[str, object]:
    """Return the public fields of a solution."""
    return {name: value for name, value in vars(solution).items() if name != "_values"}


def values_of(solution: Solution) -> StateValues:
    """Return a solution's value for every state, for this package."""
    return solution._values  # noqa: SLF001
