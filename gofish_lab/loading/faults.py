"""Wording a fault in a user's code."""

import contextlib
import os
import shlex
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gofish_lab.base.errors import UsageError

if TYPE_CHECKING:
    from gofish_lab.loading.code import Loadable

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


def own_traceback(error: BaseException) -> str:
    """Format an exception without the frames of this package or of the import system."""
    summary = traceback.TracebackException.from_exception(error)
    ours = PACKAGE, "<frozen importlib", str(Path(os.__file__).with_name("importlib"))
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(ours)]
    return "".join(summary.format()).rstrip()


@contextlib.contextmanager
def loading(source: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise UsageError(f"there is no module '{source}'") from None
        raise UsageError(f"{source} failed to load:\n{own_traceback(error)}") from None


def replay_hint(chairs: Sequence["Loadable"], **game: object) -> str:
    """How to see a game again: a command, or a Python call if some bot is an object."""
    if all(bot.spec for bot in chairs):
        words = [word for bot in chairs for word in ("--seat", str(bot.spec))]
        words += [word for key, value in game.items() for word in (f"--{key}", str(value))]
        return f"Replay it: gofish-lab replay {shlex.join(words)}"
    seats = ", ".join(repr(bot.spec) if bot.spec else bot.name for bot in chairs)
    options = ", ".join(f"{key}={value!r}" for key, value in game.items())
    return f"Replay it: gofish_lab.replay([{seats}], {options})"
