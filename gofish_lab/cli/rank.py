"""`gofish-lab rank`."""

from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.interrupts import OUT_WOULD_KEEP, stoppable
from gofish_lab.cli.options import argument, number, option
from gofish_lab.cli.output import emit_results

_DEALS = (
    f"Deals at every table.  [default: enough for about {defaults.POOL_GAMES:,} games, "
    "or far fewer with a folder]"
)
_ON_FAULT = "stop, or drop a bot that fails and rank the rest."


def rank(
    bots: Annotated[list[str], argument("BOT...", "Two or more, or a folder of Python files.")],
    players: options.Players = None,
    rules: options.RuleSets = None,
    deals: Annotated[int | None, number(_DEALS)] = None,
    seed: options.Seed = defaults.SEED,
    within: options.Within = None,
    measures: options.Measures = None,
    on_fault: Annotated[str, option("WHAT", _ON_FAULT)] = defaults.ON_FAULT,
    anchor: Annotated[str | None, option("BOT", "Hold this bot's Elo at 0.")] = None,
    game: options.Game = defaults.GAME,
    out: Annotated[
        Path | None, option("FOLDER", "The folder to store the results in, to resume or report.")
    ] = None,
    force: options.Force = False,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Rank a pool of bots, at mixed tables drawn from it.

    Examples:
      gofish-lab rank random casual sharp mine.py --players 3 --out ladder
    """
    from gofish_lab.api import rank as api

    with stoppable(saves=out is not None, advice=OUT_WOULD_KEEP):
        result = api.rank(
            bots,
            players=options.table_sizes(players) or defaults.PLAYERS,
            rules=rules or defaults.RULES,
            deals=deals,
            seed=seed,
            within=within,
            measures=measures,
            on_fault=on_fault,
            anchor=anchor,
            game=game,
            out=out,
            force=force,
            **workers,
        )
    if out:
        tell(f"Results are in {out}.")
    emit_results(format, result, csv_key="ratings")
