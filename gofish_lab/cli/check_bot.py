"""`gofish-lab check-bot`."""

from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli import options
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import option
from gofish_lab.cli.output import emit

_SIZES = ",".join(map(str, defaults.CHECKED_PLAYERS))


def check_bot(
    bot: options.Bot,
    players: Annotated[list[str] | None, option("N", f"Table sizes.  [default: {_SIZES}]")] = None,
    rules: options.Rules = defaults.RULES,
    timeout: options.Timeout = None,
    format: options.Format = options.TABLE,
) -> None:
    """Check that a bot keeps to the protocol.

    It exits with 1 if a check fails.

    Examples:
      gofish-lab check-bot mine.py
    """
    from gofish_lab.api.check_bot import judge
    from gofish_lab.classic.bots.check import as_text

    with stoppable():
        sizes = options.table_sizes(players or [_SIZES])
        checks, has_passed = judge(bot, sizes, rules, timeout)
    records = [check._asdict() for check in checks]
    emit(format, {"checks": records}, records, as_text(checks))
    if not has_passed:
        raise typer.Exit(1)
