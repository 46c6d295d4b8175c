"""Rating the moves of a game against the solution."""

from typing import NamedTuple

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.quantum.engine import position as engine
from gofish_lab.quantum.engine.position import Position
from gofish_lab.quantum.refereeing.game import Game, log_of
from gofish_lab.quantum.refereeing.names import ANSWERS
from gofish_lab.quantum.solver.retrograde import LOSES, WINS
from gofish_lab.quantum.solver.states import key_of
from gofish_lab.quantum.solver.values import CHANCE_UNITS, Solution, StateValues, values_of

PROSPECTS = ("paradox", "loss", "draw", "win")
_PARADOX, _LOSS, _DRAW, _WIN = range(4)


class Worth(NamedTuple):
    """A position's worth to one player. Tuples compare as a player should: prospect first."""

    prospect: int  # The best that the player can force against all the others together.
    chance: float  # Of winning, if everyone plays at random from here, in CHANCE_UNITS.


class RatedMove(NamedTuple):
    """What an ask or answer was worth to its maker, and what was best."""

    turn: int
    player: str
    move: str
    rating: str  # best, forced, weaker or blunder
    prospect: str
    chance: float
    best_move: str
    best_prospect: str
    best_chance: float


def rate(game: Game, solution: Solution) -> list[RatedMove]:
    """Rate each move of a game against the best one that its maker had."""
    if (len(game.players), game.rules) != (solution.players, solution.rules):
        raise UsageError("the solution is for another number of players, or other rules")
    rows = []
    suits: dict[int, str] = {}
    for move in log_of(game).moves:
        before, statement = move.before, move.statement
        options = worths(before, solution)
        made = options.get(move.engine_move, Worth(_PARADOX, 0))  # type: ignore[arg-type]
        top = max(options.values())
        best = move.engine_move if made == top else max(options, key=options.__getitem__)
        if engine.is_asking(before):
            target, suit = divmod(int(best or 0), len(game.players))
            name = statement.name if suit == statement.suit else suits.get(suit, "a new suit")
            played = f"asks {game.players[statement.target]} for {statement.name}"
            advice = f"asks {game.players[target]} for {name}"
        else:
            played, advice = (f"answers {ANSWERS[bool(n)]}" for n in (statement.answer, best))
        suits[statement.suit] = statement.name
        rows.append(
            RatedMove(
                turn=statement.turn,
                player=game.players[engine.mover(before)],
                move=played,
                rating=rating_of(made, options),
                prospect=PROSPECTS[made.prospect],
                chance=made.chance / CHANCE_UNITS,
                best_move=advice,
                best_prospect=PROSPECTS[top.prospect],
                best_chance=top.chance / CHANCE_UNITS,
            )
        )
    return rows


def worths(position: Position, solution: Solution) -> dict[int, Worth]:
    """Return the worth to the mover of each legal move, by its number."""
    position = position._replace(turn=0)  # The game is solved with no cap on turns.
    table, me = values_of(solution), engine.mover(position)
    moves = engine.legal_moves(position).tolist()
    return {move: _worth(table, engine.step(position, move), me) for move in moves}


def rating_of(made: Worth, options: dict[int, Worth]) -> str:
    """Rate a move among its options: best, forced, weaker or blunder."""
    top = max(options.values())
    if made.prospect < top.prospect:
        return "blunder"
    return "forced" if len(options) == 1 else "best" if made == top else "weaker"


def _worth(table: StateValues, position: Position, me: int) -> Worth:
    """Return a position's worth to the player `me`."""
    if position.reason != engine.PLAYING:
        return Worth(_WIN, CHANCE_UNITS) if position.winner == me else Worth(_LOSS, 0)
    if not engine.is_asking(position):
        moves = engine.legal_moves(position).tolist()
        answers = [_worth(table, engine.step(position, move), me) for move in moves]
        choose = max if position.target == me else min
        mean = sum(answer.chance for answer in answers) / len(answers)
        return Worth(choose(answer.prospect for answer in answers), round(mean))
    state = np.searchsorted(table.keys, key_of(position))
    seat = (me - position.asker) % position.rules.players
    verdict = table.verdicts[state] >> seat
    prospect = _WIN if verdict & WINS else _LOSS if verdict & LOSES else _DRAW
    return Worth(prospect, int(table.chances[state, seat]))
