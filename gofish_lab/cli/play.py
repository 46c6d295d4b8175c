"""`gofish-lab play`."""

import contextlib
import datetime
from typing import Annotated

import typer

from gofish_lab.base.errors import UsageError
from gofish_lab.cli.common import Format, FormatOption, emit, listen, say


def play(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help="Your opponents, clockwise. One fills the table."),
    ] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="2 to 6, with you.")] = None,
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help="Such as pairs.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fixes the deal.  [default: random]")
    ] = None,
    chair: Annotated[
        int | None, typer.Option(metavar="C", help="Yours; 0 moves first.  [default: by chance]")
    ] = None,
    panel: Annotated[bool | None, typer.Option(help="Show what the table knows.")] = None,
    daily: Annotated[bool, typer.Option("--daily", help="Play today's deal (UTC).")] = False,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Play that day's deal.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Give up the saved game.")] = False,
    stats: Annotated[bool, typer.Option("--stats", help="Show your record.")] = False,
    reset: Annotated[
        bool, typer.Option("--reset", help="Clear your games, settings and record.")
    ] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Play against bots at the terminal.

    It resumes your latest unfinished game that fits the options. A new game takes what you
    leave out from your last.
    """
    from gofish_lab.play import record
    from gofish_lab.play.saves import Saves
    from gofish_lab.play.sitting import Wish, sit_down
    from gofish_lab.play.terminal import Terminal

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
        rows = record.summarise(saves.record())
        emit(format, {"records": rows}, rows, record.as_text(rows))
    else:
        wish = Wish(bots or (), players, rules, seed, chair, _day(date) if daily or date else None)
        settings = saves.settings()
        sitting = sit_down(saves, settings, wish, new=new)
        settings.panel = settings.panel if panel is None else panel
        saves.keep_settings(settings)
        Terminal(sitting, saves, settings, say, listen).run()


def _day(text: str | None) -> datetime.date:
    if text is None:
        return datetime.datetime.now(datetime.UTC).date()
    try:
        return datetime.date.fromisoformat(text.strip())
    except ValueError:
        raise UsageError(f"--date must be a day such as 2026-01-31, not {text!r}") from None
