"""`gofish-lab tune`."""

from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.interrupts import OUT_WOULD_KEEP, stoppable
from gofish_lab.cli.options import argument, number, option
from gofish_lab.cli.output import emit_results

_FIELDS = f"One or more, each as for match.  [default: {defaults.FIELD}]"
_RANGES = "Or NAME=A,B,C for a choice. Repeat it for each parameter."
_DEALS = "Fresh deals to pair it with the starting bot on.  [default: a quarter of the games]"


def tune(
    bot: options.Bot,
    ranges: Annotated[list[str], option("NAME=LOW:HIGH", _RANGES, "--range")],
    fields: Annotated[list[str] | None, argument("[FIELD...]", _FIELDS)] = None,
    more_fields: options.Fields = None,
    players: options.Players = None,
    rules: options.RuleSets = None,
    games: Annotated[
        int, number("The most games that the search may play.")
    ] = defaults.TUNING_GAMES,
    deals: Annotated[int | None, number(_DEALS)] = None,
    seed: options.Seed = defaults.SEED,
    game: options.Game = defaults.GAME,
    out: Annotated[
        Path | None, option("FOLDER", "The folder to store the search and its plot in, to resume.")
    ] = None,
    force: options.Force = False,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Search a bot's parameters for strength.

    The gain over the starting bot is then measured on fresh deals.

    Examples:
      gofish-lab tune memory --range events=0:40 --players 3
      gofish-lab tune memory --range facts=holds,lacks,both
      gofish-lab tune mine.py --field sharp --range held=-2:2 --out search
    """
    from gofish_lab.api import tune as api
    from gofish_lab.research.tuning.journal import PICTURE
    from gofish_lab.research.tuning.ranges import parse_ranges

    with stoppable(saves=out is not None, advice=OUT_WOULD_KEEP):
        result = api.tune(
            bot,
            parse_ranges(ranges),
            options.fields(fields, more_fields),
            players=options.table_sizes(players) or None,
            rules=rules or defaults.RULES,
            games=games,
            deals=deals,
            seed=seed,
            game=game,
            out=out,
            force=force,
            **workers,
        )
    if out:
        tell(f"The history of the search is in {out / PICTURE}.")
    emit_results(format, result)
