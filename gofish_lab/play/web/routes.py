"""What the page may ask for. An error is answered with its message, as plain text."""

import traceback
from pathlib import Path
from typing import TypeVar

import flask
from flask.typing import ResponseReturnValue as Reply
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.play import own_games, record, scoreboard
from gofish_lab.play.game import GameInProgress, MovedOnError
from gofish_lab.play.saves import Chair, Pace, Rank
from gofish_lab.play.web import aftermath, lobby
from gofish_lab.play.web.host import GoneError, Host
from gofish_lab.play.web.table import labels_of
from gofish_lab.replays.page import STATIC as VIEWER
from gofish_lab.simd.jit import is_compiling

M = TypeVar("M", bound=BaseModel)

_STATIC = Path(__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise.
_REPLAY_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'"
)


class _Move(BaseModel):
    asks: int  # How many the page has seen. A move for any other position is refused.


class _Ask(_Move):
    seat: Chair
    rank: Rank


class _BotsMove(_Move):
    skips: bool  # to the person's turn; otherwise one ask is made


class _Preferences(BaseModel):
    panel: bool | None = None
    pace: Pace | None = None
    sound: bool | None = None


def routes(host: Host) -> flask.Blueprint:
    """Return the blueprint of all the requests that the page may make."""
    page = flask.Blueprint("page", __name__)
    page.app_errorhandler(Exception)(_explained)
    _add_files(page)
    _add_lobby(page, host)
    _add_play(page, host)
    _add_aftermath(page, host)
    return page


def _add_files(page: flask.Blueprint) -> None:
    """Add the routes of the page's own files, and of those that it shares with the viewer."""

    @page.get("/", defaults={"name": "index.html"})
    @page.get("/static/<name>")
    def own_file(name: str) -> Reply:
        return flask.send_from_directory(_STATIC, name, mimetype=_TYPES.get(Path(name).suffix))

    @page.get("/viewer/<name>")
    def viewer_file(name: str) -> Reply:
        return flask.send_from_directory(VIEWER, name, mimetype=_TYPES.get(Path(name).suffix))


def _add_lobby(page: flask.Blueprint, host: Host) -> None:
    """Add the routes of the lobby, the settings and the record."""

    @page.get("/status")
    def status() -> Reply:
        """Say whether the simulator is still compiling."""
        return {"is_compiling": is_compiling()}

    @page.get("/lobby")
    def show_lobby() -> Reply:
        return flask.jsonify(lobby.lobby_of(host))

    @page.get("/settings")
    def show_settings() -> Reply:
        return host.saves.settings().model_dump(include={*_Preferences.model_fields})

    @page.post("/settings")
    def change_settings() -> Reply:
        host.change_settings(_body(_Preferences).model_dump(exclude_none=True))
        return {}

    @page.get("/record")
    def show_record() -> Reply:
        return {
            "table": scoreboard.record_table(record.summarise(host.saves.record())),
            "games": lobby.recent_games(host),
            "folder": str(host.saves.folder.absolute()),
            "games_to_go": own_games.games_to_go(host.saves),
        }

    @page.get("/record/memory")
    def show_memory() -> Reply:
        """Fit the models of memory to the person's past games."""
        return flask.jsonify(own_games.memory_answer(own_games.fit_own_memory(host.saves)))

    @page.post("/reset")
    def reset() -> Reply:
        """Clear the person's games, settings and record."""
        host.saves.reset()
        return {}


def _add_play(page: flask.Blueprint, host: Host) -> None:
    """Add the routes that deal a game and make its moves."""

    @page.post("/games")
    def deal() -> Reply:
        """Deal a new game, and return its id."""
        return {"id": host.deal(_body(lobby.NewGame).options())}

    @page.post("/games/<id>/open")
    def open_game(id: str) -> Reply:
        """Return the table, after loading the game's bots from their files again."""
        host.forget_bots()
        return flask.jsonify(host.play(id))

    @page.post("/games/<id>/look")
    def look_again(id: str) -> Reply:
        """Return the table as it is now, which another window may have changed."""
        return flask.jsonify(host.play(id))

    @page.post("/games/<id>/ask")
    def ask(id: str) -> Reply:
        """Make the person's ask, and return the table."""
        ask = _body(_Ask)

        def move(game: GameInProgress) -> None:
            game.check_ask(ask.seat, ask.rank, labels_of(game, host.menu))
            game.ask(ask.seat, ask.rank)

        return flask.jsonify(host.play(id, ask.asks, move))

    @page.post("/games/<id>/bots")
    def play_bots(id: str) -> Reply:
        """Make the bots' next ask, or all until the person's turn, and return the table."""
        move = _body(_BotsMove)
        most = None if move.skips else 1
        return flask.jsonify(host.play(id, move.asks, lambda game: game.play_bots(most)))

    @page.post("/games/<id>/hint")
    def hint(id: str) -> Reply:
        """Return the suggested ask, with its words."""
        with host.holding(id, _body(_Move).asks) as game:
            found = game.hint()
        return found._asdict() | {"words": found.in_words(labels_of(game, host.menu))}

    @page.post("/games/<id>/give-up")
    def give_up(id: str) -> Reply:
        """Drop a saved game."""
        if saved := host.saves.game(id):
            host.saves.drop(saved)
        return {}


def _add_aftermath(page: flask.Blueprint, host: Host) -> None:
    """Add the routes that look back over a finished game."""

    @page.get("/games/<id>/replay")
    def replay(id: str) -> Reply:
        """Return the viewer's page for a finished game."""
        with host.finished(id) as game:
            viewer = aftermath.replay_page(game, host.menu, f"../../#game/{id}")
        return viewer, {"Content-Security-Policy": _REPLAY_POLICY}

    @page.get("/games/<id>/transcript")
    def transcript(id: str) -> Reply:
        """Return a finished game as the person would have noted it."""
        with host.finished(id) as game:
            return {"text": game.transcript()}

    @page.get("/games/<id>/review/<int:index>")
    def review(id: str, index: int) -> Reply:
        """Rate one of the person's asks in a finished game."""
        with host.finished(id) as game:
            return flask.jsonify(
                aftermath.reviewed_ask(game, host.menu, index, host.may_run(game.saved))
            )

    @page.get("/games/<id>/levels")
    def levels(id: str) -> Reply:
        """Return how each level of bot does with the cards of a finished game."""
        return flask.jsonify(host.levels(id))


def _body(kind: type[M]) -> M:
    """Read the request's JSON as this model."""
    return kind.model_validate_json(flask.request.get_data())


def _explained(error: Exception) -> Reply:
    """Return the response to an error: its HTTP status, and a message for the person."""
    code, message = 500, str(error)
    match error:
        case MovedOnError():
            code = 409
        case GoneError():
            code = 410
        case UsageError():
            code = 400
        case ValidationError():
            first = error.errors()[0]
            code, message = 400, ": ".join([*map(str, first["loc"]), first["msg"]])
        case HTTPException():
            code = error.code or code
        case RunError():
            pass
        case OSError():
            message = f"{error.filename}: {error.strerror}. Your game stands as it was last saved."
        case _:
            traceback.print_exception(error)
            message = "gofish-lab failed, and the terminal that runs it shows why."
    return flask.Response(message, code, mimetype="text/plain")
