"""The view of one game, for bots that take one at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.events import Event
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.knowledge.deduction import Deduction
from gofish_lab.classic.views.arrays import keep_fault
from gofish_lab.classic.views.batched import View, info_of, limit_of

T = TypeVar("T")
Ask = tuple[int, int]

_ASKS = [[(seat, rank) for rank in range(RANKS)] for seat in range(MAX_PLAYERS)]


class _Lazy(dict[Any, Any]):
    """Works out each item when it is first wanted. A hit costs no call."""

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Any) -> Any:
        self[key] = found = self._work_out(key)
        return found


class SharedView:
    """A view that works each thing out once, for all the games in it."""

    def __init__(self, view: View) -> None:
        self.view, infos = view, info_of(view)
        self.knowledge = _Lazy(lambda limit: list(view.knowledge(**dict(limit))))
        self.random = _Lazy(lambda stream: view.random(stream=stream).tolist())
        self.asks = list(
            map(_asks, infos["targets"].tolist(), (infos["ones"] | infos["twos"]).tolist())
        )

    @cached_property
    def deduction(self) -> list[Deduction]:
        return list(map(Deduction, *self.view.deduction()))


@lru_cache(2**16)
def _asks(targets: int, ranks: int) -> tuple[Ask, ...]:
    held = [rank for rank in range(RANKS) if ranks >> rank & 1]
    return tuple(
        row[rank] for seat, row in enumerate(_ASKS) if targets >> seat & 1 for rank in held
    )


def _of_this_game(name: str) -> Any:
    def read(self: "GameView") -> Any:
        return getattr(self._shared.view, name)[self._game]

    return property(read, doc=getattr(View, name).__doc__)


class GameView:
    """One game of a `View`: the same attributes, without the axis of games."""

    hand, counts, pond, books = map(_of_this_game, ("hand", "counts", "pond", "books"))
    legal, chair, turn = map(_of_this_game, ("legal", "chair", "turn"))
    proven, index, age, fact_luck = map(_of_this_game, ("proven", "index", "age", "fact_luck"))
    rules = property(lambda self: self._shared.view.rules)
    players = property(lambda self: self._shared.view.players)
    batch_size = property(lambda self: self._shared.view.batch_size)

    def __init__(self, shared: SharedView, game: int) -> None:
        self._shared, self._game, self._calls = shared, game, 0

    @property
    def asks(self) -> list[Ask]:
        """The legal asks, as (target, rank)."""
        return list(self._shared.asks[self._game])

    @property
    def draws(self) -> Ints:
        """The ranks that the viewer drew, oldest first."""
        draws = self._shared.view.draws[self._game]
        return draws[(draws < 0).sum() :]

    @property
    def log(self) -> list[Event]:
        """The public events, oldest first."""
        columns = (column[self._game].tolist() for column in self._shared.view.log)
        return [Event(*event) for event in zip(*columns, strict=True) if event[0]]

    @property
    def event_luck(self) -> NDArray[np.float64]:
        """A number in [0, 1) for each event of `log`, which it keeps all game."""
        luck = self._shared.view.event_luck[self._game]
        return luck[luck < 1]

    def knowledge(self, *, keep: ArrayLike | None = None, **limits: Any) -> Ints:
        """(players, 13): HOLDS, LACKS or UNKNOWN. It takes what `View.knowledge` does."""
        if keep is not None:
            (info,), mask = info_of(view := alone(self)), np.asarray(keep)
            shape = (int(info["events"] - info["oldest"]),)
            if mask.shape != shape and limit_of(view).keeps_log:
                raise UsageError(keep_fault(shape, mask))
            return view.knowledge(keep=mask[None], **limits)[0]
        return self._shared.knowledge[tuple(limits.items()) if limits else ()][self._game]

    def deduction(self) -> Deduction:
        """`least`, `most`, `chance` and `expected`, each (players, 13)."""
        return self._shared.deduction[self._game]

    def random(self, stream: int | None = None) -> float:
        """A seeded number in [0, 1): that of a stream, or else of stream 1, 2 ... in turn."""
        if stream is None:
            stream = self._calls = self._calls + 1
        return self._shared.random[stream][self._game]

    def choice(self, options: Sequence[T]) -> T:
        """A seeded, uniform pick."""
        return options[int(self.random() * len(options))]


def alone(view: GameView) -> View:
    """The batched view of just this game."""
    return view._shared.view[view._game]  # noqa: SLF001
