"""Measures laid out as tables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import MeasureComparisonRow, MeasureRow, matchup_of
from gofish_lab.report.labels import combinations, distinct
from gofish_lab.report.rounding import decimals_at_any_scale, measure_with_interval
from gofish_lab.report.tables.caveats import with_caveats
from gofish_lab.report.tables.estimates import (
    LISTED_COMPARISONS,
    deals_in,
    grid,
    kind_of_interval,
    listing,
)
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.stats.decisions import UNDECIDED

R = TypeVar("R", MeasureRow, MeasureComparisonRow)


def measure_table(found: Estimates) -> TextTable:
    """Return each measure's means: with a column for each table size if a bot has several."""
    rows = found.measures
    spell = measure_spelling(rows, "mean")
    note = f"Means for a game, with {kind_of_interval(found)} over {deals_in(rows)} deals."
    note = with_caveats(note, found)
    lines = ["study", "bot", "field", "rules"]
    if combinations(rows, [*lines, "players"]) > combinations(rows, lines):
        return grid("Measures", found, rows, "players", spell, note + _where_applied(found))
    columns = {"mean": spell, "games": lambda row: f"{row.games:,}"}
    note += " Games are those to which the measure applied."
    return replace(listing("Measures", found, rows, columns, note), answer=("mean",))


def measure_comparison_table(found: Estimates) -> TextTable:
    """Return the measures' paired differences: as a list if they are few, or else a grid."""
    rows = found.measure_comparisons
    title = "Paired differences in measures"
    spell = measure_spelling(rows, "difference", "+")
    note = f"Bot minus baseline, on {deals_in(rows)} shared deals, with {kind_of_interval(found)}"
    if len(rows) > len(distinct(rows, "measure")):
        note += " that hold at once for all of a study's differences in one measure"
    note = with_caveats(f"{note}.", found)
    if len(rows) <= LISTED_COMPARISONS:
        columns = {"difference": spell, "verdict": lambda row: row.verdict}
        return listing(title, found, rows, columns, note)

    def marked(row: MeasureComparisonRow) -> str:
        is_open = row.verdict == UNDECIDED and not math.isnan(row.difference)
        return f"{spell(row)} ?" if is_open else spell(row)

    if UNDECIDED in distinct(rows, "verdict"):
        note += f" ? marks {UNDECIDED}."
    return grid(title, found, rows, "players", marked, note)


def measure_spelling(rows: Sequence[R], key: str, sign: str = "") -> Callable[[R], str]:
    """Return a function that formats an estimate, to the decimals that its measure needs."""
    digits = {
        name: decimals_at_any_scale(r.ci_high - r.ci_low for r in rows if r.measure == name)
        for name in distinct(rows, "measure")
    }
    return lambda row: measure_with_interval(
        getattr(row, key), row.ci_low, row.ci_high, digits[row.measure], sign
    )


def _where_applied(found: Estimates) -> str:
    """Return a sentence for each measure that left out some games, on how many it applied to."""
    games_a_deal = {matchup_of(row): row.games / row.deals for row in found.rows}
    sentences = ""
    for name in distinct(found.measures, "measure"):
        own = [row for row in found.measures if row.measure == name and row.deals]
        parts = [row.games / row.deals / games_a_deal[matchup_of(row)] for row in own]
        if parts and min(parts) < 1:
            ends = dict.fromkeys(f"{part:.1%}" for part in (min(parts), max(parts)))
            sentences += f" {name} applied to {' to '.join(ends)} of games."
    return sentences
