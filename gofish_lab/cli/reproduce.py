"""`gofish-lab reproduce`."""

import logging
from typing import Annotated

import typer

from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption, JobsOption, SchedulerOption, SeedOption


def reproduce(
    deals: Annotated[
        int | None,
        typer.Option(parser=common.count, metavar="N", help="Deals a cell.  [default: 1,000,000]"),
    ] = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: common.WaitOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Simulate the published strength table and judge each claim.

    It exits with 1 if a claim fails.
    """
    from gofish_lab.experiment.resolve import REPRODUCE, resolve
    from gofish_lab.experiment.runner import play_plan
    from gofish_lab.stats.decisions import FAILS, HOLDS
    from gofish_lab.tournament.workers import WorkerOptions

    experiment = resolve(REPRODUCE, seed=seed, **({} if deals is None else {"deals": deals}))
    with common.playing("Playing") as told:
        found = play_plan(experiment.plan, WorkerOptions(jobs, scheduler, wait=wait), told)
    common.show(format, found)
    verdicts = [claim["verdict"] for claim in found.claims]
    held, failed = verdicts.count(HOLDS), verdicts.count(FAILS)
    logging.getLogger("gofish_lab").info(
        f"\nOf {len(verdicts)} claims, {held} hold, {failed} fail "
        f"and {len(verdicts) - held - failed} need more deals."
    )
    if failed:
        raise typer.Exit(1)
