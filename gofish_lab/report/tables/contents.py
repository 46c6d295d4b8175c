"""Which tables suit some estimates."""

from dataclasses import replace

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.tables import estimates as tables
from gofish_lab.report.tables import leaderboard
from gofish_lab.report.tables.measures import measure_comparison_table, measure_table
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.tournament.cell import POOL_FIELD


def main_tables(found: Estimates) -> dict[str, TextTable]:
    """Return the tables that are shown first, by name.

    A pool's strengths are in its leaderboard.
    """
    made = {}
    if found.ratings:
        made["ratings"] = leaderboard.leaderboard(found)
        made["fields"] = leaderboard.weakness_table(found)
    if others := [row for row in found.rows if not found.ratings or row.field != POOL_FIELD]:
        made["strength"] = tables.strength_table(replace(found, rows=others))
    if found.measures:
        made["measures"] = measure_table(found)
    return made


def all_tables(found: Estimates) -> dict[str, TextTable]:
    """Return every table that has rows, by name."""
    others = {
        "invasions": (found.invasions, leaderboard.invasion_table),
        "comparisons": (found.comparisons, tables.comparison_table),
        "measure-comparisons": (found.measure_comparisons, measure_comparison_table),
        "claims": (found.claims, tables.claim_table),
        "games": (found.rows, tables.game_table),
        "chairs": (found.chairs, tables.chair_table),
    }
    return main_tables(found) | {name: make(found) for name, (rows, make) in others.items() if rows}


def printed_tables(found: Estimates, *, details: bool = False) -> list[TextTable]:
    """Return the tables that a command prints, with one of the games themselves if `details`.

    The comparisons are left out if the claims repeat them all, or a leaderboard sums them up.
    """
    shown = list(main_tables(found).values())
    if details or found.rows[0].game == "quantum":
        shown.append(tables.game_table(found))
    claimed = [claim for claim in found.claims if claim.baseline]
    in_measures = sum(1 for claim in claimed if claim.measure)
    in_strength = len(claimed) - in_measures
    if len(found.comparisons) > in_strength and not found.ratings:
        shown.append(tables.comparison_table(found))
    if len(found.measure_comparisons) > in_measures and not found.ratings:
        shown.append(measure_comparison_table(found))
    if found.claims:
        shown.append(tables.claim_table(found))
    return shown + leaderboard.dropped_tables(found)
