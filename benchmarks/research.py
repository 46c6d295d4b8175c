"""Ranking and tuning: their cost, and what they add to the time of their games."""

import logging
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import gofish_lab as gl
from benchmarks.bots import batched_deducer, first, hoarder
from benchmarks.timing import Rows, command, interleaved
from experiments.tuning import RANGES
from experiments.weighted import weighted
from gofish_lab.classic import arena


def research() -> Rows:
    logging.getLogger("gofish_lab").setLevel(logging.ERROR)
    rows = [["what", "result"]]
    for size, players in (8, 4), (20, 6):
        bots = [f"memory(events={2 * n})" for n in range(size)]
        what = f"`rank`, {size} memory bots at {players} players"
        with tempfile.TemporaryDirectory() as out:
            cost = command("rank", *bots, "--players", players, "--out", out)
            found = gl.load(out).ratings
        reach = (found.ci_high - found.pool_strength).max()
        rows.append([what, f"±{reach:.1f} in {cost.seconds:.0f} s, {cost.megabytes:.0f} MB"])
        added = beside_games(partial(gl.rank, bots, players=players, jobs=1))
        rows.append(["the same on one core, beside its games", f"{added:+.0%}"])

    for bot, deals in (hoarder, 100), (hoarder, 1000), (batched_deducer, 100), (first, 30):
        pool = [bot, "random", "casual", "steady", "sharp", "memory(events=12)"]
        rank = partial(gl.rank, pool, players=4, deals=deals, jobs=1)
        match = partial(gl.match, bot, "steady", players=4, deals=deals * 6**3, jobs=1)
        seconds = interleaved({"rank": rank, "match": match}, 3)
        what = f"`rank`, {bot.__name__} among six at 4 players, {deals:,} deals, beside its `match`"
        rows.append([what, f"{seconds['rank'] / seconds['match']:.2f} times"])

    for bot, ranges in (weighted, RANGES), (batched_deducer, {"held": (-2, 2), "haul": (-4, 4)}):
        tune = partial(gl.tune, bot, ranges, "sharp", players=3, deals=1)
        best = tune().best  # This also compiles it.
        what = f"`tune`, a {'compiled' if bot is weighted else 'batched'} bot"
        rows.append([f"{what}, beside its games", f"{beside_games(partial(tune, jobs=1)):+.0%}"])
        match = partial(gl.match, best, "sharp", players=3, deals=10**6 // 3)
        seconds = interleaved({"tune": tune, "match": match}, 3)
        added = seconds["tune"] / seconds["match"] - 1
        rows.append([f"{what}, beside a `match` of as many games, all cores", f"{added:+.0%}"])
    return rows


def beside_games(job: Callable[[], object]) -> float:
    """The time that a run spends outside its games, as a part of that within them."""
    spent, play = 0.0, arena.play_games

    def timed(*args: Any) -> Any:
        nonlocal spent
        started = time.perf_counter()
        outcomes = play(*args)
        spent += time.perf_counter() - started
        return outcomes

    with mock.patch.object(arena, "play_games", timed):
        started = time.perf_counter()
        job()
    return (time.perf_counter() - started) / spent - 1
