"""`gofish-lab fit`."""

from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import argument, option
from gofish_lab.cli.output import (
    check_plot_file,
    check_report,
    emit_results,
    write_plot,
    write_report,
)

_GAMES = (
    "Transcripts, tables of events, kept games, or folders of them.  "
    "[default: the games that play has kept]"
)
_MODELS = (
    "events, turns, half_life, capacity or attention, or several together, as capacity,attention. "
    "May be repeated.  [default: each of the five]"
)
_PLAYER = "Whom to fit. May be repeated.  [default: whoever noted the games, or was measured]"
_RANGES = "Fit this parameter of the bot. May be repeated."


def fit(
    games: Annotated[list[Path] | None, argument("[PATH...]", _GAMES)] = None,
    models: Annotated[list[str] | None, option("MODEL", _MODELS, "--model")] = None,
    bot: Annotated[
        str | None, option("BOT", "A model of your own, such as mine.py.", "--bot")
    ] = None,
    ranges: Annotated[list[str] | None, option("NAME=LOW:HIGH", _RANGES, "--range")] = None,
    player: Annotated[list[str] | None, option("NAME", _PLAYER)] = None,
    rules: Annotated[str | None, option("RULES", "In place of the files' own.", "--rules")] = None,
    seed: Annotated[int, option("S", "Fixes the draws of a model's luck.")] = defaults.SEED,
    plot: Annotated[Path | None, option("FILE", "Draw the fits, as .png or .pdf.")] = None,
    report: options.Report = None,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Estimate a player's memory from their asks.

    It compares models of memory, and gives the best as a bot.

    Examples:
      gofish-lab replay casual --players 3 --transcript game.txt
      gofish-lab fit game.txt --model events --model capacity,attention
    """
    check_plot_file(plot)
    check_report(report)
    from gofish_lab.api import fit as api
    from gofish_lab.research.tuning.ranges import parse_ranges

    with stoppable():
        result = api.fit(
            games or None,
            models=models or None,
            bot=bot,
            ranges=parse_ranges(ranges or ()),
            player=player,
            rules=rules,
            seed=seed,
            **workers,
        )
    emit_results(format, result)
    if plot:
        write_plot(api.chart_of(result), plot)
    write_report(result, report)
