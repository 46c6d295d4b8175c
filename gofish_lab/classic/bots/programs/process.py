"""One running program: its pipes, its time limit, and its end, which comes no later than ours."""

import codecs
import contextlib
import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, cast

LONGEST_ANSWER = 65_536  # bytes
MOST_ERRORS = 1_000_000  # bytes of standard error between two answers
SILENCE_SECONDS = 5.0  # after which the user is told what the run is waiting for

_READ = 65_536  # bytes at a time
_SECONDS_TO_END = 1.0
_MOMENT = 0.25  # seconds between looks at a silent program, and for a buffer to be written out
_TAIL = 2_000  # characters of standard error that a fault shows
# It leads the program's process group, and is told the program's id in case that starts a group of
# its own. It kills both when its input closes, which the system sees to however this process ends.
_KEEPER = ["/bin/sh", "-c", 'read id; read end; kill -s KILL -- "-$id" 2>&-; kill -s KILL 0']


class ProgramError(Exception):
    """What a program did wrong, in words that follow its name."""


class Process:
    """A program that answers each line that it is sent with one line, in order."""

    def __init__(self, words: Sequence[str], folder: str) -> None:
        pipe = subprocess.PIPE
        self._keeper = subprocess.Popen(
            _KEEPER, bufsize=0, stdin=pipe, stdout=subprocess.DEVNULL, process_group=0
        )
        try:
            self._child = subprocess.Popen(
                words,
                bufsize=0,
                cwd=folder,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                process_group=self._keeper.pid,
            )
        except OSError as error:
            self._keeper.communicate()
            raise ProgramError(f"could not be started: {_why(error, words[0], folder)}") from None
        cast(IO[bytes], self._keeper.stdin).write(b"%d\n" % self._child.pid)
        self._input = cast(IO[bytes], self._child.stdin)
        self._output = cast(IO[bytes], self._child.stdout)
        self._errors = cast(IO[bytes], self._child.stderr)
        os.set_blocking(self._input.fileno(), False)
        self._pipes = selectors.PollSelector()
        self._pipes.register(self._output, selectors.EVENT_READ)
        self._pipes.register(self._errors, selectors.EVENT_READ)
        self._unsent = b""
        self._unread = b""  # the start of an answer
        self._error_bytes = 0  # since the last answer
        self._decode = codecs.getincrementaldecoder("utf-8")(errors="replace").decode
        self.error_tail = ""
        self.has_answered = False
        self.is_open = True

    def exchange(
        self, groups: Iterator[list[bytes]], seconds: float, on_silence: Callable[[], None]
    ) -> Iterator[bytes]:
        """Send groups of lines, and yield each answer, which must come within `seconds`.

        A group is drawn only once the last is sent, so that the program works while it is made.
        """
        due = 0
        self._transfer(0)
        if self._unread.strip():
            raise ProgramError(_unasked(self._unread))
        since = time.monotonic()
        while True:
            if not self._unsent and (lines := next(groups, None)):
                self._unsent = b"".join(lines)
                due += len(lines)
                self._write()
                self._transfer(0)
            elif due:
                self._wait(since, seconds, on_silence)
            else:
                return
            *answers, self._unread = self._unread.split(b"\n")
            if max(map(len, [*answers, self._unread])) > LONGEST_ANSWER:
                raise ProgramError(f"wrote a line of over {LONGEST_ANSWER:,} bytes")
            yield from answers[:due]
            if len(answers) > due:
                raise ProgramError(_unasked(answers[due]))
            if answers:
                due -= len(answers)
                since = time.monotonic()
                self._error_bytes = 0
                self.has_answered = True

    def close(self) -> None:
        """Close the program's input, give it a moment to end, and kill whatever is left of it."""
        if not self.is_open:
            return
        try:
            self._finish(_SECONDS_TO_END)
        finally:
            for group in self._keeper.pid, self._child.pid:
                with contextlib.suppress(OSError):
                    os.killpg(group, signal.SIGKILL)
            self.let_go()
            self._child.wait()
            self._keeper.wait()

    def let_go(self) -> None:
        """Close this process's ends of the pipes."""
        self.is_open = False
        for pipe in self._input, self._output, self._errors, self._keeper.stdin:
            cast(IO[bytes], pipe).close()

    def _wait(self, since: float, seconds: float, on_silence: Callable[[], None]) -> None:
        """Wait a moment for an answer, or raise `ProgramError` if none can come any more."""
        waited = time.monotonic() - since
        has_ended = self._child.poll() is not None or not self._is_watched(self._output)
        self._transfer(0 if has_ended else min(max(seconds - waited, 0), _MOMENT))
        if b"\n" in self._unread or len(self._unread) > LONGEST_ANSWER:
            return
        if has_ended:
            self._finish(_SECONDS_TO_END)
            raise ProgramError(f"{_ending(self._child.poll())} before it answered")
        if self._error_bytes > MOST_ERRORS:
            raise ProgramError(
                f"wrote over {MOST_ERRORS:,} bytes to standard error in one decision"
            )
        if waited > seconds:
            raise ProgramError(self._lateness(seconds))
        if waited > SILENCE_SECONDS:
            on_silence()

    def _lateness(self, seconds: float) -> str:
        """Say that no answer came in time, and why, if waiting or closing its input shows that."""
        late = f"took over {seconds:g} s for one decision"
        if not self.has_answered:
            late += ", counting its start"
        end = time.monotonic() + _SECONDS_TO_END
        while b"\n" not in self._unread and (left := end - time.monotonic()) > 0:
            self._transfer(left)
            self._unread = self._unread[-_READ:]
        if b"\n" in self._unread:
            return late
        if self._unread:
            return f"{late}. Its answer has no newline: end each with one, and flush the output"
        self._finish(_MOMENT)
        if self._unread:
            return (
                f"{late}. It answered once its input was closed, so it seems not to flush: "
                "flush the output after each answer"
            )
        return late

    def _finish(self, seconds: float) -> None:
        """Close the program's input, and read what it writes until it ends, or for `seconds`."""
        if self._input.closed:
            return
        self._unsent = b""
        self._watch_input()
        self._input.close()
        end = time.monotonic() + seconds
        while self._pipes.get_map() and (left := end - time.monotonic()) > 0:
            self._transfer(left)
            self._unread = self._unread[-_READ:]
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(max(end - time.monotonic(), 0))

    def _transfer(self, seconds: float) -> None:
        """Wait up to `seconds` for any pipe to be ready, and then write and read what it allows."""
        for key, _ in self._pipes.select(seconds):
            if key.fileobj is self._input:
                self._write()
            elif not (data := os.read(key.fd, _READ)):
                self._pipes.unregister(key.fileobj)
            elif key.fileobj is self._output:
                self._unread += data
            else:
                self._show(data)

    def _write(self) -> None:
        """Send as much as the pipe takes. A program that has closed it is sent no more."""
        try:
            self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
        except BrokenPipeError:
            self._unsent = b""
        self._watch_input()

    def _watch_input(self) -> None:
        """Wait for room in the program's input only while there is something to send."""
        if self._unsent and not self._is_watched(self._input):
            self._pipes.register(self._input, selectors.EVENT_WRITE)
        elif not self._unsent and self._is_watched(self._input):
            self._pipes.unregister(self._input)

    def _is_watched(self, pipe: IO[bytes]) -> bool:
        return pipe.fileno() in self._pipes.get_map()

    def _show(self, data: bytes) -> None:
        """Pass on what the program wrote to standard error, and keep the end of it."""
        text = self._decode(data)
        self.error_tail = (self.error_tail + text)[-_TAIL:]
        if self._error_bytes <= MOST_ERRORS:
            print(text, end="", file=sys.stderr, flush=True)
        self._error_bytes += len(data)


def quoted(line: bytes) -> str:
    """Return the start of a line that a program wrote, for a message."""
    return f"{line.decode(errors='replace').strip()!r:.80}"


def _unasked(line: bytes) -> str:
    return f"wrote more lines than it was sent, such as {quoted(line)}"


def _ending(code: int | None) -> str:
    """Say how a program ended, from its exit code."""
    if code is None:
        return "closed its output"
    if code < 0:
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


def _why(error: OSError, command: str, folder: str) -> str:
    """Say why a command could not be started."""
    if not isinstance(error, FileNotFoundError):
        return f"{command}: {error.strerror}"
    missing = f"the command {command} was not found"
    if not Path(folder, command).is_file():
        return f"{missing}; to set a variable, start with env" if "=" in command else missing
    if "/" in command:
        return f"the #! line of {command} names no program that exists, or has a Windows line end"
    return f"{missing}; for the file of that name, write ./{command}"
