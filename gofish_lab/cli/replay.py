"""`gofish-lab replay`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gofish_lab.base.errors import BotError, UsageError
from gofish_lab.base.files import check_folder, write_atomic
from gofish_lab.cli.console import quiet_bots
from gofish_lab.cli.options import FormatOption, count
from gofish_lab.cli.output import Format, emit

if TYPE_CHECKING:
    from gofish_lab.quantum.refereeing.game import Game


def replay(
    source: Annotated[
        str | None, typer.Argument(metavar="BOT|FOLDER", help="A bot, or stored results.")
    ] = None,
    field: Annotated[str | None, typer.Argument(metavar="FIELD", help="As for match.")] = None,
    deal: Annotated[int, typer.Option(parser=count, metavar="D", help="The deal, from 0.")] = 0,
    chair: Annotated[
        int | None, typer.Option(metavar="C", help="Where the bot sat.  [default: 0]")
    ] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="As for match.")] = None,
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help="As for match.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="As for match.")] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="As for match.")
    ] = None,
    row: Annotated[
        int | None, typer.Option(metavar="R", help="The row of stored results, from 0.")
    ] = None,
    seat: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="In place of BOT and FIELD: repeat it for each chair."),
    ] = None,
    seating: Annotated[
        int | None, typer.Option(metavar="N", help="With --seat or a lineup: which seating.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the viewer to this file.")
    ] = None,
    transcript: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write it as one player would note it, for analyse."),
    ] = None,
    ask: Annotated[
        int | None, typer.Option(metavar="N", help="Stop the transcript before this ask, from 1.")
    ] = None,
    me: Annotated[
        int | None,
        typer.Option(metavar="C", help="Whose transcript.  [default: who is to ask, or the bot's]"),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show any one game of a match or of stored results."""
    if (source is None) == (not seat):
        raise UsageError("name a bot or a results folder, or else give --seat for each chair")
    if not transcript and (ask, me) != (None, None):
        raise UsageError("--ask and --me go with --transcript FILE")
    if html and transcript and html.resolve() == transcript.resolve():
        raise UsageError(f"--html and --transcript both name {html}; give each its own file")
    for file in filter(None, (html, transcript)):
        check_folder(file)
    from gofish_lab.replays import lookup, viewer

    with quiet_bots():
        found = lookup.replay(
            seat or source,
            field,
            deal=deal,
            chair=chair,
            players=players,
            rules=rules,
            seed=seed,
            game=game,
            row=row,
            seating=seating,
        )
    if not isinstance(found, viewer.Replay):
        if html or transcript:
            raise UsageError(f"--{'html' if html else 'transcript'} is for classic games only")
        _show_quantum(found, format)
    else:
        if transcript:
            write_atomic(transcript, found.transcript(me, ask).encode())
        if html:
            found.to_html(html)
        for file in filter(None, [transcript, html]):
            logging.getLogger("gofish_lab").info(f"Wrote {file}.")
        if not (html or transcript) or format is not Format.TABLE:
            data = {key: getattr(found, key) for key in ("bots", "books", "shares", "fault")}
            events = viewer.event_rows(found)
            emit(format, data | {"events": events}, events, str(found))
    if found.fault:
        raise BotError(found.fault)


def _show_quantum(game: "Game", format: Format) -> None:
    from gofish_lab.quantum.refereeing import display, transcript

    steps = display.steps_of(game)
    status = steps[-1].status
    text = transcript.write(game, "\n".join(display.outcome(status) if game.reason else []))
    emit(
        format,
        status.as_dict() | {"steps": display.step_dicts(steps)},
        display.bound_rows(steps),
        text[:-1],
    )
