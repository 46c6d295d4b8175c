"""The table as the page gets it, by seat. It is made from what the person may see."""

from dataclasses import dataclass

from gofish_lab.classic.engine.events import ASK, DRAW, Event
from gofish_lab.classic.wording import words
from gofish_lab.classic.wording.rulebook import rules_in_words
from gofish_lab.play.game import GameInProgress
from gofish_lab.play.saves import PastGame, SavedGame
from gofish_lab.play.scoreboard import DOES_NOT_COUNT
from gofish_lab.play.web.menu import Menu
from gofish_lab.replays.page import Player, Rank, players_for, ranks_of
from gofish_lab.replays.recording import Grid


@dataclass(frozen=True)
class Line:
    """An event of the log. Its `cards` went to `seat`, from the `target` or else from the pond."""

    words: str
    kind: str
    seat: int
    target: int | None
    cards: int


@dataclass(frozen=True)
class Result:
    words: str
    note: str
    has_won: bool
    is_daily: bool
    own_asks: int


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    rules: list[str]  # in words
    note: str
    players: list[Player]
    ranks: list[Rank]
    asks: int
    mover: int | None
    hand: list[int]
    legal: Grid
    counts: list[int]
    books: Grid
    pond: int
    knowledge: Grid
    log: list[Line]
    result: Result | None


def table_of(game: GameInProgress, menu: Menu) -> Table:
    """Return all that the page shows of a game."""
    view, saved = game.view, game.saved
    labels = game.by_chair(labels_of(game, menu))
    log = [_line(game, e, words.sentence(e, labels, drawn)) for e, drawn in game.events]
    result = None
    if isinstance(saved, PastGame):
        result = Result(
            words=words.result(saved.books, labels, game.is_stalled),
            note="" if saved.counts else DOES_NOT_COUNT,
            has_won=saved.share > 0,
            is_daily=bool(saved.daily),
            own_asks=sum(line.kind == "ask" and line.seat == 0 for line in log),
        )
    return Table(
        id=saved.id,
        title=title_of(saved),
        rules=rules_in_words(game.rules, game.players),
        note="" if result or game.will_count else DOES_NOT_COUNT,
        players=players_of(game, menu),
        ranks=ranks_of(game.rules),
        asks=len(saved.asks),
        mover=game.mover,
        hand=view.hand[0].tolist(),
        legal=view.legal[0].tolist(),
        counts=view.counts[0].tolist(),
        books=view.books[0].tolist(),
        pond=int(view.pond[0]),
        knowledge=view.knowledge()[0].tolist(),
        log=log,
        result=result,
    )


def title_of(saved: SavedGame) -> str:
    return f"The daily deal of {saved.daily}" if saved.daily else f"Rules: {saved.rules}"


def players_of(game: GameInProgress, menu: Menu) -> list[Player]:
    """Return the players by seat. As at the terminal, the person is player 1."""
    names = [menu.name_of(spec) for spec in game.saved.bots]
    person = Player(1, words.YOU, ("", words.YOU), words.YOU)
    return [person, *players_for(names, 2)]


def labels_of(game: GameInProgress, menu: Menu) -> list[str]:
    """Return what each seat is called in a sentence."""
    return [player.label for player in players_of(game, menu)]


def _line(game: GameInProgress, event: Event, sentence: str) -> Line:
    """Return an event as a line of the page's log, by seat."""
    seat = game.seat_of(event.player)
    if event.kind == ASK:
        return Line(sentence, "ask", seat, game.seat_of(event.target), event.cards)
    is_draw = event.kind == DRAW
    return Line(sentence, "draw" if is_draw else "book", seat, None, int(is_draw))
