"""The stored part of a search: what it is of, and each generation so far."""

import contextlib
import json
import re
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import remove, write_atomic
from gofish_lab.base.progress import logger
from gofish_lab.base.text import listed
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.research.tuning.ranges import Choice, Option, Range, Searched, abridged
from gofish_lab.research.tuning.search import Generation, Schedule, Values
from gofish_lab.store.guards import FORCE, Reads, changed_bots, changed_settings, refuse_if
from gofish_lab.store.layout import MANIFEST, REPORT, DamagedError, checksum, results_files
from gofish_lab.store.manifest import read_manifest
from gofish_lab.store.reading import Stored, open_results
from gofish_lab.store.report_files import remove_report
from gofish_lab.store.sealed import read_sealed, sealed

JOURNAL = "tuning.json"
FORMAT_VERSION = 2  # It added choices. A search without any is still written as version 1.
HISTORY, PICTURE = "history.csv", "history.png"  # copies for people, once it has finished
RESULT = "result"  # the results folder of the final pairing


class SearchSettings(BaseModel):
    """All that decides a search. Each key is named to the user if it differs."""

    game: str
    seed: int
    bot: str
    tables: list[tuple[str, int, str]]  # field, players and rules
    ranges: list[Searched]
    games: int
    code: dict[str, str]  # fingerprints, by name

    @classmethod
    def of(cls, plan: Plan, ranges: list[Searched], games: int) -> "SearchSettings":
        """Return the settings of a search for the first bot of a plan's cells."""
        cells, bots = plan.study.cells, plan.roster.bots
        return cls(
            game=plan.roster.game,
            seed=cells[0].seed,
            bot=cells[0].bots[0],
            tables=[(cell.field(0), cell.players, cell.rules) for cell in cells],
            ranges=ranges,
            games=games,
            code={name: bot.fingerprint for name, bot in bots.items() if bot.fingerprint},
        )


class Journal(BaseModel):
    """A search as it is stored: its settings, its budget, and each generation played so far."""

    setup: SearchSettings
    schedule: Schedule
    generations: list[Generation] = []
    files: Reads = {}
    replaces: str | None = None  # the `result_digest` of what `force` is yet to replace
    has_wide_as_real: bool = False  # Older searches took whole steps through a range of any width.

    @property
    def is_finished(self) -> bool:
        return len(self.generations) == self.schedule.generations

    @property
    def games_each(self) -> int:
        """The games of one generation."""
        chairs = sum(players for _, players, _ in self.setup.tables)
        return self.schedule.candidates * self.schedule.deals * chairs

    @property
    def games_played(self) -> int:
        return len(self.generations) * self.games_each

    @property
    def centre(self) -> Values:
        """The centre of the search after its latest generation, which is its best guess."""
        return self.generations[-1].centre

    @property
    def numbers(self) -> list[Range]:
        """The ranges that are not choices."""
        return [each for each in self.setup.ranges if isinstance(each, Range)]

    @property
    def has_choices(self) -> bool:
        return any(isinstance(each, Choice) for each in self.setup.ranges)

    @property
    def on_bounds(self) -> list[str]:
        """The parameters whose centre is on or near an end of its range."""
        return [r.name for r in self.numbers if r.is_on_bound(self.centre[r.name])]

    def history_rows(self) -> list[dict[str, Any]]:
        """Return each generation's games so far, mean strength and centre."""
        rows = []
        for number, generation in enumerate(self.generations, 1):
            games, strength = number * self.games_each, fmean(generation.strengths)
            row = {"generation": number, "games": games, "strength": strength}
            centre = generation.centre.items()
            rows.append(row | {f"bot_{k}" if k in row else k: value for k, value in centre})
        return rows

    def doubts(self) -> list[str]:
        """Say if the search lost its way, found no differences, or ended on a bound."""
        doubts = [
            f"{name} was never played as {abridged(options)}; more games would try them all"
            for name, options in self._unplayed_options().items()
        ]
        wide = [r.name for r in self.numbers if r.is_whole and not r.step]
        if wide and not self.has_wide_as_real:
            doubts.append(
                "an earlier release began this search, and lost its way in a range as wide as that "
                f"of {listed(wide, 'or')}, so it may be far from the best; --force searches anew"
            )
        if all(len(set(generation.strengths)) == 1 for generation in self.generations):
            return [
                *doubts,
                "all candidates had the same results, so these parameters may do nothing",
            ]
        return doubts + [
            f"{r.name} ended at {self.centre[r.name]}, on or near a bound of {r}; "
            "a wider range may do better"
            for r in self.numbers
            if r.name in self.on_bounds
        ]

    def _unplayed_options(self) -> dict[str, list[Option]]:
        """Return the options that no candidate had, for each choice that has any."""
        points = [point for generation in self.generations for point in generation.points]
        found = {}
        for column, searched in enumerate(self.setup.ranges):
            if isinstance(searched, Choice):
                played = {searched.value_at(point[column]) for point in points}
                if unplayed := [option for option in searched.options if option not in played]:
                    found[searched.name] = unplayed
        return found

    def may_replace_result(self, folder: Path) -> bool:
        """Say whether this search began with `force`, over the very result that is still there."""
        return self.replaces is not None and self.replaces == result_digest(folder)

    def save(self, folder: Path) -> None:
        """Write the journal, and delete its history's copies and its report, now out of date."""
        version = FORMAT_VERSION if self.has_choices else 1
        keys = sealed(self.model_dump(mode="json"), version)
        write_atomic(folder / JOURNAL, json.dumps(keys).encode())
        for name in HISTORY, PICTURE:
            remove(folder / name)
        remove_report(folder / REPORT, is_own=False)


def open_search(folder: Path, unfinished: bool) -> tuple[Journal, Stored]:
    """Open a stored search, and the pairing that measured its result."""
    journal = read_sealed(folder / JOURNAL, Journal, FORMAT_VERSION)
    is_measured = (folder / RESULT / MANIFEST).is_file() and not journal.may_replace_result(folder)
    if not (journal.is_finished and is_measured):
        raise UsageError(
            f"the search in {folder} is unfinished, and has no result to report yet; "
            "run the same tune command again to finish it"
        )
    pairing = open_results(folder / RESULT, unfinished)
    if not _is_pairing_of(journal, pairing):
        raise UsageError(f"{folder / RESULT} does not hold the result of the search in {folder}")
    return journal, pairing


def search_behind(pairing: Stored) -> Journal | None:
    """Return the search whose final pairing these stored results are, if they are one."""
    folder = pairing.folder.resolve()
    if pairing.report is None or folder.name != RESULT or not (folder.parent / JOURNAL).is_file():
        return None
    try:
        journal = read_sealed(folder.parent / JOURNAL, Journal, FORMAT_VERSION)
    except UsageError as error:
        logger.warning(f"{error}, so this report says nothing of the search")
        return None
    is_current = journal.is_finished and not journal.may_replace_result(folder.parent)
    return journal if is_current and _is_pairing_of(journal, pairing) else None


def _is_pairing_of(journal: Journal, pairing: Stored) -> bool:
    """Say whether some results compare one bot with the one that a search began with."""
    rows = pairing.estimates.comparisons
    baseline = pairing.manifest.config.baseline or ""
    is_same_start = _by_value(baseline) == _by_value(journal.setup.bot)
    return is_same_start and len({row.bot for row in rows}) == 1


def resumed(folder: Path, new: Journal, roster: Roster) -> Journal:
    """Return the same search as a folder holds it, or else `new`. Refuse any other work there."""
    journal = new
    if (folder / JOURNAL).exists():
        try:
            journal = read_sealed(folder / JOURNAL, Journal, FORMAT_VERSION)
        except DamagedError as error:
            raise UsageError(f"{error}, or is not gofish-lab's. {FORCE}") from None
        _respell(journal, new.setup.bot)
        wanted = {name: value for name, value in new.setup if name != "code"}
        reasons = changed_settings(dict(journal.setup), wanted)
        reasons += changed_bots(journal.setup.code, journal.files, roster).values()
        refuse_if(reasons, folder, "another search")
    elif others := [name for name in (HISTORY, PICTURE) if (folder / name).exists()]:
        raise UsageError(f"{folder} has {listed(others)}, but no {JOURNAL}. {FORCE}")
    if not (journal.is_finished or journal.may_replace_result(folder)):
        check_result(folder, None)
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
        if pairing and _bots_of(stored) == _bots_of(pairing):
            return
    raise UsageError(
        f"{result} is damaged, or is not the result of this search. Move or delete it, choose "
        "another --out, or use --force to replace it and start the search anew."
    )


def _respell(journal: Journal, name: str) -> None:
    """Give a stored search's bot this name, if the stored one is another spelling of it."""
    if _by_value(stored := journal.setup.bot) == _by_value(name):
        journal.setup.bot = name
        if stored in journal.setup.code:
            journal.setup.code[name] = journal.setup.code.pop(stored)
            journal.files[name] = journal.files.pop(stored, {})


def _bots_of(study: Study) -> list[object]:
    return [_by_value(bot) for cell in study.cells for bot in cell.bots]


def _by_value(name: str) -> object:
    """Return a bot's name without the ways in which earlier releases spelt a tuned one otherwise.

    They put a limit's keywords in any order, wrote 5.0 for 5, and gave some values new brackets.
    """
    name = re.sub(r"\)\((?=\w+=-?\d)", ", ", name)
    if limit := re.fullmatch(r"(limit\(bot=.*?)((?:, \w+=[\w.+-]+)+)\)", name):
        return limit[1], {keyword.removesuffix(".0") for keyword in limit[2].split(", ")}
    return name
