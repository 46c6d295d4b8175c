"""A chunk: some deals of one cell, as a worker receives and plays them."""

import contextlib
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from numba.core import event

from gofish_lab.base.errors import Fault, RunError, UsageError, bot_error
from gofish_lab.classic.bots.ahead import with_scripts
from gofish_lab.classic.bots.programs import running
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.classic.measuring.playing import Measured, measure_games
from gofish_lab.loading import shipping
from gofish_lab.loading.code import Loadable, unload
from gofish_lab.simd.lanes import LANES
from gofish_lab.tournament.arenas import AnyBot, AnyRules, arena
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import rollouts_key, sums_key, tally_measure
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.tallying import measured_bots, tally

L = TypeVar("L", bound=Loadable)
B = TypeVar("B", bound=AnyBot)

_CHAIRS_AT_ONCE = 2**18  # Outcomes are summed while they are still in the processor's cache.
_MOST_CHAIRS = 2**23  # This bounds memory, where a pool has thousands of seatings.

# What a worker does with a chunk and its loaded bots, in place of summing games. It must pickle.
Job: TypeAlias = Callable[["Chunk", Sequence[Any]], Any]


class Chunk(NamedTuple):
    cell: Cell
    rules: AnyRules
    bots: Sequence[AnyBot | bytes]  # Pickled, when bound for another process.
    first: int
    deals: int
    job: Job | None = None
    run: str = ""  # A worker keeps its users' bots loaded until it sees another.
    repeat: int = 0  # So many of the cell's first deals are played again afterwards, as a check,
    reload: bool = False  # and then once more, with the bots' files run anew.
    measures: Mapping[str, Measure | bytes] = {}  # by name
    rollouts: int = 0


class ChunkResult(NamedTuple):
    key: str
    first: int
    deals: int
    result: Any  # Sums, what a job returned, or an error, which so arrives after earlier work.
    seconds: float = 0.0  # without loading or compiling
    asks: int = 0  # For a job, its deals stand in.
    repeats: Sequence[Sums] = ()
    reads: Mapping[str, Mapping[str, str]] = {}  # The files read, by bot's name or measure's key.
    measured: Mapping[str, Sums] = {}  # by `sums_key`

    @property
    def sums(self) -> Sums:
        assert isinstance(self.result, Sums)
        return self.result

    @property
    def all_sums(self) -> dict[str, Sums]:
        """The sums of the games and of each measure, by the keys under which they are stored."""
        return {self.key: self.sums, **self.measured}


def play_chunk(chunk: Chunk) -> ChunkResult:
    """Play a chunk on a worker. An error for the user is returned as its result, not raised."""
    try:
        return _play_and_check(chunk)
    except (RunError, UsageError) as error:
        return ChunkResult(chunk.cell.key, chunk.first, chunk.deals, error)


def _play_and_check(chunk: Chunk) -> ChunkResult:
    """Load a chunk's bots, play and time it, and then play any deals that it must repeat."""
    cell = chunk.cell
    sent = zip(cell.bots, chunk.bots, strict=True)
    bots = [unpickled(f"bot {name}", bot, chunk.run) for name, bot in sent]
    measures = {
        name: unpickled(f"measure {name}", measure, chunk.run)
        for name, measure in chunk.measures.items()
    }
    chunk = chunk._replace(measures=measures)
    codes = {name: bot.code for name, bot in zip(cell.bots, bots, strict=True) if bot.code}
    readers = codes | {measure.key: measure.code for measure in measures.values()}
    reads = {name: code.load().workspace.reads.digests for name, code in readers.items()}

    compiling: list[float] = []
    timer = event.install_timer("numba:compiler_lock", compiling.append)
    is_compiled = all(bot.compiled for bot in bots) and not (measures or chunk.rollouts)
    started = time.perf_counter()
    with contextlib.nullcontext() if is_compiled else timer:
        found = {cell.key: chunk.job(chunk, bots)} if chunk.job else _sums(chunk, bots)
    seconds = time.perf_counter() - started - sum(compiling)
    result = found.pop(cell.key)

    again = chunk._replace(first=0, deals=chunk.repeat, measures={}, rollouts=0)
    repeats = [_sums(again, bots)[cell.key]] if chunk.repeat else []
    if chunk.reload:
        unload(*(code.token for code in codes.values()))
        repeats.append(_sums(again, bots)[cell.key])
    is_remote = any(code.is_remote for code in codes.values())
    running.tidy({code.identity for code in codes.values()}, is_remote=is_remote)
    asks = result.totals(0).table_asks if isinstance(result, Sums) else chunk.deals
    return ChunkResult(
        cell.key, chunk.first, chunk.deals, result, seconds, asks, repeats, reads, found
    )


def play_deals(chunk: Chunk, bots: Sequence[AnyBot]) -> Measured:
    """Play a chunk's deals in every seating, and return each game's outcome and measures."""
    cell = chunk.cell
    bots = played_ahead(chunk, bots)
    if chunk.measures or chunk.rollouts:
        return measure_games(
            cast(Sequence[Bot], bots),
            _measures_of(chunk),
            cell.seatings,
            measured_bots(cell) >= 0,
            cast(Rules, chunk.rules),
            cell.seed,
            range(chunk.first, chunk.first + chunk.deals),
            chunk.rollouts,
        )
    play_games = arena(cell.game).play_games
    outcomes = play_games(bots, cell.seatings, chunk.rules, cell.seed, chunk.first, chunk.deals)
    return Measured.blank(outcomes, measures=0)


def played_ahead(chunk: Chunk, bots: Sequence[B]) -> Sequence[B]:
    """Return a chunk's bots, with the games of any slow or costly one played already, or read."""
    cell = chunk.cell
    deals = range(chunk.first, chunk.first + chunk.deals)
    classic = cast(Sequence[Bot], bots)
    ready = with_scripts(classic, cell.seatings, cast(Rules, chunk.rules), cell.seed, deals)
    return cast(Sequence[B], ready)


def _measures_of(chunk: Chunk) -> list[Measure]:
    """Return the measures of a chunk that has been loaded."""
    return cast(list[Measure], list(chunk.measures.values()))


def _sums(chunk: Chunk, bots: Sequence[AnyBot]) -> dict[str, Sums]:
    """Play a chunk, and sum its games and measures. It goes in parts, to bound the memory."""
    cell = chunk.cell
    end = chunk.first + chunk.deals
    step = max(1024, _CHAIRS_AT_ONCE // cell.seatings.size // 4096 * 4096)
    room = _MOST_CHAIRS // cell.seatings.size // (1 + len(chunk.measures))
    step = min(step, room // LANES * LANES or max(room, 1))
    parts: dict[str, list[Sums]] = defaultdict(list)
    for first in range(chunk.first, end, step):
        part = chunk._replace(first=first, deals=min(step, end - first))
        outcomes, values, unsteady, credited = play_deals(part, bots)
        parts[cell.key].append(tally(cell, outcomes, first))
        for index, measure in enumerate(_measures_of(chunk)):
            sums = tally_measure(cell, values[index], unsteady[index], first)
            parts[sums_key(cell, measure.key)].append(sums)
        if credited is not None:
            sums = tally_measure(cell, credited, np.zeros(part.deals, np.bool_), first)
            parts[sums_key(cell, rollouts_key(chunk.rollouts))].append(sums)
    return {key: head.joined(*rest) for key, (head, *rest) in parts.items()}


def unpickled(what: str, sent: L | bytes, run: str) -> L:
    """Return a bot or a measure that was sent to this worker, loaded and ready to be called."""
    if not isinstance(sent, bytes):
        return sent
    culprit = ""
    try:
        thing = pickle.loads(sent)
        if thing.code:
            culprit = thing.code.identity if thing.code.role == "bot" else ""
            shipping.receive(thing.code, run)
            thing.code.load()
    except Exception as error:
        why = error if isinstance(error, UsageError) else repr(error)
        message = f"a worker could not load {what}: {why}"
        raise bot_error(Fault(message), culprit) if culprit else RunError(message) from None
    return thing
