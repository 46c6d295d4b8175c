"""Who is highest among the bots that met the same opponents, and who is within chance of it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.report.labels import heading, luck_notes, telling_keys, values_in
from gofish_lab.report.pages.wording import some
from gofish_lab.report.tables.estimates import spelling
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.stats.decisions import STRONGER, WEAKER
from gofish_lab.store.entries import Entry, own_comparisons, paired
from gofish_lab.store.reading import Stored

LEADERS = "The highest in each setting"
_MOST_RIVALS = 10


class Standing(NamedTuple):
    rows: dict[str, StrengthRow]  # by name, highest first
    close: list[str]  # the first, and those that it is not shown to beat

    @property
    def highest(self) -> list[str]:
        """The names of the strongest: more than one if bots that play alike tie exactly."""
        top = self.rows[self.close[0]].strength
        return [name for name, row in self.rows.items() if row.strength == top]


def names_of(entries: Sequence[Entry]) -> dict[object, str]:
    """Return one name for each bot, which is no other bot's and can stand in a sentence."""
    rows = {entry.bot: entry.row for entry in reversed(entries)}
    uses = Counter(row.bot for row in rows.values())
    return {
        bot: (f"“{row.bot}”" if row.spec and " " in row.bot.partition("(")[0] else row.bot)
        + (f" in {row.study}" if uses[row.bot] > 1 else "")
        for bot, row in rows.items()
    }


def standings(studies: Sequence[Stored], entries: Sequence[Entry]) -> list[Standing]:
    """Return a `Standing` for each table that has several bots.

    A bot that is in several studies counts once.
    """
    names = names_of(entries)
    tables: dict[object, dict[str, list[Entry]]] = {e.table: defaultdict(list) for e in entries}
    for entry in sorted(entries, key=lambda entry: -entry.row.strength):
        tables[entry.table][names[entry.bot]].append(entry)
    contests = [table for table in tables.values() if len(table) > 1]
    duels = [(top, rival) for top, *rest in (t.values() for t in contests) for rival in rest]
    wins = iter(_are_clear(studies, duels))
    return [
        Standing(
            {name: own[0].row for name, own in table.items()},
            [name for n, name in enumerate(table) if not (n and next(wins))],
        )
        for table in contests
    ]


def leader_of(tables: Sequence[Standing]) -> str:
    """Return the bot least often shown to be behind, and of such bots the most often on top."""
    tops = Counter(name for table in tables for name in table.highest)
    unbeaten = Counter(name for table in tables for name in table.close)
    return max(tops, key=lambda name: (unbeaten[name], tops[name]))


def leaders_table(tables: Sequence[Standing], found: Estimates) -> TextTable:
    """Return a table of who is highest in each setting, and who is within chance of that bot.

    Of bots that tie exactly, it names the overall leader.
    """
    leader = leader_of(tables)
    names = [leader if leader in table.highest else table.close[0] for table in tables]
    tops = [table.rows[name] for table, name in zip(tables, names, strict=True)]
    keys = [key for key in telling_keys(tops) if key != "bot"] or ["field"]
    spell = spelling(tops, "strength")
    rows = []
    for table, name, top in zip(tables, names, tops, strict=True):
        rivals = some([rival for rival in table.close if rival != name], "and", _MOST_RIVALS)
        rows.append([*values_in(top, keys), name, rivals or "none", spell(top)])
    header = [*keys, "highest", "within chance of it", "strength"]
    note = "A rival is within chance unless its difference from the highest is clear at 95%. "
    note += "Bots that play alike in a setting tie exactly."
    note = " ".join([note, *luck_notes(found)])
    title = heading(found, LEADERS, tops, but="bot")
    return TextTable(title, header, rows, len(keys) + 2, note, remarks=2)


def _are_clear(
    studies: Sequence[Stored], duels: list[tuple[list[Entry], list[Entry]]]
) -> list[bool]:
    """Say, for each duel of (top, rival), whether the top bot is ahead by more than chance.

    That is judged by a paired difference, the report's own if it has one. Bots that played
    different deals are judged by their intervals.
    """
    known = {}
    for stored in studies:
        for (base, other), row in own_comparisons(stored).items():
            known[base, other], known[other, base] = row.verdict == STRONGER, row.verdict == WEAKER
    pairs = [
        max(
            (pair for pair in itertools.product(rival, top) if pair[0].deals == pair[1].deals),
            key=lambda pair: min(entry.row.deals for entry in pair),
            default=None,
        )
        for top, rival in duels
    ]
    new = [pair for pair in pairs if pair and (pair[0].key, pair[1].key) not in known]
    for (base, other), row in zip(new, paired(new), strict=True):
        known[base.key, other.key] = row.verdict == STRONGER
    return [
        known[pair[0].key, pair[1].key] if pair else top[0].row.ci_low > rival[0].row.ci_high
        for pair, (top, rival) in zip(pairs, duels, strict=True)
    ]
