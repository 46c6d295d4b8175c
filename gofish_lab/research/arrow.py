"""Tables of decisions or events in Arrow: their columns, and gathering them as they come."""

import contextlib
import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from numpy.typing import NDArray

from gofish_lab.base.csv_text import csv_cell
from gofish_lab.base.files import check_folder, replacing
from gofish_lab.base.progress import OnProgress, progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.rows import Matchup
from gofish_lab.experiment.study import RowIndex
from gofish_lab.tournament.chunk import ChunkResult
from gofish_lab.tournament.workers import Workers

if TYPE_CHECKING:
    import pandas as pd

# The chunks of one row's games, each with an Arrow table as its result.
Stream = contextlib.closing[Generator[ChunkResult, None, None]]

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


def frame_or_file(
    plan: Plan,
    rows: Sequence[RowIndex],
    stream: Callable[[Plan, RowIndex, Workers], Stream],
    options: WorkerOptions,
    out: Path | None,
) -> "pd.DataFrame | Path":
    """Play some rows' games, and gather their tables in one DataFrame, or in the file `out`."""
    with (
        progress_bar("Playing") as on_progress,
        contextlib.closing(_tables(plan, rows, stream, options, on_progress)) as tables,
    ):
        if out is None:
            return pa.concat_tables(tables).to_pandas()
        _write_tables(out, tables)
        return out


def _tables(
    plan: Plan,
    rows: Sequence[RowIndex],
    stream: Callable[[Plan, RowIndex, Workers], Stream],
    options: WorkerOptions,
    on_progress: OnProgress,
) -> Generator[pa.Table, None, None]:
    """Yield the tables of each row in turn."""
    deals = plan.study.deals
    played = replace(plan.study, cells=tuple(plan.study.cells[row.cell] for row in rows))
    with replace(plan, study=played).open_workers(options) as workers:
        for number, row in enumerate(rows):
            with stream(plan, row, workers) as results:
                for done in results:
                    yield done.result
                    on_progress(number * deals + done.first + done.deals, len(rows) * deals)


def _write_tables(path: Path, tables: Iterator[pa.Table]) -> None:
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
