"""What a study found, in sentences: which bot is strongest, and how sure that is."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import MeasureRow, StrengthRow
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.pages.standings import LEADERS, Standing, leader_of, names_of
from gofish_lab.report.pages.wording import (
    MOST_SETTINGS,
    against_par,
    settings,
    some,
    strength,
    strength_range,
)
from gofish_lab.report.tables.caveats import doubts
from gofish_lab.report.tables.leaderboard import cycles_in
from gofish_lab.report.tables.measures import measure_spelling
from gofish_lab.stats.decisions import CLAIM_FAILS, CLAIM_HOLDS, TOO_FEW
from gofish_lab.store.entries import Entry, entries
from gofish_lab.store.reading import Stored

_MOST_MEASURES = 3  # that get a sentence each


def findings(studies: Sequence[Stored], found: Estimates, tables: list[Standing]) -> str:
    """Return a paragraph on the results: who leads at these `tables`, and what to beware of."""
    every = entries(studies, found.rows)
    words = list(_leaders(tables, found.rows) if tables else _lone_bots(every))
    if any(entry.cell.mode == "fixed" for entry in every):
        words.append("Where chairs were fixed, a lead may be the chair's and not the bot's.")
    if found.dropped:
        names = some([each.bot for each in found.dropped], "and")
        words.append(f"The ranking leaves out {names}, for the faults listed below.")
    if found.cycles:
        words.append(f"No one order tells the whole story. {cycles_in(found)}")
    if missing := sum(len(s.manifest.study.rows) for s in studies) - len(every):
        words.append(f"No games have been played yet for {counted(missing, 'more result')}.")
    if any(s.estimates.fell_short and not s.estimates.is_unfinished for s in studies):
        words.append("The deals ran out before the stopping rule was met.")
    if (worst := max(found.rows, key=lambda row: row.paradox_rate)).paradox_rate:
        where = phrase(worst, ["bot", "field", *telling_keys(found.rows)])
        words.append(f"Up to {worst.paradox_rate:.2%} of games end in a paradox ({where}).")
    words += _means(found.measures)
    words += doubts(found)
    if verdicts := Counter(claim.verdict for claim in found.claims):
        tally = {CLAIM_HOLDS: "held", CLAIM_FAILS: "failed", TOO_FEW: "had too few deals to tell"}
        counts = [f"{verdicts[key]:,} {verb}" for key, verb in tally.items() if verdicts[key]]
        words.append(f"Of {counted(len(found.claims), 'claim')} checked, {listed(counts)}.")
    failed = distinct((claim for claim in found.claims if claim.verdict == CLAIM_FAILS), "claim")
    if 0 < len(failed) <= 3:
        words.append(f"The games contradict {listed(f'“{claim}”' for claim in failed)}.")
    return " ".join(words)


def _means(rows: Sequence[MeasureRow]) -> Iterator[str]:
    """Yield a sentence on each measure's mean, or its lowest and highest, unless they are many."""
    names = distinct(rows, "measure")
    if len(names) > _MOST_MEASURES:
        yield f"The study also has {len(names)} measures, whose means are in a table below."
        return
    spell = measure_spelling(rows, "mean")
    for name in names:
        own = [row for row in rows if row.measure == name and not math.isnan(row.mean)]
        own.sort(key=lambda row: row.mean)
        if not own:
            yield f"The measure “{name}” applied to no game."
        elif own[0].mean == own[-1].mean:
            yield f"The mean of “{name}” is {spell(own[0])}."
        else:
            keys = telling_keys(own) or ["bot"]
            low, high = (f"{spell(row)} ({phrase(row, keys)})" for row in (own[0], own[-1]))
            yield f"The mean of “{name}” runs from {low} to {high}."


def _leaders(tables: list[Standing], rows: Sequence[StrengthRow]) -> Iterator[str]:
    """Yield sentences on the leading bot, and how sure its lead is."""
    leader = leader_of(tables)
    played = [table for table in tables if leader in table.rows]
    led = [table for table in played if leader in table.highest]
    if len(tables) == 1:
        yield from _one_table(tables[0])
        return
    behind = [table for table in played if leader not in table.close]
    level = [table for table in played if leader in table.close and leader not in table.highest]
    if behind:
        yield "No bot is the strongest throughout."
    yield f"{leader} has the highest strength in {settings(len(led), len(played))}"
    yield "compared:" if len(played) == len(tables) else "that it played in:"
    yield f"{strength_range([table.rows[leader] for table in led], rows)}."
    yield _sureness(leader, led, played)
    rest = []
    if behind:
        winners = some([table.close[0] for table in behind])
        rest.append(f"clearly behind {winners} in {_named(leader, behind, played)}")
    if level:
        rest.append(f"within chance of the highest in {_named(leader, level, played)}")
    if rest:
        yield f"Of the other settings, it is {', and '.join(rest)}."
    if others := [table.close[0] for table in tables if leader not in table.rows]:
        yield f"Elsewhere the highest is {some(others)}."


def _one_table(table: Standing) -> Iterator[str]:
    """Yield sentences on the leader of a report's only table."""
    (leader, first), (second, row), *_ = table.rows.items()
    par = ", which is below par" if first.ci_high < 100 else ""
    yield f"{leader} has the highest strength, {strength(first)}{par}."
    if rivals := table.close[1:]:
        yield f"But it cannot be told apart from {some(rivals)}."
    else:
        yield f"It is ahead of the next, {second} at {strength(row)}, by more than chance explains."


def _sureness(leader: str, led: list[Standing], played: list[Standing]) -> str:
    """Return a sentence on whether a bot's lead is more than chance explains, and where not."""
    doubtful = [table for table in led if len(table.close) > 1]
    if not doubtful:
        return f"Its lead is more than chance explains{' in each' if len(led) > 1 else ''}."
    rivals = [[name for name in table.close if name != leader] for table in doubtful]
    if all({*names} == {*rivals[0]} for names in rivals):
        who = some(rivals[0])
    else:
        nearest = Counter(name for names in rivals for name in names).most_common(1)[0][0]
        who = f"one rival or another, most often {nearest}"
    if clear := len(led) - len(doubtful):
        lead = f"Its lead is more than chance explains in {clear:,} of these."
        others = _named(leader, doubtful, played)
        return f"{lead} In the other {others} it cannot be told apart from {who}."
    return f"But it cannot be told apart there from {who}."


def _named(bot: str, tables: list[Standing], played: list[Standing]) -> str:
    """Count and name some of the settings in which a bot played, as in "one (2 players)"."""
    count = f"{len(tables):,}" if len(tables) > 1 else "one"
    if len(tables) > MOST_SETTINGS:
        return f"{count} (see “{LEADERS}”, below)"
    keys = telling_keys([table.rows[bot] for table in played]) or ["field", "players", "rules"]
    return f"{count} ({'; '.join(phrase(table.rows[bot], keys) for table in tables)})"


def _lone_bots(every: Sequence[Entry]) -> Iterator[str]:
    """Yield sentences on strength against par, for a report in which no two bots can be ranked."""
    rows = [entry.row for entry in every]
    name, *others = names_of(every).values()
    if others:
        yield "No two bots met the same opponents, so none is ranked."
    else:
        yield f"{name} is the only bot measured."
    yield f"Strength is {strength_range(rows, rows)}."
    yield against_par(rows)
