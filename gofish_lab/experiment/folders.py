"""Folders in a pool, each of which enters its Python files."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.registry import installed
from gofish_lab.experiment.roster import Roster


def files_in(given: object, roster: Roster) -> list[str]:
    """Return the Python files of the folder that an item of a pool names, or none if it is a bot.

    Hidden and private files are left out.
    """
    if not (folder := _folder(given, roster)):
        return []
    paths = (roster.base / os.path.expanduser(folder)).iterdir()  # noqa: PTH111
    names = [path.name for path in paths if path.suffix.lower() == ".py" and path.is_file()]
    files = [Path(folder, name).as_posix() for name in sorted(names) if name[0] not in "._"]
    if not files:
        raise UsageError(f"the folder {folder} has no Python files to enter")
    return files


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
