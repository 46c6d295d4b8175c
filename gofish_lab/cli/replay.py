"""`gofish-lab replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gofish_lab.base.errors import BotError, UsageError
from gofish_lab.base.files import check_folder, write_atomic
from gofish_lab.cli import options
from gofish_lab.cli.console import quiet_bots, tell
from gofish_lab.cli.options import argument, number, option
from gofish_lab.cli.output import Format, emit

if TYPE_CHECKING:
    from gofish_lab.quantum.refereeing.game import Game

_SEAT = "In place of BOT and FIELD: repeat it for each chair."
_ME = "Whose transcript.  [default: who is to ask, or the bot's]"


def replay(
    source: Annotated[str | None, argument("[BOT|FOLDER]", "A bot, or stored results.")] = None,
    field: options.Field = None,
    more_fields: Annotated[str | None, option("FIELD", "The same as FIELD.", "--field")] = None,
    deal: Annotated[int, number("The deal, from 0.")] = 0,
    chair: Annotated[int | None, option("C", "Where the bot sat.  [default: 0]")] = None,
    players: Annotated[int | None, option("N", "As for match.")] = None,
    rules: Annotated[str | None, option("RULES", "As for match.", "--rules")] = None,
    seed: Annotated[int | None, option("S", "As for match.")] = None,
    game: Annotated[str | None, option("GAME", "As for match.", "--game")] = None,
    row: Annotated[int | None, option("R", "The row of stored results, from 0.")] = None,
    seat: Annotated[list[str] | None, option("BOT", _SEAT)] = None,
    seating: Annotated[int | None, option("N", "With --seat or a lineup: which seating.")] = None,
    html: Annotated[Path | None, option("FILE", "Write the viewer to this file.")] = None,
    transcript: Annotated[
        Path | None, option("FILE", "Write it as one player would note it, for analyse.")
    ] = None,
    ask: Annotated[int | None, option("N", "Stop the transcript before this ask, from 1.")] = None,
    me: Annotated[int | None, option("C", _ME)] = None,
    timeout: options.Timeout = None,
    format: options.Format = options.TABLE,
) -> None:
    """Show any one game of a match or of stored results.

    Examples:
      gofish-lab replay sharp casual --players 3 --deal 7
      gofish-lab replay results/chairs --row 1 --html game.html
    """
    if field is not None and more_fields is not None:
        raise UsageError("a game has one field; give FIELD or --field, not both")
    if (source is None) == (not seat):
        raise UsageError("name a bot or a results folder, or else give --seat for each chair")
    if not transcript and (ask, me) != (None, None):
        raise UsageError("--ask and --me go with --transcript FILE")
    if html and transcript and html.resolve() == transcript.resolve():
        raise UsageError(f"--html and --transcript both name {html}; give each its own file")
    for file in filter(None, (html, transcript)):
        check_folder(file)
    from gofish_lab.api import replay as api
    from gofish_lab.replays import viewer

    with quiet_bots():
        found: viewer.Replay | Game = api.replay(
            seat or str(source),
            field if more_fields is None else more_fields,
            deal=deal,
            chair=chair,
            players=players,
            rules=rules,
            seed=seed,
            game=game,
            row=row,
            seating=seating,
            timeout=timeout,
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
            tell(f"Wrote {file}.")
        if not (html or transcript) or format is not Format.TABLE:
            data = {key: getattr(found, key) for key in ("bots", "books", "shares", "fault")}
            events = viewer.event_rows(found)
            emit(format, data | {"events": events}, events, str(found))
    if found.fault:
        raise BotError(found.fault)


def _show_quantum(game: "Game", format: Format) -> None:
    """Print a quantum game as its transcript, or as the referee's findings at each move."""
    from gofish_lab.quantum.refereeing import display, transcript

    findings = display.findings_of(game)
    status = findings[-1].status
    text = transcript.write(game, "\n".join(display.outcome(status) if game.reason else []))
    data = status.as_dict() | {"steps": display.finding_dicts(findings)}
    emit(format, data, display.bound_rows(findings), text[:-1])
