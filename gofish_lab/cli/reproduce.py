"""`gofish-lab reproduce`."""

from typing import Annotated, Unpack

import typer

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import number
from gofish_lab.cli.output import emit_results


def reproduce(
    deals: Annotated[int | None, number("Deals for each figure.  [default: 1,000,000]")] = None,
    seed: options.Seed = defaults.SEED,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Simulate the published strength table and judge each claim.

    It exits with 1 if a claim fails.

    Examples:
      gofish-lab reproduce --deals 20000
    """
    from gofish_lab.api import run as api
    from gofish_lab.api.result import estimates_of
    from gofish_lab.stats.decisions import CLAIM_FAILS, CLAIM_HOLDS

    with stoppable():
        result = api.reproduce(deals=deals, seed=seed, **workers)
    emit_results(format, result)
    verdicts = [claim.verdict for claim in estimates_of(result).claims]
    held, failed = verdicts.count(CLAIM_HOLDS), verdicts.count(CLAIM_FAILS)
    tell(
        f"\nOf {len(verdicts)} claims, {held} hold, {failed} fail "
        f"and {len(verdicts) - held - failed} need more deals."
    )
    if failed:
        raise typer.Exit(1)
