"""A chunk: some deals of one cell, as a worker receives and plays them."""

import contextlib
import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.games import Player, arena
from gofish_lab.tournament.sums import tally

_SEATS_AT_ONCE = 2**18  # Outcomes are summed while they are still in the processor's cache.


class Chunk(NamedTuple):
    cell: Cell
    bots: Sequence[Player | bytes]  # Pickled, when bound for another process.
    first: int
    deals: int
    summed: bool = True


class Done(NamedTuple):
    key: str
    first: int
    deals: int
    result: Any  # Sums, Outcomes, or an error: as a value it arrives in order, after earlier work.
    seconds: float


def play_chunk(chunk: Chunk) -> Done:
    started = time.perf_counter()
    try:
        result = _play(chunk)
    except (RunError, UsageError) as error:
        result = error
    return Done(chunk.cell.key, chunk.first, chunk.deals, result, time.perf_counter() - started)


def _play(chunk: Chunk) -> Any:
    cell, game, end = chunk.cell, arena(chunk.cell.game), chunk.first + chunk.deals
    bots = [unpickled(name, bot) for name, bot in zip(cell.bots, chunk.bots, strict=True)]
    rules = game.parse_rules(cell.rules)

    def play(first: int, deals: int) -> Outcomes:
        return game.play_games(bots, cell.seatings, rules, cell.seed, first, deals)

    if not chunk.summed:
        return play(chunk.first, chunk.deals)
    step = max(1024, _SEATS_AT_ONCE // cell.seatings.size // 4096 * 4096)
    starts = range(chunk.first, end, step)
    head, *rest = (tally(cell, play(first, min(step, end - first)), first) for first in starts)
    return head.joined(*rest)


def pickled(bot: Player) -> bytes:
    """Pack a bot with the code of the user's own modules, which a worker may not have."""
    with contextlib.suppress(Exception), _own_modules_by_value():
        return cloudpickle.dumps(bot)
    try:
        return cloudpickle.dumps(bot)
    except Exception as error:
        raise UsageError(
            f"bot {bot.name} cannot be sent to workers ({error}); "
            "use jobs=1, or name it as file.py:name"
        ) from None


def unpickled(name: str, bot: Player | bytes) -> Player:
    try:
        return pickle.loads(bot) if isinstance(bot, bytes) else bot
    except Exception as error:
        raise RunError(f"a worker could not load bot {name}: {error!r}") from None


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    own = {m for name, m in sys.modules.copy().items() if name not in already and _is_own(name, m)}
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_own(name: str, module: object) -> bool:
    top = name.partition(".")[0]
    if type(module) is not ModuleType or top in ("gofish_lab", *sys.stdlib_module_names):
        return False
    file = vars(module).get("__file__") or ""
    is_source = file.endswith(".py") and module.__name__ == name
    return is_source and not {"site-packages", "dist-packages"} & set(Path(file).parts)
