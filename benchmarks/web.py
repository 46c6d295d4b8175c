"""How soon the server of `play --web` answers, over real HTTP."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.timing import Rows

_GAMES = 10


class Page:
    """Makes the page's requests, and keeps the milliseconds of each kind."""

    def __init__(self, address: str) -> None:
        self._address = address
        self.times: dict[str, list[float]] = defaultdict(list)

    def post(self, kind: str, path: str, **body: object) -> Any:
        started = time.perf_counter()
        with urllib.request.urlopen(self._address + path, json.dumps(body).encode()) as reply:
            found = json.load(reply)
        self.times[kind].append(1000 * (time.perf_counter() - started))
        return found

    def play(self, bots: list[str], skips: bool) -> None:
        """A whole game, in which the person takes a hint and then makes the first legal ask."""
        game = "games/" + self.post("deal", "games", bots=bots)["id"]
        table = self.post("deal", f"{game}/open")
        while (mover := table["mover"]) is not None:
            asks = table["asks"]
            if mover:
                table = self.post(
                    "skip" if skips else "bot", f"{game}/bots", asks=asks, skips=skips
                )
            else:
                self.post("hint", f"{game}/hint", asks=asks)
                seat, rank = np.argwhere(table["legal"])[0].tolist()
                table = self.post("ask", f"{game}/ask", asks=asks, seat=seat, rank=rank)


@contextlib.contextmanager
def _served() -> Iterator[Page]:
    words = sys.executable, "-m", "gofish_lab", "play", "--web", "--no-browser"
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"GOFISH_LAB_DATA": folder}
        with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield Page(server.stdout.readline().split()[-1])
            finally:
                server.kill()


def web() -> Rows:
    """Each cell is the median and the slowest. A first game loads the compiled code."""
    rows = [
        ["opponents", "your ask", "a bot's ask", "a skip", "a hint", "a new server's first deal"]
    ]
    for bot, count in ("steady", 1), ("expert", 5), ("search(rollouts=64)", 2):
        for games in 0, _GAMES:  # The first server compiles whatever is not in the cache.
            with _served() as page:
                page.play([bot] * count, skips=False)
                for game in range(games):
                    page.play([bot] * count, skips=bool(game % 2))
        found = [page.times[kind] for kind in ("ask", "bot", "skip", "hint")]
        cells = [f"{statistics.median(times):.0f}, {max(times):.0f}" for times in found]
        rows.append([f"{count} × `{bot}`", *cells, f"{page.times['deal'][0]:.0f}"])
    return rows
