"""JSON files that carry their format's version and a checksum, so that none is misread."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gofish_lab.base.errors import UsageError
from gofish_lab.store.layout import DamagedError, checksum

R = TypeVar("R", bound=BaseModel)


def sealed(keys: Mapping[str, object], version: int) -> dict[str, object]:
    """Return these keys with the format's version before them, and a checksum after."""
    body = {"format_version": version, **keys}
    return {**body, "checksum": _checksum(body)}


def read_sealed(path: Path, record: type[R], version: int) -> R:
    """Read a sealed file as a `record`, refusing one that is damaged or newer than `version`."""
    try:
        data = json.loads(path.read_bytes())
        is_newer, stated = data["format_version"] > version, data.pop("checksum", "")
    except (FileNotFoundError, ValueError, LookupError, TypeError, RecursionError):
        raise DamagedError(path) from None
    if is_newer:
        raise UsageError(f"{path} has a newer format than this release reads; upgrade gofish-lab")
    with contextlib.suppress(ValidationError):
        if stated == _checksum(data):
            return record.model_validate(data)
    raise DamagedError(path)


def _checksum(body: Mapping[str, object]) -> str:
    return checksum(json.dumps(body, sort_keys=True).encode())
