"""The stored part of a search: what it is of, and each generation so far."""

import json
from pathlib import Path

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.text import listed
from gofish_lab.experiment.roster import Roster
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.research.tuning.search import Generation, Schedule
from gofish_lab.store.earlier import FORCE
from gofish_lab.store.layout import DamagedError
from gofish_lab.store.sealed import read_sealed, sealed

JOURNAL, FORMAT_VERSION = "tuning.json", 1
HISTORY, PICTURE = "history.csv", "history.png"  # copies for people, once it has finished
RESULT = "result"  # the results folder of the final pairing


class Setup(BaseModel):
    """All that decides a search. Each key is named to the user if it differs."""

    game: str
    seed: int
    bot: str
    tables: list[tuple[str, int, str]]  # field, players and rules
    ranges: list[Range]
    games: int
    code: dict[str, str]  # fingerprints, by name


class Journal(BaseModel):
    setup: Setup
    schedule: Schedule
    generations: list[Generation] = []
    files: dict[str, dict[str, str]] = {}  # digests of those that each bot has read

    @property
    def games_each(self) -> int:
        """In one generation."""
        chairs = sum(players for _, players, _ in self.setup.tables)
        return self.schedule.candidates * self.schedule.deals * chairs

    def save(self, folder: Path) -> None:
        for name in HISTORY, PICTURE:
            (folder / name).unlink(missing_ok=True)
        keys = sealed(self.model_dump(mode="json"), FORMAT_VERSION)
        write_atomic(folder / JOURNAL, json.dumps(keys).encode())


def earlier_journal(folder: Path, setup: Setup, roster: Roster) -> Journal | None:
    """The search to go on from. Another is never mixed in or replaced."""
    if not (path := folder / JOURNAL).exists():
        return None
    try:
        journal = read_sealed(path, Journal, FORMAT_VERSION)
    except DamagedError as error:
        raise UsageError(f"{error}. {FORCE}") from None
    changed = [key for key, value in setup if value != getattr(journal.setup, key)]
    for name, reads in () if changed else journal.files.items():
        if code := roster.bots[name].code:
            changed += code.changed_files(reads)
    if changed:
        raise UsageError(
            f"{folder} holds another search, which differs in {listed(changed)}. {FORCE}"
        )
    return journal
