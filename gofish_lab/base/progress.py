"""A progress bar, where someone is there to see it, notices, and the package's logger."""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterator
from typing import TypeAlias

from gofish_lab.base.text import printable

logger = logging.getLogger("gofish_lab")

OnProgress: TypeAlias = Callable[[int, int], None]  # called with (done, total)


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
        task = bar.add_task(escape(printable(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
