"""Bots in their chairs at a batch of tables: ask each once for all its games, then step."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.errors import BotError
from gofish_lab.bots.memory_kernels import MINDS, choose_asks
from gofish_lab.bots.per_game import FORGOT_MARK, answers_one_game
from gofish_lab.bots.protocol import Bot, Foul, Policy, checked_scores
from gofish_lab.engine.knowledge import FOREVER
from gofish_lab.engine.lanes import LANES
from gofish_lab.engine.packs import blank_packs
from gofish_lab.engine.rules import Rules
from gofish_lab.engine.tables import Tables
from gofish_lab.engine.view import View
from gofish_lab.loading import deadline
from gofish_lab.loading.faults import own_traceback, replay_hint


def minds_for(seatings: Sequence[Sequence[Bot | None]]) -> NDArray[np.void]:
    """One pack for each seating, with the windows of its memory bots."""
    minds = blank_packs(MINDS, len(seatings) * LANES)
    for index, chairs in enumerate(seatings):
        for chair, bot in enumerate(chairs):
            if bot and bot.window:
                minds["events"][index, chair], minds["turns"][index, chair] = bot.window
    return minds


def times_needed(bots: Sequence[Bot | None]) -> dict[str, bool]:
    """Which times the tables must keep for these bots' windows, as keywords for `Tables`."""
    windows = [bot.window for bot in bots if bot and bot.window]
    return {
        "event_times": any(0 < events < FOREVER for events, _ in windows),
        "turn_times": any(0 < turns < FOREVER for _, turns in windows),
    }


def seat(
    chairs: Sequence[Bot | None],
    rules: Rules,
    seed: int,
    deals: ArrayLike,
    seatings: ArrayLike = 0,
    decks: ArrayLike | None = None,
) -> "Seated":
    """Deal a batch of games to these chairs."""
    tables = Tables(rules, len(chairs), seed, deals, seatings, decks=decks, **times_needed(chairs))
    return Seated(tables, chairs)


class Seated:
    """Plays the bots' asks at tables made with `times_needed(chairs)`.

    A chair that holds None is the caller's: its games wait until the caller steps them.
    """

    def __init__(self, tables: Tables, chairs: Sequence[Bot | None]) -> None:
        self.tables, self.chairs = tables, chairs
        self._minds = minds_for([chairs])
        self._policies: dict[int, Policy] = {}
        # Indexed by the mover, with a last item for -1: the game is over.
        self._is_bot = np.array([bot is not None for bot in chairs] + [False])

    def decide(self) -> NDArray[np.int16] | None:
        """The next ask in each game where a bot is to move, or None if there is no such game."""
        tables, mover = self.tables, self.tables.mover
        if not self._is_bot[mover].any():
            return None
        asks = tables.no_asks()
        if any(bot and bot.window for bot in self.chairs):
            choose_asks(tables.packs, self._minds, tables.setup, tables.records, asks)
        for chair, bot in enumerate(self.chairs):
            if (bot and bot.window) or not (games := np.flatnonzero(mover == chair)).size:
                continue
            if bot is None:
                asks[:, games] = -1
            else:
                view = tables.view(games, chair)
                tables.choose(view, self._scores(bot, chair, view), asks)
        return asks

    def play(self) -> Tables:
        """Play on until every game is over or waits for the caller."""
        while (asks := self.decide()) is not None:
            self.tables.step(asks)
        return self.tables

    def _scores(self, bot: Bot, chair: int, view: View) -> NDArray[np.float64]:
        try:
            if chair not in self._policies:
                self._policies[chair] = bot.start()
            deadline.start(lambda game: f"{bot.name}\n{self._where(chair, view, game)}")
            return checked_scores(self._policies[chair](view), view)
        except Foul as foul:
            what, cause, game = str(foul), foul.__cause__, foul.game or 0
            is_unmarked = foul.game is None and "per_game" not in what
        except (Exception, SystemExit) as error:
            deadline.stop()
            what, cause, is_unmarked = "raised an exception", error, True
            game = _first_to_raise(lambda part: bot.start()(part), view, type(error))
        finally:
            deadline.stop()
        lines = [f"bot {bot.name} {what}", *([own_traceback(cause)] if cause else [])]
        if is_unmarked and answers_one_game(self._policies.get(chair), view[game], cause):
            lines.append(FORGOT_MARK)
        raise BotError("\n".join([*lines, self._where(chair, view, game)]))

    def _where(self, chair: int, view: View, game: int | None) -> str:
        """Which game of a view this is, and how to see it again. None stands for any of them."""
        tables, rows = self.tables, view._sight.row
        table = f"{tables.players} players, {tables.rules} rules."
        if game is None and len(view) > 1:
            deals = f"{len(view)} deals from {tables.deals[rows[0]]} to {tables.deals[rows[-1]]}"
            return f"Games: seed {tables.seed}, {deals} at once, chair {chair}, {table}"
        deal, seating = int(tables.deals[rows[game or 0]]), int(tables.seatings[rows[game or 0]])
        ask = view._sight.asks[game or 0] + 1
        lines = [f"Game: seed {tables.seed}, deal {deal}, chair {chair}, ask {ask}, {table}"]
        if len(bots := [bot for bot in self.chairs if bot]) == tables.players:
            game_id = {"rules": str(tables.rules), "seed": tables.seed, "deal": deal}
            lines.append(replay_hint(bots, **game_id, seating=seating))
        return "\n".join(lines)


def _first_to_raise(call: Callable[[View], object], view: View, kind: type[BaseException]) -> int:
    """Bisect a batch for a game that raises alone. If none does, blame the first."""

    def raises(start: int, stop: int) -> bool:
        try:
            call(view[start:stop])
        except (Exception, SystemExit) as error:
            return type(error) is kind
        return False

    start, stop = 0, len(view)
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (start, middle) if raises(start, middle) else (middle, stop)
    return start if raises(start, stop) else 0
