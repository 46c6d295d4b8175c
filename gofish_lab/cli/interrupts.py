"""Long work in a command: its progress bar, and how it is stopped."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator

import typer

from gofish_lab.base.progress import OnProgress, progress_bar
from gofish_lab.cli.console import quiet_bots

_SECONDS_TO_SAVE = 5


@contextlib.contextmanager
def interruptible(label: str, saves: bool = False) -> Iterator[OnProgress]:
    """Show progress, and let Ctrl-C end the process even if a worker thread cannot stop.

    If the work `saves`, SIGTERM is handled alike, so that it has the chance to.
    """
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        caught.append(number)
        if len(caught) == 1:  # A second signal would cut the saving short.
            last_resort = threading.Timer(
                _SECONDS_TO_SAVE if saves else 0.5, os._exit, [128 + number]
            )
            last_resort.daemon = True
            last_resort.start()
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM] if saves else [signal.SIGINT]
    usual = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        with quiet_bots(), progress_bar(label) as on_progress:
            yield on_progress
    except KeyboardInterrupt:
        raise typer.Exit(128 + [*caught, signal.SIGINT][0]) from None
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
