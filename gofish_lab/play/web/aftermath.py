"""After a game: its replay with every card shown, and the review of the person's asks."""

import functools
from dataclasses import dataclass

from gofish_lab.base import defaults
from gofish_lab.base.errors import whole_number
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.wording import words
from gofish_lab.play.game import GameInProgress
from gofish_lab.play.web.menu import Menu
from gofish_lab.play.web.table import labels_of, players_of, title_of
from gofish_lab.replays.page import Link, viewer_page
from gofish_lab.report.tables import analysis as report
from gofish_lab.research import analysis

_read_game = functools.lru_cache(maxsize=1)(analysis.read_game)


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
    method: str


def replay_page(game: GameInProgress, menu: Menu, back: str) -> str:
    """Return the viewer for a finished game, with a link to the address `back`."""
    recording, chairs = game.recording(), game.by_chair(players_of(game, menu))
    books = [sum(laid) for laid in recording.frames[-1].books]
    ending = words.result(books, [player.label for player in chairs], recording.is_stalled)
    title = f"Replay. {title_of(game.saved)}"
    return viewer_page(recording, chairs, title, ending, Link(back, "the game"))


def reviewed_ask(game: GameInProgress, menu: Menu, index: int) -> ReviewedAsk:
    """Review one of the person's asks. Each takes a moment, so the page fetches them singly."""
    chairs = game.by_chair(labels_of(game, menu))
    return _reviewed_ask(game.transcript(), tuple(chairs), game.saved.chair, index)


@functools.lru_cache(maxsize=1000)  # A person comes back to a review from each of its links.
def _reviewed_ask(transcript: str, chairs: tuple[str, ...], own: int, index: int) -> ReviewedAsk:
    """Review one ask of a transcript. `chairs` holds the labels, and `own` is the person's."""
    noted = _read_game(transcript, None)
    before, note = noted.earlier[whole_number("the ask", index, 0, len(noted.earlier) - 1)]
    as_analyse_does = (
        defaults.PLAY_ON,
        None,
        defaults.SAMPLES,
        defaults.LAPSE,
        defaults.SEED,
        WorkerOptions(),
    )
    with analysis.open_analyst(noted, *as_analyse_does) as analyst:
        _, number, made, top = analyst.reviewed(before, note, lambda done, of: None)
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
        verdict=made.verdict,
        method=report.review_method(before, analyst),
    )
