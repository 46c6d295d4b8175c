"""The sums file: Parquet with a row for each cell, measured bot and piece of a block.

Sums are read by their stored names, so a release may add a column within one format version. A cell
that was begun without that column has nulls in it. A measure's sums for a cell have rows and
columns of their own.
"""

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gofish_lab.store.layout import FORMAT_VERSION, DamagedError
from gofish_lab.store.parquet import parquet_bytes
from gofish_lab.tournament.sums import FIRST_COLUMNS, Sums

_INDEX = ("cell", "subject", "first")


def sums_bytes(sums: Mapping[str, Sums]) -> bytes:
    """Return the contents of the sums file, for sums by cell key."""
    kept = {key: sums[key] for key in sorted(sums) if sums[key].end}
    columns = tuple(dict.fromkeys(name for s in kept.values() for name in s.columns))
    parts = [(key, n, s) for key, s in kept.items() for n in range(s.table.shape[1])]
    sizes, number = [len(s.first) for _, _, s in parts], {c: n for n, c in enumerate(columns)}
    values = np.zeros((len(columns), sum(sizes)), np.int64)
    is_missing = np.ones(values.shape, np.bool_)
    for (_, subject, s), end in zip(parts, itertools.accumulate(sizes), strict=True):
        at = [number[name] for name in s.columns], slice(end - len(s.first), end)
        values[at], is_missing[at] = s.table[:, subject].T, False
    numbers = {
        "subject": np.repeat([n for _, n, _ in parts], sizes),
        "first": np.concatenate([s.first for _, _, s in parts]),
        **{name: pa.array(values[n], mask=is_missing[n]) for n, name in enumerate(columns)},
    }
    keys = pa.array([key for key, _, _ in parts]).take(np.repeat(np.arange(len(parts)), sizes))
    stamp = {"format_version": str(FORMAT_VERSION), **_checksums(kept)}
    return parquet_bytes(
        pa.table({"cell": keys, **numbers}, metadata=stamp),
        use_dictionary=["cell"],
        column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
    )


def read_sums(path: Path) -> dict[str, Sums]:
    """Read a sums file as sums by cell key, refusing one that is damaged."""
    try:
        table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read()
        sums = dict(_cells(table))
        stated = {key.decode(): value.decode() for key, value in table.schema.metadata.items()}
        if _checksums(sums).items() <= stated.items():
            return sums
    except PermissionError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException):
        pass
    raise DamagedError(path)


def _cells(table: pa.Table) -> Iterator[tuple[str, Sums]]:
    """Yield the key and the sums of each cell in a sums file's table."""
    keys = table["cell"].combine_chunks().dictionary_encode()
    subject, first = table["subject"].to_numpy(), table["first"].to_numpy()
    summed = table.drop_columns(list(_INDEX))
    values = np.column_stack([column.fill_null(0).to_numpy() for column in summed.columns])
    is_present = np.column_stack([column.is_valid().to_numpy() for column in summed.columns])
    edges = np.flatnonzero(np.diff(keys.indices.to_numpy(), prepend=-1, append=-1))
    names = summed.column_names
    for key, start, stop in zip(keys.dictionary.to_pylist(), edges, edges[1:], strict=False):
        columns = tuple(itertools.compress(names, is_present[start]))
        rows = values[start:stop, is_present[start]]
        rows = rows.reshape(subject[stop - 1] + 1, -1, len(columns))
        yield key, Sums(first[start : start + rows.shape[1]], rows.swapaxes(0, 1), columns)


def _checksums(sums: Mapping[str, Sums]) -> dict[str, str]:
    """Return a checksum of the first release's columns, and another of any later ones.

    They are apart so that a release which knows no later column can read the rest.
    """
    first, later = hashlib.sha256(), hashlib.sha256()
    for key, part in sums.items():
        first.update(key.encode())
        for array in (part.first, part.select(n for n in FIRST_COLUMNS if n in part.columns)):
            first.update(array.astype("<i8").tobytes())
        names = sorted({*part.columns} - {*FIRST_COLUMNS})
        later.update(",".join(names).encode() + part.select(names).astype("<i8").tobytes())
    found = {"checksum": first.hexdigest()}
    if any({*part.columns} - {*FIRST_COLUMNS} for part in sums.values()):
        found["later_checksum"] = later.hexdigest()
    return found
