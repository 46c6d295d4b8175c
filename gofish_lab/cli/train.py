"""`gofish-lab train`."""

import logging
import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import (
    FormatOption,
    FreshDealsOption,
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


def train(
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT",
            help=f"The opponent, or self. May be repeated.  [default: {defaults.FIELD}]",
        ),
    ] = None,
    players: PlayersOption = None,
    rules: RuleSetsOption = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the policy.")] = Path(
        defaults.POLICY_FILE
    ),
    games: Annotated[
        int, typer.Option(parser=count, metavar="N", help="Games to learn from.")
    ] = defaults.TRAINING_GAMES,
    deals: FreshDealsOption = defaults.DEALS_AFTER_TRAINING,
    seed: SeedOption = defaults.SEED,
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Go on from this policy, or from expert or master."),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP", help="Hide features: deduction, secrecy, pond, score or opponents."
        ),
    ] = None,
    temperature: Annotated[
        float,
        typer.Option(metavar="T", help="0 makes its best ask; 1 mixes asks as it did in training."),
    ] = 0.0,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Learn a policy against some fields or itself, and measure it.

    The same command goes on after Ctrl-C.
    """
    from gofish_lab.report.histories import draw_learning_curve, write_curve
    from gofish_lab.research.training.trainer import train_policy
    from gofish_lab.tournament.workers import WorkerOptions

    with interruptible("Training, then measuring", saves=True) as on_progress:
        trained = train_policy(
            out,
            field=field or defaults.FIELD,
            players=table_sizes(players) if players else defaults.PLAYERS,
            rules=rules or defaults.RULES,
            games=games,
            deals=deals,
            seed=seed,
            start=start,
            without=without or (),
            force=force,
            temperature=temperature,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    draw = partial(draw_learning_curve, trained)
    picture = write_curve(out.with_name(f"{out.stem}-curve.png"), draw)
    emit_estimates(format, trained.estimates)
    logging.getLogger("gofish_lab").info(
        f"\nPlay it as {shlex.quote(trained.bot.name)}. Its learning curve is in {picture}."
    )
