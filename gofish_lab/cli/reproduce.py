"""`gofish-lab reproduce`."""

import logging
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import (
    FormatOption,
    JobsOption,
    SchedulerOption,
    SeedOption,
    WaitOption,
    count,
)
from gofish_lab.cli.output import Format, emit_estimates


def reproduce(
    deals: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="Deals a cell.  [default: 1,000,000]"),
    ] = None,
    seed: SeedOption = defaults.SEED,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Simulate the published strength table and judge each claim.

    It exits with 1 if a claim fails.
    """
    from gofish_lab.experiment.resolve import REPRODUCE, resolve
    from gofish_lab.experiment.runner import play_plan
    from gofish_lab.stats.decisions import CLAIM_FAILS, CLAIM_HOLDS
    from gofish_lab.tournament.workers import WorkerOptions

    experiment = resolve(REPRODUCE, seed=seed, **({} if deals is None else {"deals": deals}))
    with interruptible("Playing") as on_progress:
        found = play_plan(experiment.plan, WorkerOptions(jobs, scheduler, wait=wait), on_progress)
    emit_estimates(format, found)
    verdicts = [claim.verdict for claim in found.claims]
    held, failed = verdicts.count(CLAIM_HOLDS), verdicts.count(CLAIM_FAILS)
    logging.getLogger("gofish_lab").info(
        f"\nOf {len(verdicts)} claims, {held} hold, {failed} fail "
        f"and {len(verdicts) - held - failed} need more deals."
    )
    if failed:
        raise typer.Exit(1)
