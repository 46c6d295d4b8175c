"""Packing a user's bot for another process, or for another machine."""

import contextlib
import functools
import io
import os
import sys
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

import cloudpickle

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.loading import mirror
from gofish_lab.loading.code import SENT, Loadable, Pickled, UserCode, unload
from gofish_lab.loading.finding import fingerprinter_of, live_imports
from gofish_lab.loading.reads import SYSTEM, WRITTEN
from gofish_lab.loading.sources import files_named, is_installed, is_own
from gofish_lab.loading.workspace import lock

LARGEST_GUESS = 10_000_000  # bytes, of a file that is sent only because the code mentions it

_CACHED = type(functools.cache(int))
_guests: dict[str, str] = {}  # The run of each bot that this worker has loaded, by token.


def packed(bot: Loadable, is_remote: bool, ready: dict[str, UserCode] | None = None) -> bytes:
    """Pickle a bot or a measure. Its code is run only when it is loaded, in its workspace.

    `ready` keeps code by its token, for the same bot with other parameters.
    """
    out, ready = io.BytesIO(), {} if ready is None else ready
    if code := bot.code:
        if code.token not in ready:
            ready[code.token] = _portable(bot.name, code, is_remote)
        code = replace(ready[code.token], spec=code.spec, tuned=code.tuned)
    _Pickler(out, lambda _: code).dump(bot)
    return out.getvalue()


def receive(code: UserCode, run: str) -> None:
    """Note a bot that has arrived at a worker, and let go of those of earlier runs."""
    for token, its_run in list(_guests.items()):
        if its_run != run:
            _guests.pop(token, None)
            unload(token)
            mirror.discard(token)
    _guests[code.token] = run


def _portable(name: str, code: UserCode, is_remote: bool) -> UserCode:
    """Return code that can be sent: an object is pickled, and a cluster gets the files too."""
    if code.spec is None:
        code = replace(code, thing=_pickled(name, code, is_remote), shared=frozenset())
    if is_remote:
        if code.words & {"environ", "getenv"} and (names := code.words & os.environ.keys()):
            logger.warning(f"{name} may read {min(names)}, and a cluster has its own environment")
        own = tuple(entry for entry in code.origin.path if not is_installed(entry))
        files = {file: Path(file).read_bytes() for file in _data_files(code)} | dict(code.files)
        code = replace(code, origin=code.origin._replace(path=own), files=files, is_remote=True)
    return replace(code, words=frozenset(), token=code.token + SENT)


def _held(name: str, is_remote: bool, code: UserCode) -> UserCode:
    """Make portable the code of a bot that another object holds.

    It gets a new token, as it may have changed since a worker last loaded it.
    """
    return _portable(name, replace(code, token=uuid.uuid4().hex), is_remote)


def _data_files(code: UserCode) -> set[str]:
    """Return the files that a bot read as it loaded, and small ones that its strings name."""
    named = files_named(code.words, code.folders, deep=True)
    found = {file for file in named if Path(file).stat().st_size <= LARGEST_GUESS}
    found |= {code.path_of(name) for name, digest in code.reads.items() if digest != WRITTEN}
    found -= {source.file for source in code.sources.values()}
    return {file for file in found if os.access(file, os.R_OK) and not file.startswith(SYSTEM)}


def _pickled(name: str, code: UserCode, is_remote: bool) -> Pickled:
    """Pickle an object together with the user's own modules, as this process has them.

    If those cannot be pickled, they go by name, with a warning.
    """

    def dumped(modules: dict[str, ModuleType]) -> Pickled:
        """Pickle the object with these modules."""
        out = io.BytesIO()
        _Pickler(out, functools.partial(_held, name, is_remote)).dump((code.thing, modules))
        return Pickled(out.getvalue())

    try:
        with lock, _own_modules_by_value():
            return dumped(live_imports(fingerprinter_of(code.thing)))
    except Exception as error:
        obstacle = error
    try:
        by_name = dumped({})
    except Exception as error:
        raise UsageError(
            f"{code.role} {name} cannot be sent to workers ({error}); use jobs=1 with no timeout, "
            "or name it as file.py:name"
        ) from None
    logger.warning(
        f"the modules of {name} cannot be copied ({obstacle}), so workers import them afresh, "
        "without any change that this process has made to them"
    )
    return by_name


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, portable: Callable[[UserCode], object]) -> None:
        super().__init__(file)
        self._portable = portable
        # Left alone, cloudpickle gives a copied module and its functions separate globals.
        names = cloudpickle.list_registry_pickle_by_value() & sys.modules.keys()
        self._shells = {id(sys.modules[name]): _Shell(sys.modules[name]) for name in names}
        for shell in self._shells.values():
            self.globals_ref[id(vars(shell.module))] = _GlobalsOf(shell)

    def reducer_override(self, thing: object) -> object:
        """Pickle users' code, modules, paths and cached functions so that they load anywhere."""
        if isinstance(thing, UserCode) and not thing.token.endswith(SENT):
            return _same, (self._portable(thing),)
        if shell := self._shells.get(id(thing)):
            return _same, (shell,), {k: v for k, v in vars(thing).items() if k != "__builtins__"}
        if isinstance(thing, Path) and type(thing).__module__.startswith("pathlib"):
            return Path, (PurePath.as_posix(thing),)  # A WindowsPath cannot be made on Linux.
        if isinstance(thing, _CACHED):  # It would go by name, and miss its module's globals.
            module = sys.modules.get(thing.__module__)
            if is_own(module) or thing.__module__ == "__main__":
                return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


@dataclass
class _Shell:
    """Unpickles as an empty module of the same name."""

    module: ModuleType

    def __reduce__(self) -> tuple[object, ...]:
        keys = {"__file__", "__package__", "__path__"} & vars(self.module).keys()
        return ModuleType, (self.module.__name__,), {key: vars(self.module)[key] for key in keys}


@dataclass
class _GlobalsOf:
    shell: _Shell

    def __reduce__(self) -> tuple[object, ...]:
        return vars, (self.shell,)


def _same(thing: object) -> object:
    """Return the argument. A reducer names this to pickle one object as another."""
    return thing


def _cached(function: Any, options: dict[str, Any]) -> Any:
    """Wrap a function in a new `lru_cache`, as it is unpickled."""
    return functools.lru_cache(**options)(function)


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """Have cloudpickle copy the user's own modules for a while, and not merely name them."""
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in sys.modules.copy().items()
        if name not in already and is_own(module) and module.__name__ == name
        if (vars(module).get("__file__") or ".py").endswith(".py")
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
