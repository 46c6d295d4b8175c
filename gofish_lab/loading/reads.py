"""Noting which files a bot reads, as Python's audit events tell of them."""

import contextlib
import functools
import itertools
import os
import sys
import threading
import traceback
import weakref
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from gofish_lab.loading.digests import file_digest
from gofish_lab.loading.sources import Snapshot, absolute, is_installed

CHANGED = "changed"  # Stands for the digest of a file that was read with two contents.
WRITTEN = "written"  # Stands for the digest of a file that the bot writes, as a log or cache.
SYSTEM = ("/proc/", "/sys/", "/etc/")

_MOST_FILES = 100  # beyond which written files are not listed
_MACHINERY = ("importlib", "_frozen_importlib", "numba", "linecache")  # They read for themselves.
_THREAD_EVENTS = ("_thread.start_new_thread", "_thread.start_joinable_thread")
_EVENTS = ("open", "exec", "os.rename", *_THREAD_EVENTS)

listeners: list["Reads"] = []
# Those of the bot that this thread or task is calling, if its calls may overlap.
shared_call: ContextVar["Reads | None"] = ContextVar("shared_call", default=None)
_busy = threading.local()


@dataclass(eq=False)
class Reads:
    """Digests of files, under names that still hold once a project has moved.

    A name is absolute, or relative to the bot's `home` folder, or starts with `./` if the bot
    looked in the working folder.
    """

    home: str
    digests: dict[str, str] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)
    thread: int = 0  # that is running the bot
    helpers: weakref.WeakSet[threading.Thread] = field(default_factory=weakref.WeakSet)

    def is_bots_thread(self) -> bool:
        """Say whether the calling thread is running the bot, or is one that the bot started.

        Python tells who starts a thread only from 3.12. But a thread that runs our copy of a
        bot's file can only be the bot's.
        """
        if threading.get_ident() == self.thread or shared_call.get() is self:
            return True
        if self.helpers and threading.current_thread() in self.helpers:
            return True
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        return any(isinstance(frame.f_globals.get("__loader__"), Snapshot) for frame in frames)

    def note(self, opened: str, found: str | None = None) -> None:
        """Record that the bot read a file. `found` is its digest, if that is already known."""
        file = absolute(opened)
        if file not in self.ignored and (found := found or file_digest(file)):
            name = self.name(opened)
            self.digests[name] = found if self.digests.get(name, found) == found else CHANGED

    def note_write(self, opened: str) -> None:
        """Record that the bot writes a file, so that its contents no longer count."""
        self.ignored.add(absolute(opened))
        if (name := self.name(opened)) in self.digests or len(self.digests) < _MOST_FILES:
            self.digests[name] = WRITTEN

    def name(self, opened: str) -> str:
        """Return the name under which a file is recorded."""
        path = Path(os.path.normpath(opened))
        if not path.is_absolute():
            return f"./{path.as_posix()}"
        is_near = path.is_relative_to(Path(self.home).parent)
        return Path(os.path.relpath(path, self.home) if is_near else path).as_posix()


@contextlib.contextmanager
def unrecorded() -> Iterator[None]:
    """Stop recording this thread's reads for a while, as they are not the bot's doing."""
    usual, _busy.now = getattr(_busy, "now", False), True
    try:
        yield
    finally:
        _busy.now = usual


@functools.cache
def start_listening() -> None:
    """Add the audit hook, once. It cannot be removed, so this waits until a user's bot loads."""
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, args: tuple[Any, ...]) -> None:
    """Tell the bots that run on this thread of a file that is used, or a thread that starts."""
    if event not in _EVENTS or not listeners or getattr(_busy, "now", False):
        return
    if not (hearing := [reads for reads in listeners.copy() if reads.is_bots_thread()]):
        return
    if event in _THREAD_EVENTS:
        if isinstance(started := getattr(args[0], "__self__", None), threading.Thread):
            for reads in hearing:
                reads.helpers.add(started)
        return
    with unrecorded():  # Hashing a file opens it.
        if event == "exec":  # Code that is run by its path. A workspace notes usual imports.
            if any(caller.f_code.co_name == "_load_unlocked" for caller in _callers(3)):
                return
            path, writes = getattr(args[0], "co_filename", ""), False
        elif event == "os.rename":
            path, writes = args[1], True
        else:
            path, writes = args[0], args[2] & (os.O_WRONLY | os.O_RDWR)
        frame = None if event == "exec" else sys._getframe(1)
        if not isinstance(path, int) and _counts(opened := os.fsdecode(path), frame):
            for reads in hearing:
                reads.note_write(opened) if writes else reads.note(opened)


def _callers(count: int) -> Iterator[FrameType]:
    """Return the innermost `count` frames of the code that raised an audit event."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(2)))
    return itertools.islice(frames, count)


def _counts(opened: str, frame: FrameType | None) -> bool:
    """Say whether a file is the bot's own data: not installed, nor opened by import machinery."""
    file = absolute(opened)
    if is_installed(file) or file.startswith(SYSTEM) or "/__pycache__/" in file:
        return False
    while frame:
        if not is_installed(frame.f_code.co_filename):
            return True
        name = str(frame.f_globals.get("__name__"))
        if name.partition(".")[0] in _MACHINERY and not name.startswith("importlib.resources"):
            return False
        frame = frame.f_back
    return True
