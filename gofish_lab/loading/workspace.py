"""What makes one process look, to each bot, like a fresh one of its own."""

import contextlib
import importlib
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gofish_lab.loading import deadline, reads
from gofish_lab.loading.digests import content_digest
from gofish_lab.loading.sources import (
    Source,
    find_source,
    imports_of,
    is_installed,
    is_own,
    loaded_under,
)

# A workspace changes what all threads share. So this is held to enter one, and to read the
# caller's own modules or `sys.path`.
lock = threading.RLock()
_turns = threading.Condition(lock)
_sharers: dict[object, "Workspace"] = {}  # The calls that are in `shared`, all in one workspace.
_extensions: dict[str, bytes] = {}  # Compiled modules, which a process loads once and for all.


class Origin(NamedTuple):
    """The folders and `sys.path` that were in force where a bot was named."""

    home: str  # the folder of its file, or of its outermost package
    cwd: str
    path: tuple[str, ...]  # its `sys.path`


class Workspace:
    """A bot's own modules, `sys.path` and working folder, which are in force inside `with`.

    Its modules keep their real names, so that pickle and `importlib` find them, but they are in
    `sys.modules` only while the bot runs. Two bots may thus each have a `helpers`, and neither sees
    the caller's. Installed packages are shared with the caller, as are those named in `shared`.

    `sources` are copies, which stand in for their files: an edit during a run changes nothing.
    """

    def __init__(
        self, origin: Origin, sources: Mapping[str, Source], shared: Iterable[str] = ()
    ) -> None:
        self.sources = dict(sources)
        self.modules: dict[str, ModuleType] = {}
        self.imported: dict[str, Source] = {}
        self.reads = reads.Reads(origin.home)
        self.missing_file_note = ""
        self._home, self._cwd = origin.home, origin.cwd
        self._shared = set(shared)
        self._path = [str(Path(entry)) for entry in origin.path]
        beside = {name.removesuffix(".py") for name in _listing(origin.home)}
        self._private = {name for name in beside if is_own(sys.modules.get(name))}
        self._private = (self._private | set(map(_top, sources))) - self._shared
        self._hidden: dict[str, ModuleType] = {}
        self._outside: list[tuple[list[str], str]] = []
        importlib.invalidate_caches()
        reads.start_listening()

    def __enter__(self) -> None:
        """Swap in the bot's modules, `sys.path` and working folder, and record its reads."""
        with lock:
            if _sharers and not reads.shared_call.get():
                _turns.wait_for(self._has_turn)
            lock.acquire()
        self._outside.append((sys.path, _change_folder(self._cwd)))
        if len(self._outside) > 1:
            return
        sys.path, self._entries = self._path, len(self._path)
        for top in self._private:
            self._hide(top)
        sys.modules.update(self.modules)
        sys.meta_path = [self, *sys.meta_path]  # A new list, as another thread may be importing.
        self.reads.thread = threading.get_ident()
        reads.listeners.append(self.reads)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """Put the caller's modules, `sys.path` and working folder back."""
        try:
            path, cwd = self._outside.pop()
            self._cwd = _change_folder(cwd)
            if self._outside:
                return
            reads.listeners.pop()
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            if len(sys.path) != self._entries:  # What a shared package adds is for everyone.
                path += [e for e in sys.path if e not in path and is_installed(str(e))]
            own = (name for name in {*self.modules, *self.imported} if _top(name) in self._private)
            self.modules = {name: sys.modules.pop(name) for name in own if name in sys.modules}
            sys.modules.update(self._hidden)
            self._hidden = {}
            self._path, sys.path = sys.path, path
        finally:
            lock.release()
        cause = error and (error.__cause__ or error)
        if self.missing_file_note and isinstance(cause, FileNotFoundError | ModuleNotFoundError):
            cause.__notes__ = [self.missing_file_note]

    @contextlib.contextmanager
    def shared(self) -> Iterator[None]:
        """Enter it without keeping the lock, so that other threads may call the same bot.

        The first call swaps the bot in and the last swaps it out. Other bots wait until then,
        unless it is this one that calls them.
        """
        if reads.shared_call.get():
            yield
            return
        call = object()
        with _turns:
            _turns.wait_for(self._has_turn)
            if not _sharers:
                self.__enter__()
                self.reads.thread = 0
                lock.release()
            _sharers[call] = self
        token = reads.shared_call.set(self.reads)
        try:
            yield
        finally:
            reads.shared_call.reset(token)
            _leave([call])

    def _has_turn(self) -> bool:
        """Say whether no other workspace is being shared."""
        return next(iter(_sharers.values()), self) is self

    def adopt(self, modules: Mapping[str, ModuleType]) -> None:
        """Take modules that are already loaded as the bot's own."""
        self.modules |= modules
        self._private |= set(map(_top, modules))

    def gather(self, names: Iterable[str]) -> None:
        """Copy these modules and all that they may import, where they are the user's own."""
        waiting, seen = list(names), set()
        for name in waiting:
            parent = name.rpartition(".")[0]
            folders = self.sources[parent].folders if parent in self.sources else None
            if name not in seen and (folders is not None or not parent):
                seen.add(name)
                if source := self.sources.get(name) or self._find(name, folders):
                    self.sources[name] = source
                    self._claim(_top(name))
                    waiting += imports_of(name, source)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Serve as an import finder, which loads the user's modules from their copies."""
        deadline.note_import(name)
        parent = name.rpartition(".")[0]
        is_bots = reads.listeners[-1:] == [self.reads] and self.reads.is_bots_thread()
        if not is_bots or (parent and parent not in self.sources):
            return None
        copy = self.sources.get(name)
        found = None if copy and copy.is_pinned else self._find(name, path)
        # The bot may have changed `sys.path` since the copy was made, and mean another file.
        if not (source := copy if not found or (copy and copy.file == found.file) else found):
            return None
        self.sources[name] = self.imported[name] = source
        self._claim(_top(name))
        for top in set(map(_top, imports_of(name, source))) & sys.modules.keys() - self._private:
            if is_own(sys.modules[top]) or self._find(top, None):
                self._claim(top)
        if file := source.file:
            is_extension = not file.endswith(".py")
            if is_extension and _extensions.setdefault(file, source.data) != source.data:
                raise ImportError(f"{file} was rebuilt after it was loaded; restart Python")
            for listener in reads.listeners:
                listener.note(file, content_digest(file, source.data))
                listener.ignored.add(file)
        return source.spec(name)

    def _find(self, name: str, folders: Sequence[str] | None) -> Source | None:
        """Read a user's module from its file, without recording that as one of the bot's reads."""
        with reads.unrecorded():
            return find_source(name, folders, self._home)

    def _claim(self, top: str) -> None:
        """Make a top-level module private to the bot, unless it is shared with the caller."""
        if top not in self._private and top not in self._shared:
            self._private.add(top)
            self._hide(top)

    def _hide(self, top: str) -> None:
        """Take the caller's module of this name, with its submodules, out of `sys.modules`."""
        for name in loaded_under(top):
            self._hidden[name] = sys.modules.pop(name)


def stop_sharing() -> None:
    """Swap out any workspace that is being shared, without waiting for its calls to return."""
    _leave(_sharers)


def _leave(calls: Iterable[object]) -> None:
    """End some shared calls, and swap their workspace out if they were the last."""
    with _turns:
        left = [_sharers.pop(call) for call in list(calls) if call in _sharers]
        if left and not _sharers:
            lock.acquire()
            left[0].__exit__(None, None, None)
            _turns.notify_all()


def _top(name: str) -> str:
    """Return the first part of a dotted module name."""
    return name.partition(".")[0]


def _listing(folder: str) -> list[str]:
    """Return the names in a folder, or none if it cannot be read."""
    try:
        return [path.name for path in Path(folder).iterdir()]
    except OSError:
        return []


def _change_folder(folder: str) -> str:
    """Enter a folder, unless it has been deleted, and return the one that was left."""
    try:
        left = os.getcwd()  # noqa: PTH109 - this runs for every decision
    except OSError:
        left = ""
    if left != folder:
        with contextlib.suppress(OSError):
            os.chdir(folder)
    return left
