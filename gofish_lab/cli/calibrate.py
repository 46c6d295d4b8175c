"""`gofish-lab calibrate`."""

import re
from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import argument, number, option
from gofish_lab.cli.output import (
    check_plot_file,
    check_report,
    emit_results,
    write_plot,
    write_report,
)

_BOT = "The bot in every other chair, such as memory or mine.py."
_RANGES = "The dial: the one parameter to vary.  [default: master's skill=-2:2]"
_PLAYER = "Who should win, such as a bot from fit.  [default: casual; quantum: random]"
_WINS = f"The player's shares of wins, in percent.  [default: {','.join(map(str, defaults.WINS))}]"
_DEALS = "Deals to try a value on, and to measure a level on.  [default: 60,000 games' worth]"
_NUMBERS = r"\d[\d,.%]*"


def calibrate(
    bot: Annotated[str, argument("[BOT]", _BOT)] = defaults.CALIBRATED,
    ranges: Annotated[list[str] | None, option("NAME=LOW:HIGH", _RANGES, "--range")] = None,
    player: Annotated[str | None, option("BOT", _PLAYER)] = None,
    wins: Annotated[list[str] | None, option("A,B,C", _WINS)] = None,
    players: options.Players = None,
    rules: options.RuleSets = None,
    deals: Annotated[int | None, number(_DEALS)] = None,
    seed: options.Seed = defaults.SEED,
    game: options.Game = defaults.GAME,
    plot: Annotated[Path | None, option("FILE", "Draw the curve, as .png or .pdf.")] = None,
    report: options.Report = None,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Find opponents that let a player win so often.

    It varies one parameter of a bot, and then measures each level on fresh deals.

    Examples:
      gofish-lab calibrate --player casual --wins 70,50,30
      gofish-lab calibrate memory --range lapse=0:1 --wins 60,40 --players 3
    """
    if player and re.fullmatch(_NUMBERS, player):
        raise UsageError(f"--player names a bot; for a table size, write --players {player}")
    if re.fullmatch(_NUMBERS, bot):
        raise UsageError(f"{bot} is no bot; join the numbers of an option with commas, as in 70,50")
    check_plot_file(plot)
    check_report(report)
    with stoppable():
        from gofish_lab.api import calibrate as api
        from gofish_lab.research.tuning.ranges import parse_ranges

        result = api.calibrate(
            bot,
            parse_ranges(ranges or ()),
            player=player,
            wins=wins or defaults.WINS,
            players=options.table_sizes(players) or defaults.PLAYERS,
            rules=rules or defaults.RULES,
            deals=deals,
            seed=seed,
            game=game,
            **workers,
        )
    emit_results(format, result)
    if plot:
        write_plot(api.chart_of(result), plot)
    write_report(result, report)
