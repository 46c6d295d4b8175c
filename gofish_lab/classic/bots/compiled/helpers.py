"""Copying a function together with the user's functions that it calls.

Numba checks bounds only where it is told to, and keeps the globals that it first saw. So a bot
gets its own copy of each helper, plain or already `@njit`, and all are compiled alike.
"""

import dis
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from gofish_lab.classic.bots.compiled.parameters import as_numbers
from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.loading.faults import first_line_of, line_of
from gofish_lab.loading.objects import nested_code
from gofish_lab.loading.sources import is_installed, is_own

_READS_ATTRIBUTE = "LOAD_ATTR", "LOAD_METHOD"
_UNCHECKED = "flat", "as_strided"
_COMPILED_APART = "numba.np.ufunc", "numba.core.ccallback", "numba.experimental"


def copied(
    given: Any, wrap: Callable[[FunctionType, Any], Any], callers: tuple[FunctionType, ...] = ()
) -> Any:
    """Return a copy of a function that calls its own copies of the user's helpers.

    `wrap(copy, original)` is applied to the function, and to each helper. Recursion, and whatever
    cannot be checked for bounds, raise `ProtocolError`.
    """
    function = getattr(given, "py_func", given)
    code = function.__code__
    if function in callers:
        where = first_line_of(code)
        raise ProtocolError(f"is recursive, and could overflow the stack; use a loop\n{where}")
    steps = [step for inner in nested_code(code) for step in dis.get_instructions(inner)]
    attributes = {step.argval for step in steps if step.opname in _READS_ATTRIBUTE}
    for step in steps:
        if step.opname in _READS_ATTRIBUTE and step.argval in _UNCHECKED:
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            why = f".{step.argval} checks no bounds; use .ravel()"
            raise ProtocolError(f"cannot be compiled: {why}\n{line_of(code.co_filename, line)}")

    def own(thing: Any, within: tuple[ModuleType, ...] = ()) -> Any:
        """Return the copy's own version of a global or a value in the closure."""
        if isinstance(thing, Bot) or type(thing).__module__.startswith(_COMPILED_APART):
            why = f"it can call only plain or @njit functions, and not {thing!r:.60}"
            raise ProtocolError(f"cannot be compiled: {why}\n{first_line_of(code)}")
        if is_jitted(thing) or _is_users(thing, function):
            return copied(thing, wrap, (*callers, function))
        if isinstance(thing, list) and (numbers := as_numbers(thing)) is not None:
            return numbers  # Numba takes no global list.
        if type(thing) is tuple or (isinstance(thing, tuple) and hasattr(thing, "_fields")):
            return tuple.__new__(type(thing), [own(item, within) for item in thing])
        if is_own(thing) and thing not in within:
            module = ModuleType(thing.__name__)
            for name in attributes & vars(thing).keys():
                setattr(module, name, own(getattr(thing, name), (*within, thing)))
            return module
        return thing.copy() if isinstance(thing, np.ndarray) else thing

    space = dict(function.__globals__)
    named = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    space |= {name: own(space[name]) for name in named & space.keys()}
    cells = tuple(CellType(own(cell.cell_contents)) for cell in function.__closure__ or ())
    # Numba takes no keyword-only arguments, so they become plain ones.
    names = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    defaults = (*(function.__defaults__ or ()), *map((function.__kwdefaults__ or {}).get, names))
    code = code.replace(co_argcount=code.co_argcount + len(names), co_kwonlyargcount=0)
    copy = FunctionType(code, space, function.__name__, defaults or None, cells)
    copy.__module__ = None  # type: ignore[assignment]  # Or Numba would import it.
    return wrap(copy, given)


def _is_users(thing: object, caller: FunctionType) -> bool:
    """Return whether something is a function of the user's, or of an installed bot's own module."""
    return isinstance(thing, FunctionType) and (
        thing.__globals__ is caller.__globals__ or not is_installed(thing.__code__.co_filename)
    )
