"""Cutting work into chunks, and getting it back in order from cores or a cluster."""

import contextlib
import uuid
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar, cast

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.base.worker_options import MAX_SECONDS, WorkerOptions
from gofish_lab.classic.bots.ahead import least_deals
from gofish_lab.classic.bots.kept import folder_of
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot, is_costly, is_slow
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.loading import shipping
from gofish_lab.loading.code import Loadable
from gofish_lab.tournament.arenas import AnyBot, AnyRules, arena
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Chunk, ChunkResult, Job
from gofish_lab.tournament.local import LocalExecutor
from gofish_lab.tournament.monitor import Monitor
from gofish_lab.tournament.pace import FULL_BATCH, SMALL_BATCH, Pace

L = TypeVar("L", bound=Loadable)

# Threads cannot be killed, so their chunks are short. Python bots need large batches to be fast.
_SECONDS_ON_THREADS, _SECONDS_OTHERWISE = 0.1, 1.5
_TIMEOUTS_IN_A_CHUNK = 10  # A chunk has over 50 calls, so no batch is large enough to run out.
_STREAMED = 512  # deals for each worker at a time


class Executor(Protocol):
    workers: int
    uses_processes: bool

    def map(self, chunks: Iterator[Chunk]) -> Generator[ChunkResult, None, None]:
        """Play chunks, drawing on the iterator only a few ahead, and yield them in order."""


class Span(NamedTuple):
    """Deals `first` to `end - 1` of a cell."""

    cell: Cell
    first: int
    end: int
    variant: AnyBot | None = None  # It plays for one of the cell's bots, with other parameters.
    job: Job | None = None
    is_whole: bool = False  # It is one chunk, for a job whose sums would round with the cuts.
    measures: tuple[str, ...] = ()  # the names of those to take
    rollouts: int = 0
    variant_place: int = 0  # among the cell's bots


class Workers:
    """Plays spans of deals for one run, in chunks that are sized by the clock."""

    def __init__(
        self,
        executor: Executor,
        bots: Mapping[str, AnyBot],
        measures: Mapping[str, Measure],
        rules: Mapping[str, AnyRules],
        options: WorkerOptions,
    ) -> None:
        self._executor = executor
        self._rules = rules
        self._run = uuid.uuid4().hex
        self._quick = {name for name, bot in bots.items() if _is_quick(bot)}
        is_remote = options.get("scheduler") is not None
        self._pack = partial(shipping.packed, is_remote=is_remote, ready={})
        self._bots = {name: self._sent(bot) for name, bot in bots.items()}
        self._measures = {name: self._sent(measure) for name, measure in measures.items()}
        self._slow = {name: cast(Bot, bot) for name, bot in bots.items() if is_slow(bot)}
        self.monitor = Monitor(bots, measures.values())
        self._is_compiled = all(bot.compiled for bot in bots.values()) and not measures
        on_threads = not executor.uses_processes and self._is_compiled
        seconds = _SECONDS_ON_THREADS if on_threads else _SECONDS_OTHERWISE
        longest = _TIMEOUTS_IN_A_CHUNK * (options.get("timeout") or MAX_SECONDS)
        self._pace = Pace(min(seconds, longest))
        self._measuring_pace = Pace(min(_SECONDS_OTHERWISE, longest))
        self._job_pace = Pace(min(_SECONDS_OTHERWISE, longest))  # A job steps games from Python.

    def is_quick(self, cell: Cell) -> bool:
        """Say whether all the bots of a cell are built in and compiled, and so known to be fast."""
        return self._quick.issuperset(cell.bots)

    def play(
        self, spans: Iterable[Span], *, checked: bool = False
    ) -> Generator[ChunkResult, None, None]:
        """Play the spans, and yield the result of each chunk in order.

        With `checked`, a few deals of users' bots are played twice, and compared.
        """
        spans = list(spans)
        by_key: dict[str, list[Span]] = defaultdict(list)
        for span in spans:
            by_key[span.cell.key].append(span)
        with contextlib.closing(self._executor.map(self._chunks(spans, checked))) as results:
            for done in results:
                if isinstance(done.result, Exception):
                    raise done.result
                span = next(s for s in by_key[done.key] if s.first <= done.first < s.end)
                self.monitor.see(span.cell, done)
                self._pace_of(span).learn(span.cell, done, self._is_compiled)
                yield done

    def stream(self, cell: Cell, deals: int, job: Job) -> Generator[ChunkResult, None, None]:
        """Do a job whose results are large. It goes in rounds, so that they cannot pile up."""
        first = 0
        while first < deals:
            end = min(first + _STREAMED * self._executor.workers, deals)
            yield from self.play([Span(cell, first, end, job=job)])
            first = end

    def _pace_of(self, span: Span) -> Pace:
        if span.job:
            return self._job_pace
        return self._measuring_pace if span.measures or span.rollouts else self._pace

    def _sent(self, thing: L) -> L | bytes:
        """Return a bot or a measure as a worker receives it: pickled, unless that is a thread."""
        return self._pack(thing) if self._executor.uses_processes else thing

    def _chunks(self, spans: Sequence[Span], checked: bool) -> Iterator[Chunk]:
        """Cut spans into chunks. Each worker gets a part of each, unless there are many spans.

        The last chunks shrink, so that the workers finish together.
        """
        for span in spans:
            cell, first, end, variant, job, is_whole, names, rollouts, place = span
            measures = {name: self._measures[name] for name in names}
            is_quick = self.is_quick(cell) and not (measures or rollouts)
            bots, workers = [self._bots[name] for name in cell.bots], self._executor.workers
            if variant:
                bots[place] = self._sent(variant)
            parts = 1 if len(spans) >= 4 * workers else workers
            share = max(-(-(end - first) // parts), SMALL_BATCH)
            slow = [self._slow[name] for name in cell.bots if name in self._slow]
            least = least_deals(slow, len(cell.seatings)) if slow else 1
            while first < end:
                share_of_rest = max(-(-(end - first) // parts), FULL_BATCH)
                deals = min(self._pace_of(span).size(cell, is_quick), share, share_of_rest)
                deals = min(max(deals, least), end - first)
                deals = end - first if is_whole else deals
                chunk = Chunk(cell, self._rules[cell.rules], bots, first, deals, job, self._run)
                chunk = chunk._replace(measures=measures, rollouts=rollouts)
                first += deals
                yield self.monitor.with_checks(chunk, first == end) if checked else chunk


def _is_quick(bot: AnyBot) -> bool:
    """Say whether a bot is known to be fast. A user's bot may take any time, compiled or not."""
    return bot.compiled and not bot.code


@contextlib.contextmanager
def open_workers(
    game: str,
    bots: Mapping[str, AnyBot],
    measures: Mapping[str, Measure],
    rules: Mapping[str, AnyRules],
    options: WorkerOptions,
    rollouts: int = 0,
) -> Iterator[Workers]:
    """Start workers for these bots, measures and rules: a cluster's, or else this machine's."""
    is_compiled = all(bot.compiled for bot in bots.values()) and not (measures or rollouts)
    timeout = None if all(map(_is_quick, bots.values())) else options.get("timeout")
    scheduler = options.get("scheduler")
    costly = {name: cast(Bot, bot) for name, bot in bots.items() if is_costly(bot)}
    if costly and scheduler is not None:
        raise UsageError(
            f"{listed(costly)} cannot play on a cluster, as a costly bot's games are kept on this "
            "machine; leave out the scheduler"
        )
    # With more workers, each would make as many calls at once as a bot allows.
    jobs = 1 if any(map(is_slow, bots.values())) else options.get("jobs")
    with contextlib.ExitStack() as stack:
        executor: Executor
        if scheduler is None:
            local = LocalExecutor(jobs, is_compiled, timeout)
            executor = stack.enter_context(contextlib.closing(local))
            codes = [bot.code for bot in bots.values()]
            if programs := {code.identity for code in codes if isinstance(code, ProgramCode)}:
                stack.callback(local.end_programs, programs)
        else:
            from gofish_lab.tournament.cluster import connect

            executor = stack.enter_context(connect(scheduler, timeout, options.get("wait")))
        workers = Workers(executor, bots, measures, rules, options)
        if executor.uses_processes and scheduler is None:
            arena(game).warm_up()
        stack.callback(workers.monitor.close, not executor.uses_processes)
        try:
            yield workers
        except KeyboardInterrupt as error:
            for folder in dict.fromkeys(map(folder_of, costly.values())):
                error.add_note(f"Finished games are kept in {folder}, and are not played again.")
            raise
