"""Loading a user's bot in a child process first, where a hang or a crash costs only that child."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from functools import partial
from pathlib import Path

import numpy as np

from gofish_lab.base.progress import logger
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.processes import call_timed

_timeout: ContextVar[float | None] = ContextVar("timeout", default=None)


@contextlib.contextmanager
def loads_limited(seconds: float | None) -> Iterator[None]:
    """Have each roster that is made in here try its bots' files under this time limit, if any."""
    token = _timeout.set(seconds)
    try:
        yield
    finally:
        _timeout.reset(token)


def load_limit() -> float | None:
    """Return the time limit that `loads_limited` has set."""
    return _timeout.get()


@contextlib.contextmanager
def settings_kept() -> Iterator[None]:
    """Undo what a bot's file does to warnings and NumPy's errors, where it is not going to play."""
    with np.errstate(), warnings.catch_warnings():
        yield


def try_loading(game: str, spec: str, base: Path, seconds: float) -> None:
    """Make a bot in a child process, and raise whatever goes wrong there."""
    call_timed(partial(_load, game, spec, base, Path.cwd(), sys.path), seconds)


def _load(game: str, spec: str, base: Path, folder: Path, path: list[str]) -> None:
    """Make a bot as the caller would. Any warning is left for the caller's own load to give."""
    os.chdir(folder)
    usual_path = sys.path
    sys.path = path
    logger.disabled = True
    try:
        with settings_kept():
            arena(game).resolve_bot(spec, base)
    finally:
        sys.path = usual_path
        logger.disabled = False
