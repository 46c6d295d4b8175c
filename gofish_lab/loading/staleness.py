"""An object plays as Python holds it. These are the signs that it has fallen behind its files."""

import os
import sys
import weakref
from collections.abc import Collection, Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from gofish_lab.base.progress import logger
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.digests import file_digest, source_digest
from gofish_lab.loading.objects import Fingerprinter
from gofish_lab.loading.sources import Snapshot, files_named, mentions

_first_seen: dict[str, tuple[ModuleSpec, str | None]] = {}  # by a module's file
_compiled_with: weakref.WeakKeyDictionary[object, str] = weakref.WeakKeyDictionary()
_data_seen: dict[str, dict[str, str | None]] = {}  # by an object's fingerprint, and then by file


def is_outdated(module: ModuleType) -> bool:
    """Say whether a module's file is known to have been edited since this process imported it."""
    file, spec = vars(module).get("__file__"), vars(module).get("__spec__")
    if not (isinstance(file, str) and spec and (now := file_digest(file))):
        return False
    if isinstance(spec.loader, Snapshot):
        return source_digest(spec.loader.data) != now
    if file not in _first_seen or _first_seen[file][0] is not spec:  # A reload makes a new spec.
        _first_seen[file] = spec, None if _has_outgrown_bytecode(file, spec) else now
    return _first_seen[file][1] != now


def _has_outgrown_bytecode(file: str, spec: ModuleSpec) -> bool:
    """Say whether a source differs from the time and size that its import wrote in the `.pyc`."""
    if sys.dont_write_bytecode or not spec.cached or not Path(spec.cached).is_file():
        return False
    stat, header = Path(file).stat(), Path(spec.cached).read_bytes()[4:16]
    numbers = 0, int(stat.st_mtime), stat.st_size
    is_writable = os.access(Path(spec.cached).parent, os.W_OK)
    stamp = b"".join((n % 2**32).to_bytes(4, "little") for n in numbers)
    return is_writable and not header[0] and header != stamp


def warn_of_old_code(modules: Iterable[ModuleType], compiled: Iterable[Any]) -> None:
    """Warn of modules edited since their import, and of Numba functions whose globals changed."""
    for module in filter(is_outdated, modules):
        logger.warning(
            f"{module.__file__} has changed since Python imported it, so a bot may play with the "
            "old code; reload it, restart Python, or name the bot as file.py:name"
        )
    for function in compiled:
        fingerprinter = Fingerprinter()
        fingerprinter.add([function])
        now = fingerprinter.fingerprint
        if _compiled_with.setdefault(function, now) != now:
            logger.warning(
                f"a global that {function.__name__} uses has changed, but Numba keeps the value "
                "that it compiled with; define the function again"
            )


def warn_of_old_data(name: str, code: UserCode, opened: Collection[str]) -> None:
    """Warn of each data file that has changed since an object last played, and that it left unread.

    `opened` holds the files that it read in the run that has just ended.
    """
    texts = (source.data for source in code.sources.values())
    words = code.words.union(*(mentions(text).words for text in texts))
    seen = _data_seen.setdefault(code.fingerprint, {})
    for file in sorted({*seen, *opened, *files_named(words, code.folders, deep=False)}):
        if file.endswith((".py", ".toml")):
            continue
        now = file_digest(file)
        if file in opened:
            seen[file] = now
        elif seen.setdefault(file, now) != now and now:
            logger.warning(
                f"{file} has changed since {name} last played, but it is the same object and did "
                "not read the file again, so it may hold the old data; reload it, make it anew, "
                f"or name the {code.role} as file.py:name"
            )
