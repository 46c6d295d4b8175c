"""A time limit on each decision, which holds even in compiled code that keeps the GIL.

`faulthandler` keeps the time in a thread of C. When it runs out, the process writes where it was
and ends, so a limit is set only in a worker process, whose parent reads the note.
"""

import contextlib
import faulthandler
import os
import re
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from numba.core import event

from gofish_lab.loading.faults import PACKAGE

_HEAD = 2048  # bytes of a note that say who is deciding. The traceback follows.


class _Clock(event.Listener):
    """The timer of the current decision. It is paused while Numba compiles anything."""

    def __init__(self, seconds: float, note: BinaryIO) -> None:
        self.seconds, self.note = seconds, note
        self._depth = 0  # of nested compilations
        self.describe: Callable[[int | None], str] | None = None  # while it runs

    def restart(self) -> None:
        """Allow the full time again from now."""
        faulthandler.dump_traceback_later(self.seconds, exit=True, file=self.note)

    def on_start(self, started: event.Event) -> None:
        """Pause the timer, as Numba begins to compile."""
        self._depth += 1
        faulthandler.cancel_dump_traceback_later()

    def on_end(self, ended: event.Event) -> None:
        """Restart the timer, once Numba has finished compiling."""
        self._depth -= 1
        if self.describe and not self._depth:
            self.restart()


_clock: _Clock | None = None


@contextlib.contextmanager
def limited(seconds: float, folder: str) -> Iterator[None]:
    """Limit each decision in this process to `seconds`, noting any overrun in `folder`."""
    global _clock
    if os.name == "posix":
        os.setpgid(0, 0)  # So that the processes which a bot starts can be ended with it.
    with Path(folder, f"{os.getpid()}.txt").open("wb", buffering=0) as note:
        _clock = _Clock(seconds, note)
        try:
            with event.install_listener("numba:compiler_lock", _clock):
                yield
        finally:
            _clock = None


def is_set() -> bool:
    """Say whether this process has a time limit on decisions."""
    return _clock is not None


def start(describe: Callable[[int | None], str]) -> None:
    """Start timing a decision. `describe` gives the bot's name and, on new lines, its game."""
    if _clock:
        _clock.describe = describe
        restart(None)


def restart(game: int | None) -> None:
    """Start the time again, as the bot turns to one game of its batch (None for all of them)."""
    if _clock and _clock.describe:
        _clock.note.seek(0)
        _clock.note.write(_clock.describe(game).encode(errors="replace")[:_HEAD].ljust(_HEAD))
        _clock.restart()


def stop() -> None:
    """Stop timing, as the decision has been made."""
    if _clock:
        _clock.describe = None
        faulthandler.cancel_dump_traceback_later()


def overrun(seconds: float, folder: str) -> str | None:
    """Describe the decision that ran out of time, or return None if no worker ended that way.

    Any processes which that worker started are killed.
    """
    for note in sorted(Path(folder).glob("*.txt")):
        data = note.read_bytes()
        if dump := data[_HEAD:].decode(errors="replace"):
            with contextlib.suppress(OSError, AttributeError):
                os.killpg(int(note.stem), signal.SIGKILL)
            name, _, game = data[:_HEAD].decode(errors="replace").strip().partition("\n")
            stack = next((part for part in dump.split("\n\n") if "_play" in part), dump)
            inner = stack.partition(f'  File "{PACKAGE}tournament')[0]
            frames = [line for line in re.findall(r"  File .*", inner) if PACKAGE not in line]
            lines = [f"bot {name} took over {seconds:g} s for one decision", *frames[::-1], game]
            return "\n".join(lines)
    return None
