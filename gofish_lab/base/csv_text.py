"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence

from gofish_lab.base.text import printable


def csv_text(records: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> str:
    """A header of any `columns` and all the records' keys, then a line for each record."""
    out, keys = io.StringIO(), list({key: None for record in (columns, *records) for key in record})
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([map(_cell, keys)] if keys else [])
    writer.writerows([_cell(record.get(key)) for key in keys] for record in records)
    return out.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # as a spreadsheet reads it
    return "'" * is_formula + printable(value)
