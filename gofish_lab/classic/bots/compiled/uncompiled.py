"""A compiled bot run by Python: for a debugger, and to find the line of a fault."""

import numbers
import sys
from types import FrameType, FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.compiled.helpers import copied
from gofish_lab.classic.bots.compiled.parameters import Argument
from gofish_lab.classic.bots.protocol import ProtocolError
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.knowledge.deduction import Deduction
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from gofish_lab.loading.faults import line_of


class Uncompiled:
    """A policy that calls a `@compiled` function in Python, once for each legal ask."""

    def __init__(self, function: FunctionType, arguments: list[Argument]) -> None:
        self._function = copied(function, lambda copy, original: copy)
        self._arguments = list(map(_plain, arguments))

    def __call__(self, view: View) -> NDArray[np.float64]:
        shared, scores = SharedView(view), np.zeros((len(view), view.players, RANKS))
        for game in range(len(view)):
            try:
                fault = self._score(shared, game, scores[game])
            except (Exception, SystemExit) as error:
                raise ProtocolError("raised an exception", game) from error
            if fault:
                raise ProtocolError(f"{fault}\n{self._last_return(shared, game)}", game)
        return scores

    def _score(self, shared: SharedView, game: int, scores: NDArray[np.float64]) -> str:
        """Score one game's asks into `scores`, and return what is wrong with them, if anything."""
        view = _PlainView(GameView(shared, game))
        for target, rank in shared.asks[game]:
            score = _plain(self._function(view, target, rank, *self._arguments))
            if not isinstance(score, numbers.Real) or score != score:
                what = "NaN" if isinstance(score, float) else f"{score!r:.60}"
                return f"returned {what} as the score for target {target}, rank {rank}"
            scores[target, rank] = score
        return ""

    def _last_return(self, shared: SharedView, game: int) -> str:
        """Score a game again, and return the line at which the function last returned."""
        code = self._function.__code__
        lines = [code.co_firstlineno]

        def note(frame: FrameType, event: str, value: object) -> None:
            if event == "return" and frame.f_code is code:
                lines.append(frame.f_lineno)

        sys.setprofile(note)
        try:
            self._score(shared, game, np.zeros((shared.view.players, RANKS)))
        finally:
            sys.setprofile(None)
        return line_of(code.co_filename, lines[-1])


class _PlainArray(np.ndarray):
    """An array whose items are Python's numbers.

    Those act as Numba's do, whereas to NumPy True + True is True.
    """

    def __getitem__(self, index: Any) -> Any:
        return _plain(super().__getitem__(index))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return _plain(array)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


class _PlainView:
    """A per-game view whose values all pass through `_plain`."""

    def __init__(self, view: GameView) -> None:
        self._view = view

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._view, name)
        if callable(found):
            return lambda *args, **keywords: _plain(found(*args, **keywords))
        return _plain(found)

    def __dir__(self) -> list[str]:
        return dir(self._view)


def _plain(value: Any) -> Any:
    """Convert NumPy's numbers to Python's, and its arrays to `_PlainArray`."""
    if isinstance(value, Deduction):
        return Deduction._make(map(_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.view(_PlainArray) if value.ndim else value.item()
    return value
