"""The committed results, as the docs' tables read them."""

from functools import cache
from pathlib import Path

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.store.reading import read_results

ROOT = Path(__file__).parents[1]


@cache
def results_of(name: str) -> Estimates:
    return read_results(ROOT / "results" / name).estimates


def by_size(title: str, first: list[str], rows: list[list[str]], note: str) -> TextTable:
    sizes = range(2, 2 + len(rows[0]) - len(first))
    return TextTable(title, [*first, *(f"{n} players" for n in sizes)], rows, len(first), note)


def rows_of(name: str, **wanted: object) -> list[StrengthRow]:
    return [row for row in results_of(name).rows if wanted.items() <= vars(row).items()]
