"""Fingerprinting a Python object by all that it holds and uses."""

import contextlib
import dis
import functools
import hashlib
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gofish_lab.loading import sources

_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))
_NOT_BEHAVIOUR = {
    *("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__", "__slotnames__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__dataclass_fields__"),
    *("__orig_bases__", "__parameters__", "_abc_impl"),
}
_WITHOUT_DATA = ("builtins", "_thread", "_io", "weakref", "ipykernel")  # locks, streams and such


class Fingerprinter:
    """Hashes an object with its data, closures, and the globals and modules that its code names.

    The user's own code counts by its bytecode, which holds no comments, and installed code by its
    name. Pickled bytes would not do: they hold line numbers, and sets in any order. Stored results
    depend on the hash, so what goes into it must never change.
    """

    def __init__(self) -> None:
        self.words: set[str] = set()  # strings, and names in code
        self.imports: list[str] = []  # that run inside its functions
        self.modules: dict[str, ModuleType] = {}  # of the user's own, that it reaches
        self.opaque: set[str] = set()  # types whose data cannot be seen
        self.compiled: list[Any] = []  # Numba's functions
        self.bots: list[Any] = []  # from `gofish_lab.bot` and the like
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self._namespaces: list[ModuleType] = []

    def add(self, things: Iterable[object]) -> None:
        """Add objects to the hash, with all that they lead to, breadth first."""
        waiting, looked_up = deque(things), set()
        while waiting:
            while waiting:
                label, parts = self._describe(waiting.popleft())
                self._hash.update(ascii((label, len(parts))).encode())
                waiting += parts
            for module in self._namespaces:  # Of a module, only what some code names counts.
                for name in sorted(self.words & vars(module).keys()):
                    if not name.startswith("__") and (id(module), name) not in looked_up:
                        looked_up.add((id(module), name))
                        waiting += name, vars(module)[name]

    @property
    def fingerprint(self) -> str:
        return self._hash.hexdigest()[:16]

    def _describe(self, thing: Any) -> tuple[object, list[object]]:
        """Return an object's label, which is hashed, and the objects that it is made of."""
        kind = type(thing)
        if kind in _PLAIN:
            if kind is str:
                self.words.add(thing)
            return hex(thing) if kind is int else thing, []
        if kind is tuple:
            return "tuple", list(thing)
        if isinstance(thing, PurePath):
            return "path", [thing.as_posix()]
        if id(thing) in self._seen:
            return ("again", self._seen[id(thing)][0]), []
        self._seen[id(thing)] = len(self._seen), thing
        if kind is list or kind is dict:
            return kind.__name__, list(thing.items() if kind is dict else thing)
        if kind is set or kind is frozenset:
            return "set", sorted(thing, key=_order)
        if kind is CodeType:
            return self._code(thing)
        if kind is FunctionType:
            return self._function(thing)
        if kind is MethodType:
            return "method", [thing.__func__, thing.__self__]
        if isinstance(thing, ModuleType):
            if sources.is_own(thing) or thing.__name__ == "__main__":
                self._namespaces.append(thing)
            self._note_module(thing.__name__)
            return ("module", thing.__name__), []
        if isinstance(thing, type):
            return self._class(thing)
        return self._instance(thing)

    def _code(self, code: CodeType) -> tuple[object, list[object]]:
        """Describe bytecode by its instructions, so that an unused docstring does not count."""
        steps = _steps(code)
        constants = [step.argval for step in steps if step.opcode in dis.hasconst]
        others = [(s.opname, None if s.opcode in dis.hasconst else s.arg) for s in steps]
        self.words.update(code.co_names)
        arguments = code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_freevars
        return (others, code.co_names, arguments, code.co_exceptiontable), constants

    def _function(self, function: FunctionType) -> tuple[object, list[object]]:
        """Describe a function by its defaults and closure; a user's also by code and globals."""
        parts: list[object] = [function.__defaults__, _keywords(function), vars(function)]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # It is empty.
                parts.append(cell.cell_contents)
        file = function.__code__.co_filename
        if sources.is_installed(file) or sources.is_library(function.__globals__.get("__name__")):
            return _name(function), parts
        space, names = function.__globals__, {}
        self._note_module(space.get("__name__"))
        for code in nested_code(function.__code__):
            steps = _steps(code)
            for at, step in enumerate(steps):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in space:
                    names[step.argval] = space[step.argval]
                elif step.opname == "IMPORT_NAME":
                    level, wanted = steps[at - 2].argval, steps[at - 1].argval or ()
                    package = space.get("__package__") or ""
                    self.imports += sources.imported_names(package, level, step.argval, wanted)
            self.imports += sources.named_in_strings({*code.co_names, *map(str, code.co_consts)})
        names.pop("__file__", None)  # What it reads beside that file counts instead.
        return "function", [function.__code__, names, *parts]

    def _class(self, kind: type) -> tuple[object, list[object]]:
        """Describe a user's class by its bases and members, and an installed one by its name."""
        module = sys.modules.get(kind.__module__)
        is_theirs = module is None or sources.is_own(module) or kind.__module__ == "__main__"
        methods = (m for m in vars(kind).values() if isinstance(m, FunctionType))
        if not is_theirs and (
            kind.__module__ != "builtins"
            or all(sources.is_installed(m.__code__.co_filename) for m in methods)
        ):
            return _name(kind), []
        self._note_module(kind.__module__)
        members = {key: value for key, value in vars(kind).items() if key not in _NOT_BEHAVIOUR}
        return ("class", kind.__name__), [kind.__bases__, members]

    def _instance(self, thing: Any) -> tuple[object, list[object]]:
        """Describe any other object, as a rule by what pickle would save of it."""
        kind = type(thing)
        if _name(kind)[0] == "gofish_lab" and hasattr(thing, "code"):
            # A bot counts by what it is, and not by the fields that this release gives it.
            self.bots.append(thing)
            is_object = thing.code and thing.code.spec is None
            return ("bot", thing.name), [thing.code.thing if is_object else thing.fingerprint]
        if isinstance(thing, property):
            return "property", [thing.fget, thing.fset]
        if isinstance(thing, functools.cached_property):
            return "property", [thing.func]
        with contextlib.suppress(Exception):
            package = _name(kind)[0]
            if package in ("builtins", "functools", "numba") and hasattr(thing, "__wrapped__"):
                if package == "numba":
                    self.compiled.append(thing)
                return _name(kind), [thing.__wrapped__]  # Caches and compilers add only noise.
            if hasattr(kind, "detach") and hasattr(kind, "__array__"):  # Tensors pickle an address.
                thing = np.asarray(thing.detach().cpu())
            if type(thing) in (np.ndarray, np.memmap) and not thing.dtype.hasobject:
                return (str(thing.dtype), thing.shape, hashlib.sha256(thing.tobytes()).digest()), []
        with contextlib.suppress(Exception):
            recipe = thing.__reduce_ex__(4)
            if isinstance(recipe, str):
                return recipe, [kind]
            return "object", [*recipe[:3], *(list(items or ()) for items in recipe[3:5])]
        if _name(kind)[0] not in _WITHOUT_DATA:
            self.opaque.add(kind.__name__)
        return "opaque", [kind]

    def _note_module(self, name: str | None) -> None:
        """Record that the object reaches this module, if it has been imported."""
        if name in sys.modules:
            self.modules[name] = sys.modules[name]


def _keywords(function: FunctionType) -> dict[str, Any] | None:
    """Return a function's keyword defaults, for the hash.

    Results were stored before `limit` took a `lapse`, so that one must not count.
    """
    keywords = function.__kwdefaults__
    if keywords and _name(function) == ("gofish_lab", "limit"):
        return {key: value for key, value in keywords.items() if key != "lapse"}
    return keywords


def _name(thing: Any) -> tuple[str, str]:
    """Return a function's or class's package and name, without the submodule, which may change."""
    return str(thing.__module__).partition(".")[0], thing.__qualname__


def _steps(code: CodeType) -> list[dis.Instruction]:
    """Return the instructions of some bytecode, without the prefixes of long arguments."""
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object, and those of all the functions and classes defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _order(thing: object) -> tuple[str, str]:
    """Return a key that sorts the members of a set alike in every process."""
    if isinstance(thing, tuple | frozenset):
        inside = map(_order, thing)
        return "group", ascii(list(inside) if isinstance(thing, tuple) else sorted(inside))
    has_address = type(thing).__repr__ is object.__repr__
    return type(thing).__name__, ascii(getattr(thing, "__dict__", None) if has_address else thing)
