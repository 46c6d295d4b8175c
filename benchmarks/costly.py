"""What serves a costly player: calls that overlap, and intervals from few games."""

import asyncio
import contextlib
import logging
import tempfile
import time

import numpy as np
import pandas as pd

import gofish_lab as gl
from benchmarks.timing import Rows

PLAYERS = 3
CALL_SECONDS = 0.05
CONCURRENCY = 32
OVERLAPPED_DEALS = 100
ROLLOUTS = 64
RUNS = {30: 1000, 1000: 200}  # by their number of deals
TRUE_DEALS = 400_000
LAPSES = 0.3


def overlap() -> Rows:
    """The mean number of calls in flight, which is the time spent in calls over the whole time."""
    calls = []

    def in_threads(view: gl.GameView) -> tuple[int, int]:
        calls.append(view.turn)
        time.sleep(CALL_SECONDS)
        return view.choice(view.asks)

    async def in_tasks(view: gl.GameView) -> tuple[int, int]:
        calls.append(view.turn)
        await asyncio.sleep(CALL_SECONDS)
        return view.choice(view.asks)

    gl.match(gl.per_game(lambda view: view.asks[0]), players=PLAYERS, deals=1, jobs=1)
    rows = [["bot", "calls", "seconds", "calls in flight"]]
    for name, function in {"a plain function": in_threads, "an `async` one": in_tasks}.items():
        bot = gl.per_game(concurrency=CONCURRENCY, costly=True)(function)
        calls.clear()
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            started = time.perf_counter()
            gl.match(bot, players=PLAYERS, deals=OVERLAPPED_DEALS)
            seconds = time.perf_counter() - started
        in_flight = len(calls) * CALL_SECONDS / seconds
        rows.append([name, f"{len(calls):,}", f"{seconds:.0f}", f"{in_flight:.1f}"])
    return rows


def lapsing(view: gl.View) -> np.ndarray:
    """Play as Sharp does, but make some asks at random, by numbers that no seed fixes."""
    is_awake = np.random.default_rng().random((len(view), 1, 1)) > LAPSES
    return view.knowledge() * is_awake


def rollouts() -> Rows:
    """How many short runs with rollouts hold the strength of one long plain run, and how wide."""
    logging.getLogger("gofish_lab").setLevel(logging.ERROR)  # It would warn of `lapsing` each time.
    tables = {
        "`random` against `casual`": ("random", "casual"),
        "`master` against `random`": ("master", "random"),
        "an unseeded Sharp with 30% lapses, against `random`": (lapsing, "random"),
    }
    rows = [["bot", "strength", "deals", "runs", "mean error", "covered", "variance falls by"]]
    for name, (bot, field) in tables.items():
        truth = gl.match(bot, field, players=PLAYERS, deals=TRUE_DEALS, jobs=1).iloc[0]
        for deals, count in RUNS.items():
            size = {"players": PLAYERS, "deals": deals, "rollouts": ROLLOUTS, "jobs": 1}
            runs = pd.concat(gl.match(bot, field, seed=1 + n, **size) for n in range(count))
            reach = 1.96 * np.hypot(runs.strength.sem(), truth.std_error)
            is_covered = (runs.ci_low <= truth.strength) & (truth.strength <= runs.ci_high)
            figures = [
                f"{runs.strength.mean() - truth.strength:+.2f} ± {reach:.2f}",
                f"{is_covered.mean():.1%}",
                f"{runs.plain_strength.var() / runs.strength.var():.1f}",
            ]
            rows.append([name, f"{truth.strength:.1f}", f"{deals:,}", f"{count:,}", *figures])
    return rows
