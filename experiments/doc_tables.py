"""The tables that the docs quote, each made from the committed results."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from experiments import (
    difficulty,
    explanation,
    exploits,
    hit_chances,
    memory_tables,
    recovery,
    tiny_deck,
)
from experiments.stored import ROOT, by_size, results_of, rows_of
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import Matchup, StrengthRow
from gofish_lab.report.rounding import half_width
from gofish_lab.report.tables.estimates import claim_table, comparison_table, strength_table
from gofish_lab.report.tables.leaderboard import leaderboard, weakness_table
from gofish_lab.report.tables.measures import measure_table
from gofish_lab.report.tables.text_table import TextTable, markdown

PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("docs/*/*.md")])]
SIZES = (2, 3, 4)

_SLOT = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- /table -->)", re.DOTALL)


def filled(page: str) -> str:
    """A page with each slot, from `<!-- table: NAME -->` to `<!-- /table -->`, made current."""
    return _SLOT.sub(lambda slot: slot[1] + markdown(TABLES[slot[2]]()) + slot[3], page)


def _part(
    layout: Callable[[Estimates], TextTable], name: str, keep: Callable[[Matchup], object] = bool
) -> TextTable:
    found = results_of(name)
    parts = {
        key: list(filter(keep, getattr(found, key))) for key in ("rows", "comparisons", "claims")
    }
    table = layout(replace(found, **parts))  # type: ignore[arg-type]
    if layout is comparison_table:  # The correction is for all that the experiment compares.
        count = len(found.comparisons)
        table = replace(
            table, note=re.sub(r"all \d+ at", f"all {count} comparisons at", table.note)
        )
        table = _without_shared_baseline(table)
    return replace(table, note=f"{table.note} Experiment: {name}.")


def _without_shared_baseline(table: TextTable) -> TextTable:
    """Drop the column `baseline` if it has only one value, and name that in the note."""
    column = table.header.index("baseline")
    values = {row[column] for row in table.rows}
    if len(values) > 1:
        return table
    note = table.note.replace("minus baseline", f'minus "{values.pop()}"')
    return replace(_without_label(table, column), note=note)


def _without_label(table: TextTable, column: int) -> TextTable:
    """Drop one of the columns that label a table's rows."""
    header, *rows = ([*row[:column], *row[column + 1 :]] for row in [table.header, *table.rows])
    return replace(table, header=header, rows=rows, labels=table.labels - 1)


def headline() -> TextTable:
    table = _part(strength_table, "reproduce", lambda row: row.rules == "standard")
    published = [f"{claim.published:g}" for claim in results_of("reproduce").claims[:3]]
    return replace(table, rows=[*table.rows, ["sharp, as published", *published]])


def headroom() -> TextTable:
    def share(row: StrengthRow) -> str:
        room = row.players - 1
        half = (row.ci_high - row.strength) / room
        return f"{(row.strength - 100) / room:.2f}% ± {half_width(half, 2)}"

    rows = [
        [r, *map(share, rows_of("ladder", bot="sharp", rules=r))] for r in ("standard", "pairs")
    ]
    note = "(strength − 100) / (100 × players − 100), with 95% intervals. Experiment: ladder."
    return by_size(
        "Sharp's part of the way from a fair share to the ceiling", ["rules"], rows, note
    )


def house_ladder() -> TextTable:
    found = results_of("house-rules").comparisons
    cells: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for step in found:
        digits = 2 if step.bot == "sharp" else 0
        mark = " ?" * (step.verdict == "undecided")
        cells[step.rules][step.players].append(f"{step.difference:+.{digits}f}{mark}")
    rows = [[rules, *map(" / ".join, sizes.values())] for rules, sizes in cells.items()]
    wide, narrow = (
        max(step.ci_high - step.difference for step in found if (step.bot == "sharp") == is_last)
        for is_last in (False, True)
    )
    note = (
        f"Paired differences in a field of random. At 95% for all {len(found)} at once, the widest "
        f"interval is ± {half_width(wide, 1)}, or ± {half_width(narrow, 2)} for a last step. "
        "? marks the ones that include zero. Experiment: house-rules."
    )
    return by_size("The steps up to Casual / Steady / Sharp", ["rules"], rows, note)


def ties() -> TextTable:
    rows = [
        [bot, way, *(f"{100 * row.players * worth(row):.0f}" for row in found)]
        for bot in ("sharp", "random")
        for found in [rows_of("reproduce", bot=bot, rules="standard")]
        for way, worth in {
            "nothing": lambda row: row.sole_win_rate,
            "a whole win": lambda row: row.sole_win_rate + row.shared_win_rate,
        }.items()
    ]
    note = "Sampling error is below the last digit. Experiment: reproduce."
    return by_size("Strength if ties were not split", ["bot", "a tie counts"], rows, note)


def dry_pond() -> TextTable:
    def one_field(found: Estimates) -> TextTable:
        rows = [replace(row, field="its own kind") for row in found.rows]
        measures = [replace(row, field="its own kind") for row in found.measures]
        return measure_table(replace(found, rows=rows, measures=measures))

    return _part(one_field, "dry-pond")


def trained() -> TextTable:
    def merged(found: Estimates) -> TextTable:
        rows = [replace(r, bot="a trained policy", field=r.field.split()[0]) for r in found.rows]
        return strength_table(replace(found, rows=rows))

    return _part(merged, "strong-bots-trained", _bots("learned"))


def paradoxes() -> TextTable:
    bots = dict.fromkeys(row.bot for row in results_of("quantum-paradox").rows)
    rows = [
        [b, *(f"{r.paradox_rate:.1%}" for r in rows_of("quantum-paradox", bot=b))] for b in bots
    ]
    note = "One such bot among random ones; ±0.5 points at 95%. Experiment: quantum-paradox."
    return by_size("Games that end in a paradox", ["bot"], rows, note)


def tuning() -> TextTable:
    found = results_of("tuning/result")
    rows = [
        replace(row, bot=name) for row, name in zip(found.rows, ("tuned", "start"), strict=True)
    ]
    table = strength_table(replace(found, rows=rows))
    return replace(table, note=f"{table.note} Experiment: tuning.")


def _pool(layout: Callable[[Estimates], TextTable]) -> TextTable:
    """The rows for three players, the table size for which the pool's tuned bot was tuned."""
    table = layout(results_of("pool"))
    column = table.header.index("players")
    rows = [row for row in table.rows if row[column] == "3"]
    note = f"Three players. {table.note} Experiment: pool."
    return _without_label(replace(table, rows=rows, note=note), column)


def _bots(pattern: str) -> Callable[[Matchup], object]:
    return lambda record: re.search(pattern, record.spec or record.bot)


_strengths, _differences = partial(_part, strength_table), partial(_part, comparison_table)

TABLES: dict[str, Callable[[], TextTable]] = {
    "headline": headline,
    "published": partial(
        _part, claim_table, "reproduce", lambda r: not getattr(r, "baseline", None)
    ),
    "ladder": partial(_differences, "ladder"),
    "headroom": headroom,
    "house-rules": partial(_strengths, "house-rules", _bots("sharp")),
    "house-ladder": house_ladder,
    "set-size": partial(_differences, "advice", _bots("set")),
    "biggest-set": partial(_part, measure_table, "biggest-set"),
    "confession": partial(_differences, "advice", _bots("discreet")),
    "tell": partial(_differences, "advice", _bots("tell")),
    "dry-pond": dry_pond,
    "explanation": explanation.table,
    "patience": partial(_differences, "patience"),
    "ties": ties,
    "tie-break": partial(_strengths, "tie-break"),
    "memory-kinds": memory_tables.kinds,
    "memory-places": memory_tables.places,
    "memory-fading": memory_tables.fading,
    "memory-attention": memory_tables.attention,
    "memory-ladder": memory_tables.ladder,
    "lineup": partial(_strengths, "lineup"),
    "strong-bots": partial(_strengths, "strong-bots", _bots("counter|expert")),
    "expert": partial(_strengths, "strong-bots-expert"),
    "master": partial(_strengths, "strong-bots-master", _bots("master")),
    "grandmaster": partial(_strengths, "strong-bots-grandmaster"),
    "grandmaster-range": partial(_strengths, "strong-bots-grandmaster-range"),
    "trained": trained,
    "search": partial(_strengths, "strong-bots-search"),
    "range": partial(_differences, "strong-bots-range"),
    "ablation": partial(_differences, "strong-bots-ablation"),
    "exploits": exploits.table,
    "tiny-deck": tiny_deck.table,
    "difficulty": difficulty.table,
    "recovery": recovery.table,
    "hit-chances": hit_chances.table,
    "quantum-ladder": partial(_strengths, "quantum-ladder"),
    "paradoxes": paradoxes,
    "tuning": tuning,
    "pool": partial(_pool, leaderboard),
    "pool-fields": partial(_pool, weakness_table),
}
