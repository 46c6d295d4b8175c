"""An explanation as records, tables and example games in words."""

from typing import Any

from gofish_lab.base.long_names import short_names
from gofish_lab.base.outcomes import WIN
from gofish_lab.base.text import printable
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.wording.words import PLURALS, chance_in_words
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import matchup_of
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables.estimates import comparison_table
from gofish_lab.report.tables.terminal import terminal
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.explaining.explainer import Example, Row, Split
from gofish_lab.research.explaining.parts import Part

WHOSE = "bot", "field", "players", "rules", "baseline"
FIGURES = Part._fields[1:]
_MOST_PARTS = 60  # in a table or a figure


def part_columns(by: list[str]) -> list[str]:
    """Return the keys of `part_records`, for parts that are split by some columns."""
    return list(dict.fromkeys([*WHOSE, *by, *FIGURES]))


def part_records(splits: list[Split]) -> list[dict[str, Any]]:
    """Return a record for each part, with its comparison, its group and its figures."""
    return [
        {
            **{key: getattr(split.whole, key) for key in WHOSE},
            **dict(zip(split.by, part.group, strict=True)),
            **dict(zip(FIGURES, part[1:], strict=True)),
        }
        for split in splits
        for part in split.parts
    ]


def example_records(splits: list[Split]) -> list[Row]:
    """Return each example decision's row, with the command that replays its game."""
    examples = (example for split in splits for example in split.examples)
    return [{**each.row, "replay": each.command} for each in examples]


def explanation_text(found: Estimates, splits: list[Split]) -> str:
    """Return the comparisons, and then each one's parts and example games, for the terminal."""
    sections = [terminal(comparison_table(found))]
    for split in splits:
        table = parts_table(split)
        empty = f"{printable(table.title)}\n{table.note}"
        sections.append(terminal(table) if split.parts else empty)
        if split.examples:
            sections += ["Example games", example_games([split])]
    return "\n\n".join(sections)


def example_games(splits: list[Split]) -> str:
    """Return a paragraph for each example decision, which ends with how to replay its game."""
    paragraphs = []
    for example in (example for split in splits for example in split.examples):
        heading, *story = map(printable, story_of(example))
        paragraphs.append("\n  ".join([heading, *story]) + f" {printable(example.replay)}")
    return "\n\n".join(paragraphs)


def story_of(example: Example) -> list[str]:
    """Tell one example decision in sentences, the first of which says where it was."""
    row = example.row
    ours, theirs = short_names([row["bot"], row["baseline"]])
    change = "a win" if abs(row["charge"]) == WIN else f"{abs(row['charge']) / WIN:.2f} of a win"
    return [
        f"{row['kind'].capitalize()}: deal {row['deal']}, chair {row['chair']}, "
        f"turn {row['turn']}, ask {row['ask']}, holding {row['hand']}.",
        f"{ours} asked {_ask(row, '')}, and {'hit' if row['hit'] else 'missed'}.",
        f"{theirs} would ask {_ask(row, 'baseline_')}.",
        f"Making its own ask {'gained' if row['charge'] > 0 else 'cost'} {ours} {change}.",
    ]


def largest(parts: list[Part]) -> list[Part]:
    """Return as many of the largest parts as can be shown, in their own order."""
    kept = sorted(range(len(parts)), key=lambda n: -abs(parts[n].charge))[:_MOST_PARTS]
    return [parts[n] for n in sorted(kept)]


def parts_table(split: Split, is_net: bool = False) -> TextTable:
    """Return the table of one comparison's parts. If `is_net`, opposite kinds are one part."""
    whole, by, parts, *_ = split
    title = f"Parts of the difference from {whole.baseline}: {matchup_of(whole)}"
    if is_net:
        title += ", with opposite kinds summed"
    halves = sorted((part.ci_high - part.ci_low) / 2 for part in parts)
    digits = decimals_for(halves[len(halves) // 2]) if parts else 1
    rows = [
        [
            *map(str, part.group),
            f"{part.decisions:,}",
            f"{part.per_game:.2f}",
            with_interval(part.contribution, part.ci_low, part.ci_high, digits, "+"),
        ]
        for part in largest(parts)
    ]
    note = (
        "Each ask is charged with what it gained over the baseline's, with the baseline playing "
        f"on. The parts add up to {whole.difference:+z.{digits}f}. Each has its own 95% interval."
    )
    if "kind" in by and not is_net:
        note += " Opposite kinds stand together; read their sum."
    elif is_net:
        note += " A row with a / is the sum of two opposite kinds."
    if len(parts) > len(rows):
        note += f" The {len(rows)} largest of {len(parts):,} are shown."
    note = note if parts else "It made the baseline's ask every time, so there are no parts."
    header = [*by, "decisions", "a game", "contribution"]
    return TextTable(title, header, rows, len(by), note, answer=("contribution",))


def _ask(row: Row, prefix: str) -> str:
    """Tell the bot's ask in words, or with the prefix `baseline_`, the baseline's."""
    chair = (row["chair"] + row[f"{prefix}target"]) % row["players"]
    rank = PLURALS[RANK_NAMES.index(row[f"{prefix}rank"])]
    return f"chair {chair} for {rank} (chance of a hit: {chance_in_words(row[f'{prefix}chance'])})"
