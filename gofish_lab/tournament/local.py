"""Playing chunks on this machine's cores, with joblib."""

import contextlib
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from multiprocessing import resource_tracker
from typing import Any, TypeVar

import joblib
from joblib.externals.loky import BrokenProcessPool
from joblib.externals.loky.backend import resource_tracker as loky_tracker

from gofish_lab.base.errors import RunError
from gofish_lab.tournament.chunk import Chunk, Done, play_chunk

T = TypeVar("T")
R = TypeVar("R")


class Cores:
    """Threads for compiled bots, as they start at once; processes for bots that hold the GIL."""

    def __init__(self, jobs: int | None, compiled: bool) -> None:
        self.workers = jobs or joblib.cpu_count()
        self.is_remote = self.workers > 1 and not compiled

    def map(self, chunks: Iterator[Chunk]) -> Generator[Done, None, None]:
        return self.apply(play_chunk, chunks)

    def apply(self, function: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
        options: dict[str, Any] = {"backend": "threading"}
        if self.is_remote:
            options = {"backend": "loky", "initializer": _serve, "initargs": (os.getpid(),)}
        parallel = joblib.Parallel(
            self.workers, return_as="generator", batch_size=1, max_nbytes=None, **options
        )
        results = None
        try:
            with _workers_born_deaf() if self.is_remote else contextlib.nullcontext():
                results = parallel(map(joblib.delayed(function), items))
            for done in results:  # noqa: UP028 - `yield from` would close it outside the filter
                yield done
        except BrokenProcessPool:
            raise RunError(
                "a worker process died: it was killed, ran out of memory, or a bot crashed it"
            ) from None
        finally:
            if results is not None:
                with warnings.catch_warnings(action="ignore"):  # of chunks left unplayed
                    results.close()


@contextlib.contextmanager
def _workers_born_deaf() -> Iterator[None]:
    """New processes inherit a blocked Ctrl-C, which covers the seconds before `_serve` runs."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # Starting either of these would lift the block.
    loky_tracker.ensure_running()
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _serve(parent: int) -> None:
    """Set up a worker: Ctrl-C is the parent's business, and no worker outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # What bots print must not mix with results.
    sys.stdout = sys.stderr

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
