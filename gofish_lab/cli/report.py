"""`gofish-lab report`."""

from pathlib import Path
from typing import Annotated

from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.options import argument, flag, option
from gofish_lab.cli.output import emit_results

_RESULTS = "A folder that run, rank, tune, train or exploit wrote, or one trained policy."


def report(
    folder: Annotated[Path, argument("RESULTS", _RESULTS)],
    out: Annotated[
        Path | None, option("FOLDER", "The folder to write in.  [default: RESULTS/report]")
    ] = None,
    unfinished: Annotated[
        bool, flag("--unfinished", "Show what a stopped or running run has played.")
    ] = False,
    format: options.Format = options.TABLE,
) -> None:
    """Make tables, figures and a web page from stored results.

    Examples:
      gofish-lab report results/chairs --out paper
    """
    from gofish_lab.api import report as api

    results, page = api.report(folder, out, unfinished)
    emit_results(format, *results)
    tell(f"\nWrote {page}, with its tables and figures beside it.")
