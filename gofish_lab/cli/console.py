"""Lines to and from the terminal."""

import contextlib
import sys
from typing import TextIO

from gofish_lab.base.text import printable


def say(text: str, file: TextIO | None = None) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=file, flush=True)


def listen(prompt: str) -> str:
    try:
        line = input(printable(prompt))
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        say(line)  # A terminal would have echoed it.
    return line


def quiet_bots() -> contextlib.AbstractContextManager[object]:
    """Keep what users' code prints out of the results."""
    return contextlib.redirect_stdout(sys.stderr)
