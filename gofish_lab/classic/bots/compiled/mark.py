"""The decorator. It only marks a function, which so stays plain Python for pickle and tests."""

import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar

from gofish_lab.base.errors import UsageError

F = TypeVar("F", bound=Callable[..., Any])

_MARK = "_gofish_lab_compiled"


def compiled(function: F) -> F:
    """Mark a function of `(view, target, rank)` that scores one ask. Numba compiles it to play.

    The view is that of one game. Further arguments are the bot's parameters. With the environment
    variable `GOFISH_LAB_UNCOMPILED=1` it runs in Python, for a debugger.
    """
    function = getattr(function, "py_func", function)  # from under `@njit`
    if not inspect.isfunction(function) or function.__code__.co_varnames[:1] == ("self",):
        raise UsageError(
            f"compiled takes a plain function of (view, target, rank), not {function!r:.60}"
        )
    setattr(function, _MARK, True)
    return function


def marked_function(thing: object) -> Any:
    """The compiled bot's function, through a `partial` or `@njit`, or else None."""
    inner = getattr(thing, "func", thing)
    function = getattr(inner, "py_func", inner)
    return function if inspect.isfunction(function) and _MARK in vars(function) else None


def is_switched_off() -> bool:
    return os.environ.get("GOFISH_LAB_UNCOMPILED", "") not in ("", "0")
