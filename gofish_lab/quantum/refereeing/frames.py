"""The solver's ratings as DataFrames."""

import functools

import pandas as pd

from gofish_lab.base.errors import UsageError
from gofish_lab.quantum.bots.view import View, inside_of, written_move
from gofish_lab.quantum.engine.position import PLAYING, is_asking
from gofish_lab.quantum.refereeing.game import Game, log_of
from gofish_lab.quantum.refereeing.names import ANSWERS
from gofish_lab.quantum.refereeing.rating import PROSPECTS, RatedMove, rate, rating_of, worths
from gofish_lab.quantum.solver.solving import solve
from gofish_lab.quantum.solver.values import CHANCE_UNITS

_solution = functools.lru_cache(maxsize=4)(solve)


def rate_moves(game: Game) -> pd.DataFrame:
    """Rate each ask and answer of a game against the exact solution.

    Parameters
    ----------
    game : Game
        A game of 2 to 4 players, finished or not. Four take minutes to solve the first time.

    Returns
    -------
    pandas.DataFrame
        A row for each move, with its `turn`, `player` and `move` in words. `rating` is best,
        forced, weaker or blunder. `prospect` is what the mover can then force (win, draw or loss)
        or else paradox, and `chance` is their chance of winning if all play on at random.
        `best_move`, `best_prospect` and `best_chance` describe the best move.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> game = quantum.Game(["Ann", "Bo"])
    >>> game.ask("Bo", "kings")
    >>> game.answer("no")
    >>> quantum.rate_moves(game)[["player", "move", "rating", "best_move"]].values.tolist()
    [['Ann', 'asks Bo for kings', 'best', 'asks Bo for kings'],
     ['Bo', 'answers no', 'blunder', 'answers yes']]
    """
    if not isinstance(game, Game):
        raise UsageError(f"rate_moves takes a quantum game, as referee gives, not {game!r:.60}")
    rated = rate(game, _solution(len(game.players), game.rules))
    return pd.DataFrame(rated, columns=RatedMove._fields)


def rate_options(position: View | Game) -> pd.DataFrame:
    """Rate each move that is legal now against the exact solution.

    Parameters
    ----------
    position : View or Game
        A bot's view or a refereed game, of 2 to 4 players. Four take minutes to solve the first
        time.

    Returns
    -------
    pandas.DataFrame
        A row for each legal move, best first. `move` is written as in the position's `legal_asks`
        or `legal_answers`. `rating`, `prospect` and `chance` are as in `rate_moves`.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> game = quantum.Game(["Ann", "Bo"])
    >>> game.ask("Bo", "kings")
    >>> quantum.rate_options(game)[["move", "rating", "prospect"]].values.tolist()
    [['yes', 'best', 'draw'], ['no', 'blunder', 'loss']]
    """
    if not isinstance(position, View | Game):
        raise UsageError(f"rate_options takes a quantum view or game, not {position!r:.60}")
    now = log_of(position).position if isinstance(position, Game) else inside_of(position)[0]
    solution = _solution(now.rules.players, str(position.rules))
    options = worths(now, solution) if now.reason == PLAYING else {}
    ranked = sorted(options.items(), key=lambda option: option[1], reverse=True)
    rows = [
        (move, rating_of(worth, options), PROSPECTS[worth.prospect], worth.chance / CHANCE_UNITS)
        for move, worth in {_written(position, index): worth for index, worth in ranked}.items()
    ]
    return pd.DataFrame(rows, columns=["move", "rating", "prospect", "chance"])


def _written(position: View | Game, move: int) -> object:
    """Return a numbered move as the view or game lists it among its legal moves."""
    if isinstance(position, View):
        return written_move(*inside_of(position), move)
    if is_asking(log_of(position).position):
        target, suit = divmod(move, len(position.players))
        return position.players[target], log_of(position).suits.get(suit)
    return ANSWERS[move]
