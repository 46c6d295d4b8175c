"""A chunk: some deals of one cell, as a worker receives and plays them."""

import contextlib
import pickle
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from numba.core import event

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.loading import shipping
from gofish_lab.loading.code import unload
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.games import Player, arena
from gofish_lab.tournament.sums import Sums, tally

_SEATS_AT_ONCE = 2**18  # Outcomes are summed while they are still in the processor's cache.


class Chunk(NamedTuple):
    cell: Cell
    bots: Sequence[Player | bytes]  # Pickled, when bound for another process.
    first: int
    deals: int
    summed: bool = True
    run: str = ""  # A worker keeps its users' bots loaded until it sees another.
    repeat: int = 0  # So many of the cell's first deals are played again afterwards, as a check,
    reload: bool = False  # and then once more, with the bots' files run anew.


class Done(NamedTuple):
    key: str
    first: int
    deals: int
    result: Any  # Sums, Outcomes, or an error: as a value it arrives in order, after earlier work.
    seconds: float = 0.0  # without loading or compiling
    asks: int = 0
    repeats: Sequence[Sums] = ()
    reads: Mapping[str, Mapping[str, str]] = {}  # For each user's bot, the files that it has read.


def play_chunk(chunk: Chunk) -> Done:
    try:
        return _play_and_check(chunk)
    except (RunError, UsageError) as error:
        return Done(chunk.cell.key, chunk.first, chunk.deals, error)


def _play_and_check(chunk: Chunk) -> Done:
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
        result: Any = (_sums if chunk.summed else _outcomes)(cell, bots, chunk.first, chunk.deals)
    seconds = time.perf_counter() - started - sum(compiling)

    repeats = [_sums(cell, bots, 0, chunk.repeat)] if chunk.repeat else []
    if chunk.reload:
        unload(*(code.token for code in codes.values()))
        repeats.append(_sums(cell, bots, 0, chunk.repeat))
    asks = result.column(0, "table_asks") if chunk.summed else result.asks
    return Done(
        cell.key, chunk.first, chunk.deals, result, seconds, int(asks.sum()), repeats, reads
    )


def _outcomes(cell: Cell, bots: Sequence[Player], first: int, deals: int) -> Outcomes:
    game = arena(cell.game)
    return game.play_games(
        bots, cell.seatings, game.parse_rules(cell.rules), cell.seed, first, deals
    )


def _sums(cell: Cell, bots: Sequence[Player], first: int, deals: int) -> Sums:
    step, end = max(1024, _SEATS_AT_ONCE // cell.seatings.size // 4096 * 4096), first + deals
    head, *rest = (
        tally(cell, _outcomes(cell, bots, start, min(step, end - start)), start)
        for start in range(first, end, step)
    )
    return head.joined(*rest)


def unpickled(name: str, sent: Player | bytes, run: str) -> Player:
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
