"""Results in the words that the sentences of every page share."""

from collections import Counter
from collections.abc import Sequence

from gofish_lab.base.text import listed
from gofish_lab.experiment.rows import ComparisonRow, Matchup, StrengthRow
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.stats.decisions import STRONGER, WEAKER

STRENGTH_IS = (
    "A bot's strength is its share of the wins as a percentage of a fair share: 100 is par, "
    "and 200 wins twice as often."
)
UNFINISHED = "This run is unfinished. These are the deals played so far."
MOST_SETTINGS = 6  # that a paragraph names


def some(names: Sequence[str], joint: str = "or", most: int = 3) -> str:
    """Join bots' names, giving only the first few of many."""
    names = list(dict.fromkeys(names))
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} other bots"]
    return listed(names, joint) if names else ""


def tables_of(rows: Sequence[Matchup]) -> str:
    """Word the table sizes and rules of some rows, as in "with 2 players and under pairs rules"."""
    sizes = listed(map(str, sorted(distinct(rows, "players"))))
    rules = distinct(rows, "rules")
    under = f"{len(rules)} rule sets" if len(rules) > 2 else f"{listed(rules)} rules"
    return f"with {sizes} players and under {under}"


def settings(count: int, total: int) -> str:
    """Word a count of settings, such as "2 of the 5 settings" or "both settings"."""
    if count < total:
        return f"{count:,} of the {total:,} settings"
    return {1: "the one setting", 2: "both settings"}.get(total, f"all {total:,} settings")


def estimate(value: float, low: float, high: float, sign: str = "") -> str:
    """Format an estimate with its interval, to the decimals that it needs."""
    return with_interval(value, low, high, decimals_for((high - low) / 2), sign)


def strength(row: StrengthRow) -> str:
    """Format a row's strength with its interval."""
    return estimate(row.strength, row.ci_low, row.ci_high)


def strength_range(rows: Sequence[StrengthRow], among: Sequence[StrengthRow]) -> str:
    """Word the lowest and highest strength of some rows, each with what tells it from `among`."""
    keys = [key for key in telling_keys(among) if key != "bot" or key in telling_keys(rows)]

    def labelled(row: StrengthRow) -> str:
        return f"{strength(row)} ({phrase(row, keys)})" if keys else strength(row)

    low, high = (pick(rows, key=lambda row: row.strength) for pick in (min, max))
    if low is high:
        return labelled(low) if len(rows) == 1 else strength(low)
    return f"from {labelled(low)} to {labelled(high)}"


def against_par(rows: Sequence[StrengthRow]) -> str:
    """Return a sentence on whether some strengths are above or below par."""
    sides = Counter(
        "above par"
        if r.ci_low > 100
        else "below par"
        if r.ci_high < 100
        else "within chance of par"
        for r in rows
    )
    return f"Allowing for chance, that is {_tally(sides)}."


def verdicts(rows: Sequence[ComparisonRow], bot: str, baseline: str) -> str:
    """Return sentences on whether a bot is stronger than its baseline, and by how much."""
    words = {STRONGER: "stronger than", WEAKER: "weaker than"}
    sides = [f"{words.get(row.verdict, 'within chance of')} {baseline}" for row in rows]
    keys = telling_keys(rows)

    def gain(row: ComparisonRow) -> str:
        where = f" ({phrase(row, keys)})" if keys else ""
        return estimate(row.difference, row.ci_low, row.ci_high, "+") + where

    if len(rows) <= MOST_SETTINGS:
        gains = listed(map(gain, rows))
    else:
        low, high = (pick(rows, key=lambda row: row.difference) for pick in (min, max))
        gains = f"from {gain(low)} to {gain(high)}"
    return f"{bot} is {_tally(Counter(sides))}. The difference in strength is {gains}."


def _tally(sides: Counter[str]) -> str:
    """Word how many settings fall on each side."""
    total = sides.total()
    if len(sides) == 1:
        (side,) = sides
        return f"{side} in {settings(total, total)}" if total > 1 else side
    counts = listed([f"{side} in {count:,}" for side, count in sides.most_common()])
    return f"{counts} of the {total:,} settings"
