"""Which of the work in a results folder belongs to the bots that are about to play."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.base.text import listed
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.loading.code import UserCode
from gofish_lab.store.guards import FORCE, changed_bots, changed_settings, refuse_if
from gofish_lab.store.layout import MANIFEST, SUMS, UNFINISHED, DamagedError, results_files
from gofish_lab.store.manifest import Manifest, files_key, read_manifest
from gofish_lab.store.sums_file import read_sums
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import is_of_measure, sums_key
from gofish_lab.tournament.sums import Sums


@dataclass
class EarlierWork:
    """What a folder already holds that a run can go on from."""

    manifest: Manifest | None = None
    sums: dict[str, Sums] = field(default_factory=dict)
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # as in the manifest
    is_resumed: bool = False  # Some of it is from a run that did not finish.

    @property
    def played(self) -> set[str]:
        """The names of the bots that have stored games."""
        cells = self.manifest.study.cells if self.manifest else ()
        return {bot for cell in cells if cell.key in self.sums for bot in cell.bots}

    def drop_measure(self, measure_key: str) -> bool:
        """Forget a measure's sums and files, and say whether it had any sums."""
        keys = [key for key in self.sums if is_of_measure(key, measure_key)]
        for key in keys:
            del self.sums[key]
        self.files.pop(measure_key, None)
        return bool(keys)


def earlier_work(folder: Path, plan: Plan) -> EarlierWork:
    """Return the stored work that a plan can go on from, or refuse results that it contradicts."""
    try:
        later = _read(folder / UNFINISHED)
    except DamagedError:
        later = EarlierWork()
    changed = _changed_bots(later, plan.roster)
    others = _changed_facts(later.manifest, plan) if later.manifest else []
    if later.manifest and not changed and not others:
        with contextlib.suppress(DamagedError):
            read_manifest(folder / MANIFEST)  # This refuses one of a newer format.
        return _rekeyed(later, plan)
    try:
        work = _read(folder)
    except DamagedError as error:
        held = listed([path.relative_to(folder).as_posix() for path in results_files(folder)[-3:]])
        raise UsageError(
            f"{error}, so the files there, such as {held}, may not be gofish-lab's. {FORCE}"
        ) from None
    played = work.played
    reasons = _changed_facts(work.manifest, plan) if work.manifest and work.sums else []
    for name, why in _changed_bots(work, plan.roster).items():
        if name in played or files_key(name, plan.roster.bots[name].fingerprint) in work.files:
            reasons.append(why)
    refuse_if(reasons, folder, "other results")
    if later.sums and others:
        logger.warning(f"the unfinished run in {folder} is discarded: {'; '.join(others)}")
    # An extension that failed on a bot, since mended, may have finished other cells.
    for cell in plan.study.cells:
        if cell.key in later.sums and not changed.keys() & {*cell.bots}:
            work.sums[cell.key], work.is_resumed = later.sums[cell.key], True
            keys = {files_key(name, plan.roster.bots[name].fingerprint) for name in cell.bots}
            work.files |= {key: later.files[key] for key in keys & later.files.keys()}
            _take_measures(cell, plan.study, later, work)
    return _rekeyed(work, plan)


def _take_measures(cell: Cell, study: Study, later: EarlierWork, work: EarlierWork) -> None:
    """Copy a cell's sums of measures from `later` to `work`, where both had the same data."""
    for measure_key in study.measure_keys:
        key = sums_key(cell, measure_key)
        files = later.files.get(measure_key, {})
        if key in later.sums and work.files.setdefault(measure_key, files) == files:
            work.sums[key] = later.sums[key]


def built_in_work(folder: Path, plan: Plan) -> EarlierWork:
    """Return what even `force` keeps: cells that have no outside code, and all their columns."""
    sums: dict[str, Sums] = {}
    for source in folder, folder / UNFINISHED:
        try:
            sums |= read_sums(source / SUMS)
        except DamagedError:
            continue
    bots = plan.roster.bots
    plain = (c.key for c in plan.study.cells if not any(bots[b].fingerprint for b in c.bots))
    return EarlierWork(
        None, {key: sums[key] for key in plain if key in sums and sums[key].has_all_columns}
    )


def _read(folder: Path) -> EarlierWork:
    """Read the work in a folder. If its sums are damaged, warn and leave them out."""
    if not results_files(folder):
        return EarlierWork()
    manifest = read_manifest(folder / MANIFEST)
    try:
        return EarlierWork(
            manifest, read_sums(folder / SUMS), dict(manifest.files), not manifest.finished
        )
    except DamagedError as error:
        if manifest.finished or (folder / SUMS).exists():
            logger.warning(f"{error}, so its games will be played again")
        return EarlierWork(manifest)


def _changed_facts(manifest: Manifest, plan: Plan) -> list[str]:
    """Say how a plan differs from a stored study in what all its cells share."""
    wanted = _facts(plan.study, arena(plan.roster.game).ENGINE_VERSION)
    return changed_settings(_facts(manifest.study, manifest.engine_version), wanted)


def _facts(study: Study, engine_version: int) -> dict[str, object]:
    """Return what all a study's cells share. A pool and matches never continue each other."""
    is_pool = any(cell.mode == "pool" for cell in study.cells)
    return {
        "the game": study.cells[0].game,
        "the study": "the ranking of a pool" if is_pool else "a set of matches",
        "the seed": study.cells[0].seed,
        "the engine version": engine_version,
    }


def _changed_bots(work: EarlierWork, roster: Roster) -> dict[str, str]:
    """Say, by name, how each bot differs from the one that played some stored work."""
    stored = work.manifest.fingerprints if work.manifest else {}
    fingerprints = {name: stored.get(name, bot.fingerprint) for name, bot in roster.bots.items()}
    reads = {name: work.files.get(files_key(name, was), {}) for name, was in fingerprints.items()}
    return changed_bots(fingerprints, reads, roster)


def _has_data(code: UserCode) -> bool:
    """Say whether a bot has data that the first release left out of its fingerprint."""
    read = (code.path_of(name) for name in code.reads if not name.endswith(".py"))
    return code.spec is None or any(file not in code.files for file in read)


def _rekeyed(work: EarlierWork, plan: Plan) -> EarlierWork:
    """Move cells that the first release stored to the keys that they have now."""
    bots, objects = plan.roster.bots, set()
    for cell in plan.study.cells if work.sums else ():
        if cell.key not in work.sums:
            for key in plan.roster.earlier_keys(cell) & work.sums.keys():
                work.sums[cell.key] = work.sums.pop(key)
                objects |= {n for n in cell.bots if (code := bots[n].code) and _has_data(code)}
    if objects:
        logger.warning(
            f"the release that stored these results did not record the data of "
            f"{listed(sorted(objects))}; use force if it has changed since"
        )
    return work
