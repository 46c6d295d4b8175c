"""Lines to and from the terminal."""

import contextlib
import sys
from typing import TextIO

from gofish_lab.base.text import printable


def say(text: str, file: TextIO | None = None) -> None:
    """Print lines, with any control characters in them spelt out."""
    print("\n".join(map(printable, text.split("\n"))), file=file, flush=True)


def tell(text: str) -> None:
    """Print a message that is no part of the results, on standard error."""
    say(text, sys.stderr)


def listen(prompt: str) -> str:
    """Show a prompt and return the line that is typed, or raise EOFError."""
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
