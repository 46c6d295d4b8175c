"""Quantum Go Fish: an exact referee, a solver, and the view that bots play from.

The names in `__all__` are the public ones. Each loads on first use, since Numba is slow to import.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gofish_lab.quantum.game import Game
    from gofish_lab.quantum.solver import solve
    from gofish_lab.quantum.transcript import referee
    from gofish_lab.quantum.view import View

__all__ = ["Game", "View", "referee", "solve"]

_HOMES = {"Game": "game", "View": "view", "referee": "transcript", "solve": "solver"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
