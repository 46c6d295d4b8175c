"""The programs that this process has started: which one takes a new batch, and when each ends."""

import atexit
import os
import threading
import time
import weakref
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field

from gofish_lab.classic.bots.programs.process import Process

CLUSTER_SECONDS = 10  # for which a program may be idle on a cluster's worker

_MOST_SPARE = 4  # processes of other cells' bots, as a sweep may have thousands


@dataclass(eq=False)
class Running:
    """A program's process, and the games that it has in progress.

    Attributes
    ----------
    identity
        Whose it is, as in `UserCode`.
    use
        What all its batches in progress have in common, such as their parameters.
    batches
        The numbers of each batch's games. A batch is over once its key is gone.
    holders
        Under limited concurrency, the batch and row of the game that now has each number.
    """

    identity: str
    process: Process
    use: Hashable = None
    batches: weakref.WeakKeyDictionary[object, range] = field(
        default_factory=weakref.WeakKeyDictionary
    )
    holders: dict[int, tuple[object, int]] = field(default_factory=dict)
    last_used: float = 0.0

    def free_numbers(self, count: int) -> range:
        """Return the lowest run of game numbers that no batch in progress has."""
        start = 0
        for taken in sorted(self.batches.values(), key=lambda numbers: numbers.start):
            if start + count > taken.start:
                start = max(start, taken.stop)
        return range(start, start + count)


_running: list[Running] = []
_lock = threading.RLock()


def take(
    identity: str, use: Hashable, batch: object, games: int, start: Callable[[], Process]
) -> Running:
    """Enter a batch in a process of a bot: one that has this use, or is idle, or else a new one."""
    with _lock:
        _running[:] = [each for each in _running if each.process.is_open]
        own = [each for each in _running if each.identity == identity]
        fitting = [each for each in own if each.use == use]
        fitting += [each for each in own if not each.batches]
        if fitting:
            chosen = fitting[0]
        else:
            chosen = Running(identity, start())
            _running.append(chosen)
        chosen.use = use
        chosen.last_used = time.monotonic()
        chosen.batches[batch] = chosen.free_numbers(games)
        return chosen


def end_programs(identities: Collection[str]) -> None:
    """End every process of these bots, as their run is over."""
    _end(lambda each: each.identity in identities)


def end_idle(identity: str) -> None:
    """End the processes of a bot that have no game in progress."""
    _end(lambda each: each.identity == identity and not each.batches)


def tidy(playing: Collection[str], *, is_remote: bool) -> None:
    """After a chunk, end all but the latest few idle processes of bots that are not `playing`.

    A cluster's worker is not told when a run ends, so there the rest end once they are long idle.
    """
    with _lock:
        spare = [each for each in _running if each.identity not in playing and not each.batches]
        spare.sort(key=lambda each: each.last_used)
        oldest = spare[:-_MOST_SPARE]
        _end(lambda each: each in oldest)
    if is_remote and _running:
        now = time.monotonic()
        timer = threading.Timer(CLUSTER_SECONDS, _end_unused, [now])
        timer.daemon = True
        timer.start()


def _end_unused(since: float) -> None:
    """End the processes that have taken no batch since some time, unless they are still playing."""
    _end(lambda each: each.last_used <= since and not each.batches)


def _end(is_ending: Callable[[Running], bool]) -> None:
    """End some of the processes."""
    with _lock:
        ending = list(filter(is_ending, _running))
        _running[:] = [each for each in _running if each not in ending]
    for each in ending:
        each.process.close()


def _disown() -> None:
    """Leave the programs to the parent, in a child that a fork has made."""
    global _lock
    _lock = threading.RLock()
    while _running:
        _running.pop().process.let_go()


atexit.register(_end, lambda each: True)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
