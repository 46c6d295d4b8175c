"""`gofish-lab explain`."""

from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import option
from gofish_lab.cli.output import (
    check_plot_file,
    check_report,
    emit_results,
    write_plot,
    write_report,
)

_BY = "Group by this column of the decisions, such as held or kind,hit.  [default: kind]"


def explain(
    bot: options.Bot,
    baseline: Annotated[str, option("BOT", "The bot to compare it with.")],
    field: options.Field = None,
    more_fields: options.Fields = None,
    players: options.Players = None,
    rules: options.RuleSets = None,
    deals: options.Deals = defaults.DEALS,
    seed: options.Seed = defaults.SEED,
    by: Annotated[list[str] | None, option("COLUMN", _BY)] = None,
    plot: Annotated[Path | None, option("FILE", "Draw the parts, as .png or .pdf.")] = None,
    report: options.Report = None,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Say why a bot beats another, or loses to it.

    It splits their difference in strength exactly among kinds of decision.

    Examples:
      gofish-lab explain sharp --baseline casual --players 3 --deals 5000
    """
    check_plot_file(plot)
    check_report(report)
    from gofish_lab.api import explain as api

    with stoppable():
        result = api.explain(
            bot,
            options.fields(field, more_fields),
            baseline=baseline,
            players=options.table_sizes(players) or None,
            rules=rules or defaults.RULES,
            deals=deals,
            seed=seed,
            by=[name.strip().lower() for name in ",".join(by or ["kind"]).split(",")],
            keep_decisions=False,
            **workers,
        )
    emit_results(format, result)
    if plot and result.parts.empty:
        tell(f"warning: there are no parts to draw in {plot}")
    elif plot:
        write_plot(api.chart_of(result), plot)
    write_report(result, report)
