"""A calibration as a table, as sentences and as rows of data."""

from gofish_lab.base.text import listed
from gofish_lab.report.labels import distinct
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.calibrating.levels import (
    NEAREST,
    NOT_SHOWN,
    OUT_OF_REACH,
    Levels,
    TableLevels,
)
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.stats.intervals import interval


def levels_table(found: Levels) -> TextTable:
    """Return a table with a row for each level, and the player's share of wins against it."""
    has_rules = len(distinct(found.tables, "rules")) > 1
    rows = []
    for table in found.tables:
        for level in table.levels:
            low, high = level.interval
            wins = with_interval(level.wins, low, high, min(decimals_for(high - low), 2))
            row = [str(table.players), f"{level.wanted:g}%", level.bot.name, wins, level.verdict]
            rows.append([table.rules, *row] if has_rules else row)
    header = ["players", "wanted", "opponents", "wins, %", "verdict"]
    header = ["rules", *header] if has_rules else header
    first = found.every[0].row
    title = f"Levels for {first.bot}" + ("" if has_rules else f", {first.rules} rules")
    deals = sorted({level.row.deals for level in found.every})
    counts = " to ".join(dict.fromkeys(f"{count:,}" for count in (deals[0], deals[-1])))
    note = (
        "A level is reached if its whole 95% interval is within a point of the wanted share. Ties "
        f"split a win. Deals that the search never saw, for a level: {counts}; seed {first.seed}."
    )
    labels = len(header) - 2
    return TextTable(title, header, rows, labels, note, remarks=1, answer=("wins, %", "opponents"))


def notes(found: Levels) -> list[str]:
    """Say why any level is not reached, and where the dial does not move the share one way."""
    has_rules = len(distinct(found.tables, "rules")) > 1
    sizes: dict[tuple[str, str], list[str]] = {}  # to which each note applies, under some rules
    for table in found.tables:
        under = f" under {table.rules} rules" if has_rules else ""
        for note in _notes_on(table, found.dial):
            sizes.setdefault((under, note), []).append(str(table.players))
    return [f"With {listed(each)} players{under}, {note}" for (under, note), each in sizes.items()]


def _notes_on(table: TableLevels, dial: Range) -> list[str]:
    """Return one table's notes, each without its first words."""

    def shares(verdict: str) -> str:
        """List the wanted shares that have a verdict, or return nothing."""
        wanted = [f"{level.wanted:g}%" for level in table.levels if level.verdict == verdict]
        return listed(wanted, "or") if wanted else ""

    curve = table.curve
    found = []
    if curve.is_flat:
        found.append(f"no effect of {dial.name} on the share of wins was seen.")
    if curve.has_turn:
        low, high = curve.stretch
        found.append(
            f"{dial.name} does not move the share of wins one way: it both rises and falls. The "
            f"levels come from {low:g} to {high:g}, where it goes from one extreme to the other."
        )
    if wanted := shares(OUT_OF_REACH):
        low, high = table.reach
        found.append(
            f"{wanted} is out of reach: with {dial.name} from {dial.low} to {dial.high}, the "
            f"player wins from about {low:.1f}% to {high:.1f}%."
        )
    if wanted := shares(NEAREST):
        why = "takes whole numbers" if dial.is_whole else "makes the share jump"
        found.append(f"{dial.name} {why}, so {wanted} gets the nearest value that there is.")
    if wanted := shares(NOT_SHOWN):
        found.append(f"{wanted} is not shown to be met within a point; more deals may settle it.")
    return found


def level_rows(found: Levels) -> list[dict[str, object]]:
    """Return a row of data for each level."""
    return [
        {
            "players": table.players,
            "rules": table.rules,
            "wanted": level.wanted,
            "wins": level.wins,
            "ci_low": level.interval[0],
            "ci_high": level.interval[1],
            "spec": level.bot.name,
            "reached": level.is_reached,
            "verdict": level.verdict,
            "parameter": found.dial.name,
            "value": level.value,
            "reach_low": table.reach[0],
            "reach_high": table.reach[1],
            "player": level.row.bot,
            "deals": level.row.deals,
            "seed": level.row.seed,
        }
        for table in found.tables
        for level in table.levels
    ]


def curve_rows(found: Levels) -> list[dict[str, object]]:
    """Return a row of data for each surveyed value."""
    rows: list[dict[str, object]] = []
    for table in found.tables:
        for value, sample in table.curve.survey.items():
            low, high = interval(sample)
            where = {"players": table.players, "rules": table.rules, "value": value}
            rows.append(where | {"wins": sample.mean, "ci_low": low, "ci_high": high})
    return rows
