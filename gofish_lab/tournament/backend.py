"""A joblib backend whose worker processes belong to one run.

joblib's own `loky` backend has one pool for the whole program. To ask for it with our start-up
options while the user's code or another run is using it deadlocks.
"""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

import joblib
from joblib.externals.loky import ProcessPoolExecutor

from gofish_lab.tournament import processes

_IDLE_SECONDS = 300


class _Pool(NamedTuple):
    executor: ProcessPoolExecutor
    options: dict[str, object]


_spare: list[_Pool] = []  # The last run's pool, which spares the next the seconds of a start.
_spare_lock = threading.Lock()


class OwnProcesses(joblib.ParallelBackendBase):
    """Runs tasks on loky processes, which it keeps from one `Parallel` call until `release`."""

    supports_retrieve_callback = True

    def __init__(self) -> None:
        super().__init__(nesting_level=0)
        self._pool: _Pool | None = None
        self._is_busy = False

    def effective_n_jobs(self, n_jobs: int) -> int:
        """Return the number of workers: one in a daemon process, which may have no children."""
        return 1 if multiprocessing.current_process().daemon else n_jobs

    def configure(self, n_jobs: int = 1, parallel: object = None, **unused: object) -> int:
        """Get a pool, unless this run has one, and return the number of workers."""
        n_jobs = self.effective_n_jobs(n_jobs)
        if n_jobs > 1 and self._pool is None:
            is_main = threading.current_thread() is threading.main_thread()
            limits = self._prepare_worker_env(n_jobs)  # on the threads of BLAS and the like
            options = {"max_workers": n_jobs, "env": limits, **processes.start_options(is_main)}
            self._pool = _pool_for(options)
        return n_jobs

    def start_call(self) -> None:
        self._is_busy = True

    def stop_call(self) -> None:
        self._is_busy = False

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        """Start a task. This may run in a callback, where a raised error would be lost."""
        future: Future[Any] = Future()
        try:
            if (pool := self._pool) is None:
                raise RuntimeError("the run has ended")
            future = pool.executor.submit(func)
        except RuntimeError as error:  # Or a worker has died.
            future.set_exception(error)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        """Kill the workers, whatever they are playing. The next call starts others."""
        if pool := self._pool:
            pool.executor.shutdown(kill_workers=True)
            self._pool = None

    def shut_down(self) -> None:
        """End the workers, and let idle ones tidy up first."""
        if pool := self._pool:
            pool.executor.shutdown(kill_workers=self._is_busy)
            self._pool = None

    def release(self) -> None:
        """Leave the pool for the next run, unless an error has left it playing."""
        if self._is_busy or not _may_keep_spare():
            self.abort_everything()
        if pool := self._pool:
            self._pool = None
            _swap_spare(pool)


def end_spare() -> None:
    """Kill the workers of the spare pool, if there is one."""
    with _spare_lock:
        if _spare and _may_keep_spare():
            _spare.pop().executor.shutdown(kill_workers=True)


def _may_keep_spare() -> bool:
    """Say whether this process may keep a pool between runs.

    A child of `multiprocessing` may not, as it would wait for the idle workers before it could end.
    One made by a fork also has its parent's spare, which it must not use.
    """
    return multiprocessing.parent_process() is None


def _pool_for(options: dict[str, object]) -> _Pool:
    """Return the spare pool if it has these options and still works, or else a new one."""
    spare = None
    if _may_keep_spare():
        with _spare_lock:
            spare = _spare.pop() if _spare else None
    if spare and spare.options == options and _is_working(spare):
        return spare
    if spare:
        spare.executor.shutdown()
    return _Pool(ProcessPoolExecutor(timeout=_IDLE_SECONDS, **options), options)


def _swap_spare(pool: _Pool) -> None:
    """Keep a pool as the spare, and shut down any older one."""
    with _spare_lock:
        older = _spare.pop() if _spare else None
        _spare.append(pool)
    if older:
        older.executor.shutdown()


def _is_working(pool: _Pool) -> bool:
    """Say whether a pool still takes tasks. A worker may have been killed while it was idle."""
    try:
        pool.executor.submit(int).result()
    except RuntimeError:
        return False
    return True
