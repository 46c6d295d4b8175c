"""A tuning run as tables, and its history as files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.files import write_atomic
from gofish_lab.base.text import counted, printable
from gofish_lab.report.tables import comparison_table, strength_table
from gofish_lab.report.text_table import TextTable, terminal
from gofish_lab.research.tuning.journal import HISTORY, PICTURE
from gofish_lab.research.tuning.tuner import Tuned
from gofish_lab.stats.decisions import STRONGER, WEAKER


def tuning_tables(tuned: Tuned) -> list[TextTable]:
    """The two bots' specs are long, so they are called `tuned` and `start`."""
    rows = [
        [
            r.name,
            "whole" if r.is_whole else "real",
            f"{r.low}:{r.high}",
            "" if r.start is None else str(r.start),
            str(tuned.values[r.name]) + " !" * (r.name in tuned.on_bounds),
        ]
        for r in tuned.ranges
    ]
    steps = len(tuned.history)
    note = f"The centre of the search, after {tuned.history[-1].games:,} games in "
    note += f"{counted(steps, 'generation')}." + " ! marks a bound." * bool(tuned.on_bounds)
    found, best = tuned.estimates, tuned.estimates.rows[0].bot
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


def tuning_text(tuned: Tuned) -> str:
    last = f"Best: {printable(tuned.bot.name)}"
    if STRONGER not in (verdicts := [row.verdict for row in tuned.estimates.comparisons]):
        doubt = "weaker than" if WEAKER in verdicts else "not shown to be stronger than"
        last = f"The best of this search is {doubt} the starting bot.\n{last}"
    return "\n\n".join([*map(terminal, tuning_tables(tuned)), last])


def write_history(tuned: Tuned, folder: Path) -> Path:
    """Write it as a table and as a figure, and return the figure's path."""
    from gofish_lab.report.histories import draw_search, png_of

    write_atomic(folder / HISTORY, csv_text(tuned.history_rows()).encode())
    write_atomic(folder / PICTURE, png_of(partial(draw_search, tuned), 2))
    return folder / PICTURE
