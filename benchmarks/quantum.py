"""The quantum referee, solver and tournament."""

import random
import tempfile
import time
from functools import partial

import gofish_lab as gl
from benchmarks.timing import Rows, command, interleaved
from gofish_lab.quantum import Game, solve


def referee_steps(players: int) -> list[float]:
    """The seconds for each move of some random games, with everything the referee reports."""
    chance, times = random.Random(0), []
    for _ in range(10):
        game = Game(players)
        while not game.reason:
            started = time.perf_counter()
            if game.legal_answers:
                game.answer(chance.choice(game.legal_answers))
            else:
                target, suit = chance.choice(game.legal_asks)
                game.ask(target, suit or f"suit {game.turn}")
            game.status()
            times.append(time.perf_counter() - started)
    return times


def quantum() -> Rows:
    play = partial(gl.match, "random", game="quantum", players=3, deals=200_000, jobs=1)
    seconds = interleaved({"solve": partial(solve, 3), "play": play})
    referee_steps(3)
    return [
        ["what", "result"],
        ["solving three players", f"{seconds['solve']:.3f} s"],
        *(
            [f"slowest referee step, {n} players", f"{1000 * max(referee_steps(n)):.1f} ms"]
            for n in (6, 8)
        ),
        ["random three-player games, one core", f"{600_000 / seconds['play']:,.0f} a second"],
    ]


def solve_four() -> Rows:
    with tempfile.TemporaryDirectory() as cache:
        first, again = (
            command("quantum", "solve", "--players", 4, GOFISH_LAB_CACHE=cache) for _ in "ab"
        )
    return [
        ["what", "result"],
        ["solving four players", f"{first.seconds:.0f} s, {first.megabytes:,.0f} MB"],
        ["the same, from the cache", f"{again.seconds:.1f} s"],
    ]
