"""A search as tables, and its history as files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.files import write_atomic
from gofish_lab.base.text import counted, printable
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.tables.estimates import comparison_table, strength_table
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.tuning.journal import HISTORY, PICTURE, Journal
from gofish_lab.stats.decisions import STRONGER, WEAKER
from gofish_lab.store.reading import Stored


def tuning_tables(journal: Journal, found: Estimates) -> list[TextTable]:
    """Return the tables of the tuned values, the two bots' strengths and their difference.

    The two bots' specs are long, so they are called `tuned` and `start`.
    """
    rows = [
        [
            r.name,
            "whole" if r.is_whole else "real",
            f"{r.low}:{r.high}",
            "" if r.start is None else str(r.start),
            str(journal.centre[r.name]) + (" (at bound)" if r.name in journal.on_bounds else ""),
        ]
        for r in journal.setup.ranges
    ]
    steps = len(journal.generations)
    note = f"The centre of the search, after {steps * journal.games_each:,} games in "
    note += f"{counted(steps, 'generation')}."
    best = found.rows[0].bot
    found = replace(
        found,
        rows=[replace(row, bot="tuned" if row.bot == best else "start") for row in found.rows],
        comparisons=[replace(row, bot="tuned", baseline="start") for row in found.comparisons],
    )
    strengths = strength_table(found)
    return [
        TextTable("Parameters", ["parameter", "kind", "range", "start", "tuned"], rows, 3, note),
        replace(strengths, note=f"On deals that the search never saw. {strengths.note}"),
        comparison_table(found),
    ]


def conclusion(best: str, found: Estimates) -> str:
    """Name the tuned bot, and say so if it is not shown to be stronger than the starting one."""
    last = f"Best: {printable(best)}"
    if STRONGER in (verdicts := [row.verdict for row in found.comparisons]):
        return last
    doubt = "weaker than" if WEAKER in verdicts else "not shown to be stronger than"
    return f"The best of this search is {doubt} the starting bot.\n{last}"


def write_history(journal: Journal, pairing: Stored, folder: Path) -> None:
    """Write a search's history into its folder, as a table and as a figure."""
    from gofish_lab.report.figures.histories import draw_search, png_of

    draw = partial(draw_search, journal, pairing.study, pairing.estimates)
    write_atomic(folder / HISTORY, csv_text(journal.history_rows()).encode())
    write_atomic(folder / PICTURE, png_of(draw, 2))
