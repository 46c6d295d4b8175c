"""Running an experiment into a results folder, and resuming it."""

import contextlib
import logging
import os
import time
from importlib import metadata
from pathlib import Path
from typing import Any

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import notify
from gofish_lab.base.text import listed
from gofish_lab.experiment import formats, writing
from gofish_lab.experiment.earlier import FORCE, Work, built_in_work, earlier_work
from gofish_lab.experiment.formats import DamagedError
from gofish_lab.experiment.game_rows import game_rows
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.runner import Progress, changed_cells, play_study
from gofish_lab.experiment.store import (
    UNFINISHED,
    Stored,
    files_key,
    read_game_rows,
    read_results,
)
from gofish_lab.experiment.study import Study
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.reads import WRITTEN
from gofish_lab.tournament.games import arena
from gofish_lab.tournament.witness import Witness
from gofish_lab.tournament.workers import WorkerOptions, Workers, hire

SAVE_SECONDS = 2.0

_LOOKS = (
    "this adds deals to a finished run. Repeated looks inflate errors: if you extend until an "
    "interval excludes a value, it does so wrongly about 20% of the time after five doublings, not "
    "5%. A [stop] table gives intervals that hold however often you look."
)
_log = logging.getLogger("gofish_lab")


def run_into(
    out: Path, experiment: Experiment, options: WorkerOptions, *, force: bool, told: Progress
) -> Stored:
    """Bring `out/<name>` up to date with an experiment, playing only what is missing."""
    folder, plan = out / experiment.config.name, experiment.plan
    with writing.locked(folder):
        work = built_in_work(folder, plan) if force else earlier_work(folder, plan)
        manifest, has_forced = _manifest(experiment, folder), False
        try:
            with hire(plan.roster.game, plan.roster.bots, options) as workers:
                _verify(folder, plan, work, workers, force)
                if _is_current(folder, work.manifest, manifest):
                    _log.info(f"{folder} is up to date.")
                else:
                    manifest |= _going_on(folder, plan.study, work)
                    has_forced = force
                    _play(writing.Draft(folder), experiment, manifest, workers, work, told)
        except KeyboardInterrupt:
            notify(
                f"Stopped. The work so far is saved in {folder}, and the same command "
                f"continues it{', without --force' * has_forced}."
            )
            raise
        stored = read_results(folder)
        writing.write_summary(stored)
        return stored


def _verify(folder: Path, plan: Plan, work: Work, workers: Workers, force: bool) -> None:
    """Replay the first stored deals of each cell, for what a fingerprint cannot see."""
    witness, played = workers.witness, work.played & plan.roster.bots.keys()
    for suspects in work.manifest.get("unseeded", ()):
        if played.issuperset(suspects):
            witness.note_unseeded(tuple(suspects))
    seeded = (cell for cell in plan.study.cells if not witness.is_unseeded(cell))
    for cell in changed_cells(seeded, workers, work.sums):
        if not force:
            raise UsageError(
                f"{folder} holds games of {' and '.join(cell.bots)} that now come out "
                f"differently: a bot has changed, or is not deterministic. {FORCE}"
            )
        del work.sums[cell.key]
    for name in sorted(played):
        if code := plan.roster.bots[name].code:
            _verify_data(folder, name, code, work, witness.reads[name])


def _verify_data(
    folder: Path, name: str, code: UserCode, work: Work, reads: dict[str, str]
) -> None:
    """Refuse a bot that has turned to another file, and warn of data that cannot be checked."""
    if code.spec and (was := work.files.get(files_key(name, code.fingerprint))):
        known = {WRITTEN, *was.values()}
        for file, digest in reads.items():
            if file not in was and digest not in known:
                raise UsageError(
                    f"{folder} holds other results: the files of {name} have changed (it now "
                    f"reads {file.removeprefix('./')}). {FORCE}"
                )
    if code.opaque:
        _log.warning(
            f"the data in the {listed(sorted(code.opaque))} of {name} cannot be fingerprinted, "
            "so its stored results are kept; use force if that data has changed"
        )


def _manifest(experiment: Experiment, folder: Path) -> dict[str, Any]:
    """The manifest of a run about to start."""
    roster = experiment.plan.roster
    try:
        config_folder = Path(os.path.relpath(roster.base.resolve(), folder.resolve()))
    except ValueError:  # They are on different drives.
        config_folder = roster.base.resolve()
    return {
        "config": experiment.resolved(),
        "config_folder": config_folder.as_posix(),
        "engine_version": arena(roster.game).ENGINE_VERSION,
        "packages": {name: metadata.version(name) for name in ("gofish-lab", "numpy", "numba")},
        "fingerprints": {n: bot.fingerprint for n, bot in roster.bots.items() if bot.fingerprint},
        "study": formats.study_to_json(experiment.plan.study),
    }


def _going_on(folder: Path, study: Study, work: Work) -> dict[str, Any]:
    """Say what a run goes on from, and return the manifest's record of earlier finishes."""
    ends = [min(work.sums[c.key].end, study.deals) for c in study.cells if c.key in work.sums]
    if not (ends and work.manifest):
        return {}
    if work.is_resumed:
        notify(f"Resuming {folder}, where {sum(ends):,} deals of these cells are stored.")
    looks, finished = work.manifest.get("extended_from", []), writing.finished_manifest(folder)
    if finished and not study.is_sequential and study.deals > (was := finished["study"]["deals"]):
        if not looks:
            _log.warning(_LOOKS)
        looks = sorted({*looks, was})
    return {"extended_from": looks} if looks else {}


def _is_current(folder: Path, old: dict[str, Any], new: dict[str, Any]) -> bool:
    if any(old.get(key) != new[key] for key in ("config", "study")) or not old["finished"]:
        return False
    try:
        read_results(folder)
        if old["config"]["per_game"]:
            read_game_rows(folder, old)
    except DamagedError as error:
        _log.warning(f"{error}, so it will be made again")
        return False
    except UsageError:
        return False
    return not (folder / UNFINISHED).exists()


def _findings(plan: Plan, work: Work, witness: Witness) -> dict[str, Any]:
    """For the manifest: the files that bots read in the stored games, and who is unseeded."""
    cells = (c for c in plan.study.cells if c.key in work.sums and work.sums[c.key].end)
    played, files = {name for cell in cells for name in cell.bots}, dict(work.files)
    for name in played & witness.reads.keys():
        key = files_key(name, plan.roster.bots[name].fingerprint)
        files[key] = dict(sorted((files.get(key, {}) | witness.reads[name]).items()))
    unseeded = sorted(names for names in witness.unseeded if played.issuperset(names))
    found = {"files": dict(sorted(files.items())), "unseeded": unseeded}
    return {key: value for key, value in found.items() if value}


def _play(
    draft: writing.Draft,
    experiment: Experiment,
    manifest: dict[str, Any],
    workers: Workers,
    work: Work,
    told: Progress,
) -> None:
    study, due = experiment.plan.study, time.monotonic() + SAVE_SECONDS

    def described() -> dict[str, Any]:
        return manifest | _findings(experiment.plan, work, workers.witness)

    def on_chunk(done: int, total: int) -> None:
        nonlocal due
        told(done, total)
        if (started := time.monotonic()) >= due:
            draft.save(described(), work.sums)
            due = time.monotonic() + max(SAVE_SECONDS, 30 * (time.monotonic() - started))

    draft.begin(described(), work.sums)
    try:
        evidence = play_study(study, workers, work.sums, on_chunk)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.save(described(), work.sums)
        raise
    draft.save(described(), work.sums)
    deals = [min(n, experiment.per_game) for n in evidence.cell_deals]
    games = game_rows(study, deals, workers) if experiment.per_game else None
    draft.finish(described(), evidence, games)
