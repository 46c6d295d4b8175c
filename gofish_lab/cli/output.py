"""Printing a command's result as a table, JSON or CSV."""

import enum
import io
import json
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gofish_lab.base.csv_text import csv_text
from gofish_lab.cli.console import say

if TYPE_CHECKING:
    from gofish_lab.experiment.estimates import Estimates
    from gofish_lab.experiment.rows import Matchup

JSON_VERSION = 1


class Format(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def emit(
    format: Format,
    data: Mapping[str, object],
    rows: Sequence[Mapping[str, object]],
    text: str,
    columns: Sequence[str] = (),
) -> None:
    """Print `data` as JSON, `rows` as CSV or else `text`. `columns` heads even an empty CSV."""
    if format is Format.TABLE:
        say(text)
    else:
        _emit_data(format, data, rows, columns)


def emit_estimates(
    format: Format,
    *studies: "Estimates",
    details: bool = False,
    csv_rows: Sequence["Matchup"] = (),
    text: str = "",
    more: Mapping[str, object] = {},
) -> None:
    """`text` replaces the usual tables, and `more` has further keys for the JSON."""
    from gofish_lab.experiment.columns import as_dicts, cycle_dicts
    from gofish_lab.experiment.estimates import warn_of_trouble

    for found in studies:
        warn_of_trouble(found)
    if format is Format.TABLE:
        say(text or "\n\n".join(table for found in studies for table in _tables(found, details)))
        return
    every = [row for found in studies for row in found.rows]
    rows = as_dicts(every)
    data: dict[str, object] = {
        "rows": rows,
        "comparisons": as_dicts((row for found in studies for row in found.comparisons), every),
        "claims": as_dicts((row for found in studies for row in found.claims), every),
        **more,
    }
    if ratings := [row for found in studies for row in found.ratings]:
        data["ratings"] = as_dicts(ratings)
        data["invasions"] = as_dicts(row for found in studies for row in found.invasions)
        data["cycles"] = cycle_dicts(row for found in studies for row in found.cycles)
    if any(found.is_unfinished for found in studies):
        data["unfinished"] = True
    if unseeded := [bot for found in studies for bots in found.unseeded for bot in bots]:
        data["unseeded"] = unseeded
    _emit_data(format, data, as_dicts(csv_rows) or rows)


def _tables(found: "Estimates", details: bool) -> list[str]:
    """The comparisons are left out if the claims repeat them all, or a leaderboard sums them up."""
    from gofish_lab.report import contents, tables, text_table

    shown = list(contents.main_tables(found).values())
    if details or found.rows[0].game == "quantum":
        shown.append(tables.game_table(found))
    claimed = sum(bool(claim.baseline) for claim in found.claims)
    if len(found.comparisons) > claimed and not found.ratings:
        shown.append(tables.comparison_table(found))
    if found.claims:
        shown.append(tables.claim_table(found))
    return list(map(text_table.terminal, shown))


def _emit_data(
    format: Format,
    data: Mapping[str, object],
    rows: Sequence[Mapping[str, object]],
    columns: Sequence[str] = (),
) -> None:
    """Print JSON or CSV. Programs read these, so they are UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if format is Format.JSON:
        print(json.dumps({"format_version": JSON_VERSION, **data}, indent=2, allow_nan=False))
    else:
        print(csv_text(rows, columns), end="")
