"""The speed of programs beside the docs' per-game bot, and the time that a league takes."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import gofish_lab as gl
from benchmarks.bots import first
from benchmarks.timing import Rows, command, timings

STARTERS = Path(__file__).parents[1] / "starters"
PLAYERS = 3
DEALS = 4_000
ENTRANTS = 30

BATCHED = "def bot(view):\n    return view.knowledge() + {n} / 30 * view.hand[:, None, :]\n"
PER_GAME = """import gofish_lab as gl

@gl.per_game
def bot(view):
    known = view.knowledge()
    sure = [ask for ask in view.asks if known[ask] == gl.HOLDS]
    return view.choice(sure if sure and view.pond > {n} else view.asks)
"""
FAULTY = [
    "def bot(view:\n",
    "while True:\n    pass\n",
    "import os\n\ndef bot(view):\n    return view.legal if view.pond.all() else os._exit(3)\n",
    "def bot(view):\n    while not view.pond.all():\n        pass\n    return view.legal\n",
    PER_GAME.replace("view.choice(sure if", "(0, 0) if view.turn > 60 else view.choice(sure if"),
]


def programs() -> Rows:
    """Games a second with `jobs=1`, and the median ratio to the per-game bot's."""
    rows = [["bot", "games a second"]]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(STARTERS / "bot.js", folder)
        subprocess.run(["cc", "-O2", "-o", f"{folder}/bot", STARTERS / "bot.c"], check=True)
        contenders = {
            "`bot.js`": ("command='node bot.js'", DEALS),
            "`bot.c`": ("command=./bot", DEALS),
            "`bot.js`, with `concurrency=1`": ("command='node bot.js', concurrency=1", DEALS // 20),
        }
        for name, (keys, deals) in contenders.items():
            spec = f"program({keys}, folder={folder})"
            jobs = {
                "program": partial(gl.match, spec, players=PLAYERS, deals=deals, jobs=1),
                "first": partial(gl.match, first, players=PLAYERS, deals=DEALS, jobs=1),
            }
            ours, theirs = timings(jobs, 5).values()
            ratio = median(np.divide(theirs, ours)) * deals / DEALS
            rows.append([name, f"{PLAYERS * deals / median(ours):,.0f} ({ratio:.2f})"])
    return rows


def league() -> Rows:
    """The time to rank thirty entrants, five of them faulty, at the default number of deals."""
    kinds = {"batched": [BATCHED], "half of each form": [BATCHED, PER_GAME], "per-game": [PER_GAME]}
    rows = [["entrants", "seconds"]]
    for name, forms in kinds.items():
        sources = [forms[n % len(forms)] for n in range(ENTRANTS - len(FAULTY))]
        for n, faulty in enumerate(FAULTY):
            sources.insert(6 * n + 5, faulty)
        with tempfile.TemporaryDirectory() as folder:
            for n, source in enumerate(sources):
                Path(folder, f"entrant{n:02}.py").write_text(source.format(n=n), encoding="utf-8")
            cost = command("rank", folder, "--on-fault", "drop", "--timeout", 2, "--jobs", 2)
        rows.append([name, f"{cost.seconds:.0f}"])
    return rows
