"""An explanation as records, tables, a chart and typical games."""

import base64
from typing import Any

from gofish_lab.base.errors import UsageError
from gofish_lab.base.long_names import short_names
from gofish_lab.base.outcomes import WIN
from gofish_lab.base.text import printable
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.notation.words import PLURALS, chance_in_words
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import matchup_of
from gofish_lab.report.figures.charts import MAX_LABELS, Chart, Mark, limited
from gofish_lab.report.labels import heading
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables.estimates import comparison_table
from gofish_lab.report.tables.text_table import TextTable, terminal
from gofish_lab.research.explaining.explainer import Example, Row, Split
from gofish_lab.research.explaining.parts import Part

WHOSE = "bot", "field", "players", "rules", "baseline"
FIGURES = Part._fields[1:]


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
    """Return each typical decision's row, with the command that replays its game."""
    examples = (example for split in splits for example in split.examples)
    return [{**each.row, "replay": each.replay.partition(": ")[2]} for each in examples]


def explanation_text(found: Estimates, splits: list[Split]) -> str:
    """Return the comparisons, and then each one's parts and typical games, for the terminal."""
    sections = [terminal(comparison_table(found))]
    for split in splits:
        table = parts_table(split)
        empty = f"{printable(table.title)}\n{table.note}"
        sections.append(terminal(table) if split.parts else empty)
        if split.examples:
            sections += ["Typical games", *map(_told, split.examples)]
    return "\n\n".join(sections)


def explanation_html(found: Estimates, splits: list[Split]) -> str:
    """Return the same for a notebook, with the chart of the parts."""
    from gofish_lab.report.figures.layout import chart_bytes
    from gofish_lab.report.pages.document import TEMPLATES

    chart = parts_chart(found, splits) if any(split.parts for split in splits) else None
    return TEMPLATES.get_template("explanation.html").render(
        tables=[comparison_table(found), *map(parts_table, splits)],
        picture=chart and base64.b64encode(chart_bytes(chart, "png", dpi=100)).decode(),
        caption=chart and chart.caption,
        examples="\n\n".join(_told(example) for split in splits for example in split.examples),
    )


def _told(example: Example) -> str:
    """Tell one typical decision in words."""
    row = example.row
    ours, theirs = short_names([row["bot"], row["baseline"]])
    change = "a win" if abs(row["charge"]) == WIN else f"{abs(row['charge']) / WIN:.2f} of a win"
    lines = [
        f"{row['kind'].capitalize()}: deal {row['deal']}, chair {row['chair']}, "
        f"turn {row['turn']}, ask {row['ask']}, holding {row['hand']}.",
        f"  {ours} asked {_ask(row, '')}, and {'hit' if row['hit'] else 'missed'}.",
        f"  {theirs} would ask {_ask(row, 'baseline_')}.",
        f"  That {'gained' if row['charge'] > 0 else 'cost'} {change}. {example.replay}",
    ]
    return "\n".join(map(printable, lines))


def parts_chart(found: Estimates, splits: list[Split]) -> Chart:
    """Return a chart of the largest parts, with a series for each comparison."""
    marks = []
    wholes = found.comparisons
    varying = [key for key in WHOSE if len({getattr(whole, key) for whole in wholes}) > 1]
    for split in splits:
        names = vars(split.whole) | {"players": f"{split.whole.players} players"}
        series = ", ".join(names[key] for key in varying)
        marks += [
            Mark(
                panel="",
                series=series,
                label=_label(split.by, part),
                value=part.contribution,
                interval=(part.ci_low, part.ci_high),
            )
            for part in _largest(split.parts)
        ]
    if not marks:
        raise UsageError("there are no parts to draw: the bot made the baseline's ask every time")
    title = heading(found, f"Parts of the difference from {wholes[0].baseline}", wholes)
    hidden = sum(len(split.parts) for split in splits) - len(marks)
    omissions = (f"{hidden:,} smaller parts",) if hidden else ()
    measure = "contribution to strength, with 95% interval"
    return limited(Chart("dots", title, marks, measure, 0, omissions=omissions))


def _largest(parts: list[Part]) -> list[Part]:
    """Return as many of the largest parts as can be shown, in their own order."""
    largest = sorted(range(len(parts)), key=lambda n: -abs(parts[n].charge))[:MAX_LABELS]
    return [parts[n] for n in sorted(largest)]


def parts_table(split: Split) -> TextTable:
    """Return the table of one comparison's parts."""
    whole, by, parts, *_ = split
    title = f"Parts of the difference from {whole.baseline}: {matchup_of(whole)}"
    halves = sorted((part.ci_high - part.ci_low) / 2 for part in parts)
    digits = decimals_for(halves[len(halves) // 2]) if parts else 1
    rows = [
        [
            *map(str, part.group),
            f"{part.decisions:,}",
            f"{part.per_game:.2f}",
            with_interval(part.contribution, part.ci_low, part.ci_high, digits, "+"),
        ]
        for part in _largest(parts)
    ]
    note = (
        "Each ask is charged with what it gained over the baseline's, with the baseline playing "
        f"on. The parts add up to {whole.difference:+z.{digits}f}. Each has its own 95% interval."
    )
    if "kind" in by:
        note += " Opposite kinds stand together; read their sum."
    if len(parts) > len(rows):
        note += f" The {len(rows)} largest of {len(parts):,} are shown."
    note = note if parts else "It made the baseline's ask every time, so there are no parts."
    header = [*by, "decisions", "a game", "contribution"]
    return TextTable(title, header, rows, len(by), note)


def _label(by: list[str], part: Part) -> str:
    """Name a part by its values, each after its column's name unless it is a kind."""
    pairs = zip(by, part.group, strict=True)
    return ", ".join(str(v) if key == "kind" else f"{key} {v}" for key, v in pairs)


def _ask(row: Row, prefix: str) -> str:
    """Tell the bot's ask in words, or with the prefix `baseline_`, the baseline's."""
    chair = (row["chair"] + row[f"{prefix}target"]) % row["players"]
    rank = PLURALS[RANK_NAMES.index(row[f"{prefix}rank"])]
    return f"chair {chair} for {rank} (chance of a hit: {chance_in_words(row[f'{prefix}chance'])})"
