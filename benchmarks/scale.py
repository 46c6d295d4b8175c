"""More cores, more deals, storage, and the cost of starting."""

import os
import tempfile
from functools import partial
from pathlib import Path

import gofish_lab as gl
from benchmarks.speed import hoarder
from benchmarks.timing import Rows, command, interleaved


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
    seconds = interleaved({n: partial(play, deals=n) for n in (10**6, 10**7)}, 3)
    rows.append(
        [
            "10 million deals against 1 million",
            f"{seconds[10**7] / seconds[10**6]:.1f} times the time",
        ]
    )

    with tempfile.TemporaryDirectory() as folder:
        for deals in (10**6, 10**7):
            config = Path(folder, f"a{deals}.toml")
            config.write_text(f'bots = "sharp"\nplayers = 3\ndeals = {deals}')
            peak = command("run", config, "--out", folder).megabytes
            rows.append([f"peak memory of `run`, {deals:,} deals", f"{peak:.0f} MB"])
        bots, axes = ["casual", "steady", "sharp"], {"players": [2, 3, 4], "deals": 10**6}

        def stored() -> object:
            return gl.run({"name": "b", "bots": bots, **axes}, out=tempfile.mkdtemp(dir=folder))

        times = interleaved({"run": stored, "match": partial(gl.match, bots, **axes)}, 3)
    rows.append(
        ["`run` against `match`: storing 9 cells", f"{times['run'] / times['match'] - 1:+.1%} time"]
    )
    return rows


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
