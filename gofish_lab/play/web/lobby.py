"""What the page offers before a game: opponents, rules, the daily deal and saved games."""

from dataclasses import dataclass, fields

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.base.text import counted, listed
from gofish_lab.classic.engine.rules import (
    NUMBERS,
    PRESETS,
    RANKS,
    Rules,
    choices_of,
    parse_rules,
    refill_clash,
)
from gofish_lab.play.opening import DAILY_BOT, DAILY_PLAYERS, GameOptions, daily_id, today
from gofish_lab.play.saves import Opponents, PastGame, SavedGame, Settings
from gofish_lab.play.scoreboard import DOES_NOT_COUNT
from gofish_lab.play.web.host import Host
from gofish_lab.play.web.menu import SKILLS, Opponent
from gofish_lab.play.web.table import title_of
from gofish_lab.report.pages.glossary import SWITCHES

_RECENT = 20  # finished games to list

Switches = dict[str, bool | int | str | None]


class NewGame(BaseModel):
    bots: Opponents
    switches: Switches = {}
    is_daily: bool = False

    def options(self) -> GameOptions:
        """Return the game that the form asks for, refusing rules that cannot be played."""
        if self.is_daily:
            return GameOptions(self.bots, daily=today())
        switches = Spec("standard", self.switches).checked(vars(Rules()))
        if clash := refill_clash(switches):
            raise UsageError(f"{clash[1]}; untick “An empty hand refills at once”.")
        rules = Rules(**switches)  # type: ignore[arg-type]
        _check_deck(rules, len(self.bots) + 1)
        return GameOptions(self.bots, rules=rules)


@dataclass(frozen=True)
class Switch:
    """A house rule: a number between `limits` that fills `{}` in its words, or else a choice."""

    name: str
    words: list[str]  # for each of the `values` after the first, which is the standard one
    values: list[object]
    limits: tuple[int, int] | None


@dataclass(frozen=True)
class Listing:
    id: str
    title: str
    about: str


@dataclass(frozen=True)
class Daily:
    bots: list[str]
    note: str
    is_begun: bool


@dataclass(frozen=True)
class Lobby:
    opponents: list[Opponent]
    skills: list[Opponent]  # the stops of a slider, of which the last is among the opponents
    switches: list[Switch]
    presets: list[tuple[str, Switches]]
    last_bots: list[str]
    last_switches: Switches
    daily: Daily
    games: list[Listing]
    latest: str | None  # the game to resume


def lobby_of(host: Host) -> Lobby:
    """Return all that the page offers before a game."""
    settings, games = host.saves.settings(), host.saves.games()
    menu = host.menu
    return Lobby(
        opponents=list(menu.opponents.values()),
        skills=SKILLS,
        switches=[_switch(field.name) for field in fields(Rules) if field.name != "book_size"],
        presets=[(name, vars(rules)) for name, rules in PRESETS.items()],
        last_bots=[bot if menu.offers(bot) else Settings().bots[0] for bot in settings.bots],
        last_switches=vars(parse_rules(settings.rules)),
        daily=_daily(host),
        games=[_listing(host, game) for game in games],
        latest=host.latest(games),
    )


def recent_games(host: Host) -> list[Listing]:
    return [_listing(host, game) for game in host.saves.past_games(_RECENT)]


def _check_deck(rules: Rules, players: int) -> None:
    """Refuse a deck that is too small for the table, in the words of the form's own fields."""
    try:
        rules.check(players)
    except UsageError as error:
        trouble = str(error).partition(";")[0]  # The rest is a cure that names a switch.
        size = rules.cards_dealt(players)
        if players * size == 4 * rules.ranks:
            trouble = f"{players} hands of {size} leave no pond, but “End” needs one"
        cures = ["lower “Each player is dealt”"] if size > 1 else []
        if rules.ranks < RANKS:
            cures.append("raise “The deck has”")
        if players > 2:
            cures.append("choose fewer players")
        raise UsageError(f"{trouble}; {listed(cures, 'or')}.") from None


def _switch(name: str) -> Switch:
    """Describe one house rule for the form."""
    standard = getattr(Rules(), name)
    if name in NUMBERS:
        return Switch(name, [SWITCHES[name]], [standard], NUMBERS[name])
    others = [value for value in choices_of(name) if value != standard]
    words = [SWITCHES.get(f"{name}={value}") or SWITCHES[name] for value in others]
    return Switch(name, words, [standard, *others], None)


def _daily(host: Host) -> Daily:
    """Describe today's daily deal, and whether it is begun or already counted."""
    day = today()
    begun, note = host.saves.game(daily_id(day)), f"Everybody gets the same cards on {day} (UTC)."
    if begun:
        note += " You have begun this deal, and will go on with it."
    if host.saves.is_counted(daily_id(day)):
        note += f" {DOES_NOT_COUNT}"
    return Daily([DAILY_BOT] * (DAILY_PLAYERS - 1), note, bool(begun))


def _listing(host: Host, game: SavedGame) -> Listing:
    """Describe a saved or past game for a list."""
    state, about = f"After {counted(len(game.asks), 'ask')}", title_of(game)
    if isinstance(game, PastGame):
        outcome = {1.0: "Won", 0.0: "Lost"}.get(game.share, "Tied")
        state = f"{outcome} with {counted(game.books[game.chair], 'book')}"
        about += f". Played on {game.ended}" + ("." if game.counts else ", and not counted.")
    against = listed(map(host.menu.name_of, game.bots))
    return Listing(game.id, f"{state}, against {against}", about)
