"""A whole report: every table and figure as a file, and one self-contained HTML page."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import remove, write_atomic
from gofish_lab.experiment.columns import as_dicts
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import Matchup
from gofish_lab.report.labels import distinct
from gofish_lab.report.pages import glossary, opening
from gofish_lab.report.tables.contents import all_tables
from gofish_lab.report.tables.latex import latex
from gofish_lab.report.tables.text_table import TextTable, markdown
from gofish_lab.store.layout import REPORT_FILES
from gofish_lab.store.reading import Stored

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gofish_lab.report.pages", "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PIXELS = 96  # in an inch of a web page
_PAGE = "report.html"
_MARK = b"<dt>gofish-lab</dt>"  # The page of every release has it.
_CSV_HEAD = re.compile(rb"\W*(study\W+)?(claim\W+)?game\W+bot\W+field\W+players\W")


class _Picture(NamedTuple):
    """A figure on the page, in base64, and the same drawn again for a narrow screen."""

    caption: str
    wide: str
    width: int  # in pixels, at which its text has its true size
    narrow: str


def write_report(studies: Sequence[Stored], found: Estimates, folder: Path) -> Path:
    """Write the files into a folder, and return the page's path."""
    tables, stem = all_tables(found), "-".join(s.manifest.config.name for s in studies)
    texts = {"tables.md": "\n".join(map(markdown, tables.values()))}
    texts |= {f"{name}.tex": latex(table, f"{stem}-{name}") for name, table in tables.items()}
    data: dict[str, Sequence[Matchup]] = {"strength": found.rows, "chairs": found.chairs}
    data |= {"comparisons": found.comparisons, "claims": found.claims}
    data |= {"ratings": found.ratings, "invasions": found.invasions}
    texts |= {f"{k}.csv": csv_text(as_dicts(rows, found.rows)) for k, rows in data.items() if rows}
    files, pictures = _figures(found)
    texts[_PAGE] = _page(studies, found, tables, pictures)
    files |= {name: content.encode(errors="replace") for name, content in texts.items()}

    is_own = [folder] == [stored.report for stored in studies]  # Elsewhere, files may be a user's.
    if not is_own:
        _check_replaceable(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomic(folder / name, content)
    if is_own:
        for name in set(REPORT_FILES) - set(files):
            remove(folder / name)
    return folder / _PAGE


def html_tables(tables: Iterable[TextTable]) -> str:
    return TEMPLATES.get_template("tables.html").render(tables=list(tables))


def _check_replaceable(folder: Path, files: Mapping[str, bytes]) -> None:
    """Refuse to replace a file, unless it is beside a report's page and could be from a report."""
    page = folder / _PAGE
    has_report = page.is_file() and _MARK in page.read_bytes()
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or (old := path.read_bytes()) == content:
            continue
        if not has_report or (path.suffix == ".csv" and not _CSV_HEAD.match(old)):
            raise UsageError(
                f"{path} would be replaced, and may not be from an earlier report; "
                "move it, or choose another folder"
            )


def _figures(found: Estimates) -> tuple[dict[str, bytes], dict[str, _Picture]]:
    """Draw every chart, and return the figures' files and the pictures for the page."""
    from gofish_lab.report.figures.estimates import all_charts
    from gofish_lab.report.figures.layout import NARROW, new_figure
    from gofish_lab.report.figures.style import for_files

    files: dict[str, bytes] = {}
    pictures = {}
    with for_files():
        for name, chart in all_charts(found).items():
            figure = new_figure(chart)
            files |= {f"{name}.{kind}": figure.to_bytes(kind) for kind in ("png", "pdf")}
            drawn = files[f"{name}.png"], new_figure(chart, room=NARROW).to_bytes("png")
            wide, narrow = (base64.b64encode(png).decode() for png in drawn)
            width = round(figure.get_figwidth() * _PIXELS)
            pictures[name] = _Picture(chart.caption, wide, width, narrow)
    return files, pictures


def _page(
    studies: Sequence[Stored],
    found: Estimates,
    tables: dict[str, TextTable],
    pictures: dict[str, _Picture],
) -> str:
    """Return the HTML of a report's page."""
    game, manifests = found.rows[0].game, [stored.manifest for stored in studies]
    return TEMPLATES.get_template("report.html").render(
        title="; ".join(dict.fromkeys(m.config.title or m.config.name for m in manifests)),
        manifests=manifests,
        is_unfinished=found.is_unfinished,
        has_pool=bool(found.ratings),
        is_sequential=found.is_sequential,
        played=opening.what_was_played(studies, found),
        findings=opening.findings(studies, found),
        seatings=opening.how_it_was_played(studies),
        game=glossary.GAMES[game],
        standard_rules=glossary.STANDARD_RULES[game],
        rule_sets=glossary.rule_entries(game, distinct(found.rows, "rules")),
        bots=glossary.bot_entries(studies),
        all_tables=tables,
        pictures=pictures,
    )
