"""Tables of decisions or events in Arrow: their columns, and writing them as they come."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from numpy.typing import NDArray

from gofish_lab.base.csv_text import csv_cell
from gofish_lab.base.files import check_folder, replacing
from gofish_lab.experiment.rows import Matchup

PARQUET = ".parquet", ".pq"


def small(numbers: NDArray[np.integer]) -> NDArray[np.int16]:
    """Return whole numbers as a 16-bit column."""
    return numbers.astype(np.int16)


def words(indices: NDArray[np.integer], names: Sequence[str]) -> pa.Array:
    """Return a categorical column of the names at these indices."""
    return pa.DictionaryArray.from_arrays(indices.astype(np.int8), list(names))


def matchup_columns(who: Matchup, rows: int) -> dict[str, Any]:
    """Return the columns that say who played whom, for so many rows."""
    zeros = np.zeros(rows, np.int8)
    return {
        "bot": words(zeros, [who.bot]),
        "field": words(zeros, [who.field]),
        "players": np.full(rows, who.players, np.int8),
        "rules": words(zeros, [who.rules]),
        "seed": np.full(rows, who.seed, np.int64),
    }


def write_tables(path: Path, tables: Iterator[pa.Table]) -> None:
    """Write tables into one file: Parquet if its name says so, or else CSV.

    Any old file stays until the new one is whole.
    """
    check_folder(path)
    is_parquet = path.suffix.lower() in PARQUET
    if not is_parquet:
        tables = map(_for_spreadsheets, tables)
    with replacing(path) as file:
        first = next(tables)
        if is_parquet:
            writer = pq.ParquetWriter(file, first.schema, compression="zstd")
        else:
            writer = pyarrow.csv.CSVWriter(file, first.schema)
        with writer:
            for table in itertools.chain([first], tables):
                writer.write_table(table)


def _for_spreadsheets(table: pa.Table) -> pa.Table:
    """Return a table with its categories as plain text, none of which reads as a formula."""
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns[name] = column
        if pa.types.is_dictionary(column.type):
            whole = column.combine_chunks()
            texts = pa.array(list(map(csv_cell, whole.dictionary.to_pylist())))
            columns[name] = texts.take(whole.indices)
    return pa.table(columns)
