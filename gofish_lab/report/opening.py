"""A report's first sentences: what was played, which bot is strongest, and how sure that is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.pairs import peers
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.report.glossary import GAMES
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.stats.decisions import FAILS, HOLDS, STRONGER, TOO_FEW, WEAKER
from gofish_lab.store.reading import Stored

_MOST_NAMED = 3
_SEATINGS = {
    "field": "A bot plays against a field, which is another bot in all the other chairs: "
    '"against {field}" means that every opponent is {field}. Each deal is played with the '
    "measured bot in every chair, so that the luck of the cards and of the chair evens out.",
    "all": "In a lineup, the bots share a table, and each deal is played in every order of seats.",
    "rotations": "In a lineup, the bots share a table. They keep their clockwise order, in "
    "which a bot's opponents are listed, and each deal is played with each of them moving first.",
    "fixed": "In a lineup, the bots share a table. Here they never change chairs, so each one's "
    "strength includes what its chair is worth.",
}


def what_was_played(studies: Sequence[Stored], found: Estimates) -> str:
    rows, games = found.rows, 0
    for stored in studies:
        own = zip(stored.study.rows, stored.estimates.rows, strict=True)
        games += sum({index.cell: row.games for index, row in own}.values())
    bots, sizes, rules = (distinct(rows, key) for key in ("bot", "players", "rules"))
    who = f"{counted(len(bots), 'bot')}, or computer player{'s' * (len(bots) > 1)},"
    under = f"{len(rules)} rule sets" if len(rules) > 2 else f"{listed(rules)} rules"
    return (
        f"This report measures {who} over {counted(games, 'game')} of {GAMES[rows[0].game]}, "
        f"with {listed(map(str, sorted(sizes)))} players and under {under}. A bot's strength is "
        "its share of the wins as a percentage of a fair share: 100 is par, and 200 wins twice as "
        "often."
    )


def how_it_was_played(studies: Sequence[Stored]) -> str:
    cells = [(stored.study, cell) for stored in studies for cell in stored.study.cells]
    field = next((study.name_of(cell.bots[1]) for study, cell in cells if cell.mode == "field"), "")
    return " ".join(
        _SEATINGS[m].format(field=field) for m in distinct((c for _, c in cells), "mode")
    )


def findings(studies: Sequence[Stored], found: Estimates) -> str:
    contests = [table for table in _tables(studies, found) if len(table) > 1]
    words = list(_leaders(found, contests) if contests else _lone_bots(found.rows))
    if (worst := max(found.rows, key=lambda row: row.paradox_rate)).paradox_rate:
        where = phrase(worst, ["bot", *telling_keys(found.rows)])
        words.append(f"Up to {worst.paradox_rate:.2%} of games end in a paradox ({where}).")
    if verdicts := Counter(claim.verdict for claim in found.claims):
        tally = {HOLDS: "held", FAILS: "failed", TOO_FEW: "had too few deals to tell"}
        counts = [
            f"{verdicts[verdict]:,} {verb}" for verdict, verb in tally.items() if verdicts[verdict]
        ]
        words.append(f"Of {counted(len(found.claims), 'claim')} checked, {listed(counts)}.")
    return " ".join(words)


def _tables(studies: Sequence[Stored], found: Estimates) -> list[list[StrengthRow]]:
    """Rows that can be ranked together, strongest first. A bot in several studies counts once."""
    tables: dict[object, dict[object, StrengthRow]] = defaultdict(dict)
    origins = [(stored, index) for stored in studies for index in stored.study.rows]
    for (stored, index), row in sorted(
        zip(origins, found.rows, strict=True), key=lambda x: -x[1].deals
    ):
        cell, code = stored.study.cells[index.cell], stored.manifest.fingerprints
        table = peers(cell), code.get(cell.bots[-1])
        bot = cell.bots[index.subject]
        tables[table].setdefault((bot, code.get(bot)), row)
    return [sorted(table.values(), key=lambda row: -row.strength) for table in tables.values()]


def _leaders(found: Estimates, contests: list[list[StrengthRow]]) -> Iterator[str]:
    """The bot that is least often shown to be behind, and of such bots the most often on top."""
    is_shared = any(len(distinct(rows, "bot")) < len(rows) for rows in contests)
    tables = [{_name(row, is_shared): row for row in rows} for rows in contests]
    is_ahead = _judge(found)
    close = [  # in each table, those that the first is not shown to beat, itself included
        [name for name, row in table.items() if not is_ahead(rows[0], row)]
        for table, rows in zip(tables, contests, strict=True)
    ]
    tops, unbeaten = Counter(chain(*map(_highest, tables))), Counter(chain(*close))
    leader = max(tops, key=lambda name: (unbeaten[name], tops[name]))
    played = [n for n, table in enumerate(tables) if leader in table]
    led = [n for n in played if leader in _highest(tables[n])]
    rivals = [[name for name in close[n] if name != leader] for n in led]
    if len(tables) == 1:
        (_, first), (second, row), *_ = tables[0].items()
        yield f"{leader} has the highest strength, {_strength(first)}."
        if rivals[0]:
            yield f"But it cannot be told apart from {_some(rivals[0])}."
        else:
            yield f"It is ahead of the next, {second} at {_strength(row)},"
            yield "by more than chance explains."
        return
    if winners := [close[n][0] for n in played if leader not in close[n]]:
        yield "No bot is the strongest throughout."
    yield f"{leader} has the highest strength in {_settings(len(led), len(played))}"
    yield "compared:" if len(played) == len(tables) else "that it played in:"
    yield f"{_range([tables[n][leader] for n in led], found.rows)}."
    yield _sureness(rivals)
    if winners:
        yield f"In {counted(len(winners), 'other setting')} it is clearly behind {_some(winners)}."
    elif len(led) < len(played):
        yield "It is clearly behind in none."
    if others := [names[0] for n, names in enumerate(close) if n not in played]:
        yield f"Elsewhere the highest is {_some(others)}."


def _sureness(rivals: list[list[str]]) -> str:
    """`rivals` has, for each setting that a bot leads, those within chance of it."""
    if not (doubts := [names for names in rivals if names]):
        return f"Its lead is more than chance explains{' in each' * (len(rivals) > 1)}."
    (nearest, count), *_ = Counter(chain(*doubts)).most_common()
    if all({*names} == {*doubts[0]} for names in doubts):
        who = _some(doubts[0])
    else:
        who = f"some other bots, such as {nearest} in {count:,}"
    if clear := len(rivals) - len(doubts):
        lead = f"Its lead is more than chance explains in {clear:,} of these"
        return f"{lead}; in the rest it cannot be told apart from {who}."
    return f"But it cannot be told apart there from {who}."


def _name(row: StrengthRow, with_study: bool = False) -> str:
    """A display name of several words could be misread as part of the sentence."""
    name = f"“{row.bot}”" if row.spec and " " in row.bot.partition("(")[0] else row.bot
    return name + f" in {row.study}" * (with_study and bool(row.study))


def _settings(count: int, total: int) -> str:
    if count < total:
        return f"{count:,} of the {total:,} settings"
    return {1: "the one setting", 2: "both settings"}.get(total, f"all {total:,} settings")


def _highest(table: dict[str, StrengthRow]) -> list[str]:
    """Bots that play alike can tie exactly."""
    top = max(row.strength for row in table.values())
    return [name for name, row in table.items() if row.strength == top]


def _judge(found: Estimates) -> Callable[[StrengthRow, StrengthRow], bool]:
    """A paired difference decides where there is one, and otherwise whether intervals overlap."""
    setting, paired = ["players", "rules", "seed"], {}
    for row in found.comparisons:
        table = phrase(row, setting), row.field
        bots = (row.bot, row.study), (row.baseline, row.baseline_study)
        paired[table, *bots] = row.verdict == STRONGER
        paired[table, *bots[::-1]] = row.verdict == WEAKER

    def is_ahead(first: StrengthRow, other: StrengthRow) -> bool:
        bots = (first.bot, first.study), (other.bot, other.study)
        keys = (((phrase(row, setting), row.field), *bots) for row in (first, other))
        return next((paired[key] for key in keys if key in paired), first.ci_low > other.ci_high)

    return is_ahead


def _lone_bots(rows: Sequence[StrengthRow]) -> Iterator[str]:
    if len(distinct(rows, "bot")) == 1:
        yield f"{_name(rows[0])} is the only bot measured."
    else:
        yield "No two bots met the same opponents, so none is ranked."
    yield f"Strength is {_range(rows, rows)}."
    above, below = sum(row.ci_low > 100 for row in rows), sum(row.ci_high < 100 for row in rows)
    sides = {
        "above par": above,
        "below par": below,
        "within chance of par": len(rows) - above - below,
    }
    found = {side: count for side, count in sides.items() if count}
    if len(found) == 1:
        verdict = next(iter(found)) + f" in {_settings(len(rows), len(rows))}" * (len(rows) > 1)
    else:
        verdict = listed([f"{side} in {count:,}" for side, count in found.items()])
        verdict += f" of the {len(rows):,} settings"
    yield f"Allowing for chance, that is {verdict}."


def _range(rows: Sequence[StrengthRow], among: Sequence[StrengthRow]) -> str:
    keys = [key for key in telling_keys(among) if key != "bot" or key in telling_keys(rows)]

    def placed(row: StrengthRow) -> str:
        return _strength(row) + f" ({phrase(row, keys)})" * bool(keys)

    low, high = (pick(rows, key=lambda row: row.strength) for pick in (min, max))
    if low is high:
        return placed(low) if len(rows) == 1 else _strength(low)
    return f"from {placed(low)} to {placed(high)}"


def _strength(row: StrengthRow) -> str:
    digits = decimals_for((row.ci_high - row.ci_low) / 2)
    return with_interval(row.strength, row.ci_low, row.ci_high, digits)


def _some(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} other bots"]
    return listed(names, "or") if names else ""
