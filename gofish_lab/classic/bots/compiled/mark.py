"""The decorator. It only marks a function, which so stays plain Python for pickle and tests."""

import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar

from gofish_lab.base.errors import UsageError

F = TypeVar("F", bound=Callable[..., Any])

_MARK = "_gofish_lab_compiled"


def compiled(function: F) -> F:
    """Mark a function that scores one ask, so that Numba compiles it into the engine's loop.

    The function is called as `function(view, target, rank, ...)` for each legal ask, and returns a
    number. The ask with the highest score is played, and ties break at random. `view` has the
    attributes and methods of `GameView`, and may be annotated as one. `target` is a seat, where 1
    moves next, and `rank` runs from 0 (ace) to 12 (king).

    Further arguments are the bot's parameters: numbers, lists or arrays of numbers, text or None.
    The function may use what Numba supports, and call plain or `@njit` functions. Globals are read
    as constants when a run starts. With the environment variable `GOFISH_LAB_UNCOMPILED=1` it runs
    in Python, for a debugger.

    Parameters
    ----------
    function : function
        A plain function of `(view, target, rank)` and any parameters.

    Returns
    -------
    function
        The same function, marked. It is compiled when it first plays, and can still be called from
        Python.

    Raises
    ------
    UsageError
        If it is given a class, a method or any other object.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> @gl.compiled
    ... def hoarder(view: gl.GameView, target: int, rank: int, weight: float = 10.0) -> float:
    ...     return view.hand[rank] + weight * (view.knowledge()[target, rank] == gl.HOLDS)
    >>> view = gl.position(gl.replay("sharp").transcript(ask=5)).game_view
    >>> float(hoarder(view, 1, 0))  # It holds two aces, and seat 1 is not known to hold any.
    2.0
    >>> gl.match(hoarder, players=3)  # doctest: +SKIP
    """
    function = getattr(function, "py_func", function)  # from under `@njit`
    if not inspect.isfunction(function) or function.__code__.co_varnames[:1] == ("self",):
        raise UsageError(
            f"compiled takes a plain function of (view, target, rank), not {function!r:.60}"
        )
    setattr(function, _MARK, True)
    return function


def marked_function(thing: object) -> Any:
    """Return the compiled bot's function, through a `partial` or `@njit`, or else None."""
    inner = getattr(thing, "func", thing)
    function = getattr(inner, "py_func", inner)
    return function if inspect.isfunction(function) and _MARK in vars(function) else None


def is_switched_off() -> bool:
    """Return whether `GOFISH_LAB_UNCOMPILED` asks for compiled bots to run in Python."""
    return os.environ.get("GOFISH_LAB_UNCOMPILED", "") not in ("", "0")
