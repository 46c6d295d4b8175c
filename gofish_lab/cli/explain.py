"""`gofish-lab explain`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import check_folder, write_atomic
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import (
    BotArgument,
    DealsOption,
    FieldArgument,
    FormatOption,
    JobsOption,
    PlayersOption,
    RuleSetsOption,
    SchedulerOption,
    SeedOption,
    TimeoutOption,
    WaitOption,
    table_sizes,
)
from gofish_lab.cli.output import Format, emit, emit_estimates


def explain(
    bot: BotArgument,
    baseline: Annotated[str, typer.Option(metavar="BOT", help="The bot to compare it with.")],
    field: FieldArgument = defaults.FIELD,
    players: PlayersOption = None,
    rules: RuleSetsOption = None,
    deals: DealsOption = defaults.DEALS,
    seed: SeedOption = defaults.SEED,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Group by this, such as held or kind,hit.  [default: kind]"
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the parts, as .png or .pdf.")
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say why a bot beats another, or loses: split their difference among kinds of decision."""
    if plot:
        if plot.suffix.lower() not in (".png", ".pdf"):
            raise UsageError(f"--plot needs a name that ends with .png or .pdf, not {plot}")
        check_folder(plot)
    from gofish_lab.experiment.estimates import warn_of_trouble
    from gofish_lab.experiment.plan import make_plan
    from gofish_lab.report import explanation
    from gofish_lab.research.explaining.explainer import explain_plan
    from gofish_lab.tournament.workers import WorkerOptions

    with interruptible("Explaining") as on_progress:
        plan = make_plan(
            base=Path(),
            seed=seed,
            deals=deals,
            bots=bot,
            field=field,
            players=table_sizes(players) if players else None,
            rules=rules or defaults.RULES,
            baseline=baseline,
        )
        columns = [name.strip().lower() for name in ",".join(by or ["kind"]).split(",")]
        options = WorkerOptions(jobs, scheduler, timeout, wait)
        explained = explain_plan(plan, columns, False, options, on_progress)
    parts, text = explanation.part_records(explained), explanation.explanation_text(explained)
    if format is Format.CSV:
        warn_of_trouble(explained.estimates)
        emit(format, {}, parts, text, explanation.part_columns(explained))
    else:
        more = {"parts": parts, "examples": explanation.example_records(explained)}
        emit_estimates(format, explained.estimates, text=text, more=more)
    if plot and parts:
        from gofish_lab.report.layout import chart_bytes

        write_atomic(plot, chart_bytes(explanation.parts_chart(explained), plot.suffix.lower()[1:]))
        logging.getLogger("gofish_lab").info(f"Wrote {plot}.")
    elif plot:
        logging.getLogger("gofish_lab").warning(f"there are no parts to draw in {plot}")
