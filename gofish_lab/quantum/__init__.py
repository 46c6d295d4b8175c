"""Quantum Go Fish: an exact referee, a solver, and the view that bots play from.

The names in `__all__` are the public ones.
"""

from typing import TYPE_CHECKING

from gofish_lab.base.lazy import lazy_names

if TYPE_CHECKING:
    from gofish_lab.quantum.game import Game
    from gofish_lab.quantum.solver import solve
    from gofish_lab.quantum.transcript import referee
    from gofish_lab.quantum.view import View

__all__ = ["Game", "View", "referee", "solve"]

__getattr__, __dir__ = lazy_names(
    __name__, {"game": "Game", "view": "View", "transcript": "referee", "solver": "solve"}
)
