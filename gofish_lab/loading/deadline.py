"""A time limit on each load and decision, which holds even in compiled code that keeps the GIL.

`faulthandler` keeps the time in a thread of C. When it runs out, the process writes where it was
and ends, so a limit is set only in a worker process. That also keeps a note of which bot is running
and in which game, from which its parent words the fault.
"""

import contextlib
import faulthandler
import mmap
import os
import pickle
import re
import signal
import struct
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

from numba.core import event

from gofish_lab.base.errors import BotError
from gofish_lab.loading.faults import PACKAGE

# It takes what a bot did, some details and the numbers that place its game. It must pickle.
Blame: TypeAlias = Callable[..., BotError]

LEAST_TO_LOAD = 1.0  # seconds, however short the limit on a decision is

_IDLE, _DECIDING, _LOADING = range(3)
_HEAD = struct.Struct("10q")  # of a note: its state, how many numbers it has, and those
_NUMBERS_AT = 16  # bytes into the head
_SLACK = 0.05  # of the limit. The timer is slow to set, so it is set again only after so long.


class _Clock(event.Listener):
    """The timer of the current load or decision. It is paused while Numba compiles anything."""

    def __init__(self, seconds: float, note: BinaryIO, head: mmap.mmap, dump: BinaryIO) -> None:
        self.seconds = seconds
        self.thread = threading.get_ident()
        self.state = _IDLE
        self.depth = 0  # of timed blocks, as a bot may play games of its own
        self.is_lingering = False
        self.imported: set[str] = set()
        self.head = head
        self.set_again_at = 0.0
        self._note = note
        self._dump = dump
        self._blame: Blame | None = None
        self._pauses = 0

    def start(self, state: int, blame: Blame, numbers: tuple[int, ...]) -> None:
        """Note who is about to run, and set the timer."""
        if blame is not self._blame:
            self._blame = blame
            self._note.seek(_HEAD.size)
            self._note.write(pickle.dumps(blame))
        struct.pack_into(f"{2 + len(numbers)}q", self.head, 0, state, len(numbers), *numbers)
        if state != self.state or time.monotonic() > self.set_again_at:
            self.state = state
            self.set_timer()

    def stop(self) -> None:
        """Note that no bot is running, and cancel the timer."""
        faulthandler.cancel_dump_traceback_later()
        self.state = _IDLE
        struct.pack_into("q", self.head, 0, _IDLE)

    def set_timer(self) -> None:
        """Allow the full time again from now."""
        if self.state != _IDLE and not self._pauses:
            seconds = _allowed(self.seconds, self.state)
            faulthandler.dump_traceback_later((1 + _SLACK) * seconds, exit=True, file=self._dump)
            self.set_again_at = time.monotonic() + _SLACK * seconds

    def end_process(self) -> None:
        """Write where this thread is, which marks the time as run out, and end the process."""
        faulthandler.dump_traceback(self._dump, all_threads=False)
        os._exit(1)

    def on_start(self, started: event.Event | None = None) -> None:
        """Pause the timer, as when Numba begins to compile."""
        self._pauses += 1
        faulthandler.cancel_dump_traceback_later()

    def on_end(self, ended: event.Event | None = None) -> None:
        """Set the timer again after a pause."""
        self._pauses -= 1
        self.set_timer()


_clock: _Clock | None = None


@contextlib.contextmanager
def limited(seconds: float, folder: str) -> Iterator[None]:
    """Limit each load and decision in this process to `seconds`, with notes in `folder`."""
    global _clock
    if os.name == "posix":
        os.setpgid(0, 0)  # So that the processes which a bot starts can be ended with it.
    path = Path(folder, f"{os.getpid()}.note")
    path.write_bytes(bytes(_HEAD.size))
    with (
        path.open("r+b", buffering=0) as note,
        mmap.mmap(note.fileno(), _HEAD.size) as head,
        path.with_suffix(".dump").open("wb", buffering=0) as dump,
    ):
        _clock = _Clock(seconds, note, head, dump)
        try:
            with event.install_listener("numba:compiler_lock", _clock):
                yield
        finally:
            _clock = None


def limit() -> float | None:
    """Return the seconds that this process allows for a decision, if it has a limit."""
    return _clock.seconds if _clock else None


def _own_clock() -> _Clock | None:
    """Return the clock, unless this is not the thread that keeps the time."""
    return _clock if _clock and _clock.thread == threading.get_ident() else None


def run_out(blame: Blame, *numbers: int) -> None:
    """End the process as the timer would, for a decision on another thread that is overdue."""
    if clock := _own_clock():
        clock.start(_DECIDING, blame, numbers)
        clock.end_process()


@contextlib.contextmanager
def timing(blame: Blame, *numbers: int, is_load: bool = False) -> Iterator[None]:
    """Time a decision or a load. If it ends the process, `blame` gets `numbers` in the parent."""
    if (clock := _own_clock()) is None:
        yield
        return
    clock.depth += 1
    if clock.depth == 1:
        clock.start(_LOADING if is_load else _DECIDING, blame, numbers)
    try:
        yield
    except BaseException as error:
        if not isinstance(error, Exception | SystemExit):
            os._exit(1)  # A worker ignores Ctrl-C, so the bot raised this, and the parent says so.
        clock.is_lingering = False
        raise
    finally:
        clock.depth -= 1
        if not (clock.depth or clock.is_lingering):
            clock.stop()


@contextlib.contextmanager
def lingering() -> Iterator[None]:
    """Leave the timer running from one decision to the next, to spare setting it for each.

    Whatever happens between them must call `between_decisions` often.
    """
    if (clock := _own_clock()) is None or clock.depth:
        yield
        return
    clock.is_lingering = True
    try:
        yield
    finally:
        clock.is_lingering = False
        clock.stop()


def between_decisions() -> None:
    """Stop a lingering timer before it can run out."""
    if (clock := _own_clock()) and not clock.depth and time.monotonic() > clock.set_again_at:
        clock.stop()


def restart(*numbers: int) -> None:
    """Start the time again, as a bot turns to another game. `numbers` replace the first ones."""
    if (clock := _own_clock()) and clock.depth == 1:
        struct.pack_into(f"{len(numbers)}q", clock.head, _NUMBERS_AT, *numbers)
        if time.monotonic() > clock.set_again_at:
            clock.set_timer()


def note_import(module: str) -> None:
    """Start a load's time again at each new module, so that a large library is no fault."""
    if _clock and _clock.state == _LOADING and module not in _clock.imported:
        _clock.imported.add(module)
        restart()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Stop the timer for code that keeps the time itself."""
    if (clock := _own_clock()) is None:
        yield
        return
    clock.on_start()
    try:
        yield
    finally:
        clock.on_end()


def cause_of_death(seconds: float, folder: str, *, was_alone: bool) -> BotError | None:
    """Return the fault of the bot that ended a worker, or None if the notes cannot tell.

    One worker's death ends the others, so a crash can be traced only in one that `was_alone`. Any
    processes which that worker started are killed.
    """
    for path in sorted(Path(folder).glob("*.note")):
        note = path.read_bytes().ljust(_HEAD.size, b"\0")
        state, count, *numbers = _HEAD.unpack_from(note)
        if state == _IDLE:
            continue
        dump = path.with_suffix(".dump").read_text("utf-8", errors="replace")
        if dump:
            task = "to load" if state == _LOADING else "for one decision"
            what = f"took over {_allowed(seconds, state):g} s {task}"
        elif was_alone:
            what = "ended its process: it exited, crashed or ran out of memory"
        else:
            continue
        with contextlib.suppress(OSError, AttributeError):
            os.killpg(int(path.stem), signal.SIGKILL)
        blame = pickle.loads(note[_HEAD.size :])
        return blame(what, _own_frames(dump), *numbers[:count])
    return None


def _allowed(seconds: float, state: int) -> float:
    """Return the time that a load or a decision may take, under a limit of `seconds`."""
    return max(seconds, LEAST_TO_LOAD) if state == _LOADING else seconds


def _own_frames(dump: str) -> list[str]:
    """Return the lines of a dump that were in the bot's own code, the innermost last."""
    stack = next((part for part in dump.split("\n\n") if "in call_timed" in part), dump)
    inner = stack.partition(f'  File "{PACKAGE}tournament')[0]
    frames = re.findall(r"  File .*", inner)
    return [line for line in reversed(frames) if PACKAGE not in line and "importlib" not in line]
