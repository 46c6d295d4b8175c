"""The solver's ratings as DataFrames."""

import functools

import pandas as pd

from gofish_lab.base.errors import UsageError
from gofish_lab.quantum.bots.view import View, place_of, written_move
from gofish_lab.quantum.engine.position import PLAYING, is_asking
from gofish_lab.quantum.refereeing.game import Game, log_of
from gofish_lab.quantum.refereeing.names import ANSWERS
from gofish_lab.quantum.refereeing.rating import PROSPECTS, RatedMove, rate, rating_of, worths
from gofish_lab.quantum.solver.solving import solve
from gofish_lab.quantum.solver.values import CHANCE_UNITS

_solution = functools.lru_cache(maxsize=4)(solve)


def rate_moves(game: Game) -> pd.DataFrame:
    """A row for each ask and answer made: what it left its maker, and what would have been best."""
    if not isinstance(game, Game):
        raise UsageError(f"rate_moves takes a quantum game, as referee gives, not {game!r:.60}")
    rated = rate(game, _solution(len(game.players), game.rules))
    return pd.DataFrame(rated, columns=RatedMove._fields)


def rate_options(position: View | Game) -> pd.DataFrame:
    """A row for each legal move, best first, with what it leaves the mover.

    Moves are written as in the view's or the game's `legal_asks` and `legal_answers`.
    """
    if not isinstance(position, View | Game):
        raise UsageError(f"rate_options takes a quantum view or game, not {position!r:.60}")
    now = place_of(position)[0] if isinstance(position, View) else log_of(position).position
    solution = _solution(now.setup.players, str(position.rules))
    options = worths(now, solution) if now.reason == PLAYING else {}
    ranked = sorted(options.items(), key=lambda option: option[1], reverse=True)
    rows = [
        (move, rating_of(worth, options), PROSPECTS[worth.prospect], worth.chance / CHANCE_UNITS)
        for move, worth in {_written(position, index): worth for index, worth in ranked}.items()
    ]
    return pd.DataFrame(rows, columns=["move", "rating", "prospect", "chance"])


def _written(position: View | Game, move: int) -> object:
    if isinstance(position, View):
        return written_move(*place_of(position), move)
    log, (target, suit) = log_of(position), divmod(move, len(position.players))
    if is_asking(log.position):
        return position.players[target], log.suits.get(suit)
    return ANSWERS[move]
