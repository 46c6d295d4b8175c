"""Estimates laid out as tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from gofish_lab.base.outcomes import STALL_WARNING
from gofish_lab.base.text import listed, one_of
from gofish_lab.experiment.estimates import EstimatedRow, Estimates
from gofish_lab.experiment.rows import (
    PLAIN_COLUMNS,
    ClaimRow,
    ComparisonRow,
    Matchup,
    MeasureRow,
    RatingRow,
    StrengthRow,
)
from gofish_lab.report.labels import PHRASES, combinations, distinct, heading, luck_notes, values_in
from gofish_lab.report.rounding import (
    decimals_at_any_scale,
    decimals_for,
    measure_with_interval,
    with_interval,
)
from gofish_lab.report.tables.caveats import with_caveats
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.stats.decisions import EQUIVALENT, UNDECIDED

_WHO = ("study", "rules", "field", "bot", "players")
_FIELDS_ACROSS = 6
LISTED_COMPARISONS = 12  # More than this go in a grid.

R = TypeVar("R", bound=Matchup)


def strength_table(found: Estimates) -> TextTable:
    """Return the strengths, with a column for each table size, field or bot, as suits them."""
    rows = found.rows
    if found.rollouts:
        return _rollout_table(found)
    sizes, fields, bots = (len(distinct(rows, key)) for key in ("players", "field", "bot"))
    is_cross = sizes < fields <= 12 and bots * fields <= len(rows)
    is_cross &= not any(row.seated for row in rows)
    across = "field" if is_cross else "players"
    if is_cross and fields > max(bots, _FIELDS_ACROSS):  # The longer side goes down the page.
        across = "bot" if bots > sizes else "players"
    return grid("Strength", found, rows, across, spelling(rows, "strength"), method(found))


def _rollout_table(found: Estimates) -> TextTable:
    """Return the strengths with luck taken out, each beside its plain figure."""
    spell = spelling(found.rows, "strength")

    def plain(row: StrengthRow) -> str:
        """Format a row's plain figure. In a study without rollouts, that is its only one."""
        columns: dict[str, Any] = dict(row.more_columns)
        if not columns.keys() >= {*PLAIN_COLUMNS}:
            return spell(row)
        strength, low, high = (columns[name] for name in PLAIN_COLUMNS)
        return spell(replace(row, strength=strength, ci_low=low, ci_high=high))

    note = " ".join([method(found), *luck_notes(found)])
    return listing("Strength", found, found.rows, {"strength": spell, "plain": plain}, note)


def chair_table(found: Estimates) -> TextTable:
    """Return the strengths, with a column for each chair."""
    spell, note = spelling(found.chairs, "strength"), f"Chair 0 moves first. {method(found)}"
    if found.rollouts:
        note += " These are plain figures, with no luck taken out."
    return grid("Strength by chair", found, found.chairs, "chair", spell, note)


def comparison_table(found: Estimates) -> TextTable:
    """Return the paired differences: as a list with verdicts if they are few, or else a grid."""
    records, title = found.comparisons, "Paired differences"
    spell = spelling(records, "difference", "+")
    note = (
        f"Bot minus baseline, on {deals_in(records)} shared deals, with {kind_of_interval(found)}"
    )
    if len(distinct(found.rows, "study")) > 1:
        note += " that hold at once within each study, and at once between studies."
    else:
        note += f" that hold for all {len(records)} at once." if len(records) > 1 else "."
    note = " ".join([note, *luck_notes(found)])
    if len(records) <= LISTED_COMPARISONS:
        columns: dict[str, Callable[[ComparisonRow], str]]
        columns = {"difference": spell, "verdict": lambda record: record.verdict}
        if len(distinct([*records, *found.rows], "deals")) > 1:
            columns["deals"] = lambda record: f"{record.deals:,}"
        return listing(title, found, records, columns, note)
    marks = {UNDECIDED: " ?", EQUIVALENT: " ="}
    verdicts = distinct(records, "verdict")
    note += "".join(f"{mark} marks {word}." for word, mark in marks.items() if word in verdicts)
    return grid(
        title, found, records, "players", lambda r: spell(r) + marks.get(r.verdict, ""), note
    )


def claim_table(found: Estimates) -> TextTable:
    def measured(claim: ClaimRow) -> str:
        """Format a claim's estimate, to the decimals that its own interval needs."""
        sign = "+" if claim.baseline else ""
        if not claim.measure:
            return spelling([claim], "estimate", sign)(claim)
        digits = decimals_at_any_scale([claim.ci_high - claim.ci_low])
        return measure_with_interval(claim.estimate, claim.ci_low, claim.ci_high, digits, sign)

    def band(claim: ClaimRow) -> str:
        """Word the range within which a claim holds."""
        low, high = claim.band_low, claim.band_high
        if low is None or high is None:
            return f"under {high:g}" if low is None else f"over {low:g}"
        ends = f"{low:g}", f"{high:g}"
        return (" to " if "-" in "".join(ends) else "-").join(ends)

    columns = {"measured": measured, "band": band, "verdict": lambda claim: claim.verdict}
    note = "A claim holds if its whole interval is inside the band, and fails if it is all outside."
    if any(claim.baseline for claim in found.claims):
        note += " Signed figures are paired differences."
    if not all(claim.measure for claim in found.claims):
        note = " ".join([note, *luck_notes(found)])
    if any(claim.measure for claim in found.claims):
        note = with_caveats(note, found)
    table = listing("Claims", found, found.claims, columns, note, lead="claim")
    return replace(table, answer=("verdict",))


def game_table(found: Estimates) -> TextTable:
    """Return each row's figures for a game: wins, books, asks and so on."""
    columns: dict[str, Callable[[StrengthRow], str]] = {"wins": lambda r: f"{r.sole_win_rate:.1%}"}
    if found.rows[0].game == "quantum":
        note = "The bot's wins; the table's turns, draws and paradoxes."
        columns |= {
            "turns": lambda r: f"{r.mean_asks:.1f}",
            "draws": lambda r: f"{r.draw_rate:.2%}",
            "paradoxes": lambda r: f"{r.paradox_rate:.2%}",
        }
    else:
        note = "Wins are sole wins, and hits are the bot's asks that hit. "
        note += "Asks and ties are those of all players."
        columns |= {
            "shared": lambda r: f"{r.shared_win_rate:.1%}",
            "books": lambda r: f"{r.mean_books:.2f}",
            "hits": lambda r: f"{r.hit_rate:.1%}",
            "asks": lambda r: f"{r.mean_asks:.1f}",
            "ties": lambda r: f"{r.tie_rate:.1%}",
        }
    return listing("Per game", found, found.rows, columns, note)


def _label_keys(records: Sequence[Matchup], but: str) -> list[str]:
    """Return the columns that tell records apart and so label the rows, except for `but`."""
    keys = [key for key in _WHO if key != but and combinations(records, [key]) > 1]
    if any(getattr(record, "measure", "") for record in records):
        keys.insert(0, "measure")
    if not isinstance(records[0], ComparisonRow):
        return keys
    return [*(key for key in keys if key != "bot"), "bot", "baseline"]


def grid(
    title: str,
    found: Estimates,
    records: list[R],
    across: str,
    spell: Callable[[R], str],
    note: str,
) -> TextTable:
    """Return a table with a column for each value of `across`, and a record in each cell."""
    keys, heads = _label_keys(records, across) or ["bot"], distinct(records, across)
    if across == "field":
        keys.sort(key="bot".__eq__)
        records = sorted(records, key=lambda record: record.players)
    elif across != "bot":
        heads.sort()
    flag, warning = _stall_flags(found)
    lines: dict[tuple[object, ...], dict[object, str]] = {}
    for record in records:
        label, head = values_in(record, keys), getattr(record, across)
        copy = 0
        while head in lines.get((copy, *label), ()):  # Two lineups can read alike.
            copy += 1
        lines.setdefault((copy, *label), {})[head] = spell(record) + flag(record)
    rows = [[*map(str, k[1:]), *(line.get(h, "") for h in heads)] for k, line in lines.items()]
    header = [(PHRASES | {"chair": "chair {}", "field": "v {}"})[across].format(h) for h in heads]
    return TextTable(heading(found, title, records), keys + header, rows, len(keys), note + warning)


def listing(
    title: str,
    found: Estimates,
    records: list[R],
    columns: Mapping[str, Callable[[R], str]],
    note: str,
    lead: str = "",
) -> TextTable:
    """Return a table with a row for each record, and these `columns` after its labels.

    `lead` names a field to put first.
    """
    keys = _label_keys(records, "")
    if lead:  # A claim's words already name its bot, unless it covers several.
        is_named = len({(getattr(r, lead), r.bot) for r in records}) == len(distinct(records, lead))
        keys = [lead, *(key for key in keys if key != "bot" or not is_named)]
    if isinstance(records[0], RatingRow):  # They come pool by pool.
        keys.sort(key="bot".__eq__)
    keys = keys or ["bot"]
    flag, warning = _stall_flags(found)
    rows = [[*values_in(r, keys), *(spell(r) for spell in columns.values())] for r in records]
    for row, record in zip(rows, records, strict=True):
        row[len(keys)] += flag(record)
    title = heading(found, title, records)
    return TextTable(title, [*keys, *columns], rows, len(keys), note + warning)


def _stall_flags(found: Estimates) -> tuple[Callable[[Matchup], str], str]:
    """Return a function that marks a record if many of its games stalled, and a note on that."""
    stalling = [row for row in found.rows if row.stalled > STALL_WARNING]
    stalled = {(r.study, r.rules, r.field, r.bot, r.players) for r in stalling}

    def flag(r: Matchup) -> str:
        other = getattr(r, "baseline_study", r.study), getattr(r, "baseline", None)
        bots = (r.study, r.bot), other
        keys = {(study, r.rules, r.field, bot, r.players) for study, bot in bots}
        return " !" if keys & stalled else ""

    return flag, f" ! marks over {STALL_WARNING:.0%} of games stalled." if stalled else ""


def spelling(
    records: Sequence[EstimatedRow], key: str, sign: str = ""
) -> Callable[[EstimatedRow], str]:
    """Return a function that formats an estimate, to the decimals that most of these need."""
    halves = sorted((record.ci_high - record.ci_low) / 2 for record in records)
    digits = decimals_for(halves[len(halves) // 4])
    return lambda row: with_interval(getattr(row, key), row.ci_low, row.ci_high, digits, sign)


def deals_in(records: Sequence[StrengthRow | ComparisonRow | MeasureRow]) -> str:
    """Word how many deals the records had, as a range if they differ."""
    sizes = distinct(records, "deals")
    return f"{min(sizes):,} to {max(sizes):,}" if len(sizes) > 1 else f"{min(sizes):,}"


def kind_of_interval(found: Estimates) -> str:
    """Name the kind of interval that the estimates have."""
    return "95% confidence sequences" if found.is_sequential else "95% intervals"


def method(found: Estimates) -> str:
    """Return the note under a table: the kind of interval, the deals and the seed."""
    seed = listed(map(str, distinct(found.rows, "seed")))
    bots = [one_of(suspects) for suspects in found.unseeded]
    loose = f", which does not fix the play of {listed(bots)}" if bots else ""
    deals = deals_in(found.rows)
    kind = kind_of_interval(found)
    unit = "deal" if deals == "1" else "deals"
    return f"100 is a fair share. {kind}, from {deals} {unit}; seed {seed}{loose}."
