"""Trained policies as bots, and the JSON files that hold them."""

import hashlib
import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.base.text import read_text
from gofish_lab.bots.network import SHAPE, Weights, score_asks
from gofish_lab.bots.protocol import Bot, Policy

FORMAT, FORMAT_VERSION = "gofish-lab policy", 1
EXPERT = Path(__file__).with_name("expert.json")


def learned_bot(name: str, weights: Weights, spec: str | None = None) -> Bot:
    return Bot(name, partial(_start, weights), _checksum(weights), spec=spec)


def from_spec(spec: Spec, base: Path) -> Bot:
    path = spec.checked(["path"]).get("path")
    if path is None:
        raise UsageError("learned needs a file, as in learned(path=policy.json)")
    return from_file(str(path), base)


def from_file(path: str, base: Path) -> Bot:
    file = base / os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises on ~unknown
    name, spec = (str(Spec("learned", {"path": str(p)})) for p in (path, file.resolve()))
    return learned_bot(name, read_policy(file), spec)


def policy_bytes(weights: Weights, training: Mapping[str, Any]) -> bytes:
    """`training` is a record of how the weights were made, which loading ignores."""
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "training": training}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    rows = ",\n".join(f"[{', '.join(map(str, row))}]" for row in weights)
    lines += [f'"checksum": "{_checksum(weights)}",', '"weights": [', rows, "]"]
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
    if version != FORMAT_VERSION:
        raise UsageError(
            f"{path} has format version {version!r:.20}, which needs a newer gofish-lab"
        )
    try:
        weights = np.array(data["weights"], np.float32)
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UsageError(f"{path} is damaged: its weights are not a table of numbers") from None
    if weights.shape != SHAPE:
        raise UsageError(f"{path} has weights of shape {weights.shape}, not {SHAPE}")
    if data.get("checksum") != _checksum(weights) or not np.isfinite(weights).all():
        raise UsageError(f"{path} is damaged: its weights do not match its checksum")
    return weights


def _start(weights: Weights) -> Policy:
    return lambda view: score_asks(weights, view).scores


def _checksum(weights: Weights) -> str:
    return hashlib.sha256(weights.astype("<f4").tobytes()).hexdigest()[:16]
