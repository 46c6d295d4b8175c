"""Playing chunks on a Dask cluster.

This uses Dask's own futures. joblib's Dask backend hangs when a task keeps killing its worker.
"""

import contextlib
import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

from gofish_lab.base import defaults
from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.base.progress import notify
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.chunk import Chunk, ChunkResult

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 5
_AHEAD = 6  # Chunks for each worker. An adaptive cluster grows only if they are many.


@contextlib.contextmanager
def connect(scheduler: object, timeout: float | None, wait: float | None) -> Iterator["Cluster"]:
    """Use a `distributed.Client`, or make one from an address."""
    try:
        import distributed
    except ImportError:
        raise UsageError("a cluster needs Dask: install gofish-lab[dask]") from None
    if isinstance(scheduler, distributed.Client):
        yield Cluster(scheduler, timeout, wait)
        return
    try:
        distributed.comm.get_address_host_port(scheduler)
    except (ValueError, TypeError):
        raise UsageError(f"{scheduler!r} is not an address such as tcp://host:8786") from None
    with _muted(logging.getLogger("distributed.client")):  # Its errors are told in our own words.
        try:
            client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError):
            raise RunError(f"no Dask scheduler answers at {scheduler}") from None
        with contextlib.closing(client):
            yield Cluster(client, timeout, wait)


@contextlib.contextmanager
def _muted(logger: logging.Logger) -> Iterator[None]:
    """Drop a logger's records for a while. Unlike a level, a filter is this run's alone to undo."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)


class Cluster:
    uses_processes = True

    def __init__(self, client: "Client", timeout: float | None, wait: float | None) -> None:
        self._client = client
        self.workers = max(sum(client.nthreads().values()), 1)
        self.timeout, self.wait = timeout, wait or defaults.CLUSTER_WAIT
        self._idle_since: float | None = None

    def map(self, chunks: Iterator[Chunk]) -> Generator[ChunkResult, None, None]:
        """Yield each chunk's result in order, keeping a few chunks in hand for every worker."""
        pending: deque[Future] = deque()
        work = _portable_task()
        try:
            for chunk in chunks:
                game = chunk.cell.game
                arguments = pickle.dumps(chunk), game, arena(game).ENGINE_VERSION, self.timeout
                pending.append(self._client.submit(work, *arguments, pure=False))
                while len(pending) > _AHEAD * self.workers:
                    yield self._result(pending.popleft())
            while pending:
                yield self._result(pending.popleft())
        finally:
            pending.clear()  # Dask cancels the futures that nobody holds.

    def _count_workers(self) -> None:
        """Count the cluster's workers again, and give up if it has long had none.

        Work is sent before there are workers, as an adaptive cluster starts them only then.
        """
        if threads := sum(self._client.nthreads().values()):
            self.workers, self._idle_since = threads, None
        elif self._idle_since is None:
            self._idle_since = time.monotonic()
            notify(f"Waiting up to {self.wait:g} seconds for the cluster to have a worker.")
        elif time.monotonic() > self._idle_since + self.wait:
            raise RunError(
                f"the cluster has had no workers for {self.wait:g} seconds; "
                "--wait, or wait=, allows longer"
            )

    def _result(self, future: "Future") -> ChunkResult:
        """Wait for a chunk's result, and word any failure of the cluster as a `RunError`."""
        from distributed import KilledWorker

        try:
            while True:
                with contextlib.suppress(TimeoutError):
                    result = future.result(timeout=1)
                    break
                if self._client.status != "running":
                    raise RunError("the connection to the Dask scheduler was lost")
                self._count_workers()
        except KilledWorker:
            raise RunError("one chunk of games keeps killing its worker; check the bots") from None
        except RunError:
            raise
        except CancelledError:
            raise RunError("the Dask scheduler went away, or cancelled the work") from None
        except Exception as error:
            raise RunError(f"the cluster failed: {error!r}") from None
        self._idle_since = None
        if isinstance(result, str):
            raise RunError(result)
        return pickle.loads(result)


def _portable_task() -> Callable[[bytes, str, int, float | None], bytes | str]:
    """Return the function that a worker runs on a chunk.

    A closure travels by value, so it runs, and can object, whatever a worker has installed.
    """

    def play(chunk: bytes, game: str, version: int, timeout: float | None) -> bytes | str:
        """Play a pickled chunk and return its pickled result, or say why this worker cannot."""
        try:
            from gofish_lab.tournament.arenas import arena
            from gofish_lab.tournament.chunk import play_chunk
            from gofish_lab.tournament.processes import play_timed
        except ImportError as error:
            cure = "install this release on every worker"
            return f"a worker cannot import gofish-lab ({error}); {cure}"
        if (theirs := arena(game).ENGINE_VERSION) != version:
            return f"a worker has engine version {theirs}, not {version}; install the same release"
        work = pickle.loads(chunk)
        return pickle.dumps(play_timed(work, timeout) if timeout else play_chunk(work))

    return play
