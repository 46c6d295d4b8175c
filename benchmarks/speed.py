"""Games a second on one core, through `match`, beside OpenSpiel's fastest path.

Each run is set against the run of OpenSpiel that follows it, since the machine's pace drifts.
"""

from functools import partial
from statistics import median

import numpy as np
import pyspiel

import gofish_lab as gl
from benchmarks.bots import BY_NAME, GAMES
from benchmarks.timing import Rows, timings

OPENSPIEL_GAMES = 5_000


def openspiel(players: int, games: int) -> None:
    """Random play with the whole game loop in C++."""
    game = pyspiel.load_game("go_fish", {"players": players})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)


def speed() -> Rows:
    names = ["OpenSpiel", *BY_NAME]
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
