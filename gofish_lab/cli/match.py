"""`gofish-lab match`."""

from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.cli import common
from gofish_lab.cli.common import (
    Format,
    FormatOption,
    GameOption,
    JobsOption,
    SchedulerOption,
    SeedOption,
)


def match(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Such as sharp or my_bots.py:name.")],
    field: Annotated[
        str, typer.Argument(metavar="FIELD", help="The bot in every other chair.")
    ] = "random",
    players: common.PlayersOption = None,
    rules: common.RuleSetsOption = None,
    deals: Annotated[
        int, typer.Option(parser=common.count, metavar="N", help="Each is played from every chair.")
    ] = 100_000,
    seed: SeedOption = 0,
    baseline: Annotated[
        str | None, typer.Option(metavar="BOT", help="Compare with this bot on the same deals.")
    ] = None,
    within: Annotated[
        float | None,
        typer.Option(metavar="X", help="Stop once strength is known to ±X, or at --deals."),
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Stop once the bot is shown stronger than the baseline, weaker, or within X of "
            "it, or at --deals.",
        ),
    ] = None,
    game: GameOption = "classic",
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: common.WaitOption = None,
    timeout: common.TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Measure a bot's strength against a field."""
    from gofish_lab.experiment.estimates import rows_with_differences
    from gofish_lab.experiment.plan import make_plan
    from gofish_lab.experiment.runner import play_plan
    from gofish_lab.tournament.workers import WorkerOptions

    with common.playing("Playing") as told:
        plan = make_plan(
            base=Path(),
            game=game,
            seed=seed,
            deals=deals,
            bots=bot,
            field=field,
            players=common.counts(players or ["2"]),
            rules=rules or "standard",
            baseline=baseline,
            compare="none",
            within=within,
            margin=margin,
        )
        found = play_plan(plan, WorkerOptions(jobs, scheduler, timeout, wait), told)
    compared = rows_with_differences(plan.study, found)
    csv_rows = [compared.get(n, row) for n, row in enumerate(found.rows)]
    common.show(format, found, details=True, csv_rows=csv_rows)
