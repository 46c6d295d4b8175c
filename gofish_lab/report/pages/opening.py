"""A report's first sentences: what was played, which bot is strongest, and how sure that is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.pages.glossary import GAMES
from gofish_lab.report.pages.standings import Standing, names_of, standings
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables.leaderboard import cycles_in
from gofish_lab.stats.decisions import CLAIM_FAILS, CLAIM_HOLDS, TOO_FEW
from gofish_lab.store.entries import Entry, entries
from gofish_lab.store.reading import Stored

_MOST_NAMED = 3
_SEATINGS = {
    "field": "A bot plays against a field, which is another bot in all the other chairs: "
    '"against {field}" means that every opponent is {field}. Each deal is played with the '
    "measured bot in every chair, so that the luck of the cards and of the chair evens out.",
    "pool": "In a pool, each chair is filled from all the bots alike, so a bot may meet copies of "
    "itself. Each deal is played at every such table, or where those are too many at a balanced "
    "sample of them.",
    "all": "In a lineup, the bots share a table, and each deal is played in every order of seats.",
    "rotations": "In a lineup, the bots share a table. They keep their clockwise order, in "
    "which a bot's opponents are listed, and each deal is played with each of them moving first.",
    "fixed": "In a lineup, the bots share a table. Here they never change chairs, so each one's "
    "strength includes what its chair is worth.",
}
_MIXED = "A field with a + in it lists different opponents, clockwise from the measured bot."


def what_was_played(studies: Sequence[Stored], found: Estimates) -> str:
    """Return a report's first paragraph: how many bots and games, at which tables, against whom."""
    rows, every = found.rows, entries(studies, found.rows)
    by_cell = {(e.row.study, e.cell.key): e.row.deals * len(e.cell.seatings) for e in every}
    games = sum(by_cell.values())
    bots = len(names_of(every))
    sizes, rules = distinct(rows, "players"), distinct(rows, "rules")
    who = f"{counted(bots, 'bot')}, or computer {'players' if bots > 1 else 'player'},"
    under = f"{len(rules)} rule sets" if len(rules) > 2 else f"{listed(rules)} rules"
    tours = [entry for entry in every if entry.cell.mode == "field"]
    fields = _some([entry.row.field for entry in tours])
    copies = "copies of " if all(len(entry.cell.bots) == 2 for entry in tours) else ""
    faced = [copies + fields] if fields else []
    if lineups := any(entry.cell.mode != "field" for entry in every):
        faced.append("each other")
    return (
        f"This report measures {who} in {counted(games, 'game')} of {GAMES[rows[0].game]}, "
        f"with {listed(map(str, sorted(sizes)))} players and under {under}. "
        f"{'They' if bots > 1 or lineups else 'It'} played against {', and against '.join(faced)}. "
        "A bot's strength is its share of the wins as a percentage of a fair share: 100 is par, "
        "and 200 wins twice as often."
    )


def how_it_was_played(studies: Sequence[Stored]) -> str:
    """Explain each way of seating bots that the studies use."""
    cells = [(stored.study, cell) for stored in studies for cell in stored.study.cells]
    tours = [study.shown(cell) for study, cell in cells if cell.mode == "field"]
    field = next((cell.field(0) for cell in tours if len(cell.bots) == 2), "X")
    words = [_SEATINGS[m].format(field=field) for m in distinct((c for _, c in cells), "mode")]
    is_mixed = any(len(cell.bots) > 2 for cell in tours)
    return " ".join([*words, _MIXED] if is_mixed else words)


def findings(studies: Sequence[Stored], found: Estimates) -> str:
    """Return a paragraph on the results: who leads, how surely, and what to beware of."""
    every = entries(studies, found.rows)
    tables = standings(studies, every)
    words = list(_leaders(tables, found.rows) if tables else _lone_bots(every))
    if any(entry.cell.mode == "fixed" for entry in every):
        words.append("Where chairs were fixed, a lead may be the chair's and not the bot's.")
    if found.cycles:
        words.append(f"No one order tells the whole story. {cycles_in(found)}")
    if missing := sum(len(s.manifest.study.rows) for s in studies) - len(every):
        words.append(f"No games have been played yet for {counted(missing, 'more result')}.")
    if any(s.estimates.fell_short and not s.estimates.is_unfinished for s in studies):
        words.append("The deals ran out before the stopping rule was met.")
    if (worst := max(found.rows, key=lambda row: row.paradox_rate)).paradox_rate:
        where = phrase(worst, ["bot", "field", *telling_keys(found.rows)])
        words.append(f"Up to {worst.paradox_rate:.2%} of games end in a paradox ({where}).")
    if verdicts := Counter(claim.verdict for claim in found.claims):
        tally = {CLAIM_HOLDS: "held", CLAIM_FAILS: "failed", TOO_FEW: "had too few deals to tell"}
        counts = [f"{verdicts[key]:,} {verb}" for key, verb in tally.items() if verdicts[key]]
        words.append(f"Of {counted(len(found.claims), 'claim')} checked, {listed(counts)}.")
    return " ".join(words)


def _leaders(tables: list[Standing], rows: Sequence[StrengthRow]) -> Iterator[str]:
    """Yield sentences on the leading bot, and how sure its lead is.

    The leader is the bot least often shown to be behind, and of such bots the most often on top.
    """
    tops = Counter(name for table in tables for name in table.highest)
    unbeaten = Counter(name for table in tables for name in table.close)
    leader = max(tops, key=lambda name: (unbeaten[name], tops[name]))
    played = [table for table in tables if leader in table.rows]
    led = [table for table in played if leader in table.highest]
    rivals = [[name for name in table.close if name != leader] for table in led]
    if len(tables) == 1:
        (_, first), (second, row), *_ = tables[0].rows.items()
        par = ", which is below par" if first.ci_high < 100 else ""
        yield f"{leader} has the highest strength, {_strength(first)}{par}."
        if rivals[0]:
            yield f"But it cannot be told apart from {_some(rivals[0])}."
        else:
            yield f"It is ahead of the next, {second} at {_strength(row)},"
            yield "by more than chance explains."
        return
    if winners := [table.close[0] for table in played if leader not in table.close]:
        yield "No bot is the strongest throughout."
    yield f"{leader} has the highest strength in {_settings(len(led), len(played))}"
    yield "compared:" if len(played) == len(tables) else "that it played in:"
    yield f"{_range([table.rows[leader] for table in led], rows)}."
    yield _sureness(rivals)
    rest = [f"clearly behind {_some(winners)} in {len(winners):,}"] if winners else []
    if level := len(played) - len(led) - len(winners):
        rest.append(f"within chance of the highest in {level:,}")
    if rest:
        yield f"Of the other settings, it is {', and '.join(rest)}."
    if others := [table.close[0] for table in tables if leader not in table.rows]:
        yield f"Elsewhere the highest is {_some(others)}."


def _sureness(rivals: list[list[str]]) -> str:
    """Return a sentence on whether a bot's lead is more than chance explains.

    `rivals` has, for each setting that a bot leads, those within chance of it.
    """
    if not (doubts := [names for names in rivals if names]):
        return f"Its lead is more than chance explains{' in each' if len(rivals) > 1 else ''}."
    nearest = Counter(chain(*doubts)).most_common(1)[0][0]
    if all({*names} == {*doubts[0]} for names in doubts):
        who = _some(doubts[0])
    else:
        who = f"one rival or another, most often {nearest}"
    if clear := len(rivals) - len(doubts):
        lead = f"Its lead is more than chance explains in {clear:,} of these"
        return f"{lead}; in the rest it cannot be told apart from {who}."
    return f"But it cannot be told apart there from {who}."


def _settings(count: int, total: int) -> str:
    """Word a count of settings, such as "2 of the 5 settings" or "both settings"."""
    if count < total:
        return f"{count:,} of the {total:,} settings"
    return {1: "the one setting", 2: "both settings"}.get(total, f"all {total:,} settings")


def _lone_bots(every: Sequence[Entry]) -> Iterator[str]:
    """Yield sentences on strength against par, for a report in which no two bots can be ranked."""
    rows = [entry.row for entry in every]
    name, *others = names_of(every).values()
    if others:
        yield "No two bots met the same opponents, so none is ranked."
    else:
        yield f"{name} is the only bot measured."
    yield f"Strength is {_range(rows, rows)}."
    above, below = sum(row.ci_low > 100 for row in rows), sum(row.ci_high < 100 for row in rows)
    level = len(rows) - above - below
    sides = {"above par": above, "below par": below, "within chance of par": level}
    found = {side: count for side, count in sides.items() if count}
    if len(found) == 1:
        (side,) = found
        verdict = f"{side} in {_settings(len(rows), len(rows))}" if len(rows) > 1 else side
    else:
        verdict = listed([f"{side} in {count:,}" for side, count in found.items()])
        verdict += f" of the {len(rows):,} settings"
    yield f"Allowing for chance, that is {verdict}."


def _range(rows: Sequence[StrengthRow], among: Sequence[StrengthRow]) -> str:
    """Word the lowest and highest strength of some rows, each with what tells it from `among`."""
    keys = [key for key in telling_keys(among) if key != "bot" or key in telling_keys(rows)]

    def labelled(row: StrengthRow) -> str:
        return f"{_strength(row)} ({phrase(row, keys)})" if keys else _strength(row)

    low, high = (pick(rows, key=lambda row: row.strength) for pick in (min, max))
    if low is high:
        return labelled(low) if len(rows) == 1 else _strength(low)
    return f"from {labelled(low)} to {labelled(high)}"


def _strength(row: StrengthRow) -> str:
    """Format a row's strength with its interval."""
    digits = decimals_for((row.ci_high - row.ci_low) / 2)
    return with_interval(row.strength, row.ci_low, row.ci_high, digits)


def _some(names: Sequence[str]) -> str:
    """Join names with "or", giving only the first few of many."""
    names = list(dict.fromkeys(names))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} other bots"]
    return listed(names, "or") if names else ""
