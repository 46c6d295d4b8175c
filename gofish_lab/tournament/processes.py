"""Worker processes: how they start, how they end with their parent, and their time limit."""

import contextlib
import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import resource_tracker
from typing import TypeVar

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from joblib.externals.loky.backend import resource_tracker as loky_tracker

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.loading import deadline
from gofish_lab.tournament.chunk import Chunk, ChunkResult, play_chunk

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1
_IDLE_SECONDS = 60

_is_worker = False
_child = threading.local()


def start_options(is_thread_lasting: bool) -> dict[str, object]:
    """Return the options with which a pool starts its workers.

    A pool is reused only with equal options, so a changed environment gets new workers.
    """
    environment = hash(frozenset(os.environ.items()))
    return {"initializer": _serve, "initargs": (os.getpid(), is_thread_lasting, environment)}


class WorkerDiedError(RunError):
    """A worker's death, which no bot could be blamed for."""


def play_timed(chunk: Chunk, seconds: float, notes: str | None = None) -> ChunkResult:
    """Play a chunk with a limit of `seconds` on each load and decision."""
    try:
        return call_timed(partial(play_chunk, chunk), seconds, notes)
    except RunError as error:
        return ChunkResult(chunk.cell.key, chunk.first, chunk.deals, error)


def call_timed(work: Callable[[], T], seconds: float, notes: str | None = None) -> T:
    """Do some work, which must pickle, with a limit of `seconds` on each load and decision.

    Running out of time ends a process. So unless this is a worker, a child of it does the work.
    """
    if _is_worker and notes:
        with deadline.limited(seconds, notes):
            return work()
    with explaining_deaths(seconds, is_alone=True) as notes:
        return _in_child(partial(call_timed, work, seconds, notes))


@contextlib.contextmanager
def explaining_deaths(seconds: float | None, *, is_alone: bool = False) -> Iterator[str]:
    """Yield a folder for workers' notes, if there is a time limit, and word a worker's death."""
    with tempfile.TemporaryDirectory() if seconds else contextlib.nullcontext("") as notes:
        try:
            yield notes
        except BrokenProcessPool:
            if seconds and (fault := deadline.cause_of_death(seconds, notes, was_alone=is_alone)):
                raise fault from None
            raise WorkerDiedError(
                "a worker process died: it was killed, ran out of memory, "
                "or a bot or measure crashed it"
            ) from None


def tell_child(work: Callable[[], object]) -> None:
    """Do some work in this thread's child process, if it has one."""
    if getattr(_child, "options", None):
        with contextlib.suppress(BrokenProcessPool):
            _in_child(work)


def end_child() -> None:
    """Kill this thread's child process, if it has one."""
    if getattr(_child, "options", None):
        _child.options = None
        _child.pool.shutdown(kill_workers=True)


def _in_child(work: Callable[[], T]) -> T:
    """Do some work in this thread's child process, starting one if need be."""
    options = start_options(True)
    if getattr(_child, "options", None) != options:
        _child.pool = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, **options)
        _child.options = options
    this = multiprocessing.current_process()
    is_daemon, this.daemon = this.daemon, False  # as Dask's workers are; they may have no children
    try:
        with sigint_blocked():
            future = _child.pool.submit(work)
        return future.result()
    except (UsageError, RunError):  # The work raised it, so the child is free again.
        raise
    except BaseException:
        end_child()
        raise
    finally:
        this.daemon = is_daemon


@contextlib.contextmanager
def sigint_blocked() -> Iterator[None]:
    """Block Ctrl-C while workers are started.

    New processes inherit a blocked Ctrl-C, which covers the seconds before `_serve` runs.
    """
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


def _serve(parent: int, is_thread_lasting: bool, environment: int) -> None:
    """Set up a worker: Ctrl-C is the parent's business, and no worker outlives it."""
    global _is_worker
    _is_worker = True
    gc.freeze()  # Spares sweeping what is imported so far, none of which is the user's.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # What bots print must not mix with results.
    sys.stdout = sys.stderr
    # Linux ends even a worker that keeps the GIL, but does so when the *thread* that made it ends.
    if sys.platform == "linux" and is_thread_lasting:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """Wait for the parent process to end, and then end this one."""
    if sys.platform == "win32":  # There a process keeps its parent's id, so it waits on a handle.
        import _winapi

        with contextlib.suppress(OSError):  # The parent is gone already.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)
