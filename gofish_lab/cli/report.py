"""`gofish-lab report`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption


def report(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Such as results/ladder.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write.  [default: FOLDER/report]")
    ] = None,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Show what a stopped or running run has played.")
    ] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Make tables, figures and a web page from stored results."""
    from gofish_lab.experiment.store import open_results
    from gofish_lab.report.document import write_report

    stored = open_results(folder, unfinished)
    page = write_report(stored, out or stored.report)
    common.show(format, stored.estimates)
    logging.getLogger("gofish_lab").info(f"\nWrote {page}, with its tables and figures beside it.")
