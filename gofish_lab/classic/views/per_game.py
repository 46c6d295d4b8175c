"""The view of one game, for bots that take one at a time."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from gofish_lab.classic.engine.events import Event
from gofish_lab.classic.engine.ranks import Ints
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.knowledge.deduction import Deduction
from gofish_lab.classic.views.batched import View

T = TypeVar("T")


class SharedView:
    """A view that works each thing out once, for all the games in it."""

    def __init__(self, view: View) -> None:
        self.view, self.knowledge = view, cache(view.knowledge)
        self.deduction, self.random = cache(view.deduction), cache(view.random)


class GameView:
    """One game of a `View`: the same attributes, without the axis of games."""

    _ARRAYS = ("hand", "counts", "pond", "books", "legal", "chair", "turn")

    def __init__(self, shared: SharedView, game: int) -> None:
        self._shared, self._view, self._game, self._draws = shared, shared.view, game, 0
        self.rules, self.players = shared.view.rules, shared.view.players

    def __getattr__(self, name: str) -> Any:
        if name not in self._ARRAYS:
            raise AttributeError(f"a view has no attribute '{name}'")
        return getattr(self._view, name)[self._game]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._ARRAYS]

    @property
    def asks(self) -> list[tuple[int, int]]:
        """The legal asks, as (target, rank)."""
        return [divmod(ask, RANKS) for ask in np.flatnonzero(self.legal).tolist()]

    @property
    def log(self) -> list[Event]:
        """The public events, oldest first."""
        columns = (column[self._game].tolist() for column in self._view.log)
        return [Event(*event) for event in zip(*columns, strict=True) if event[0]]

    def knowledge(self, *, events: int | None = None, turns: int | None = None) -> Ints:
        """(players, 13): HOLDS, LACKS or UNKNOWN."""
        return self._shared.knowledge(events=events, turns=turns)[self._game]

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (players, 13)."""
        return Deduction._make(array[self._game] for array in self._shared.deduction())

    def random(self) -> float:
        """A seeded number in [0, 1). Each call gives a new one."""
        self._draws += 1
        return float(self._shared.random(stream=self._draws)[self._game])

    def choice(self, options: Sequence[T]) -> T:
        """A seeded, uniform pick."""
        return options[int(self.random() * len(options))]
