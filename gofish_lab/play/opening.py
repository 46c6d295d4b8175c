"""Resuming the saved game that a person means, or dealing a new one."""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.engine.rules import MAX_PLAYERS, Rules, parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.play.game import DamagedGameError, GameInProgress
from gofish_lab.play.saves import SavedGame, Saves, Settings
from gofish_lab.simd.streams import MAX_SEED

DAILY_PLAYERS = 3
DAILY_BOT = "sharp"
DAILY_RULES = Rules()


@dataclass(frozen=True)
class GameOptions:
    """What a person asked for. What they left out comes from a saved game or their settings."""

    bots: Sequence[str] = ()
    players: int | None = None
    rules: Rules | None = None
    seed: int | None = None
    chair: int | None = None
    daily: datetime.date | None = None


def open_game(
    saves: Saves, settings: Settings, options: GameOptions, *, new: bool
) -> GameInProgress:
    """Resume the latest saved game that fits the options, or else start one. Others stay saved."""
    options = _checked(options)
    for saved in saves.games():
        if not _fits(saved, options):
            continue
        if new:
            game = _deal(saves, settings, options)
            if game.saved.id != saved.id:  # A daily deal is saved over its last attempt.
                saves.drop(saved)
            return game
        try:
            return GameInProgress(saved, saves)
        except DamagedGameError:
            saves.set_aside(saved)
        except UsageError as error:
            raise UsageError(f"{error}. The saved game needs it; --new starts another") from None
    return _deal(saves, settings, options)


def deal_game(saves: Saves, settings: Settings, options: GameOptions) -> GameInProgress:
    """Start a game, and note in `settings` what it was. Neither is saved yet."""
    return _deal(saves, settings, _checked(options))


def today() -> datetime.date:
    """Return the date of the daily deal."""
    return datetime.datetime.now(datetime.UTC).date()


def daily_id(day: datetime.date) -> str:
    return f"daily-{day}"


def _checked(options: GameOptions) -> GameOptions:
    """Return the options checked, with bots' paths absolute and any table size that they fix."""
    bots, players = options.bots, options.players
    if options.daily and (players not in (None, DAILY_PLAYERS) or len(bots) >= DAILY_PLAYERS):
        raise UsageError("the daily deal is for three players")
    is_fixed = options.seed is not None or options.chair is not None
    if options.daily and (options.rules not in (None, DAILY_RULES) or is_fixed):
        raise UsageError("the daily deal has standard rules, and fixes the seed and the chair")
    if players is not None:
        whole_number("players", players, 2, MAX_PLAYERS)
    if len(bots) > 1 and players not in (None, len(bots) + 1):
        raise UsageError(f"you and {len(bots)} bots do not make {players} players")
    specs = [resolve_bot(bot, Path()).spec or bot for bot in bots]
    return replace(options, bots=specs, players=len(bots) + 1 if len(bots) > 1 else players)


def _fits(saved: SavedGame, options: GameOptions) -> bool:
    """Say whether a saved game is one that these options could have started."""
    if saved.daily or options.daily:
        return saved.daily == options.daily
    specs = list(options.bots)
    return (
        options.players in (None, len(saved.bots) + 1)
        and (options.rules is None or str(options.rules) == saved.rules)
        and options.seed in (None, saved.seed)
        and options.chair in (None, saved.chair)
        and (not specs or saved.bots in (specs, specs * len(saved.bots)))
    )


def _deal(saves: Saves, settings: Settings, options: GameOptions) -> GameInProgress:
    """Start a game from options that have been checked."""
    if day := options.daily:
        players = DAILY_PLAYERS
        specs, rules = options.bots or [DAILY_BOT], DAILY_RULES
        name = daily_id(day)
        seed, deal = 0, int(f"{day:%Y%m%d}")
        chair = 0
    else:
        players = options.players or (2 if options.bots else len(settings.bots) + 1)
        specs, rules = options.bots or settings.bots, options.rules or parse_rules(settings.rules)
        name = f"{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        seed = secrets.randbelow(10**9) if options.seed is None else options.seed
        seed, deal = whole_number("seed", seed, 0, MAX_SEED), 0
        # Chairs differ in worth, so a record is fair only if the chair is a matter of chance.
        chair = seed % players if options.chair is None else options.chair
        chair = whole_number("chair", chair, 0, players - 1)
    deck = Tables(rules, players, seed, [deal]).decks[0].tolist()
    bots = (list(specs) * players)[: players - 1]
    if not day:
        settings.bots, settings.rules = bots, str(rules)
    saved = SavedGame(
        id=name,
        bots=bots,
        rules=str(rules),
        daily=day,
        chair=chair,
        seed=seed,
        deal=deal,
        deck=deck,
        asks=[],
    )
    return GameInProgress(saved, saves)
