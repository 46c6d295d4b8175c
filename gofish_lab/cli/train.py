"""`gofish-lab train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption, JobsOption, SeedOption


def train(
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="The opponent. May be repeated.  [default: random]"),
    ] = None,
    players: common.PlayersOption = None,
    rules: common.RuleSetsOption = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the policy.")] = Path(
        "policy.json"
    ),
    games: Annotated[
        int, typer.Option(parser=common.count, metavar="N", help="Games to learn from.")
    ] = 2_000_000,
    deals: Annotated[
        int, typer.Option(parser=common.count, metavar="N", help="Fresh deals to measure it on.")
    ] = 200_000,
    seed: SeedOption = 0,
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
    from gofish_lab.experiment.training import train_policy
    from gofish_lab.report.learning_curve import learning_curve

    with common.playing("Training, then measuring") as told:
        trained = train_policy(
            out,
            field=field or "random",
            players=common.counts(players or ["2"]),
            rules=rules or "standard",
            games=games,
            deals=deals,
            seed=seed,
            start=start,
            without=without or (),
            force=force,
            jobs=jobs,
            told=told,
        )
    picture = out.with_name(f"{out.stem}-curve.png")
    write_atomic(picture, learning_curve(trained).to_bytes("png"))
    common.show(format, trained.estimates)
    logging.getLogger("gofish_lab").info(
        f"\nPlay it as '{trained.bot.name}'. Its learning curve is in {picture}."
    )
