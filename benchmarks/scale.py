"""More cores, more deals, storage, and the cost of starting."""

import contextlib
import itertools
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import gofish_lab as gl
from benchmarks.bots import batched_deducer, compiled_hoarder, hoarder
from benchmarks.timing import Rows, command, interleaved
from gofish_lab.base.specs import short_name
from gofish_lab.store import resume, writing

COMPILED = f"{Path(__file__).with_name('bots.py').as_posix()}:compiled_hoarder"
_TEN_SECONDS = {  # Deals that take about so long on one core.
    "sharp": 12_000_000,
    compiled_hoarder: 2_700_000,
    hoarder: 900_000,
    batched_deducer: 250_000,
}


def scale() -> Rows:
    rows = [["what", "result"]]
    counts = [jobs for jobs in (1, 2, 4, 8, 16) if jobs <= (os.cpu_count() or 1)]
    for bot, deals in _TEN_SECONDS.items():
        name = getattr(bot, "__name__", bot)
        play = partial(gl.match, bot, players=3, deals=deals)
        seconds = interleaved({jobs: partial(play, jobs=jobs) for jobs in counts}, 2)
        for jobs in counts[1:]:
            rows.append(
                [f"{name}: {jobs} cores against one", f"{seconds[1] / seconds[jobs]:.2f} times"]
            )

    play = partial(gl.match, "sharp", players=3, jobs=1)
    seconds = interleaved({n: partial(play, deals=n) for n in (500_000, 5_000_000)}, 5)
    rows.append(
        [
            "5 million deals against 500,000",
            f"{seconds[5_000_000] / seconds[500_000]:.1f} times the time",
        ]
    )

    with tempfile.TemporaryDirectory() as folder:
        for bot, deals in itertools.product(("sharp", COMPILED), (10**6, 10**7)):
            name = short_name(bot)
            config = Path(folder, f"{name}{deals}.toml")
            config.write_text(f'bots = "{bot}"\nplayers = 3\ndeals = {deals}')
            peak = command("run", config, "--out", folder).megabytes
            rows.append([f"peak memory of `run`, {name}, {deals:,} deals", f"{peak:.0f} MB"])
        rows.append(["storing results, as a part of a run", f"{storing(folder):.1%}"])
    return rows


def storing(folder: str) -> float:
    """The part of a nine-cell run that goes on writing its files and reading them back."""
    spent = 0.0

    def timed(function: Callable[..., Any], *args: object) -> Any:
        nonlocal spent
        started = time.perf_counter()
        result = function(*args)
        spent += time.perf_counter() - started
        return result

    config = {"bots": ["casual", "steady", "sharp"], "players": [2, 3, 4], "deals": 10**6}
    gl.run(config | {"name": "warm", "deals": 1}, out=folder)
    steps = (writing, "sums_bytes"), (writing, "write_atomic"), (resume, "read_results")
    with contextlib.ExitStack() as patches:
        for home, name in steps:
            patches.enter_context(
                mock.patch.object(home, name, partial(timed, getattr(home, name)))
            )
        started = time.perf_counter()
        gl.run(config | {"name": "timed"}, out=folder)
    return spent / (time.perf_counter() - started)


def startup() -> Rows:
    def median(*args: object) -> float:
        return sorted(command(*args).seconds for _ in range(7))[3]

    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (command("reproduce", "--deals", 1, GOFISH_LAB_CACHE=cache) for _ in "ab")
    whole = command("reproduce")
    return [
        ["what", "result"],
        ["`gofish-lab --help`", f"{median('--help'):.2f} s"],
        [
            "`match sharp --deals 10000`, once compiled",
            f"{median('match', 'sharp', '--deals', 10_000):.2f} s",
        ],
        ["first-run compilation for `reproduce`", f"{cold.seconds - warm.seconds:.1f} s"],
        ["compiling a new `@compiled` bot", f"{new_bot():.1f} s"],
        ["`reproduce`, all cores", f"{whole.seconds:.0f} s, {whole.megabytes:.0f} MB"],
    ]


def new_bot() -> float:
    """Each `extra` is a constant, so each of these is compiled afresh."""

    def seconds(extra: int) -> float:
        bot = gl.compiled(lambda view, target, rank: compiled_hoarder(view, target, rank) + extra)
        started = time.perf_counter()
        gl.match(bot, deals=1, jobs=1)
        return time.perf_counter() - started

    return sorted(map(seconds, range(5)))[2]
