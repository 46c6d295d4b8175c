"""Playing chunks on this machine's cores, with joblib."""

import contextlib
import warnings
from collections.abc import Callable, Collection, Generator, Iterator
from functools import partial

import joblib

from gofish_lab.classic.bots.programs import running
from gofish_lab.tournament import processes
from gofish_lab.tournament.backend import OwnProcesses, end_spare
from gofish_lab.tournament.chunk import Chunk, ChunkResult, play_chunk


class LocalExecutor:
    """Plays chunks on threads if the bots are compiled, and on processes if they hold the GIL."""

    def __init__(self, jobs: int | None, compiled: bool, timeout: float | None = None) -> None:
        self.workers, self._timeout = jobs or default_jobs(), timeout
        self.uses_processes = (not compiled and self.workers > 1) or timeout is not None
        self._processes = OwnProcesses()

    def map(self, chunks: Iterator[Chunk]) -> Generator[ChunkResult, None, None]:
        """Yield each chunk's result, in order."""
        with processes.explaining_deaths(self._timeout) as notes:
            play: Callable[[Chunk], ChunkResult] = play_chunk
            if self._timeout:
                play = partial(processes.play_timed, seconds=self._timeout, notes=notes)
            yield from self._play_all(play, chunks)

    def close(self) -> None:
        """End the run, leaving its idle processes for the next one."""
        self._processes.release()

    def end_programs(self, identities: Collection[str]) -> None:
        """End these bots' programs, wherever they ran. No one worker can be told, so all end."""
        running.end_programs(identities)
        self._processes.shut_down()
        if self._timeout:
            processes.tell_child(partial(running.end_programs, identities))

    def _play_all(
        self, play: Callable[[Chunk], ChunkResult], chunks: Iterator[Chunk]
    ) -> Generator[ChunkResult, None, None]:
        """Yield `play` of each chunk, in order, from joblib's threads or from our processes."""
        is_pool = self.uses_processes and self.workers > 1
        parallel = joblib.Parallel(
            self.workers,
            backend=self._processes if is_pool else "threading",
            return_as="generator",
            batch_size=1,
            prefer=None,  # These three override a `parallel_config` that is meant for other work.
            require=None,
            verbose=0,
        )
        results = None
        try:
            with processes.sigint_blocked() if is_pool else contextlib.nullcontext():
                results = parallel(map(joblib.delayed(play), chunks))
            for done in results:  # noqa: UP028 - `yield from` would close it outside the filter
                yield done
        finally:
            if results is not None:
                with warnings.catch_warnings(action="ignore"):  # of chunks left unplayed
                    results.close()


def end_idle_workers() -> None:
    """End the processes that earlier work has left waiting, so that the next run starts its own."""
    processes.end_child()
    end_spare()


def default_jobs() -> int:
    """Return the `n_jobs` of a surrounding `joblib.parallel_config`, or else all cores."""
    _, jobs = joblib.parallel.get_active_backend(prefer=None, require=None)
    if jobs is None:
        return joblib.cpu_count()
    return joblib.parallel.ThreadingBackend().effective_n_jobs(jobs)
