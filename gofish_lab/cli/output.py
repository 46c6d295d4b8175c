"""Printing a command's result as a table, JSON or CSV."""

import enum
import io
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import check_folder, check_report_folder, write_atomic
from gofish_lab.base.text import json_text
from gofish_lab.cli.console import say, tell

if TYPE_CHECKING:
    from gofish_lab.api.result import Result
    from gofish_lab.report.figures.charts import Chart


class Format(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def emit(
    format: Format,
    data: Mapping[str, object],
    rows: Sequence[Mapping[str, object]],
    text: str,
    columns: Sequence[str] = (),
) -> None:
    """Print `data` as JSON, `rows` as CSV or else `text`. `columns` heads even an empty CSV."""
    if format is Format.TABLE:
        say(text)
    elif format is Format.JSON:
        _print_data(json_text(data) + "\n")
    else:
        _print_data(csv_text(rows, columns))


def emit_results(format: Format, *results: "Result", csv_key: str = "rows") -> None:
    """Print what an operation returned. The CSV is the result's own, or a key of its JSON."""
    from gofish_lab.api.result import csv_records, json_record, printed

    if format is Format.TABLE:
        say(printed(results))
    elif format is Format.JSON:
        _print_data(json_text(json_record(results)) + "\n")
    else:
        _print_data(csv_text(*csv_records(results, csv_key)))


def _print_data(text: str) -> None:
    """Print JSON or CSV. Programs read these, so they are UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    print(text, end="")


def check_plot_file(file: Path | None) -> None:
    """Refuse a value of --plot that could not be written."""
    if file:
        if file.suffix.lower() not in (".png", ".pdf"):
            raise UsageError(f"--plot needs a name that ends with .png or .pdf, not {file}")
        check_folder(file)


def write_plot(chart: "Chart", file: Path) -> None:
    """Draw a chart into a PNG or PDF file, in our style and without pyplot, and say so."""
    from gofish_lab.report.figures.figure import picture_of

    write_atomic(file, picture_of([chart], file.suffix.lower()[1:]))
    tell(f"Wrote {file}.")


def check_report(folder: Path | None) -> None:
    """Refuse a value of --report that could not be made a folder."""
    if folder:
        for each in folder, *folder.parents:
            check_report_folder(each)


def write_report(result: "Result", folder: Path | None) -> None:
    """Write a result's report, if --report names a folder, and say so."""
    if folder:
        tell(f"Wrote {result.report(folder)}.")
