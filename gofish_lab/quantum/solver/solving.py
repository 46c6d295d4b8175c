"""Solving the game for two to four players."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable

import filelock
import numpy as np
from numpy.typing import NDArray

from gofish_lab.base import defaults
from gofish_lab.base.errors import RunError, whole_number
from gofish_lab.base.files import cache_folder
from gofish_lab.base.progress import logger
from gofish_lab.quantum.engine.position import opening
from gofish_lab.quantum.engine.rules import MIN_PLAYERS, Rules, parse_rules
from gofish_lab.quantum.solver import retrograde
from gofish_lab.quantum.solver.cache import load_solution, save_solution
from gofish_lab.quantum.solver.graph import OPENING, explore
from gofish_lab.quantum.solver.retrograde import LOSES, WINS
from gofish_lab.quantum.solver.states import MAX_SOLVED
from gofish_lab.quantum.solver.values import CHANCE_UNITS, Solution, StateValues

OnStage = Callable[[str, int, int], None]  # called with (stage, done, total)


def solve(
    players: int,
    rules: str | Rules = defaults.RULES,
    *,
    progress: OnStage | None = None,
) -> Solution:
    """Solve Quantum Go Fish exactly: what each seat can force, and how random play ends.

    Parameters
    ----------
    players : int
        2, 3 or 4. Four take minutes and about 5 GB, so that solution is kept in the user's cache.
    rules : str or Rules, default "standard"
        The rules, such as ``"standard(yes_keeps_turn=true)"``.
    progress : callable, optional
        Called as ``progress(stage, done, total)`` as the work goes on.

    Returns
    -------
    Solution
        The value of the opening to each seat, and the size of the game.

    Raises
    ------
    RunError
        If memory runs out.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> quantum.solve(2).can_force_win
    (False, False)
    >>> quantum.solve(2, "standard(yes_keeps_turn=true)").can_force_win
    (True, False)
    """
    players = whole_number("players to solve for", players, MIN_PLAYERS, MAX_SOLVED)
    rules = parse_rules(rules)
    if progress is None:
        progress = _say_nothing
    if players < MAX_SOLVED:
        return _analyse(players, rules, progress)
    try:
        return solve_cached(players, rules, progress)
    except MemoryError:
        raise RunError("out of memory: solving for four players needs about 5 GB") from None


def _say_nothing(stage: str, done: int, total: int) -> None:
    """Stand in for `progress` where none is given."""


def solve_cached(players: int, rules: Rules, progress: OnStage) -> Solution:
    """Read the solution from the cache, or else find it and put it there."""
    folder = cache_folder("quantum")
    if folder is None:
        logger.warning("no cache folder is writable, so this solution will not be kept")
        return _analyse(players, rules, progress)
    digits = "".join(str(int(on)) for on in dataclasses.astuple(rules))
    switches = digits.removesuffix("0")  # Solutions from before `yes_keeps_turn` keep their names.
    path = folder / f"solution-{players}-{switches}.npz"
    lock = filelock.FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        logger.info("Waiting for another process that is working on this solution.")
        lock.acquire()
    with contextlib.ExitStack() as held:
        held.callback(lock.release)
        if solution := load_solution(path, players, rules):
            return solution
        logger.info("Solving for %d players. It takes minutes, once: see %s", players, path)
        solution = _analyse(players, rules, progress)
        try:
            save_solution(path, solution)
        except OSError as error:
            logger.warning("the solution could not be kept in %s: %s", path, error.strerror)
        return solution


@functools.cache
def best_replies(players: int, rules: Rules) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the sorted keys, and for each the chance of every seat's best reply to random play."""
    graph = explore(opening(players, rules), lambda done, total: None)
    order = np.argsort(graph.keys)
    return graph.keys[order], retrograde.best_replies(graph)[order]


def _analyse(players: int, rules: Rules, progress: OnStage) -> Solution:
    """Solve the game from nothing, without the cache."""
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
        _values=StateValues(keys[order], verdicts[order], units[order]),
    )
