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
    """It stands still while Numba compiles, for the simulator or for the bot."""

    def __init__(self, seconds: float, note: BinaryIO) -> None:
        self.seconds, self.note, self._depth = seconds, note, 0
        self.describe: Callable[[int | None], str] | None = None  # while it runs

    def restart(self) -> None:
        faulthandler.dump_traceback_later(self.seconds, exit=True, file=self.note)

    def on_start(self, started: event.Event) -> None:
        self._depth += 1
        faulthandler.cancel_dump_traceback_later()

    def on_end(self, ended: event.Event) -> None:
        self._depth -= 1
        if self.describe and not self._depth:
            self.restart()


_clock: _Clock | None = None


@contextlib.contextmanager
def limited(seconds: float, folder: str) -> Iterator[None]:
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
    return _clock is not None


def start(describe: Callable[[int | None], str]) -> None:
    """A decision begins. `describe` gives the bot's name and then, on new lines, its game."""
    if _clock:
        _clock.describe = describe
        restart(None)


def restart(game: int | None) -> None:
    """The bot turns to one game of its batch."""
    if _clock and _clock.describe:
        _clock.note.seek(0)
        _clock.note.write(_clock.describe(game).encode(errors="replace")[:_HEAD].ljust(_HEAD))
        _clock.restart()


def stop() -> None:
    if _clock:
        _clock.describe = None
        faulthandler.cancel_dump_traceback_later()


def overrun(seconds: float, folder: str) -> str | None:
    """What a worker was doing when its time ran out, if that is why it ended. Its children end."""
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
