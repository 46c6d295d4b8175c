"""A progress bar, where someone is there to see it, notices, and the package's logger."""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeAlias

from gofish_lab.base.text import printable

logger = logging.getLogger("gofish_lab")

OnProgress: TypeAlias = Callable[[int, int], None]  # called with (done, total)

_status: ContextVar[Callable[[str], None] | None] = ContextVar("status", default=None)


def notify(message: str) -> None:
    """Tell the user something that is no warning, even if logging has not been set up."""
    if logger.hasHandlers():
        logger.info(message)
    else:
        print(printable(message), file=sys.stderr)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    """Yield a function of (done, total) that draws a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        shown = escape(printable(label))
        task = bar.add_task(shown, total=None)
        token = _status.set(lambda text: bar.update(task, description=f"{shown} {text}".strip()))
        try:
            yield lambda done, total: bar.update(task, completed=done, total=total)
        finally:
            _status.reset(token)


def show_status(text: str) -> None:
    """Show a few words beside this thread's progress bar, if it has one, for work that is slow."""
    if show := _status.get():
        show(text)
