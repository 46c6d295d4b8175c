"""`gofish-lab rank`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import OUT_WOULD_KEEP, interruptible
from gofish_lab.cli.options import (
    ForceOption,
    FormatOption,
    GameOption,
    JobsOption,
    PlayersOption,
    RuleSetsOption,
    SchedulerOption,
    SeedOption,
    TimeoutOption,
    WaitOption,
    WithinOption,
    count,
    table_sizes,
)
from gofish_lab.cli.output import Format, emit_estimates


def rank(
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="Two or more.")],
    players: PlayersOption = None,
    rules: RuleSetsOption = None,
    deals: Annotated[
        int | None,
        typer.Option(
            parser=count,
            metavar="N",
            help="Each is played at every table, in every order.  "
            f"[default: enough for about {defaults.POOL_GAMES:,} games]",
        ),
    ] = None,
    seed: SeedOption = defaults.SEED,
    within: WithinOption = None,
    game: GameOption = defaults.GAME,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Store the results here, to resume or report them."),
    ] = None,
    force: ForceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Rank a pool of bots, at mixed tables drawn from it."""
    from gofish_lab.research.ranking import rank_bots
    from gofish_lab.tournament.workers import WorkerOptions

    with interruptible("Ranking", out is not None, OUT_WOULD_KEEP) as on_progress:
        stored = rank_bots(
            bots,
            players=table_sizes(players) if players else None,
            rules=rules or defaults.RULES,
            deals=deals,
            seed=seed,
            within=within,
            game=game,
            out=out,
            force=force,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    if out:
        logging.getLogger("gofish_lab").info(f"Results are in {out}.")
    emit_estimates(format, stored.estimates, csv_rows=stored.estimates.ratings)
