"""`gofish-lab play`."""

import contextlib
import datetime
import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import check_folder
from gofish_lab.cli import options
from gofish_lab.cli.console import listen, say
from gofish_lab.cli.options import argument, flag, option
from gofish_lab.cli.output import emit


def play(
    bots: Annotated[
        list[str] | None, argument("[BOT...]", "Your opponents, clockwise. One fills the table.")
    ] = None,
    players: Annotated[int | None, option("N", "2 to 6, with you.")] = None,
    rules: Annotated[str | None, option("RULES", "Such as pairs.", "--rules")] = None,
    seed: Annotated[int | None, option("S", "Fixes the deal.  [default: random]")] = None,
    chair: Annotated[int | None, option("C", "Yours; 0 moves first.  [default: by chance]")] = None,
    panel: Annotated[bool | None, typer.Option(help="Show what the table knows.")] = None,
    daily: Annotated[bool, flag("--daily", "Play today's deal (UTC).")] = False,
    date: Annotated[str | None, option("YYYY-MM-DD", "Play that day's deal.")] = None,
    transcript: Annotated[Path | None, option("FILE", "Keep the game here, for analyse.")] = None,
    web: Annotated[bool, flag("--web", "Play in a browser.")] = False,
    port: Annotated[int | None, option("N", "For --web.  [default: any free one]")] = None,
    no_browser: Annotated[bool, flag("--no-browser", "For --web: only print the address.")] = False,
    new: Annotated[bool, flag("--new", "Give up the saved game, which will not count.")] = False,
    stats: Annotated[bool, flag("--stats", "Show your record.")] = False,
    reset: Annotated[bool, flag("--reset", "Clear your games, settings and record.")] = False,
    format: options.Format = options.TABLE,
) -> None:
    """Play against bots at the terminal, or in a browser.

    It resumes your latest unfinished game that fits the options. A new game takes what you
    leave out from your last.

    Examples:
      gofish-lab play casual sharp --panel
      gofish-lab play --web
    """
    from gofish_lab.classic.engine.rules import parse_rules
    from gofish_lab.play import record, scoreboard
    from gofish_lab.play.opening import GameOptions, open_game, today
    from gofish_lab.play.saves import Saves
    from gofish_lab.play.terminal.classic import ClassicTerminal
    from gofish_lab.report.tables.terminal import terminal

    if web and (stats or reset or transcript):
        raise UsageError("with --web, the page has the record, its reset and the transcript")
    if not web and (port is not None or no_browser):
        raise UsageError("--port and --no-browser go with --web")
    saves = Saves()
    if reset:
        say(f"This clears your games, settings and record in {saves.folder}.")
        with contextlib.suppress(EOFError):
            if listen("Go ahead? [y/N] ").strip().lower() in ("y", "yes"):
                saves.reset()
                say("Cleared.")
                return
        say("Nothing was cleared.")
    elif stats:
        from gofish_lab.play import own_games

        rows = record.summarise(saves.record())
        records = [row._asdict() for row in rows]
        text = "You have finished no games yet."
        if rows:
            offer = own_games.memory_offer(own_games.games_to_go(saves))
            text = f"{terminal(scoreboard.record_table(rows))}\n\n{offer}"
        emit(format, {"records": records}, records, text)
    else:
        day = _day(date) if date else today() if daily else None
        rule_set = parse_rules(rules) if rules else None
        wanted = GameOptions(bots or (), players, rule_set, seed, chair, day)
        if web:
            if not importlib.util.find_spec("flask"):
                raise UsageError("--web needs Flask: install gofish-lab[web]")
            from gofish_lab.play.web import host, server

            with server.listening(port) as listener:  # A port in use must cost no saved game.
                opened = host.open_host(saves, wanted, new=new, panel=panel)
                server.serve(listener, opened, say, opens=not no_browser)
            return
        if transcript:
            check_folder(transcript)
        settings = saves.settings()
        game = open_game(saves, settings, wanted, new=new)
        game.transcript_file = transcript
        settings.panel = settings.panel if panel is None else panel
        saves.keep_settings(settings)
        ClassicTerminal(game, saves, settings, say, listen).run()


def _day(text: str) -> datetime.date:
    """Read the value of --date."""
    try:
        return datetime.date.fromisoformat(text.strip())
    except ValueError:
        raise UsageError(f"--date must be a day such as 2026-01-31, not {text!r}") from None
