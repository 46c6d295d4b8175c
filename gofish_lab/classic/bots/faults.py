"""Saying in which game a bot failed, and how to see that game again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import BotError, Fault, bot_error
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.loading import deadline
from gofish_lab.loading.replay_hint import Seat, replay_hint


class Place(NamedTuple):
    """Where a bot was deciding. A per-game bot changes the first three at each game."""

    row: int  # of the game in its batch, or of the first of several
    asks: int  # that the game had seen
    games: int
    last_row: int
    chair: int

    @classmethod
    def of(cls, view: View, chair: int) -> "Place":
        """Return the place of all the games in one chair's view."""
        infos = info_of(view)
        rows = infos["row"]
        return cls(int(rows[0]), int(infos["asks"][0]), len(view), int(rows[-1]), chair)


class BatchOfGames(NamedTuple):
    """A batch as plain data, so that even another process can word a fault in it."""

    seats: list[Seat | None]
    rules: str
    seed: int
    deals: NDArray[np.integer]
    seatings: NDArray[np.integer]
    timeout: float | None

    @classmethod
    def of(cls, tables: Tables, chairs: Sequence[Bot | None]) -> "BatchOfGames":
        """Describe the games that some bots play at some tables."""
        seats = [Seat.of(bot) if bot else None for bot in chairs]
        rules = str(tables.rules)
        return cls(seats, rules, tables.seed, tables.deals, tables.seatings, deadline.limit())

    def error(self, what: str, details: Sequence[str], *numbers: int) -> BotError:
        """Return the error for `what` a bot did, at the `Place` that has these numbers."""
        row, asks, games, last_row, chair = Place(*numbers)
        deal = int(self.deals.take(row, mode="clip"))
        seating = int(self.seatings.take(row, mode="clip"))
        seats = [seat for seat in self.seats if seat]
        hint = ""
        if len(seats) == len(self.seats):
            game = {"rules": self.rules, "seed": self.seed, "deal": deal, "seating": seating}
            hint = replay_hint(seats, **game, timeout=self.timeout)
        table = f"{len(self.seats)} players, {self.rules} rules."
        if games == 1:
            where = f"Game: seed {self.seed}, deal {deal}, chair {chair}, ask {asks + 1}, {table}"
        else:
            deals = f"{games} deals from {deal} to {self.deals[last_row]} at once"
            where = f"Games: seed {self.seed}, {deals}, chair {chair}, {table}"
            hint = hint.replace("Replay it", "Replay the first", 1)
        seat = self.seats[chair]
        assert seat is not None
        return bot_error(Fault(f"bot {seat.name} {what}", (*details, where), hint), seat.identity)
