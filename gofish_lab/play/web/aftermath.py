"""After a game: its replay with every card shown, and the review of the person's asks."""

import contextlib
import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.protocol import is_slow
from gofish_lab.classic.bots.registry import resolve_bot, runs_users_code
from gofish_lab.classic.wording import words
from gofish_lab.play.game import GameInProgress
from gofish_lab.play.web.menu import Menu
from gofish_lab.play.web.table import labels_of, players_of, title_of
from gofish_lab.replays.page import Link, viewer_page
from gofish_lab.report.tables import analysis as report
from gofish_lab.research import analysis

_read_game = functools.lru_cache(maxsize=1)(analysis.read_game)
_SLOW_SAMPLES = 200  # against a bot that is not compiled


class _Opponent(NamedTuple):
    """A bot as a review uses it, and all that tells it from another."""

    name: str
    spec: str
    is_compiled: bool
    fingerprint: str


@dataclass(frozen=True)
class ReviewedAsk:
    """One row of `analyse --review`, in words."""

    anchor: str  # in the replay, as the end of its address
    made: str
    got: int
    hit: str
    win: str
    top: str  # empty if it is the ask that was made
    behind: str
    verdict: str
    worth: str  # of its samples
    method: str


def replay_page(game: GameInProgress, menu: Menu, back: str) -> str:
    """Return the viewer for a finished game, with a link to the address `back`."""
    recording, chairs = game.recording(), game.by_chair(players_of(game, menu))
    books = [sum(laid) for laid in recording.frames[-1].books]
    ending = words.result(books, [player.label for player in chairs], recording.is_stalled)
    title = f"Replay. {title_of(game.saved)}"
    return viewer_page(recording, chairs, title, ending, Link(back, "the game"))


def reviewed_ask(game: GameInProgress, menu: Menu, index: int, may_load: bool) -> ReviewedAsk:
    """Review one of the person's asks. Each takes a moment, so the page fetches them singly.

    Without `may_load`, no user's bot is run.
    """
    chairs = game.by_chair(labels_of(game, menu))
    field = [_opponent(spec, menu, may_load) for spec in game.saved.bots]
    return _reviewed_ask(game.transcript(), tuple(chairs), game.saved.chair, tuple(field), index)


def _opponent(spec: str, menu: Menu, may_load: bool) -> _Opponent:
    """Return the bot that was at the table, or a stand-in for one that cannot play again."""
    with contextlib.suppress(UsageError):
        if may_load or not runs_users_code(spec):
            bot = resolve_bot(spec, Path())
            if not is_slow(bot):
                return _Opponent(menu.name_of(spec), spec, bot.compiled, bot.fingerprint)
    name = f"{defaults.PLAY_ON} (standing in for a bot that cannot be run here)"
    return _Opponent(name, defaults.PLAY_ON, is_compiled=True, fingerprint="")


@functools.lru_cache(maxsize=1000)  # A person comes back to a review from each of its links.
def _reviewed_ask(
    transcript: str, chairs: tuple[str, ...], own: int, field: tuple[_Opponent, ...], index: int
) -> ReviewedAsk:
    """Review one ask of a transcript. `chairs` holds the labels, and `own` is the person's."""
    noted = _read_game(transcript, None)
    before, note = noted.earlier[whole_number("the ask", index, 0, len(noted.earlier) - 1)]
    is_quick = all(bot.is_compiled for bot in field)
    samples = defaults.SAMPLES if is_quick else _SLOW_SAMPLES
    lapse = defaults.LAPSE if is_quick else 1  # To weigh decks by a slow bot could take minutes.
    specs = [[bot.spec for bot in field]]
    settings = samples, lapse, defaults.SEED, WorkerOptions()
    with analysis.open_analyst(noted, defaults.PLAY_ON, specs, *settings) as analyst:
        _, number, made, top = analyst.reviewed(before, note, lambda done, of: None)
    names = [defaults.PLAY_ON, *(bot.name for bot in field)]
    analyst = replace(analyst, names=[names[chair - own] for chair in range(len(names))])
    labels = dict(zip(before.transcript.players, chairs, strict=True))

    def told(ask: analysis.AskRow) -> str:
        return report.ask_text(ask._replace(target=labels[ask.target]))

    return ReviewedAsk(
        anchor=f"#ask={number - 1}&view={own}",
        made=told(made),
        got=note.cards,
        hit=report.hit_text(made),
        win=report.win_text(made),
        top="" if made is top else told(top),
        behind=report.behind_text(made),
        verdict=report.foregone(made, top) or made.verdict,
        worth=report.worth_text(made.effective_samples),
        method=report.review_method(before, analyst, []),
    )
