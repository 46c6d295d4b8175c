"""`gofish-lab check-bot`."""

from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption, RulesOption


def check_bot(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Such as my_bots.py:name.")],
    players: Annotated[
        list[str] | None, typer.Option(metavar="N", help="Such as 3.  [default: 2,3,4]")
    ] = None,
    rules: RulesOption = "standard",
    format: FormatOption = Format.TABLE,
) -> None:
    """Check that a bot keeps to the protocol.

    It exits with 1 if a check fails.
    """
    from gofish_lab.experiment.checks import run_checks

    with common.playing("Checking"):
        checks = run_checks(bot, Path(), common.counts(players or ["2,3,4"]), rules)
    records = [check._asdict() for check in checks]
    common.emit(format, {"checks": records}, records, "\n".join(map(str, checks)))
    if any(check.status == "FAIL" for check in checks):
        raise typer.Exit(1)
