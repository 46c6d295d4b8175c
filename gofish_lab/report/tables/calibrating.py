"""A calibration as a table, as sentences and as rows of data."""

from gofish_lab.base.text import listed
from gofish_lab.report.labels import distinct
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.calibrating.levels import NEAREST, NOT_SHOWN, OUT_OF_REACH, Levels
from gofish_lab.stats.intervals import interval


def levels_table(found: Levels) -> TextTable:
    """Return a table with a row for each level, and the player's share of wins against it."""
    rows = []
    for table in found.tables:
        for level in table.levels:
            low, high = level.interval
            wins = with_interval(level.wins, low, high, min(decimals_for(high - low), 2))
            row = [str(table.players), f"{level.wanted:g}%", level.bot.name, wins, level.verdict]
            rows.append([table.rules, *row] if found.has_many_rules else row)
    header = ["players", "wanted", "opponents", "wins, %", "verdict"]
    header = ["rules", *header] if found.has_many_rules else header
    first = found.every[0].row
    title = f"Levels for {first.bot}" + ("" if found.has_many_rules else f", {first.rules} rules")
    deals = sorted({level.row.deals for level in found.every})
    counts = " to ".join(dict.fromkeys(f"{count:,}" for count in (deals[0], deals[-1])))
    note = (
        "A level is reached if its whole 95% interval is within a point of the wanted share. Ties "
        f"split a win. Deals that the search never saw, for a level: {counts}; seed {first.seed}."
    )
    labels = len(header) - 2
    return TextTable(title, header, rows, labels, note, remarks=1, answer=("wins, %", "opponents"))


def notes(found: Levels) -> list[str]:
    """Say where the dial does not move the share one way, and why any level is not reached."""
    dial = found.dial
    flat = []
    turns = []
    reaches = []
    for table in found.tables:
        where = f"with {table.players} players"
        where += f" under {table.rules} rules" if found.has_many_rules else ""
        if table.curve.is_flat:
            flat.append(where)
        if table.curve.has_turn:
            low, high = table.curve.stretch
            turns.append(f"from {low:g} to {high:g} {where}")
        if OUT_OF_REACH in distinct(table.levels, "verdict"):
            low, high = table.reach
            span = f"from about {low:.1f}% to {high:.1f}%"
            if table.curve.is_flat:
                span = f"about {(low + high) / 2:.0f}%"
            reaches.append(f"{span} {where}")
    sentences = []
    if flat:
        sentences.append(f"No effect of {dial.name} on the share of wins was seen {listed(flat)}.")
    if turns:
        sentences.append(
            f"The share of wins does not move one way with {dial.name}: it both rises and falls. "
            f"The levels come from the values between its extremes: {'; '.join(turns)}."
        )
    if reaches:
        sentences.append(
            f"Out of reach: as {dial.name} goes from {dial.low} to {dial.high}, the player wins "
            f"{'; '.join(reaches)}."
        )
    verdicts = distinct(found.every, "verdict")
    if NEAREST in verdicts:
        sentences.append(_about_steps(found))
    if NOT_SHOWN in verdicts:
        sentences.append(
            "Not shown: with so few deals, that level could not be found and shown to be within a "
            "point. Its figure still holds. Give more deals to come closer."
        )
    return sentences


def _about_steps(found: Levels) -> str:
    """Say why a level has only the nearest value."""
    dial = found.dial
    why = "takes whole numbers" if dial.is_whole else "makes the share of wins jump"
    note = f"Nearest: {dial.name} {why}, and no value comes nearer."
    own = found.bot.code.parameters().get(dial.name) if found.bot.code else None
    if dial.is_whole and own and own.annotation is own.empty:
        note += f" If it may be a fraction, give its range as {dial.low}.0:{dial.high}."
    return note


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
