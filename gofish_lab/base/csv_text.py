"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence

from gofish_lab.base.text import printable


def csv_text(records: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> str:
    """Return records as CSV, under a header of any `columns` and then all the records' keys."""
    out, keys = io.StringIO(), list({key: None for record in (columns, *records) for key in record})
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([map(_cell, keys)] if keys else [])
    writer.writerows([_cell(record.get(key)) for key in keys] for record in records)
    return out.getvalue()


def _cell(value: object) -> object:
    """Return a value that is safe in a spreadsheet: text that looks like a formula gets a `'`."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # as a spreadsheet reads it
    return f"'{printable(value)}" if is_formula else printable(value)
