"""Reading and writing one file of the data folder, which may hold other people's files too."""

import itertools
import json
import re
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import logger
from gofish_lab.base.text import read_text

FORMAT_VERSION = 1

_OUR_KEYS = {"format_version", "bots", "rules"}  # Every kind of file has these.
_OUR_OPENING = re.compile(r'\{"format_version":\d+,"(id|bots)"')
_OUR_NAME = re.compile(r"(\d{8}-\d{6}-[0-9a-f]{6}|daily-\d{4}-\d\d-\d\d(-\d+)?)\.json.*")


class DataFile(BaseModel):
    format_version: Literal[1] = 1


F = TypeVar("F", bound=DataFile)


def is_ours(path: Path, kind: type[DataFile]) -> bool:
    """Say whether a file is recognisably gofish-lab's, even if it is damaged.

    It is if it has a name that we give to games, or our keys, or else opens as we write them.
    One that was written by hand may leave out keys, if it is a sound file of this `kind`.
    """
    if not path.is_file():
        return False
    if _OUR_NAME.fullmatch(path.name):
        return True
    try:
        text = read_text(path)
    except UsageError:
        return False
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return bool(_OUR_OPENING.match(text))
    return isinstance(data, dict) and _has_our_keys(data, kind)


def _has_our_keys(data: dict[str, object], kind: type[DataFile]) -> bool:
    """Say whether it has the keys that we always write, or else only ours, with sound values."""
    if data.keys() >= _OUR_KEYS:
        return True
    try:
        kind.model_validate(data)
    except ValueError:
        return False
    return {"format_version"} < data.keys() <= kind.model_fields.keys()


def read(path: Path, kind: type[F]) -> F | None:
    """Return a file's contents, or None if it is missing, somebody else's, or damaged.

    Only a damaged file is touched: it is set aside.
    """
    try:
        data = json.loads(read_text(path))
        if _has_our_keys(data, kind):
            return kind.model_validate(data)
    except (ValueError, AttributeError, RecursionError):
        pass
    if is_ours(path, kind):
        check_not_newer(path)
        set_aside(path)
    return None


def check_not_newer(path: Path) -> None:
    """Refuse a file whose format this release does not read."""
    try:
        is_newer = json.loads(read_text(path))["format_version"] > FORMAT_VERSION
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if is_newer:
        raise UsageError(f"{path} is from a newer gofish-lab; upgrade to use it")


def write(path: Path, data: DataFile) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, data.model_dump_json().encode() + b"\n")


def set_aside(path: Path) -> None:
    """Rename a damaged file so that it is no longer read, and warn of that."""
    names = (path.with_name(f"{path.name}.damaged{n or ''}") for n in itertools.count())
    aside = path.rename(next(name for name in names if not name.exists()))
    logger.warning(f"a damaged file was set aside as {aside}")
