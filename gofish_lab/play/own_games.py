"""The person's past games, as games to fit a memory to."""

from collections.abc import Iterator
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import notify
from gofish_lab.base.text import counted, read_text
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.wording.words import YOU
from gofish_lab.play import data_files
from gofish_lab.play.saves import PastGame, Saves
from gofish_lab.research.fitting.games import Reading, SeenGame, check_playable

ENOUGH_GAMES = 10  # for the offer of a fit
OFFER = "How good is my memory?"


def fitting_games(saves: Saves) -> list[PastGame]:
    """Return the past games that can be fitted: all but repeats of a daily deal."""
    games = [game for game in saves.past_games() if game.counts]
    return sorted(games, key=lambda game: game.id)


def own_games(saves: Saves, reading: Reading) -> list[SeenGame]:
    """Return the games that `play` has kept, and say how many are left out."""
    games = fitting_games(saves)
    if not games:
        raise UsageError(f"give some games to fit, as play has kept none in {saves.folder}")
    if repeats := len(saves.past_games()) - len(games):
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
