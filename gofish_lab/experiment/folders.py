"""Folders in a pool, each of which enters its Python files."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger, notify
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.registry import installed
from gofish_lab.experiment.roster import Roster

_MOST_NAMED = 10


def files_in(given: object, roster: Roster) -> list[str]:
    """Return the Python files of the folder that an item of a pool names, or none if it is a bot.

    Hidden and private files are left out.
    """
    if not (folder := _folder(given, roster)):
        return []
    paths = _contents(folder, roster)
    files = [Path(folder, path.name).as_posix() for path in paths if _is_python(path)]
    if not files:
        raise UsageError(f"the folder {folder} has no Python files to enter")
    return files


def tell_what_is_not_entered(given: object, roster: Roster) -> None:
    """Name all else in the folder that an item of a pool names, as it may be someone's entry."""
    if folder := _folder(given, roster):
        others = [path.name for path in _contents(folder, roster) if not _is_python(path)]
        others = [name for name in others if name != defaults.KEPT_GAMES]
        if len(others) > _MOST_NAMED + 1:
            others[_MOST_NAMED:] = [f"{len(others) - _MOST_NAMED:,} others"]
        if others:
            notify(f"Only the .py files in {folder} are entered, and not {listed(others, 'or')}.")


def names_of(files: Iterable[str], roster: Roster) -> dict[str, str]:
    """Name each file by its stem, or by its path where the stem is taken."""
    stems = {file: Path(file).stem.strip() for file in files}
    uses = Counter([*stems.values(), *roster.built_in_names, ""])
    return {file: stem if uses[stem] == 1 else file for file, stem in stems.items()}


def warn_of_hidden_modules(files: Iterable[str]) -> None:
    """Warn of each file that its neighbours would import in place of Python's own module."""
    for file in sorted(files):
        if (stem := Path(file).stem) in sys.stdlib_module_names:
            logger.warning(f"{file} may hide Python's module {stem} from the others; rename it")


def _contents(folder: str, roster: Roster) -> list[Path]:
    """Return what a folder holds, in order, apart from hidden and private names."""
    paths = (roster.base / os.path.expanduser(folder)).iterdir()  # noqa: PTH111
    return sorted((path for path in paths if path.name[0] not in "._"), key=lambda path: path.name)


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _folder(given: object, roster: Roster) -> str | None:
    """Return the path of the folder that an item of a pool names. A bot's name is no folder."""
    if not isinstance(given, str | PathLike):
        return None
    text = os.fspath(given).strip()
    if not text or not os.path.isdir(roster.base / os.path.expanduser(text)):  # noqa: PTH111, PTH112
        return None
    if isinstance(given, str) and text.lower() in {*roster.built_in_names, *installed()}:
        return None
    return Path(text).as_posix()
