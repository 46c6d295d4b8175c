"""A person's game on the real engine: starting it, resuming it and making its moves."""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.bots.protocol import Bot
from gofish_lab.bots.registry import resolve_bot
from gofish_lab.bots.seated import Seated, seat
from gofish_lab.engine.outcomes import WIN
from gofish_lab.engine.rules import MAX_PLAYERS, parse_rules
from gofish_lab.engine.streams import MAX_SEED
from gofish_lab.engine.tables import Tables
from gofish_lab.play.saves import Finished, Game, Saves, Settings

DAILY_PLAYERS, DAILY_BOT = 3, "sharp"


class DamagedGameError(ValueError):
    """A saved game whose deck or asks are impossible."""


class Sitting:
    """Keeps a `Game` and its tables in step."""

    def __init__(self, game: Game) -> None:
        self.game, self.rules, self.players = game, parse_rules(game.rules), len(game.bots) + 1
        self.bots = [resolve_bot(spec, Path()) for spec in game.bots]
        try:
            whole_number("chair", game.chair, 0, self.players - 1)
            self._seated = self.with_player(None, 1)
            self.tables = self._seated.tables
            for ask in game.asks:
                self._seated.decide()  # A bot that keeps notes sees the game again.
                self._step(*ask)
        except ValueError as error:
            raise DamagedGameError(str(error)) from None

    def with_player(self, player: Bot | None, tries: int) -> Seated:
        """This deal from the start, some times over, with a player in the person's chair."""
        game, clockwise = self.game, [player, *self.bots]
        chairs = [clockwise[self.seat_of(chair)] for chair in range(self.players)]
        seatings = [game.chair + self.players * attempt for attempt in range(tries)]
        return seat(chairs, self.rules, game.seed, [game.deal], seatings, [game.deck] * tries)

    def seat_of(self, chair: int) -> int:
        return (chair - self.game.chair) % self.players

    @property
    def is_over(self) -> bool:
        return bool(self.tables.mover[0] < 0)

    def ask(self, seat: int, rank: int) -> None:
        """Make the person's ask, which must be legal."""
        self._play((self.game.chair + seat) % self.players, rank)

    def play_bots(self) -> None:
        while (asks := self._seated.decide()) is not None:
            self._play(*asks[:, 0].tolist())

    def finished(self) -> Finished:
        outcomes = self.tables.outcomes()
        return Finished(
            **self.game.model_dump(include={"bots", "rules", "daily", "chair"}),
            books=outcomes.books[0, :, 0].tolist(),
            share=outcomes.share[0, self.game.chair, 0] / WIN,
        )

    def _play(self, target: int, rank: int) -> None:
        self._step(target, rank)
        self.game.asks.append((target, rank))

    def _step(self, target: int, rank: int) -> None:
        asks = self.tables.no_asks()
        asks[:, 0] = target, rank
        self.tables.step(asks)


@dataclass(frozen=True)
class Wish:
    """The options that a person gave. What they left out comes from a saved game or settings."""

    bots: Sequence[str] = ()
    players: int | None = None
    rules: str | None = None
    seed: int | None = None
    chair: int | None = None
    daily: datetime.date | None = None


def sit_down(saves: Saves, settings: Settings, wish: Wish, *, new: bool) -> Sitting:
    """Resume the latest saved game that fits the wish, or else start one. Others stay saved."""
    if wish.daily and (wish.players not in (None, DAILY_PLAYERS) or len(wish.bots) > 2):
        raise UsageError("the daily deal is for three players")
    rules = wish.rules and str(parse_rules(wish.rules))
    if wish.daily and (rules not in (None, "standard") or (wish.seed, wish.chair) != (None, None)):
        raise UsageError("the daily deal has standard rules, and fixes the seed and the chair")
    if wish.players is not None:
        whole_number("players", wish.players, 2, MAX_PLAYERS)
    if len(wish.bots) > 1 and wish.players not in (None, len(wish.bots) + 1):
        raise UsageError(f"you and {len(wish.bots)} bots do not make {wish.players} players")
    specs = [resolve_bot(bot, Path()).spec or bot for bot in wish.bots]
    players = len(specs) + 1 if len(specs) > 1 else wish.players

    for game in saves.games():
        given = (players, len(game.bots) + 1), (rules, game.rules), (wish.seed, game.seed)
        fits = all(wanted in (None, found) for wanted, found in (*given, (wish.chair, game.chair)))
        is_same_field = not specs or game.bots in (specs, specs * len(game.bots))
        if game.daily != wish.daily or not (wish.daily or (fits and is_same_field)):
            continue
        if new:
            sitting = _start(settings, wish, specs, players, rules)
            saves.drop(game)
            return sitting
        try:
            return Sitting(game)
        except DamagedGameError:
            saves.set_aside(game)
        except UsageError as error:
            raise UsageError(f"{error}. The saved game needs it; --new starts another") from None
    return _start(settings, wish, specs, players, rules)


def _start(
    settings: Settings, wish: Wish, specs: list[str], players: int | None, rules: str | None
) -> Sitting:
    if wish.daily:
        specs, players, rules = specs or [DAILY_BOT], DAILY_PLAYERS, "standard"
        name, seed, deal, chair = f"daily-{wish.daily}", 0, int(f"{wish.daily:%Y%m%d}"), 0
    else:
        players = players or (2 if specs else len(settings.bots) + 1)
        specs, rules = specs or settings.bots, rules or settings.rules
        name = f"{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        seed = secrets.randbelow(10**9) if wish.seed is None else wish.seed
        seed, deal = whole_number("seed", seed, 0, MAX_SEED), 0
        # Chairs differ in worth, so a record is fair only if the chair is a matter of chance.
        chair = whole_number(
            "chair", seed % players if wish.chair is None else wish.chair, 0, players - 1
        )
    deck = Tables(parse_rules(rules), players, seed, [deal]).decks[0].tolist()
    bots = (specs * players)[: players - 1]
    if not wish.daily:
        settings.bots, settings.rules = bots, rules
    place = {"id": name, "daily": wish.daily, "chair": chair, "seed": seed, "deal": deal}
    return Sitting(
        Game.model_validate(place | {"bots": bots, "rules": rules, "deck": deck, "asks": []})
    )
