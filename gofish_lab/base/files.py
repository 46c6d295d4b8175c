"""Writing files so that a crash loses nothing, and finding the cache."""

import contextlib
import os
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

from gofish_lab.base.errors import UsageError


def write_atomic(path: Path, data: bytes) -> None:
    """Write a file so that a reader finds the old bytes or the new, never a part."""
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a scratch file to write, which then replaces `path` in one move."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with _explaining_locks(path):
            scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        scratch.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Delete a file that is out of date, if it is there."""
    with _explaining_locks(path), contextlib.suppress(FileNotFoundError, NotADirectoryError):
        path.unlink()


@contextlib.contextmanager
def _explaining_locks(path: Path) -> Iterator[None]:
    """Explain a denied change to a file: Windows denies any while another program has it open."""
    try:
        yield
    except PermissionError as error:
        why = (
            "it cannot be replaced, as it is read-only or is open in another program, such as a "
            "spreadsheet. Close it, and run the same command again. All stored games are kept."
        )
        raise PermissionError(error.errno, why, str(path)) from None


def check_folder(path: Path) -> None:
    """Refuse a file that could not be written, before the work that would fill it."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")


def check_report_folder(folder: Path) -> None:
    """Refuse a file where a report needs a folder."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; name a folder for the report")


def cache_folder(name: str) -> Path | None:
    """Return a writable folder in the user's cache, or None where there can be none."""
    root = os.environ.get("GOFISH_LAB_CACHE") or platformdirs.user_cache_dir("gofish-lab")
    folder = Path(root, name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
