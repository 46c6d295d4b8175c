"""`gofish-lab check-bot`."""

from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import FormatOption, RulesOption, table_sizes
from gofish_lab.cli.output import Format, emit

_SIZES = ",".join(map(str, defaults.CHECKED_PLAYERS))


def check_bot(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Such as my_bots.py:name.")],
    players: Annotated[
        list[str] | None, typer.Option(metavar="N", help=f"Such as 3.  [default: {_SIZES}]")
    ] = None,
    rules: RulesOption = defaults.RULES,
    format: FormatOption = Format.TABLE,
) -> None:
    """Check that a bot keeps to the protocol.

    It exits with 1 if a check fails.
    """
    from gofish_lab.classic.bots.check import as_text, run_checks

    with interruptible("Checking"):
        checks = run_checks(bot, Path(), table_sizes(players or [_SIZES]), rules)
    records = [check._asdict() for check in checks]
    emit(format, {"checks": records}, records, as_text(checks))
    if any(check.status == "FAIL" for check in checks):
        raise typer.Exit(1)
