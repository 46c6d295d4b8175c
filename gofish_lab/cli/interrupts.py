"""How a command's long work is stopped."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator, Sequence

import typer

from gofish_lab.cli.console import quiet_bots, tell

_SECONDS_TO_SAVE = 5
_SECONDS_TO_STOP = 0.5

RUN_WOULD_KEEP = "With the same settings in a config, gofish-lab run keeps its games and resumes."
OUT_WOULD_KEEP = "With --out FOLDER, it keeps its games and resumes."


@contextlib.contextmanager
def stoppable(saves: bool = False, advice: str = "") -> Iterator[None]:
    """Let Ctrl-C end the process, even if a worker thread cannot stop, and keep bots quiet.

    If the work `saves`, SIGTERM is handled alike, so that it has the chance to. Otherwise the user
    is told that it is lost, with any `advice` on how to keep it.
    """
    caught: list[int] = []
    untold = threading.Lock()  # Whichever thread takes it tells of the loss.

    def tell_of_loss(notes: Sequence[str] = ()) -> None:
        """Say that the work is lost, unless it has left `notes` on what is kept."""
        loss = f"Stopped, and nothing was kept. {advice}".strip()
        if not saves and untold.acquire(blocking=False):
            with contextlib.suppress(OSError):  # Ctrl-C may have ended the pipe's reader too.
                tell(" ".join(["Stopped.", *notes]) if notes else loss)

    def give_up(number: int) -> None:
        tell_of_loss()
        os._exit(128 + number)

    def interrupt(number: int, _frame: object) -> None:
        """Turn the first signal into KeyboardInterrupt, and exit soon if that does not do it."""
        caught.append(number)
        if len(caught) == 1:  # A second signal would cut the saving short.
            seconds = _SECONDS_TO_SAVE if saves else _SECONDS_TO_STOP
            last_resort = threading.Timer(seconds, give_up, [number])
            last_resort.daemon = True
            last_resort.start()
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM] if saves else [signal.SIGINT]
    usual = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        with quiet_bots():
            yield
    except (KeyboardInterrupt, Exception) as error:  # Numba or loky may turn a stop into an error.
        if not (caught or isinstance(error, KeyboardInterrupt)):
            raise
        tell_of_loss(getattr(error, "__notes__", ()))
        if saves and not isinstance(error, KeyboardInterrupt):  # Then the work has said nothing.
            tell("Stopped. The same command, without --force, goes on from any save.")
        raise typer.Exit(128 + [*caught, signal.SIGINT][0]) from None
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
