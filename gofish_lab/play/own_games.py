"""Fitting the person's memory to their past games. It is slow to import, so games do without."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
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
from gofish_lab.report.tables.fitting import conclusions, extent_of, models_table
from gofish_lab.research.fitting.fitter import PlayerFit, fit_players
from gofish_lab.research.fitting.games import Reading, SeenGame, check_playable
from gofish_lab.research.fitting.models import models_of

_ENOUGH_GAMES = 10  # for a fit to be offered


def games_to_go(saves: Saves) -> int:
    """Return how many more games the person must finish before a fit is offered."""
    return max(_ENOUGH_GAMES - sum(game.counts for game in saves.past_games()), 0)


def memory_offer(games_to_go: int) -> str:
    """Return the line that offers a fit at the terminal, or says when it will."""
    if games_to_go:
        return f"After {counted(games_to_go, 'more game')}, you can ask how good your memory is."
    return "How good is my memory? To find out, run: gofish-lab fit"


def memory_answer(found: PlayerFit) -> dict[str, object]:
    """Return what the person's games show of their memory, in `words` and as a `table`."""
    table = models_table(found)
    command = shlex.join(["gofish-lab", "play", "--web", found.fits[0].bot.name])
    note = (
        f"{table.note} This is from your {extent_of(found)}, with any help that you had from "
        f"hints or the panel. To play against a bot with this memory, run: {command}"
    )
    table = replace(table, title="Your memory", note=note)
    return {"words": " ".join(conclusions(found, "you")), "table": table}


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
