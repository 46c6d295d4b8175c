"""The JSON file that holds a trained policy."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import read_text
from gofish_lab.classic.bots.learned.network import SHAPE, Weights

FORMAT = "gofish-lab policy"
FORMAT_VERSION = 1  # New files get this version. `READERS` has all that can be read.


def policy_bytes(weights: Weights, training: Mapping[str, object]) -> bytes:
    """`training` is a record of how the weights were made, which loading ignores."""
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "training": training}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    rows = ",\n".join(f"[{', '.join(map(str, row))}]" for row in weights)
    lines += [f'"checksum": "{weights_checksum(weights)}",', '"weights": [', rows, "]"]
    return "\n".join(["{", *lines, "}", ""]).encode()


def read_policy(path: Path) -> Weights:
    text = read_text(path)
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise LookupError
        version = data["format_version"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UsageError(f"{path} is damaged, or is not a policy from gofish-lab train") from None
    for known, read in READERS.items():
        if version == known:
            return read(data, path)
    raise UsageError(f"{path} has format version {version!r:.20}, which needs a newer gofish-lab")


def _read_version_1(data: Mapping[str, object], path: Path) -> Weights:
    try:
        weights = np.array(data["weights"], np.float32)
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UsageError(f"{path} is damaged: its weights are not a table of numbers") from None
    if weights.shape != SHAPE:
        raise UsageError(f"{path} has weights of shape {weights.shape}, not {SHAPE}")
    if data.get("checksum") != weights_checksum(weights) or not np.isfinite(weights).all():
        raise UsageError(f"{path} is damaged: its weights do not match its checksum")
    return weights


READERS = {1: _read_version_1}


def weights_checksum(weights: Weights) -> str:
    return hashlib.sha256(weights.astype("<f4").tobytes()).hexdigest()[:16]
