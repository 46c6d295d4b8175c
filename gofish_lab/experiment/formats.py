"""The stored formats, to and from bytes. Each file carries a checksum, so none is misread."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.study import Claim, Pair, Row, Study
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import COLUMNS, Sums

FORMAT_VERSION = 1


class DamagedError(UsageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is {'damaged' if path.exists() else 'missing'}")


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def manifest_bytes(manifest: Mapping[str, Any]) -> bytes:
    """JSON with a line for each key, and for each item of the study."""
    body = {"format_version": FORMAT_VERSION, **manifest}
    return (_json({**body, "checksum": _manifest_checksum(body)}, 0) + "\n").encode()


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(path.read_bytes())
        is_newer, stated = manifest["format_version"] > FORMAT_VERSION, manifest.pop("checksum", "")
    except (FileNotFoundError, ValueError, LookupError, TypeError, RecursionError):
        raise DamagedError(path) from None
    if is_newer:
        raise UsageError(f"{path} has a newer format than this release reads; upgrade gofish-lab")
    if stated != _manifest_checksum(manifest):
        raise DamagedError(path)
    del manifest["format_version"]
    return manifest


def study_to_json(study: Study) -> dict[str, Any]:
    claims = [claim._asdict() for claim in study.claims]
    return json.loads(json.dumps(asdict(study) | {"claims": claims}))


def study_from_json(data: Mapping[str, Any]) -> Study:
    cells = (c | {"bots": tuple(c["bots"]), "order": tuple(c["order"])} for c in data["cells"])
    return Study(
        cells=tuple(Cell(**cell) for cell in cells),
        rows=tuple(map(Row._make, data["rows"])),
        pairs=tuple(map(Pair._make, data["pairs"])),
        claims=tuple(Claim(**claim) for claim in data["claims"]),
        **{key: data[key] for key in ("deals", "within", "margin")},
    )


def sums_bytes(sums: Mapping[str, Sums]) -> bytes:
    """Parquet with a row for each cell, measured bot and piece of a block."""
    kept = {key: sums[key] for key in sorted(sums) if sums[key].end}
    parts = [(key, n, s) for key, s in kept.items() for n in range(s.table.shape[1])]
    sizes = [len(s.first) for _, _, s in parts]
    values = np.concatenate([s.table[:, n] for _, n, s in parts]).T.copy()
    numbers = {
        "subject": np.repeat([n for _, n, _ in parts], sizes),
        "first": np.concatenate([s.first for _, _, s in parts]),
        **dict(zip(COLUMNS, values, strict=True)),
    }
    keys = pa.array([key for key, _, _ in parts]).take(np.repeat(np.arange(len(parts)), sizes))
    stamp = {"format_version": str(FORMAT_VERSION), "checksum": _sums_checksum(kept)}
    return parquet_bytes(
        pa.table({"cell": keys, **numbers}, metadata=stamp),
        use_dictionary=["cell"],
        column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
    )


def read_sums(path: Path) -> dict[str, Sums]:
    try:
        table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read()
        keys = table["cell"].combine_chunks().dictionary_encode()
        values = np.column_stack([table[name].to_numpy() for name in COLUMNS])
        subject, first = table["subject"].to_numpy(), table["first"].to_numpy()
        edges = np.flatnonzero(np.diff(keys.indices.to_numpy(), prepend=-1, append=-1))
        sums = {}
        for key, start, stop in zip(keys.dictionary.to_pylist(), edges, edges[1:], strict=False):
            rows = values[start:stop].reshape(subject[stop - 1] + 1, -1, len(COLUMNS))
            sums[key] = Sums(first[start : start + rows.shape[1]], rows.swapaxes(0, 1))
        if table.schema.metadata[b"checksum"].decode() == _sums_checksum(sums):
            return sums
    except PermissionError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException):
        pass
    raise DamagedError(path)


def parquet_bytes(table: Any, **options: Any) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_statistics=False, **options)
    return sink.getvalue().to_pybytes()


def _sums_checksum(sums: Mapping[str, Sums]) -> str:
    digest = hashlib.sha256()
    for key, part in sums.items():
        digest.update(key.encode())
        for array in (part.first, part.table):
            digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()


def _manifest_checksum(body: Mapping[str, Any]) -> str:
    return checksum(json.dumps(body, sort_keys=True).encode())


def _json(value: Any, depth: int) -> str:
    pad = "\n" + " " * (depth + 1)
    if isinstance(value, dict) and value and depth < 2:
        items = [f"{json.dumps(key)}: {_json(item, depth + 1)}" for key, item in value.items()]
        return "{" + pad + f",{pad}".join(items) + pad[:-1] + "}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + pad + f",{pad}".join(map(json.dumps, value)) + pad[:-1] + "]"
    return json.dumps(value)
