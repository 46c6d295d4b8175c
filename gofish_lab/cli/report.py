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
    format: FormatOption = Format.TABLE,
) -> None:
    """Make tables, figures and a web page from stored results."""
    from gofish_lab.experiment.store import read_results
    from gofish_lab.report.document import write_report

    stored = read_results(folder)
    page = write_report(stored, out or folder / "report")
    common.show(format, stored.estimates)
    logging.getLogger("gofish_lab").info(f"\nWrote {page}, with its tables and figures beside it.")
