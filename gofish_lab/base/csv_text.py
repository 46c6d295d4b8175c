"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from gofish_lab.base.text import printable


def csv_text(records: Sequence[Mapping[str, Any]]) -> str:
    """A header from the first record's keys, then a line for each record."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([list(record) for record in records[:1]])
    writer.writerows([map(_cell, record.values()) for record in records])
    return out.getvalue()


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # as a spreadsheet reads it
    return "'" * is_formula + printable(value)
