"""Estimates laid out as tables of text, in no format yet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import STALL_WARNING, Estimates, Record
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.stats.decisions import EQUIVALENT, UNDECIDED

_WHO = ("rules", "field", "bot", "players")
_PHRASES = {"bot": "{}", "field": "against {}", "players": "{} players", "rules": "{} rules"}
_LISTED_COMPARISONS = 12  # More than this go in a grid.


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # How many columns, from the left, hold text and not numbers.
    note: str


def all_tables(found: Estimates) -> dict[str, Table]:
    """Every table that these estimates can fill, by name."""
    tables = {"strength": strength_table(found)}
    if found.comparisons:
        tables["comparisons"] = comparison_table(found)
    if found.claims:
        tables["claims"] = claim_table(found)
    return tables | {"games": game_table(found), "chairs": chair_table(found)}


def strength_table(found: Estimates) -> Table:
    """A column for each table size or, in a cross-table, for each field."""
    rows = found.rows
    sizes, fields, bots = (len(distinct(rows, key)) for key in ("players", "field", "bot"))
    is_cross = sizes < fields <= 12 and bots * fields <= len(rows)
    across = "field" if is_cross else "players"
    return _grid("Strength", found, rows, across, _spelling(rows, "strength"), _method(found))


def chair_table(found: Estimates) -> Table:
    spell, note = _spelling(found.chairs, "strength"), f"Chair 0 moves first. {_method(found)}"
    return _grid("Strength by chair", found, found.chairs, "chair", spell, note)


def comparison_table(found: Estimates) -> Table:
    records, title = found.comparisons, "Paired differences"
    spell = _spelling(records, "difference", "+")
    note = f"Bot minus baseline, on {_deals(records)} shared deals, with {_kind(found)}"
    note += f" that hold for all {len(records)} at once." if len(records) > 1 else "."
    if len(records) <= _LISTED_COMPARISONS:
        columns = {"difference": spell, "verdict": lambda record: record["verdict"]}
        if len(distinct([*records, *found.rows], "deals")) > 1:
            columns["deals"] = "{deals:,}".format_map
        return _listing(title, found, records, columns, note)
    marks = {UNDECIDED: " ?", EQUIVALENT: " ="}
    verdicts = distinct(records, "verdict")
    note += "".join(f"{mark} marks {word}." for word, mark in marks.items() if word in verdicts)
    return _grid(
        title, found, records, "players", lambda r: spell(r) + marks.get(r["verdict"], ""), note
    )


def claim_table(found: Estimates) -> Table:
    def measured(claim: Record) -> str:
        return _spelling([claim], "estimate", "+" if claim["baseline"] else "")(claim)

    def band(claim: Record) -> str:
        low, high = claim["band_low"], claim["band_high"]
        if low is None or high is None:
            return f"under {high:g}" if low is None else f"over {low:g}"
        return f"{low:g}-{high:g}"

    columns = {"measured": measured, "band": band, "verdict": lambda claim: claim["verdict"]}
    note = "A claim holds if its whole interval is inside the band, and fails if it is all outside."
    if any(claim["baseline"] for claim in found.claims):
        note += " Signed figures are paired differences."
    return _listing("Claims", found, found.claims, columns, note, lead="claim")


def game_table(found: Estimates) -> Table:
    shown = {"wins": "{sole_win_rate:.1%}", "shared": "{shared_win_rate:.1%}"}
    shown |= {"books": "{mean_books:.2f}", "hits": "{hit_rate:.1%}"}
    note = "The bot's sole wins, shared wins, books and asks that hit; the table's asks and ties."
    last = {"asks": "{mean_asks:.1f}", "ties": "{tie_rate:.1%}"}
    if found.rows[0]["game"] == "quantum":
        shown = {"wins": "{sole_win_rate:.1%}", "turns": "{mean_asks:.1f}"}
        last = {"draws": "{draw_rate:.2%}", "paradoxes": "{paradox_rate:.2%}"}
        note = "The bot's wins; the table's turns, draws and paradoxes."
    columns = {head: form.format_map for head, form in (shown | last).items()}
    return _listing("Per game", found, found.rows, columns, note)


def distinct(records: Sequence[Record], key: str) -> list:
    return list(dict.fromkeys(record[key] for record in records))


def _in_common(records: Sequence[Record]) -> str:
    """What all the records share, such as "sharp against random, standard rules"."""
    shared = {
        k: p.format(records[0][k]) for k, p in _PHRASES.items() if len(distinct(records, k)) == 1
    }
    who = " ".join(shared.pop(key) for key in ("bot", "field") if key in shared)
    return ", ".join(filter(None, [who, *shared.values()]))


def _label_keys(records: Sequence[Record], but: str) -> list[str]:
    keys = [key for key in _WHO if key != but and len(distinct(records, key)) > 1]
    if "difference" not in records[0]:
        return keys
    return [*(key for key in keys if key != "bot"), "bot", "baseline"]


def _grid(
    title: str,
    found: Estimates,
    records: list[Record],
    across: str,
    spell: Callable[[Record], str],
    note: str,
) -> Table:
    keys, heads = _label_keys(records, across) or ["bot"], distinct(records, across)
    if across == "field":
        keys.sort(key="bot".__eq__)
        records = sorted(records, key=lambda record: record["players"])
    else:
        heads.sort()
    flag, warning = _stall_flags(found)
    lines: dict[tuple[object, ...], dict[object, str]] = {}
    for record in records:
        label, copy = [str(record[key]) for key in keys], 0
        while record[across] in lines.get((copy, *label), ()):  # Two lineups can read alike.
            copy += 1
        lines.setdefault((copy, *label), {})[record[across]] = spell(record) + flag(record)
    rows = [[*map(str, k[1:]), *(line.get(h, "") for h in heads)] for k, line in lines.items()]
    header = [(_PHRASES | {"chair": "chair {}", "field": "v {}"})[across].format(h) for h in heads]
    return Table(heading(found, title, records), keys + header, rows, len(keys), note + warning)


def _listing(
    title: str,
    found: Estimates,
    records: list[Record],
    columns: Mapping[str, Callable[[Record], str]],
    note: str,
    lead: str = "",
) -> Table:
    keys = _label_keys(records, "")
    if lead:  # A claim's words already name its bot, unless it covers several.
        is_named = len({(r[lead], r["bot"]) for r in records}) == len(distinct(records, lead))
        keys = [lead, *(key for key in keys if key != "bot" or not is_named)]
    keys = keys or ["bot"]
    flag, warning = _stall_flags(found)
    rows = [
        [*(str(r[k]) for k in keys), *(spell(r) for spell in columns.values())] for r in records
    ]
    for row, record in zip(rows, records, strict=True):
        row[len(keys)] += flag(record)
    return Table(heading(found, title, records), [*keys, *columns], rows, len(keys), note + warning)


def heading(found: Estimates, title: str, records: Sequence[Record]) -> str:
    shared, title = _in_common(records), "Unfinished run. " * found.is_unfinished + title
    return f"{title}{' ' if shared.startswith('against ') else ': '}{shared}" if shared else title


def _stall_flags(found: Estimates) -> tuple[Callable[[Record], str], str]:
    stalled = {tuple(map(row.get, _WHO)) for row in found.rows if row["stalled"] > STALL_WARNING}

    def flag(record: Record) -> str:
        sides = record, record | {"bot": record.get("baseline")}
        return " !" * any(tuple(map(side.get, _WHO)) in stalled for side in sides)

    return flag, f" ! marks over {STALL_WARNING:.0%} of games stalled." * bool(stalled)


def _spelling(records: Sequence[Record], key: str, sign: str = "") -> Callable[[Record], str]:
    """Spell estimates alike, to the decimals that most of them need."""
    halves = sorted((record["ci_high"] - record["ci_low"]) / 2 for record in records)
    digits = decimals_for(halves[len(halves) // 4])
    return lambda record: with_interval(
        record[key], record["ci_low"], record["ci_high"], digits, sign
    )


def _deals(records: Sequence[Record]) -> str:
    sizes = distinct(records, "deals")
    return f"{min(sizes):,}" + f" to {max(sizes):,}" * (len(sizes) > 1)


def _kind(found: Estimates) -> str:
    return "95% confidence sequences" if found.is_sequential else "95% intervals"


def _method(found: Estimates) -> str:
    seed = found.rows[0]["seed"]
    bots = [listed(suspects, "or") for suspects in found.unseeded]
    loose = f", which does not fix the play of {listed(bots)}" if bots else ""
    deals = _deals(found.rows)
    return f"100 is a fair share. {_kind(found)}; deals a cell: {deals}; seed {seed}{loose}."
