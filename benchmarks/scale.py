"""More cores, more deals, storage, and the cost of starting."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import gofish_lab as gl
from benchmarks.speed import hoarder
from benchmarks.timing import Rows, command, interleaved
from gofish_lab.store import resume, writing


def scale() -> Rows:
    rows = [["what", "result"]]
    counts = [jobs for jobs in (1, 2, 4, 8, 16) if jobs <= (os.cpu_count() or 1)]
    for name, bot, deals in ("sharp", "sharp", 3_000_000), ("hoarder", hoarder, 200_000):
        play = partial(gl.match, bot, players=3, deals=deals)
        seconds = interleaved({jobs: partial(play, jobs=jobs) for jobs in counts}, 3)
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
        for deals in (10**6, 10**7):
            config = Path(folder, f"a{deals}.toml")
            config.write_text(f'bots = "sharp"\nplayers = 3\ndeals = {deals}')
            peak = command("run", config, "--out", folder).megabytes
            rows.append([f"peak memory of `run`, {deals:,} deals", f"{peak:.0f} MB"])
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
        ["`reproduce`, all cores", f"{whole.seconds:.0f} s, {whole.megabytes:.0f} MB"],
    ]
