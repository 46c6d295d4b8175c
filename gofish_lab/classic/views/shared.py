"""A batched view taken apart by game, for the per-game views of it to share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import DEALT_BOOK, Event
from gofish_lab.classic.engine.rules import MAX_ASKS, MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.knowledge.deduction import Deduction
from gofish_lab.classic.views.batched import View, info_of

_ASKS = [[(seat, rank) for rank in range(RANKS)] for seat in range(MAX_PLAYERS)]
_GREATEST = Event(DEALT_BOOK, MAX_PLAYERS - 1, MAX_PLAYERS - 1, RANKS - 1, cards=3, turn=MAX_ASKS)
_EVENT_SHAPE = tuple(field + 2 for field in _GREATEST)  # A field's values start at -1.
_MOST_KEPT = 2**16


class _Lazy(dict[Any, Any]):
    """A dict that works out each item when it is first wanted. Later look-ups make no call.

    It empties itself when it is full.
    """

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _MOST_KEPT:
            self.clear()
        self[key] = found = self._work_out(key)
        return found


class SharedView:
    """A view that works each thing out once, for all the games in it, as a list by game."""

    def __init__(self, view: View) -> None:
        infos = info_of(view)
        self.view = view
        self.attributes = _Lazy(lambda name: list(getattr(view, name)))
        self.knowledge = _Lazy(lambda limit: list(view.knowledge(**dict(limit))))
        self.random = _Lazy(lambda stream: view.random(stream=stream).tolist())
        # One set of bits: the ranks that the viewer holds, and then the seats that it may ask.
        choices = infos["targets"].astype(int) << RANKS | infos["ones"] | infos["twos"]
        self.asks: list[list[tuple[int, int]]] = list(map(_ASKS_IN.__getitem__, choices.tolist()))

    @cached_property
    def deduction(self) -> list[Deduction]:
        """The deduction of each game."""
        return list(map(Deduction, *self.view.deduction()))

    @cached_property
    def draws(self) -> list[Ints]:
        """The viewer's draws in each game, without their padding."""
        draws = self.view.draws
        starts = (draws < 0).sum(axis=1).tolist()
        return [row[start:] for row, start in zip(draws, starts, strict=True)]

    def log_of(self, game: int) -> list[Event]:
        """Return one game's visible log, as a new list."""
        numbers = self._event_numbers[game, : self.events[game]]
        return list(map(_EVENTS.__getitem__, numbers.tolist()))

    @cached_property
    def _event_numbers(self) -> NDArray[np.intp]:
        """(games, events): each event of the log as one number, which is its key in `_EVENTS`."""
        return np.ravel_multi_index([field + 1 for field in self.view.log], _EVENT_SHAPE)

    @cached_property
    def events(self) -> list[int]:
        """The length of each game's visible log."""
        infos = info_of(self.view)
        return (infos["events"] - infos["oldest"]).tolist()


def legal_asks(targets: int, ranks: int) -> list[tuple[int, int]]:
    """Return every (target, rank) from a set of seats and a set of ranks, given as bit masks."""
    held = [rank for rank in range(RANKS) if ranks >> rank & 1]
    return [row[rank] for seat, row in enumerate(_ASKS) if targets >> seat & 1 for rank in held]


def _event(number: int) -> Event:
    """Return the event that has a number from `SharedView._event_numbers`."""
    return Event(*[int(field) - 1 for field in np.unravel_index(number, _EVENT_SHAPE)])


# Games meet the same asks and events again and again, so each is made only once.
_ASKS_IN = _Lazy(lambda choices: legal_asks(choices >> RANKS, choices))
_EVENTS = _Lazy(_event)
