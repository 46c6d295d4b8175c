"""`gofish-lab report`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.cli.options import FormatOption
from gofish_lab.cli.output import Format, emit_estimates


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
    from gofish_lab.report.document import write_report
    from gofish_lab.store.reading import open_results

    stored = open_results(folder, unfinished)
    page = write_report([stored], stored.estimates, out or stored.report or folder)
    emit_estimates(format, stored.estimates)
    logging.getLogger("gofish_lab").info(f"\nWrote {page}, with its tables and figures beside it.")
