"""A user's bot as a run holds it: what to load, from where, and what identifies it."""

import contextlib
import importlib
import inspect
import pickle
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, Protocol

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.specs import Numbers, Spec, Value
from gofish_lab.loading import deadline, faults, mirror
from gofish_lab.loading.digests import file_digest
from gofish_lab.loading.reads import WRITTEN
from gofish_lab.loading.signatures import signature_of
from gofish_lab.loading.sources import Source, absolute
from gofish_lab.loading.workspace import Origin, Workspace, lock

SENT = "-sent"  # It ends the token of code that has been packed for a worker.

_MOST_LOADED = 64  # Enough for a pool. Each holds its own weights, and a sweep may have thousands.


class Loaded(NamedTuple):
    workspace: Workspace  # to be entered around every call
    thing: Any
    params: dict[str, Value]


@dataclass(frozen=True, eq=False)
class UserCode:
    """A user's bot as plain data, from which any process can load it.

    It is made anew each time that a bot is given, so nothing loaded for one run serves another.
    """

    origin: Origin
    sources: Mapping[str, Source]
    spec: Spec | None = None  # It names the code from any folder. An object has none.
    module: str = ""  # that the spec's name is in
    thing: Any = None  # An object, or `Pickled` on its way to a worker.
    shared: frozenset[str] = frozenset()  # The caller's own modules, which an object may use.
    files: Mapping[str, bytes] = field(default_factory=dict)  # Copies of data files, by path.
    fingerprint: str = ""
    reads: Mapping[str, str] = field(default_factory=dict)  # as it loaded: see `Reads`
    words: frozenset[str] = frozenset()  # Its strings and names, some of which may name files.
    opaque: frozenset[str] = frozenset()  # Types of data that the fingerprint cannot see.
    is_remote: bool = False  # It is on a cluster, which may not have the caller's files.
    tuned: Mapping[str, Value] = field(default_factory=dict)  # Parameters for an object.
    role: str = "bot"  # or "measure", for messages
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def load(self) -> Loaded:
        """Run its module, unless this process has done so for this very bot."""
        with lock:
            found = _loaded.pop(self.token, None)
            loaded = _loaded[self.token] = found or self._load()
            if len(_loaded) > _MOST_LOADED:
                del _loaded[next(iter(_loaded))]
        if self.spec is None and not isinstance(self.thing, Pickled):
            loaded = loaded._replace(thing=self.thing)  # A deep copy has an object of its own.
        params: dict[str, Any] = dict(self.spec.params if self.spec else self.tuned)
        for key, value in params.items():
            if isinstance(value, Numbers):
                params[key] = tuple(value)
            if isinstance(value, str) and value in self.files:
                file = mirror.holding(value, self.files[value], self.token, loaded.workspace.reads)
                params[key] = str(Path(file))
        return loaded._replace(params=params)

    def parameters(self) -> dict[str, inspect.Parameter]:
        """Return the bot's parameters by name, with the values that they have now as defaults."""
        _, thing, given = self.load()
        try:
            own = signature_of(thing if callable(thing) else thing.ask).parameters
        except ValueError:  # Compiled callables may not say what they take.
            return {}
        extra = {
            k: inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY) for k in given.keys() - own
        }
        return {k: p.replace(default=given.get(k, p.default)) for k, p in {**own, **extra}.items()}

    def varied(self, name: str, values: Mapping[str, Value]) -> "UserCode":
        """Return the code with other parameters. It keeps its token, so it is not loaded again."""
        own = self.parameters()
        if not any(p.kind is p.VAR_KEYWORD for p in own.values()):
            for key in sorted(values.keys() - own):
                known = [k for k, p in own.items() if p.default is not p.empty]
                hint = suggest(key, known) if known else "it takes none"
                raise UsageError(f"{name} has no parameter '{key}'; {hint}")
        if self.spec:
            return replace(self, spec=self.spec.with_values(values))
        return replace(self, tuned={**self.tuned, **values})

    @property
    def identity(self) -> str:
        """What tells it from all other code in a run, in the caller and in workers alike."""
        return self.token.removesuffix(SENT)

    @property
    def folders(self) -> set[str]:
        """The folders in which the bot may look for data."""
        beside = (absolute(Path(s.file).parent) for s in self.sources.values() if s.file)
        return {self.origin.home, self.origin.cwd, *beside}

    def path_of(self, read: str) -> str:
        """Return where a file is, given its name in `Reads`."""
        return absolute(Path(self.origin.cwd if read.startswith("./") else self.origin.home, read))

    def changed_files(self, reads: Mapping[str, str]) -> list[str]:
        """List the files that are not as they were when read.

        One that is missing from outside the bot's folders does not count, as it may be a cluster's.
        """

        def is_changed(name: str, was: str) -> bool:
            is_near = ".." not in name and not PureWindowsPath(name).root
            now = file_digest(self.path_of(name))
            return now != was and bool(now or is_near)

        inputs = {name: was for name, was in reads.items() if was != WRITTEN}
        return [name.removeprefix("./") for name, was in inputs.items() if is_changed(name, was)]

    def timed_load(self) -> contextlib.AbstractContextManager[None]:
        """Hold a bot's loading to this process's time limit, if there is one."""
        if self.role != "bot":
            return contextlib.nullcontext()
        name = str(self.spec or "object")
        return deadline.timing(partial(faults.load_error, name, self.identity), is_load=True)

    def _load(self) -> Loaded:
        """Make a workspace, and import or unpickle the bot in it."""
        origin, sources = self.origin, self.sources
        if self.is_remote:
            origin, sources = mirror.settle(origin, sources, self.files, self.token)
        workspace = Workspace(origin, sources, self.shared)
        workspace.missing_file_note = mirror.NOT_SENT if self.is_remote else ""
        if self.spec is None and not isinstance(self.thing, Pickled):
            return Loaded(workspace, self.thing, {})
        if self.spec is None:
            with self.timed_load(), faults.loading(f"a copy of the {self.role}"), workspace:
                thing, modules = pickle.loads(self.thing)
            workspace.adopt(modules)
            return Loaded(workspace, thing, {})
        source, _, name = self.spec.name.rpartition(":")
        with self.timed_load(), faults.loading(source), workspace:
            module = importlib.import_module(self.module)
        return Loaded(workspace, _attribute(module, name, source), {})


class Loadable(Protocol):
    """What this package needs of a bot of either game, or of a measure."""

    @property
    def name(self) -> str: ...

    @property
    def spec(self) -> str | None: ...

    @property
    def code(self) -> UserCode | None: ...


class Pickled(bytes):
    """An object, and the caller's modules that it imports as it plays."""


_loaded: dict[str, Loaded] = {}  # by token, the least recently used first


def unload(*tokens: str) -> None:
    """Forget what was loaded for these bots, so that the next `load` starts afresh."""
    for token in tokens:
        _loaded.pop(token, None)


def _attribute(found: object, dotted: str, source: str) -> object:
    """Look up a dotted name in a module, or refuse it with the nearest name that exists."""
    for name in dotted.split("."):
        if not hasattr(found, name):
            names = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key))]
            hint = suggest(name, names) if names else "it defines no function or class"
            raise UsageError(f"{source} has no '{dotted}'; {hint}")
        found = getattr(found, name)
    return found
