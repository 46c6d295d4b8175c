"""The stored part of a search: what it is of, and each generation so far."""

import contextlib
import json
from pathlib import Path

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import remove, write_atomic
from gofish_lab.base.text import listed
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.research.tuning.search import Generation, Schedule
from gofish_lab.store.earlier import FORCE
from gofish_lab.store.layout import MANIFEST, DamagedError, checksum, results_files
from gofish_lab.store.manifest import read_manifest
from gofish_lab.store.sealed import read_sealed, sealed

JOURNAL, FORMAT_VERSION = "tuning.json", 1
HISTORY, PICTURE = "history.csv", "history.png"  # copies for people, once it has finished
RESULT = "result"  # the results folder of the final pairing


class SearchSettings(BaseModel):
    """All that decides a search. Each key is named to the user if it differs."""

    game: str
    seed: int
    bot: str
    tables: list[tuple[str, int, str]]  # field, players and rules
    ranges: list[Range]
    games: int
    code: dict[str, str]  # fingerprints, by name


class Journal(BaseModel):
    setup: SearchSettings
    schedule: Schedule
    generations: list[Generation] = []
    files: dict[str, dict[str, str]] = {}  # digests of those that each bot has read
    replaces: str | None = None  # the `result_digest` of what `force` is yet to replace
    has_wide_as_real: bool = False  # Older searches took whole steps through a range of any width.

    @property
    def is_finished(self) -> bool:
        return len(self.generations) == self.schedule.generations

    @property
    def games_each(self) -> int:
        """In one generation."""
        chairs = sum(players for _, players, _ in self.setup.tables)
        return self.schedule.candidates * self.schedule.deals * chairs

    def may_replace_result(self, folder: Path) -> bool:
        """Whether this search began with `force`, over the very result that is still there."""
        return self.replaces is not None and self.replaces == result_digest(folder)

    def save(self, folder: Path) -> None:
        keys = sealed(self.model_dump(mode="json"), FORMAT_VERSION)
        write_atomic(folder / JOURNAL, json.dumps(keys).encode())
        for name in HISTORY, PICTURE:
            remove(folder / name)


def earlier_journal(folder: Path, setup: SearchSettings, roster: Roster) -> Journal | None:
    """The search to go on from. Another is never mixed in or replaced."""
    if not (path := folder / JOURNAL).exists():
        if others := [name for name in (HISTORY, PICTURE) if (folder / name).exists()]:
            raise UsageError(f"{folder} has {listed(others)}, but no {JOURNAL}. {FORCE}")
        return None
    try:
        journal = read_sealed(path, Journal, FORMAT_VERSION)
    except DamagedError as error:
        raise UsageError(f"{error}, or is not gofish-lab's. {FORCE}") from None
    changed = [key for key, value in setup if value != getattr(journal.setup, key)]
    for name, reads in () if changed else journal.files.items():
        if code := roster.bots[name].code:
            changed += code.changed_files(reads)
    if changed:
        raise UsageError(
            f"{folder} holds another search, which differs in {listed(changed)}. {FORCE}"
        )
    return journal


def result_digest(folder: Path) -> str | None:
    """Identify the study in a search's result folder, or return None if it holds none."""
    manifest = folder / RESULT / MANIFEST
    return checksum(manifest.read_bytes()) if manifest.is_file() else None


def check_result(folder: Path, pairing: Study | None) -> None:
    """Refuse a result folder that holds anything but the search's final `pairing`, once known."""
    result = folder / RESULT
    if not results_files(result):
        return
    with contextlib.suppress(DamagedError):
        stored = read_manifest(result / MANIFEST).study
        if pairing and [c.bots for c in stored.cells] == [c.bots for c in pairing.cells]:
            return
    raise UsageError(
        f"{result} is damaged, or is not the result of this search. Move or delete it, choose "
        "another --out, or use --force to replace it and start the search anew."
    )
