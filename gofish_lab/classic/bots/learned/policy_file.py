"""The JSON file that holds a trained policy."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.text import read_text
from gofish_lab.classic.bots.learned import version_1
from gofish_lab.classic.bots.learned.feature_names import Feature
from gofish_lab.classic.bots.learned.network import (
    FIRST_UNITS,
    SECOND_UNITS,
    Network,
    Weights,
    blank_layers,
    flat,
)

FORMAT = "gofish-lab policy"
FORMAT_VERSION = 2  # New files get this version. `READERS` has all that can be read.
MAX_TEMPERATURE = 100

_NAMED = {feature.name.lower(): feature for feature in Feature}


def policy_bytes(network: Network, training: Mapping[str, object]) -> bytes:
    """Return the contents of a policy file.

    `training` is a record of how the weights were made, which loading ignores.
    """
    head = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "training": training,
        "temperature": network.temperature,
        "features": [feature.name.lower() for feature in network.features],
        "layers": network.sizes,
        "checksum": _checksum(flat(network.layers), _feature_names(network)),
    }
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    tables = (",\n".join(f"[{', '.join(map(str, row))}]" for row in t) for t in network.layers)
    lines += ['"weights": [[', "\n], [\n".join(tables), "]]"]
    return "\n".join(["{", *lines, "}", ""]).encode()


def read_policy(path: Path) -> Network:
    """Read a policy file of any known version, or raise `UsageError`."""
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
            network = read(data, path)
            weights, names = flat(network.layers), _feature_names(network) if known > 1 else ""
            if data.get("checksum") != _checksum(weights, names) or not np.isfinite(weights).all():
                raise UsageError(f"{path} is damaged: it does not match its checksum")
            return network
    raise UsageError(f"{path} has format version {version!r:.20}, which needs a newer gofish-lab")


def fingerprint(network: Network) -> str:
    """Return a hash of all that decides a network's asks."""
    if network.version == 1:
        return _checksum(flat(network.layers))
    more = f"{_feature_names(network)} {network.sizes} {network.temperature!r}"
    return _checksum(flat(network.layers), more)


def checked_temperature(value: object) -> float:
    """Return a temperature as a float, or raise `UsageError` if it is out of range."""
    is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    if not (is_number and 0 <= value <= MAX_TEMPERATURE):  # type: ignore[operator]
        raise UsageError(f"temperature must be from 0 to {MAX_TEMPERATURE}, not {value!r:.40}")
    return float(value) + 0.0  # type: ignore[arg-type]


def _read_version_1(data: Mapping[str, Any], path: Path) -> Network:
    return version_1.network_of(_checked_table(data.get("weights"), version_1.SHAPE, path))


def _read_version_2(data: Mapping[str, Any], path: Path) -> Network:
    names, sizes, tables = (data.get(key) for key in ("features", "layers", "weights"))
    if not isinstance(names, list) or len(set(map(str, names))) < len(names):
        raise UsageError(f"{path} is damaged: its features are not a list of different names")
    if unknown := [str(name) for name in names if str(name) not in _NAMED]:
        raise UsageError(
            f"{path} has an unknown feature {unknown[0]!r:.60}; {suggest(unknown[0], _NAMED)}"
        )
    match sizes:
        case [int(first), int(second)] if 0 < first <= FIRST_UNITS and 0 < second <= SECOND_UNITS:
            blanks = blank_layers(len(names), first, second)
        case _:
            limits = f"two layers of up to {FIRST_UNITS} and {SECOND_UNITS}"
            raise UsageError(f"{path} has layers of {sizes!r:.40}; this release plays {limits}")
    if not isinstance(tables, list) or len(tables) != len(blanks):
        raise UsageError(f"{path} is damaged: its weights are not three tables")
    for blank, table in zip(blanks, tables, strict=True):
        blank[:] = _checked_table(table, blank.shape, path)
    try:
        temperature = checked_temperature(data.get("temperature"))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return Network(tuple(_NAMED[name] for name in names), blanks, temperature)


READERS = {1: _read_version_1, 2: _read_version_2}


def _checked_table(rows: object, shape: tuple[int, ...], path: Path) -> Weights:
    """Return a file's rows of weights as an array of this shape, or raise `UsageError`."""
    try:
        weights = np.array(rows, np.float32)
    except (ValueError, TypeError, OverflowError):
        raise UsageError(f"{path} is damaged: its weights are not a table of numbers") from None
    if weights.shape != shape:
        raise UsageError(f"{path} has weights of shape {weights.shape}, not {shape}")
    return weights


def _feature_names(network: Network) -> str:
    """Return the names of a network's features as one string, for its checksum."""
    return " ".join(feature.name for feature in network.features)


def _checksum(weights: Weights, more: str = "") -> str:
    """Return a short hash of some weights and text."""
    return hashlib.sha256(weights.astype("<f4").tobytes() + more.encode()).hexdigest()[:16]
