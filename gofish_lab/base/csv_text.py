"""CSV in which users' text stays text."""

import csv
import io
import math
from collections.abc import Mapping, Sequence

from gofish_lab.base.text import printable


def csv_text(records: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> str:
    """Return records as CSV, under a header of any `columns` and then all the records' keys."""
    out, keys = io.StringIO(), list({key: None for record in (columns, *records) for key in record})
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([map(csv_cell, keys)] if keys else [])
    writer.writerows([csv_cell(record.get(key)) for key in keys] for record in records)
    return out.getvalue()


def csv_cell(value: object) -> object:
    """Return a value that is safe in a spreadsheet: text that looks like a formula gets a `'`.

    NaN is left blank.
    """
    if isinstance(value, float) and math.isnan(value):
        return None
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # as a spreadsheet reads it
    return f"'{printable(value)}" if is_formula else printable(value)
