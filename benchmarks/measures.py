"""Games a second with a measure, on one core, beside OpenSpiel's; and memory in a long run."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import gofish_lab as gl
from benchmarks.speed import OPENSPIEL_GAMES, openspiel
from benchmarks.timing import Rows, command, interleaved, process, timings


def share(games: Any) -> np.ndarray:
    return games.share


def asks_made(games: Any) -> np.ndarray:
    return ((games.log.kind == gl.ASK) & (games.log.player == 0)).sum(axis=1)


@gl.per_game
def asks_made_plainly(game: Any) -> int:
    return sum(event.kind == gl.ASK and event.player == 0 for event in game.log)


DEALS = {None: 400_000, share: 100_000, asks_made: 100_000, asks_made_plainly: 5_000}


def measures() -> Rows:
    rows = [["what", "result"]]
    reference = partial(openspiel, 3, OPENSPIEL_GAMES)
    for measure, deals in DEALS.items():
        play = partial(gl.match, "sharp", players=3, deals=deals, measures=measure, jobs=1)
        ours, theirs = timings({"ours": play, "theirs": reference}, 7).values()
        ratio = median(np.divide(theirs, ours)) * 3 * deals / OPENSPIEL_GAMES
        name = measure.__name__ if measure else "no measure"
        rows.append([name, f"{3 * deals / median(ours):,.0f} games a second ({ratio:.3g})"])

    pool = ["random", "casual", "steady", "sharp", "memory(events=[2, 3, 4, 5])"]
    rank = partial(gl.rank, pool, players=4, deals=500, jobs=1)
    seconds = interleaved({m: partial(rank, measures=m) for m in (None, share)}, 1)
    rows.append(["rank 8 bots at 4 players, share", f"{seconds[share] / seconds[None]:.0f} times"])

    spec = f"{Path(__file__).as_posix()}:asks_made"
    for deals in 300_000, 3_000_000:
        flags = "--players", 3, "--deals", deals, "--jobs", 1, "--measure", spec
        peak = command("match", "sharp", *flags).megabytes
        rows.append([f"peak memory of asks_made, {deals:,} deals", f"{peak:.0f} MB"])
    with tempfile.TemporaryDirectory() as folder:
        for deals in 10_000, 100_000:
            out = Path(folder, "events.parquet").as_posix()
            call = f"gl.events('sharp', players=3, deals={deals}, jobs=1, out='{out}')"
            taken, peak = process("-c", f"import gofish_lab as gl; {call}")
            rows.append([f"events to Parquet, {deals:,} deals", f"{taken:.0f} s, {peak:.0f} MB"])
    return rows
