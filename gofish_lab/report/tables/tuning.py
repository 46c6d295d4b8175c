"""A search as tables."""

from dataclasses import replace

from gofish_lab.base.specs import spelt
from gofish_lab.base.text import counted, printable
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.tables.estimates import R, comparison_table, strength_table
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.tuning.journal import Journal
from gofish_lab.stats.decisions import STRONGER, WEAKER


def tuning_tables(journal: Journal, found: Estimates) -> list[TextTable]:
    """Return the tables of the tuned values, the two bots' strengths and their difference."""
    rows = [
        [
            r.name,
            r.kind,
            str(r),
            spelt(r.start) if r.has_start else "",
            spelt(journal.centre[r.name]) + (" (at bound)" if r.name in journal.on_bounds else ""),
        ]
        for r in journal.setup.ranges
    ]
    steps = len(journal.generations)
    note = f"The centre of the search, after {journal.games_played:,} games in "
    note += f"{counted(steps, 'generation')}."
    found = with_short_names(found)
    strengths = strength_table(found)
    return [
        TextTable(
            "Parameters",
            ["parameter", "kind", "range", "start", "tuned"],
            rows,
            3,
            note,
            remarks=2,
            answer=("start", "tuned"),
        ),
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


def with_short_names(found: Estimates) -> Estimates:
    """Return a search's final estimates, with its two bots called `tuned` and `start`."""
    best = found.comparisons[0].bot

    def named(row: R) -> R:
        return replace(row, bot="tuned" if row.bot == best else "start")

    return replace(
        found,
        rows=list(map(named, found.rows)),
        chairs=list(map(named, found.chairs)),
        comparisons=[replace(row, bot="tuned", baseline="start") for row in found.comparisons],
    )
