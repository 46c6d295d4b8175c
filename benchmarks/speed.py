"""Games a second on one core, through `match`, beside OpenSpiel's fastest path.

Each run is set against the run of OpenSpiel that follows it, since the machine's pace drifts.
"""

from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pyspiel

import gofish_lab as gl
from benchmarks.timing import Rows, timings

OPENSPIEL_GAMES = 5_000
MODELS = "half_life=4", "capacity=4", "attention=0.5", "facts=holds"


@gl.compiled
def compiled_hoarder(view: Any, target: int, rank: int, weight: float = 10.0) -> float:
    return view.hand[rank] + weight * (view.knowledge()[target, rank] == gl.HOLDS)


@gl.compiled
def deducer(view: Any, target: int, rank: int, held: float = 0.0, told: float = 0.0) -> float:
    is_told = view.knowledge()[0, rank] == gl.HOLDS
    return view.deduction().chance[target, rank] + held * view.hand[rank] + told * is_told


def hoarder(view: gl.View) -> np.ndarray:
    return view.hand[:, None, :] + 10 * (view.knowledge() == gl.HOLDS)


@gl.per_game
def first(view: Any) -> tuple[int, int]:
    known = view.knowledge()
    sure = [ask for ask in view.asks if known[ask] == gl.HOLDS]
    return view.choice(sure or view.asks)


GAMES: dict[Any, int] = {
    **dict.fromkeys(("random", "casual", "steady", "sharp"), 1_200_000),
    **{f"memory({model})": 360_000 for model in MODELS},
    compiled_hoarder: 360_000,
    deducer: 60_000,
    hoarder: 120_000,
    first: 3_600,
    "counter": 60_000,
    "expert": 60_000,
    "master": 24_000,
}


def openspiel(players: int, games: int) -> None:
    """Random play with the whole game loop in C++."""
    game = pyspiel.load_game("go_fish", {"players": players})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)


def speed() -> Rows:
    names = ["OpenSpiel", *(getattr(bot, "__name__", bot) for bot in GAMES)]
    columns = [[f"{players} players", *_speeds(players)] for players in (2, 3, 4)]
    return [list(row) for row in zip(["bot", *names], *columns, strict=True)]


def _speeds(players: int) -> list[str]:
    """OpenSpiel's games a second, and then each bot's, with its ratio to OpenSpiel's."""
    reference = partial(openspiel, players, OPENSPIEL_GAMES)
    reference_rates = []
    cells = []
    for bot, games in GAMES.items():
        play = partial(gl.match, bot, players=players, deals=games // players, jobs=1)
        ours, theirs = timings({"ours": play, "theirs": reference}, 7).values()
        reference_rates += [OPENSPIEL_GAMES / seconds for seconds in theirs]
        ratio = median(np.divide(theirs, ours)) * games / OPENSPIEL_GAMES
        cells.append(f"{games / median(ours):,.0f} ({ratio:.3g})")
    return [f"{median(reference_rates):,.0f}", *cells]
