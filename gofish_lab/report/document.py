"""A whole report: every table and figure as a file, and one self-contained HTML page."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.files import write_atomic
from gofish_lab.experiment.rows import Matchup, as_dicts
from gofish_lab.report import text_table
from gofish_lab.report.tables import all_tables
from gofish_lab.report.text_table import TextTable
from gofish_lab.store.layout import REPORT_FILES
from gofish_lab.store.manifest import Manifest
from gofish_lab.store.reading import Stored

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gofish_lab.report", "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(stored: Stored, folder: Path) -> Path:
    """Write the files into a folder, and return the page's path."""
    from gofish_lab.report.figures import all_figures

    found, tables = stored.estimates, all_tables(stored.estimates)
    texts = {"tables.md": "\n".join(map(text_table.markdown, tables.values()))}
    texts |= {f"{name}.tex": text_table.latex(table) for name, table in tables.items()}
    data: dict[str, Sequence[Matchup]] = {"strength": found.rows, "chairs": found.chairs}
    data |= {"comparisons": found.comparisons, "claims": found.claims}
    texts |= {f"{name}.csv": csv_text(as_dicts(rows)) for name, rows in data.items() if rows}
    files: dict[str, bytes] = {}
    pictures = {}
    for name, figure in all_figures(found):
        files |= {f"{name}.{kind}": figure.to_bytes(kind) for kind in ("png", "pdf")}
        pictures[figure.get_suptitle()] = base64.b64encode(files[f"{name}.png"]).decode()
    texts["report.html"] = _page(stored.manifest, tables.values(), pictures)
    files |= {name: content.encode() for name, content in texts.items()}

    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomic(folder / name, content)
    if folder == stored.report:  # Elsewhere, such files may be the user's own.
        for name in set(REPORT_FILES) - set(files):
            (folder / name).unlink(missing_ok=True)
    return folder / "report.html"


def html_tables(tables: Iterable[TextTable]) -> str:
    return _TEMPLATES.get_template("tables.html").render(tables=list(tables))


def _page(manifest: Manifest, tables: Iterable[TextTable], pictures: Mapping[str, str]) -> str:
    page = _TEMPLATES.get_template("report.html")
    return page.render(dict(manifest), all_tables=list(tables), pictures=pictures)
