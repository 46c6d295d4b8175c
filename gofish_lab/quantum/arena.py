"""Quantum Go Fish as a tournament plays it. See `tournament.arenas.Arena`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base import outcomes
from gofish_lab.base.errors import BotError, Fault, bot_error
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.loading import deadline
from gofish_lab.loading.replay_hint import Seat, replay_hint
from gofish_lab.quantum.bots import policies
from gofish_lab.quantum.bots.built_in import BUILT_IN, BuiltInBot
from gofish_lab.quantum.bots.registry import SeatableBot, resolve_bot, varied
from gofish_lab.quantum.bots.view import Turn, recorded
from gofish_lab.quantum.engine import position as engine
from gofish_lab.quantum.engine.position import Position
from gofish_lab.quantum.engine.rules import ENGINE_VERSION, Rules, parse_rules

__all__ = [
    "BUILT_IN",
    "ENGINE_VERSION",
    "parse_rules",
    "play_games",
    "resolve_bot",
    "varied",
    "warm_up",
]

_WORK_PER_CALL = 500_000  # Keeps a kernel call, which cannot be interrupted, to a fraction of 1 s.


def play_games(
    bots: Sequence[SeatableBot],
    seatings: ArrayLike,
    rules: Rules,
    seed: int,
    first: int,
    count: int,
) -> Outcomes:
    """Play deals `first` to `first + count - 1` once in each seating.

    `seatings` is (seatings, players), of indices into `bots`. This game has no cards to deal, so
    a deal only names the random numbers of its decisions.
    """
    tables = [[bots[index] for index in seating] for seating in np.asarray(seatings)]
    players = len(tables[0])
    seed, first = int(seed), int(first)
    start = engine.opening(players, rules)
    result = Outcomes.blank(len(tables), players, count)
    for seating, table in enumerate(tables):
        for bot in table:
            bot.check(rules, players)
        tallies = np.zeros((count, players, 2), np.int16)
        endings = np.zeros((count, 2), np.int16)
        if not _play_compiled(table, rules, start, seed, first, seating, tallies, endings):
            for game in range(count):
                end = _play_one(table, rules, start, seed, first + game, seating, tallies[game])
                endings[game] = end.reason, end.winner
        reasons, winners = endings.T
        result.share[seating] = outcomes.WIN * (winners == np.arange(players)[:, None])
        result.asks[seating], result.hits[seating] = tallies.T
        result.ending[seating] = np.select(
            [reasons == engine.DRAW, reasons == engine.PARADOX],
            [outcomes.DRAW, outcomes.PARADOX],
            outcomes.FINISHED,
        )
    return result


def warm_up() -> None:
    """Play one game, so that the kernels are compiled before anything is timed."""
    table, rules = [resolve_bot("random", Path())] * 2, Rules()
    _play_one(table, rules, engine.opening(2, rules), 0, 0, 0, np.zeros((2, 2), np.int16))


def _play_compiled(
    table: Sequence[SeatableBot],
    rules: Rules,
    start: Position,
    seed: int,
    first: int,
    seating: int,
    tallies: NDArray[np.int16],
    endings: NDArray[np.int16],
) -> bool:
    """Play whole games in a kernel, and say whether that was possible.

    It is not if a bot is a user's, or if one game would take too long.
    """
    players = len(table)
    built_in = [bot for bot in table if isinstance(bot, BuiltInBot)]
    if len(built_in) < players:
        return False
    batch = _WORK_PER_CALL // (sum(bot.leaves(players) for bot in built_in) * 2**players)
    if batch == 0:
        return False
    chairs = np.array([(bot.kind, bot.level) for bot in built_in], np.int64)
    replies = max((bot.replies(rules, players) for bot in built_in), key=lambda r: len(r.keys))
    for done in range(0, len(endings), batch):
        part = slice(done, done + batch)
        policies.play(
            start, chairs, replies, seed, first + done, seating, tallies[part], endings[part]
        )
    return True


def _play_one(
    table: Sequence[SeatableBot],
    rules: Rules,
    position: Position,
    seed: int,
    deal: int,
    seating: int,
    tally: NDArray[np.int16],
) -> Position:
    """Play a game move by move. Built-in bots play just as they do in `policies.play`."""
    history: tuple[Turn, ...] = ()
    seated = []
    game = GameOfBots.of(table, rules, seed, deal, seating)
    blame = game.error
    try:
        for chair in range(len(table)):
            with deadline.timing(blame, chair, position.turn, is_load=True):
                seated.append(table[chair].start(rules, len(table)))
        while position.reason == engine.PLAYING:
            chair = engine.mover(position)
            bits = policies.decision_bits(seed, deal, seating, position)
            with deadline.timing(blame, chair, position.turn):
                move = seated[chair](position, history, int(bits))
            tally[position.asker] += (1, 0) if engine.is_asking(position) else (0, move)
            history = recorded(history, position, move)
            position = engine.step(position, move)
    except BotError as error:
        summary = f"{table[chair].name} failed at {game.where(chair, position.turn)}: {error}"
        fault = Fault(summary, replay_hint=game.hint())
        raise bot_error(fault, game.seats[chair].identity) from None
    return position


class GameOfBots(NamedTuple):
    """A game as plain data, so that even another process can word a fault in it."""

    seats: list[Seat]
    rules: str
    seed: int
    deal: int
    seating: int
    timeout: float | None

    @classmethod
    def of(
        cls, table: Sequence[SeatableBot], rules: Rules, seed: int, deal: int, seating: int
    ) -> "GameOfBots":
        """Describe one game, under this process's time limit."""
        seats = [Seat.of(bot) for bot in table]
        return cls(seats, str(rules), seed, deal, seating, deadline.limit())

    def where(self, chair: int, turn: int) -> str:
        return f"seed {self.seed}, deal {self.deal}, chair {chair}, turn {turn + 1}"

    def hint(self) -> str:
        """Say how to see the game again."""
        game = {"game": "quantum", "rules": self.rules, "seed": self.seed, "deal": self.deal}
        return replay_hint(self.seats, **game, seating=self.seating, timeout=self.timeout)

    def error(self, what: str, details: Sequence[str], chair: int, turn: int) -> BotError:
        """Return the error for `what` the bot in a chair did."""
        seat = self.seats[chair]
        lines = (*details, f"Game: {self.where(chair, turn)}.")
        return bot_error(Fault(f"bot {seat.name} {what}", lines, self.hint()), seat.identity)
