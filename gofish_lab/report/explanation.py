"""An explanation as records, tables, a chart and typical games."""

import base64
from collections.abc import Iterator
from typing import Any

from gofish_lab.base.errors import UsageError
from gofish_lab.base.long_names import short_names
from gofish_lab.base.outcomes import WIN
from gofish_lab.base.text import printable
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.notation.words import PLURALS, chance_in_words
from gofish_lab.experiment.rows import ComparisonRow, matchup_of
from gofish_lab.report.charts import MAX_LABELS, Chart, Mark, limited
from gofish_lab.report.labels import heading
from gofish_lab.report.rounding import decimals_for, with_interval
from gofish_lab.report.tables import comparison_table
from gofish_lab.report.text_table import TextTable, terminal
from gofish_lab.research.explaining.explainer import Example, Explained, Row
from gofish_lab.research.explaining.parts import Part

WHOSE = "bot", "field", "players", "rules", "baseline"
FIGURES = Part._fields[1:]


def part_columns(explained: Explained) -> list[str]:
    return list(dict.fromkeys([*WHOSE, *explained.by, *FIGURES]))


def part_records(explained: Explained) -> list[dict[str, Any]]:
    return [
        {
            **{key: getattr(whole, key) for key in WHOSE},
            **dict(zip(explained.by, part.group, strict=True)),
            **dict(zip(FIGURES, part[1:], strict=True)),
        }
        for whole, split in zip(explained.estimates.comparisons, explained.splits, strict=True)
        for part in split.parts
    ]


def example_records(explained: Explained) -> list[Row]:
    return [
        {**example.row, "replay": example.replay.partition(": ")[2]}
        for split in explained.splits
        for example in split.examples
    ]


def part_tables(explained: Explained) -> Iterator[TextTable]:
    for whole, split in zip(explained.estimates.comparisons, explained.splits, strict=True):
        yield _table(explained, whole, split.parts)


def explanation_text(explained: Explained) -> str:
    sections = [terminal(comparison_table(explained.estimates))]
    for table, split in zip(part_tables(explained), explained.splits, strict=True):
        sections.append(
            terminal(table) if split.parts else f"{printable(table.title)}\n{table.note}"
        )
        sections += ["Typical games"] * bool(split.examples)
        sections += map(_told, split.examples)
    return "\n\n".join(sections)


def explanation_html(explained: Explained) -> str:
    from gofish_lab.report.document import TEMPLATES
    from gofish_lab.report.layout import chart_bytes

    chart = parts_chart(explained) if any(split.parts for split in explained.splits) else None
    return TEMPLATES.get_template("explanation.html").render(
        tables=[comparison_table(explained.estimates), *part_tables(explained)],
        picture=chart and base64.b64encode(chart_bytes(chart, "png", dpi=100)).decode(),
        caption=chart and chart.caption,
        examples="\n\n".join(_told(e) for split in explained.splits for e in split.examples),
    )


def _told(example: Example) -> str:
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


def parts_chart(explained: Explained) -> Chart:
    found, marks = explained.estimates, []
    wholes = found.comparisons
    varying = [key for key in WHOSE if len({getattr(whole, key) for whole in wholes}) > 1]
    for whole, split in zip(wholes, explained.splits, strict=True):
        series = ", ".join(
            f"{getattr(whole, key)}{' players' * (key == 'players')}" for key in varying
        )
        marks += [
            Mark(
                panel="",
                series=series,
                label=_label(explained.by, part),
                value=part.contribution,
                interval=(part.ci_low, part.ci_high),
            )
            for part in _largest(split.parts)
        ]
    if not marks:
        raise UsageError("there are no parts to draw: the bot made the baseline's ask every time")
    title = heading(found, f"Parts of the difference from {wholes[0].baseline}", wholes)
    hidden = sum(len(split.parts) for split in explained.splits) - len(marks)
    omissions = (f"{hidden:,} smaller parts",) if hidden else ()
    measure = "contribution to strength, with 95% interval"
    return limited(Chart("dots", title, marks, measure, 0, omissions=omissions))


def _largest(parts: list[Part]) -> list[Part]:
    """As many as can be shown, in their own order."""
    largest = sorted(range(len(parts)), key=lambda n: -abs(parts[n].charge))[:MAX_LABELS]
    return [parts[n] for n in sorted(largest)]


def _table(explained: Explained, whole: ComparisonRow, parts: list[Part]) -> TextTable:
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
    note += " Opposite kinds stand together; read their sum." * ("kind" in explained.by)
    note += f" The {len(rows)} largest of {len(parts):,} are shown." * (len(parts) > len(rows))
    note = note if parts else "It made the baseline's ask every time, so there are no parts."
    header = [*explained.by, "decisions", "a game", "contribution"]
    return TextTable(title, header, rows, len(explained.by), note)


def _label(by: list[str], part: Part) -> str:
    """A kind speaks for itself, and any other value needs its column's name."""
    pairs = zip(by, part.group, strict=True)
    return ", ".join(str(v) if key == "kind" else f"{key} {v}" for key, v in pairs)


def _ask(row: Row, prefix: str) -> str:
    chair = (row["chair"] + row[f"{prefix}target"]) % row["players"]
    rank = PLURALS[RANK_NAMES.index(row[f"{prefix}rank"])]
    return f"chair {chair} for {rank} (chance of a hit: {chance_in_words(row[f'{prefix}chance'])})"
