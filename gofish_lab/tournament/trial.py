"""Trying users' bots in a child process, where a hang or a crash costs only that child."""

import contextlib
import os
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.programs.running import end_programs
from gofish_lab.loading import shipping
from gofish_lab.tournament.arenas import AnyBot, arena
from gofish_lab.tournament.chunk import unpickled
from gofish_lab.tournament.processes import call_timed

T = TypeVar("T")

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


def call_with_bots(work: Callable[[list[Any]], T], bots: Sequence[AnyBot], seconds: float) -> T:
    """Call `work` with some bots in a child process, under a limit on each load and decision."""
    sent = [(bot.name, shipping.packed(bot, is_remote=False)) for bot in bots]
    return call_timed(partial(_call_with_sent, work, sent), seconds)


def _call_with_sent(work: Callable[[list[Any]], T], sent: list[tuple[str, bytes]]) -> T:
    """Load the bots that have been sent to this process, call `work`, and end any programs."""
    run = uuid.uuid4().hex
    bots: list[AnyBot] = [unpickled(f"bot {name}", each, run) for name, each in sent]
    try:
        return work(bots)
    finally:
        end_programs([bot.code.identity for bot in bots if bot.code])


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
