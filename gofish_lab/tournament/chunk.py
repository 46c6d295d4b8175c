"""A chunk: some deals of one cell, as a worker receives and plays them."""

import contextlib
import pickle
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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


class Chunk(NamedTuple):
    cell: Cell
    rules: AnyRules
    bots: Sequence[AnyBot | bytes]  # Pickled, when bound for another process.
    first: int
    deals: int
    summed: bool = True
    run: str = ""  # A worker keeps its users' bots loaded until it sees another.
    repeat: int = 0  # So many of the cell's first deals are played again afterwards, as a check,
    reload: bool = False  # and then once more, with the bots' files run anew.


class ChunkResult(NamedTuple):
    key: str
    first: int
    deals: int
    result: Sums | Outcomes | Exception  # As a value, an error arrives after earlier work.
    seconds: float = 0.0  # without loading or compiling
    asks: int = 0
    repeats: Sequence[Sums] = ()
    reads: Mapping[str, Mapping[str, str]] = {}  # For each user's bot, the files that it has read.

    @property
    def sums(self) -> Sums:
        assert isinstance(self.result, Sums)
        return self.result

    @property
    def outcomes(self) -> Outcomes:
        assert isinstance(self.result, Outcomes)
        return self.result


def play_chunk(chunk: Chunk) -> ChunkResult:
    try:
        return _play_and_check(chunk)
    except (RunError, UsageError) as error:
        return ChunkResult(chunk.cell.key, chunk.first, chunk.deals, error)


def _play_and_check(chunk: Chunk) -> ChunkResult:
    cell = chunk.cell
    bots = [
        unpickled(name, bot, chunk.run) for name, bot in zip(cell.bots, chunk.bots, strict=True)
    ]
    codes = {name: bot.code for name, bot in zip(cell.bots, bots, strict=True) if bot.code}
    reads = {name: code.load().workspace.reads.digests for name, code in codes.items()}

    compiling: list[float] = []
    timer = event.install_timer("numba:compiler_lock", compiling.append)
    started = time.perf_counter()
    with contextlib.nullcontext() if all(bot.compiled for bot in bots) else timer:
        result = (_sums if chunk.summed else _outcomes)(chunk, bots, chunk.first, chunk.deals)
    seconds = time.perf_counter() - started - sum(compiling)

    repeats = [_sums(chunk, bots, 0, chunk.repeat)] if chunk.repeat else []
    if chunk.reload:
        unload(*(code.token for code in codes.values()))
        repeats.append(_sums(chunk, bots, 0, chunk.repeat))
    asks = result.totals(0).table_asks if isinstance(result, Sums) else int(result.asks.sum())
    return ChunkResult(cell.key, chunk.first, chunk.deals, result, seconds, asks, repeats, reads)


def _outcomes(chunk: Chunk, bots: Sequence[AnyBot], first: int, deals: int) -> Outcomes:
    cell = chunk.cell
    return arena(cell.game).play_games(bots, cell.seatings, chunk.rules, cell.seed, first, deals)


def _sums(chunk: Chunk, bots: Sequence[AnyBot], first: int, deals: int) -> Sums:
    cell = chunk.cell
    step, end = max(1024, _CHAIRS_AT_ONCE // cell.seatings.size // 4096 * 4096), first + deals
    step = min(step, _MOST_CHAIRS // cell.seatings.size // LANES * LANES)
    head, *rest = (
        tally(cell, _outcomes(chunk, bots, start, min(step, end - start)), start)
        for start in range(first, end, step)
    )
    return head.joined(*rest)


def unpickled(name: str, sent: AnyBot | bytes, run: str) -> AnyBot:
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
