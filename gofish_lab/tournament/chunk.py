"""A chunk: some deals of one cell, as a worker receives and plays them."""

import contextlib
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from numba.core import event

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.loading import shipping
from gofish_lab.loading.code import unload
from gofish_lab.simd.lanes import LANES
from gofish_lab.tournament.arenas import AnyBot, AnyRules, arena
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.tallying import tally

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


class ChunkResult(NamedTuple):
    key: str
    first: int
    deals: int
    result: Any  # Sums, what a job returned, or an error, which so arrives after earlier work.
    seconds: float = 0.0  # without loading or compiling
    asks: int = 0  # For a job, its deals stand in.
    repeats: Sequence[Sums] = ()
    reads: Mapping[str, Mapping[str, str]] = {}  # For each user's bot, the files that it has read.

    @property
    def sums(self) -> Sums:
        assert isinstance(self.result, Sums)
        return self.result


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
    bots = [unpickled(name, bot, chunk.run) for name, bot in sent]
    codes = {name: bot.code for name, bot in zip(cell.bots, bots, strict=True) if bot.code}
    reads = {name: code.load().workspace.reads.digests for name, code in codes.items()}

    compiling: list[float] = []
    timer = event.install_timer("numba:compiler_lock", compiling.append)
    started = time.perf_counter()
    with contextlib.nullcontext() if all(bot.compiled for bot in bots) else timer:
        result = (chunk.job or _sums)(chunk, bots)
    seconds = time.perf_counter() - started - sum(compiling)

    again = chunk._replace(first=0, deals=chunk.repeat)
    repeats = [_sums(again, bots)] if chunk.repeat else []
    if chunk.reload:
        unload(*(code.token for code in codes.values()))
        repeats.append(_sums(again, bots))
    asks = result.totals(0).table_asks if isinstance(result, Sums) else chunk.deals
    return ChunkResult(cell.key, chunk.first, chunk.deals, result, seconds, asks, repeats, reads)


def outcomes_of(chunk: Chunk, bots: Sequence[AnyBot]) -> Outcomes:
    """Play a chunk's deals in every seating, and return the outcome of each game."""
    cell, play_games = chunk.cell, arena(chunk.cell.game).play_games
    return play_games(bots, cell.seatings, chunk.rules, cell.seed, chunk.first, chunk.deals)


def _sums(chunk: Chunk, bots: Sequence[AnyBot]) -> Sums:
    """Play a chunk and sum its games, a part at a time so as to bound the memory."""
    cell = chunk.cell
    first, end = chunk.first, chunk.first + chunk.deals
    step = max(1024, _CHAIRS_AT_ONCE // cell.seatings.size // 4096 * 4096)
    step = min(step, _MOST_CHAIRS // cell.seatings.size // LANES * LANES)
    parts = (chunk._replace(first=at, deals=min(step, end - at)) for at in range(first, end, step))
    head, *rest = (tally(cell, outcomes_of(part, bots), part.first) for part in parts)
    return head.joined(*rest)


def unpickled(name: str, sent: AnyBot | bytes, run: str) -> AnyBot:
    """Return a bot that was sent to this worker, loaded and ready to play."""
    if not isinstance(sent, bytes):
        return sent
    try:
        bot = pickle.loads(sent)
        if bot.code:
            shipping.receive(bot.code, run)
            bot.code.load()
    except Exception as error:
        why = error if isinstance(error, UsageError) else repr(error)
        raise RunError(f"a worker could not load bot {name}: {why}") from None
    return bot
