"""Cutting work into chunks, and getting it back in order from cores or a cluster."""

import contextlib
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from gofish_lab.base.errors import whole_number
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Chunk, Done, pickled
from gofish_lab.tournament.games import Player, arena
from gofish_lab.tournament.local import Cores

MAX_JOBS = 1024
SMALLEST_CHUNK = 128
# Threads cannot be killed, so their chunks are short. Python bots need large batches to be fast.
_SECONDS_ON_THREADS, _SECONDS_OTHERWISE = 0.1, 1.5
_FULL_BATCH = 4096


class Executor(Protocol):
    workers: int
    is_remote: bool

    def map(self, chunks: Iterator[Chunk]) -> Generator[Done, None, None]:
        """Play chunks, drawing on the iterator only a few ahead, and yield them in order."""


class Span(NamedTuple):
    """Deals `first` to `end - 1` of a cell."""

    cell: Cell
    first: int
    end: int


class Workers:
    """Sizes each chunk by how long the cell's last one took. No result depends on the sizes."""

    def __init__(self, executor: Executor, bots: Mapping[str, Player]) -> None:
        self._executor = executor
        self._bots = {name: pickled(b) if executor.is_remote else b for name, b in bots.items()}
        self._sizes: dict[str, int] = {}
        on_threads = not executor.is_remote and all(bot.compiled for bot in bots.values())
        self._seconds = _SECONDS_ON_THREADS if on_threads else _SECONDS_OTHERWISE

    def play(self, spans: Iterable[Span], *, summed: bool = True) -> Generator[Done, None, None]:
        with contextlib.closing(self._executor.map(self._chunks(spans, summed))) as results:
            for done in results:
                if isinstance(done.result, Exception):
                    raise done.result
                fitting = int(done.deals * min(self._seconds / max(done.seconds, 1e-6), 32))
                unit = _FULL_BATCH if fitting >= _FULL_BATCH else SMALLEST_CHUNK
                self._sizes[done.key] = max(1, fitting // unit) * unit
                yield done

    def _chunks(self, spans: Iterable[Span], summed: bool) -> Iterator[Chunk]:
        for cell, first, end in spans:
            bots = [self._bots[name] for name in cell.bots]
            share = -(-(end - first) // self._executor.workers)
            while first < end:
                size = self._sizes.get(cell.key, SMALLEST_CHUNK)
                deals = min(size, max(share, SMALLEST_CHUNK), end - first)
                yield Chunk(cell, bots, first, deals, summed)
                first += deals


@contextlib.contextmanager
def hire(
    game: str, bots: Mapping[str, Player], jobs: int | None, scheduler: Any
) -> Iterator[Workers]:
    """Workers for these bots: a cluster's if there is a scheduler, else this machine's."""
    if scheduler is not None:
        from gofish_lab.tournament.cluster import connect

        with connect(scheduler) as cluster:
            yield Workers(cluster, bots)
        return
    cores = Cores(checked_jobs(jobs), all(bot.compiled for bot in bots.values()))
    workers = Workers(cores, bots)
    if cores.is_remote:
        arena(game).warm_up()
    yield workers


def checked_jobs(jobs: object) -> int | None:
    """None means all cores, and so does -1, as in joblib."""
    return None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MAX_JOBS)
