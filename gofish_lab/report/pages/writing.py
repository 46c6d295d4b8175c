"""A whole report: one self-contained HTML page, and each table and figure as a file beside it."""

import base64
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base.csv_text import csv_text
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.pages.html import TEMPLATES
from gofish_lab.report.pages.page import Page
from gofish_lab.report.tables.latex import latex
from gofish_lab.report.tables.text_table import TextTable, markdown
from gofish_lab.store.report_files import PAGE, file_list, replace_report

_PIXELS = 96  # in an inch of a web page


class _Picture(NamedTuple):
    """A chart on the page: its parts in base64, for a wide screen and for a narrow one."""

    parts: list[tuple[str, str]]  # One of a pair is empty where that screen needs fewer.
    width: int  # in pixels, at which the text of the wide parts has its true size


def write_report(pages: Sequence[Page], folder: Path, *, is_own: bool = False) -> Path:
    """Write the report of one result or of several into a folder, and return its page's path."""
    files: dict[str, bytes] = {}
    pictures: dict[str, _Picture] = {}
    prefixes = [f"{number}-" if len(pages) > 1 else "" for number in range(1, len(pages) + 1)]
    for page, prefix in zip(pages, prefixes, strict=True):
        files |= {
            prefix + name: text.encode(errors="replace") for name, text in _texts(page).items()
        }
        files |= page.files
        charts = {prefix + k: each for k, each in page.lead + page.more if isinstance(each, Chart)}
        images, drawn = _figures(charts)
        files |= images
        pictures |= drawn
    html = TEMPLATES.get_template("page.html").render(
        pages=list(zip(pages, prefixes, strict=True)), pictures=pictures, files=file_list(files)
    )
    replace_report(folder, files | {PAGE: html.encode(errors="replace")}, is_own=is_own)
    return folder / PAGE


def _texts(page: Page) -> dict[str, str]:
    """Return a page's tables as Markdown and LaTeX, and its data as CSV, by the files' names."""
    tables = {name: each for name, each in page.lead + page.more if isinstance(each, TextTable)}
    texts = {"tables.md": "\n".join(map(markdown, tables.values()))}
    texts |= {f"{name}.tex": latex(table, f"{page.name}-{name}") for name, table in tables.items()}
    return texts | {f"{name}.csv": csv_text(rows) for name, rows in page.data.items() if rows}


def _figures(charts: dict[str, Chart]) -> tuple[dict[str, bytes], dict[str, _Picture]]:
    """Draw some charts, and return the figures' files and the pictures for the page."""
    from gofish_lab.report.figures.figure import screen_figures
    from gofish_lab.report.figures.layout import DESKTOP, PHONE
    from gofish_lab.report.figures.style import for_files

    files: dict[str, bytes] = {}
    pictures = {}
    with for_files():
        for name, chart in charts.items():
            wide = []
            figures = screen_figures(chart, DESKTOP)
            for number, figure in enumerate(figures, 1):
                stem = f"{name}-{number}" if number > 1 else name
                files[f"{stem}.png"] = figure.to_bytes("png")
                files[f"{stem}.pdf"] = figure.to_bytes("pdf")
                wide.append(_base64(files[f"{stem}.png"]))
            narrow = [_base64(figure.to_bytes("png")) for figure in screen_figures(chart, PHONE)]
            parts = list(itertools.zip_longest(wide, narrow, fillvalue=""))
            pictures[name] = _Picture(parts, round(figures[0].get_figwidth() * _PIXELS))
    return files, pictures


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
