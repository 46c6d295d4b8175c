"""`gofish-lab tune`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import OUT_WOULD_KEEP, interruptible
from gofish_lab.cli.options import (
    FormatOption,
    GameOption,
    JobsOption,
    PlayersOption,
    RuleSetsOption,
    SchedulerOption,
    SeedOption,
    TimeoutOption,
    WaitOption,
    count,
    table_sizes,
)
from gofish_lab.cli.output import Format, emit_estimates


def tune(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Such as my_bots.py:name or memory.")],
    ranges: Annotated[
        list[str],
        typer.Option("--range", metavar="NAME=LOW:HIGH", help="Repeat it for each parameter."),
    ],
    fields: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FIELD]...", help=f"As for match, or several.  [default: {defaults.FIELD}]"
        ),
    ] = None,
    players: PlayersOption = None,
    rules: RuleSetsOption = None,
    games: Annotated[
        int, typer.Option(parser=count, metavar="N", help="The most that the search may play.")
    ] = defaults.TUNING_GAMES,
    deals: Annotated[
        int | None,
        typer.Option(
            parser=count,
            metavar="N",
            help="Fresh deals to pair it with the starting bot on.  "
            "[default: a quarter as many games again]",
        ),
    ] = None,
    seed: SeedOption = defaults.SEED,
    game: GameOption = defaults.GAME,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Store the search here, to resume it, with its plot."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace what --out holds.")] = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Search a bot's numeric parameters for strength, and measure the gain on fresh deals."""
    from gofish_lab.experiment.estimates import rows_beside_differences
    from gofish_lab.report.tuning import tuning_text, write_history
    from gofish_lab.research.tuning.ranges import parse_ranges
    from gofish_lab.research.tuning.tuner import tune_bot
    from gofish_lab.tournament.workers import WorkerOptions

    with interruptible("Tuning, then measuring", out is not None, OUT_WOULD_KEEP) as on_progress:
        tuned = tune_bot(
            bot,
            parse_ranges(ranges),
            field=fields or defaults.FIELD,
            players=table_sizes(players) if players else None,
            rules=rules or defaults.RULES,
            games=games,
            deals=deals,
            seed=seed,
            game=game,
            out=out,
            force=force,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    if out:
        picture = write_history(tuned, out)
        logging.getLogger("gofish_lab").info(f"The history of the search is in {picture}.")
    more = {
        "best": tuned.bot.name,
        "parameters": tuned.values,
        "on_bounds": tuned.on_bounds,
        "history": tuned.history_rows(),
    }
    rows = rows_beside_differences(tuned.study, tuned.estimates)
    emit_estimates(format, tuned.estimates, text=tuning_text(tuned), csv_rows=rows, more=more)
