"""The person's past games, as games to fit a memory to."""

from collections.abc import Iterator
from pathlib import Path

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import notify
from gofish_lab.base.text import counted, read_text
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.wording.words import YOU
from gofish_lab.experiment.roster import Roster
from gofish_lab.play import data_files
from gofish_lab.play.saves import PastGame, Saves
from gofish_lab.research.fitting.fitter import PlayerFit, fit_players
from gofish_lab.research.fitting.games import Reading, SeenGame, check_playable
from gofish_lab.research.fitting.models import models_of

_ENOUGH_GAMES = 10  # for a fit to be offered


def games_to_go(saves: Saves) -> int:
    """Return how many more games the person must finish before a fit is offered."""
    return max(_ENOUGH_GAMES - sum(game.counts for game in saves.past_games()), 0)


def fit_own_memory(saves: Saves) -> PlayerFit:
    """Fit the default models to the person's games, as `fit` does."""
    roster = Roster("classic", Path())
    games = own_games(saves, Reading([], None))
    models = models_of(None, None, {}, roster)
    [found] = fit_players(games, models, roster, defaults.SEED, {}, lambda done, of: None)
    return found


def own_games(saves: Saves, reading: Reading) -> list[SeenGame]:
    """Return the games that `play` has kept, less repeats of a daily deal, and name any gaps."""
    kept = sorted(saves.past_games(), key=lambda game: game.id)
    games = [game for game in kept if game.counts]
    if not games:
        raise UsageError(f"give some games to fit, as play has kept none in {saves.folder}")
    if repeats := len(kept) - len(games):
        notify(f"Left out: {counted(repeats, 'repeat')} of a daily deal, whose cards you had seen.")
    if (unkept := len(saves.record()) - len(games)) > 0:
        notify(f"Left out: {counted(unkept, 'game')} of your record, whose asks were not kept.")
    return [_as_seen(game, f"game {game.id}") for game in games if reading.wants(YOU)]


def read_past_game(path: Path, reading: Reading) -> Iterator[SeenGame]:
    """Yield the game in one of the files that `play` keeps, unless it repeats a daily deal."""
    data_files.check_not_newer(path)
    try:
        game = PastGame.model_validate_json(read_text(path))
    except ValueError:
        raise UsageError(f"{path} is no finished game that play has kept, or is damaged") from None
    if not game.counts:
        notify(f"Left out: {path}, a repeat of a daily deal.")
    elif reading.wants(YOU):
        yield _as_seen(game, str(path))


def _as_seen(past: PastGame, where: str) -> SeenGame:
    """Return a past game, or raise `UsageError` if it cannot have happened."""
    game = SeenGame(YOU, parse_rules(past.rules), len(past.books), past.chair, past.deck, past.asks)
    check_playable(game, where)
    return game
