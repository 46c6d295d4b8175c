"""Copies of the caller's files, for a worker that does not find them as they were."""

import atexit
import contextlib
import functools
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from gofish_lab.loading import reads
from gofish_lab.loading.digests import content_digest, file_digest
from gofish_lab.loading.sources import Source
from gofish_lab.loading.workspace import Origin

NOT_SENT = (
    "This was on a cluster's worker. To have a file sent there, name it in one of the bot's "
    "parameters. Installed packages are not sent."
)


def settle(
    origin: Origin, sources: Mapping[str, Source], files: Mapping[str, bytes], token: str
) -> tuple[Origin, Mapping[str, Source]]:
    """Return the origin and sources that a bot is to use on this machine.

    They are the caller's folders if this machine shares them, and otherwise a copy of those.
    """
    texts = {source.file: source.data for source in sources.values() if source.file}
    needed = map(Path, (origin.home, origin.cwd, *texts))
    if all(path.is_absolute() and path.exists() for path in needed) and all(
        _holds(file, data) for file, data in files.items()
    ):
        return origin._replace(path=(*origin.path, *sys.path)), sources

    def moved(path: str) -> str:
        """Return the path of a file's or folder's copy, as text."""
        return copy_of(path, token).as_posix()

    for file, data in (texts | dict(files)).items():
        _write(file, data, token)
    for folder in origin.home, origin.cwd:
        copy_of(folder, token).mkdir(parents=True, exist_ok=True)
    copies = {
        name: s._replace(
            file=s.file and moved(s.file), folders=s.folders and tuple(map(moved, s.folders))
        )
        for name, s in sources.items()
    }
    search_path = (*map(moved, origin.path), *sys.path)
    return Origin(moved(origin.home), moved(origin.cwd), search_path), copies


def holding(file: str, data: bytes, token: str, seen: reads.Reads) -> str:
    """Return the path of a file that holds `data`: `file` itself, or else a copy of it as it was.

    A file that the bot writes, or that has only grown as a log does, is not copied.
    """
    with reads.unrecorded():
        if _holds(file, data) or file in seen.ignored or _has_grown(file, data):
            return file
        seen.ignored.add(copy := _write(file, data, token).as_posix())
        return copy


def _has_grown(file: str, data: bytes) -> bool:
    """Say whether a file still starts with `data`."""
    with contextlib.suppress(OSError), Path(file).open("rb") as now:
        return now.read(len(data)) == data
    return False


def discard(token: str) -> None:
    """Delete the copies that were made for one bot."""
    if _root.cache_info().currsize:
        shutil.rmtree(_root() / token, ignore_errors=True)


def _holds(file: str, data: bytes) -> bool:
    """Say whether this machine has the file, with these contents."""
    return Path(file).is_absolute() and file_digest(file) == _digest(file, data)


_digest = functools.lru_cache(8)(content_digest)


def _write(file: str, data: bytes, token: str) -> Path:
    """Write the copy of a file, unless it is there, and return its path."""
    if not (copy := copy_of(file, token)).exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
    return copy


def copy_of(path: str, token: str) -> Path:
    """Return where the copy of a path goes. A drive, such as `C:`, becomes a folder."""
    drive, _, rest = path.partition("/")
    return _root().joinpath(token, drive.removesuffix(":"), *rest.split("/"))


@functools.cache
def _root() -> Path:
    """Return the temporary folder for this process's copies, which is deleted at exit."""
    root = Path(tempfile.mkdtemp(prefix="gofish-lab-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root
