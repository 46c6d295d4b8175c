"""Solving the game for two to four players, and keeping the solution."""

import contextlib
import dataclasses
import functools
import io
import json
import logging
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import filelock
import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import RunError, whole_number
from gofish_lab.base.files import cache_folder, write_atomic
from gofish_lab.quantum import retrograde
from gofish_lab.quantum.graph import OPENING, explore
from gofish_lab.quantum.position import opening
from gofish_lab.quantum.retrograde import LOSES, WINS
from gofish_lab.quantum.rules import ENGINE_VERSION, MIN_PLAYERS, Rules, parse_rules
from gofish_lab.quantum.states import MAX_SOLVED

CACHE_VERSION = 1
CHANCE_UNITS = 10_000  # The table keeps each chance to four decimal places.

_log = logging.getLogger("gofish_lab")


@dataclass(frozen=True, eq=False)
class Table:
    """The value of every state, in the order of their keys. Seats count from the asker."""

    keys: NDArray[np.int64]
    verdicts: NDArray[np.uint8]
    chances: NDArray[np.uint16]  # (states, players): of winning under random play


@dataclass(frozen=True)
class Solution:
    """The solved game. Each tuple describes the opening, by seat, starting with the first asker."""

    players: int
    rules: str
    states: int
    asker_wins: int  # The states in which the asker can force a win.
    can_force_win: tuple[bool, ...]
    can_avoid_loss: tuple[bool, ...]
    random_win_probability: tuple[float, ...]
    random_mean_turns: float
    _table: Table = field(repr=False, compare=False)


def solve(
    players: int,
    rules: str | Rules = "standard",
    *,
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
) -> Solution:
    """Solve the game, calling `progress(stage, done, total)` as the work goes on.

    Four players take minutes and gigabytes, so that solution is kept in the user's cache.
    """
    players = whole_number("players to solve for", players, MIN_PLAYERS, MAX_SOLVED)
    rules = parse_rules(rules)
    if players < MAX_SOLVED:
        return _analyse(players, rules, progress)
    try:
        return solve_cached(players, rules, progress)
    except MemoryError:
        raise RunError("out of memory: solving for four players needs about 5 GB") from None


def solve_cached(players: int, rules: Rules, progress: Callable[[str, int, int], None]) -> Solution:
    """Read the solution from the cache, or else find it and put it there."""
    folder = cache_folder("quantum")
    if folder is None:
        _log.warning("no cache folder is writable, so this solution will not be kept")
        return _analyse(players, rules, progress)
    switches = "".join(str(int(on)) for on in dataclasses.astuple(rules))
    path = folder / f"solution-{players}-{switches}.npz"
    lock = filelock.FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        _log.info("Waiting for another process that is working on this solution.")
        lock.acquire()
    with contextlib.ExitStack() as held:
        held.callback(lock.release)
        if solution := _load(path, players, rules):
            return solution
        _log.info("Solving for %d players. It takes minutes, once: see %s", players, path)
        solution = _analyse(players, rules, progress)
        try:
            _save(path, solution)
        except OSError as error:
            _log.warning("the solution could not be kept in %s: %s", path, error.strerror)
        return solution


def summary(solution: Solution) -> dict[str, object]:
    """The public fields of a solution."""
    return {name: value for name, value in vars(solution).items() if not name.startswith("_")}


@functools.cache
def best_replies(players: int, rules: Rules) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The sorted keys, and for each the chance of every seat's best reply to random play."""
    graph = explore(opening(players, rules), lambda done, total: None)
    order = np.argsort(graph.keys)
    return graph.keys[order], retrograde.best_replies(graph)[order]


def _analyse(players: int, rules: Rules, progress: Callable[[str, int, int], None]) -> Solution:
    graph = explore(opening(players, rules), functools.partial(progress, "Listing states"))
    verdicts = retrograde.verdicts(graph, functools.partial(progress, "Finding forced results"))
    values = retrograde.random_play(graph, functools.partial(progress, "Valuing random play"))
    keys = graph.keys
    del graph  # The links take most of the memory.
    *chances, turns = (round(value, 10) for value in values[OPENING].tolist())
    units = np.rint(values[:, :players] * CHANCE_UNITS).astype(np.uint16)
    order = np.argsort(keys)
    return Solution(
        players=players,
        rules=str(rules),
        states=len(keys) - OPENING,
        asker_wins=int(np.count_nonzero(verdicts[OPENING:] & WINS)),
        can_force_win=tuple(bool(verdicts[OPENING] & WINS << seat) for seat in range(players)),
        can_avoid_loss=tuple(not verdicts[OPENING] & LOSES << seat for seat in range(players)),
        random_win_probability=tuple(chances),
        random_mean_turns=turns,
        _table=Table(keys[order], verdicts[order], units[order]),
    )


def _save(path: Path, solution: Solution) -> None:
    header = {"format_version": CACHE_VERSION, "engine_version": ENGINE_VERSION}
    data = io.BytesIO()
    np.savez(data, header=json.dumps(header | summary(solution)), **vars(solution._table))
    write_atomic(path, data.getvalue())


def _load(path: Path, players: int, rules: Rules) -> Solution | None:
    """Read a cached solution. The zip format's checksums catch a damaged one."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].item())
            versions = header.pop("format_version"), header.pop("engine_version")
            if versions != (CACHE_VERSION, ENGINE_VERSION):
                _log.info("The cached solution is from another version, and will be replaced.")
                return None
            header |= {k: tuple(v) for k, v in header.items() if isinstance(v, list)}
            table = Table(stored["keys"], stored["verdicts"], stored["chances"])
            solution = Solution(**header, _table=table)
            if (solution.players, solution.rules) == (players, str(rules)):
                return solution
    except FileNotFoundError:
        return None
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        pass
    _log.warning("%s is damaged, and will be replaced", path)
    return None
