"""`gofish-lab train`."""

import logging
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import (
    FormatOption,
    JobsOption,
    PlayersOption,
    RuleSetsOption,
    SeedOption,
    count,
    table_sizes,
)
from gofish_lab.cli.output import Format, emit_estimates


def train(
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT", help=f"The opponent. May be repeated.  [default: {defaults.FIELD}]"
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
    deals: Annotated[
        int, typer.Option(parser=count, metavar="N", help="Fresh deals to measure it on.")
    ] = defaults.DEALS_AFTER_TRAINING,
    seed: SeedOption = defaults.SEED,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on from this policy.")
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP", help="Hide features: deduction, secrecy, pond, score or opponents."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    jobs: JobsOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Learn a policy against a field, and measure it.

    Its strength is a lower bound on how exploitable that field is.
    """
    from gofish_lab.base.files import write_atomic
    from gofish_lab.report.histories import draw_learning_curve, png_of
    from gofish_lab.research.training.trainer import train_policy

    with interruptible("Training, then measuring") as on_progress:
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
            jobs=jobs,
            on_progress=on_progress,
        )
    picture = out.with_name(f"{out.stem}-curve.png")
    write_atomic(picture, png_of(partial(draw_learning_curve, trained), 1))
    emit_estimates(format, trained.estimates)
    logging.getLogger("gofish_lab").info(
        f"\nPlay it as '{trained.bot.name}'. Its learning curve is in {picture}."
    )
