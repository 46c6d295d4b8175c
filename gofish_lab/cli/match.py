"""`gofish-lab match`."""

from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import RUN_WOULD_KEEP, interruptible
from gofish_lab.cli.options import (
    BotArgument,
    DealsOption,
    FieldArgument,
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
    table_sizes,
)
from gofish_lab.cli.output import Format, emit_estimates


def match(
    bot: BotArgument,
    field: FieldArgument = defaults.FIELD,
    players: PlayersOption = None,
    rules: RuleSetsOption = None,
    deals: DealsOption = defaults.DEALS,
    seed: SeedOption = defaults.SEED,
    baseline: Annotated[
        str | None, typer.Option(metavar="BOT", help="Compare with this bot on the same deals.")
    ] = None,
    within: WithinOption = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Stop once the bot is shown stronger than the baseline, weaker, or within X of "
            "it, or at --deals.",
        ),
    ] = None,
    game: GameOption = defaults.GAME,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Measure a bot's strength against a field."""
    with interruptible("Playing", advice=RUN_WOULD_KEEP) as on_progress:
        from gofish_lab.experiment.estimates import rows_beside_differences
        from gofish_lab.experiment.plan import make_plan
        from gofish_lab.experiment.runner import play_plan
        from gofish_lab.tournament.workers import WorkerOptions

        plan = make_plan(
            base=Path(),
            game=game,
            seed=seed,
            deals=deals,
            bots=bot,
            field=field,
            players=table_sizes(players) if players else None,
            rules=rules or defaults.RULES,
            baseline=baseline,
            compare="none",
            within=within,
            margin=margin,
        )
        found = play_plan(plan, WorkerOptions(jobs, scheduler, timeout, wait), on_progress)
    emit_estimates(format, found, details=True, csv_rows=rows_beside_differences(plan.study, found))
