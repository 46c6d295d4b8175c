"""Running an experiment into a results folder, and resuming it.

The manifest is written first, so sums never lie there unexplained, and again last, to mark the
run finished. Every file is replaced in one move, so a kill at any moment leaves a usable folder.
"""

import contextlib
import logging
import os
import time
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import filelock

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.experiment import formats
from gofish_lab.experiment.formats import DamagedError
from gofish_lab.experiment.game_rows import game_rows
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.runner import Progress, changed_cells, play_study
from gofish_lab.experiment.store import (
    GAMES,
    MANIFEST,
    SUMMARY,
    SUMS,
    Stored,
    read_game_rows,
    read_results,
)
from gofish_lab.tournament.games import arena
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.workers import Workers, checked_jobs, hire

SAVE_SECONDS = 2.0

_FORCE = "Use --force to replace them, or give this run another name."
_log = logging.getLogger("gofish_lab")


def run_into(
    out: Path,
    experiment: Experiment,
    *,
    jobs: int | None,
    scheduler: Any,
    force: bool,
    told: Progress,
) -> Stored:
    """Bring `out/<name>` up to date with an experiment, playing only what is missing."""
    folder, plan, jobs = out / experiment.config.name, experiment.plan, checked_jobs(jobs)
    with _locked(folder):
        new = _manifest(experiment, folder)
        old, sums = (None, _worth_keeping(folder, plan)) if force else _earlier_work(folder)
        if old and (changes := _contradictions(old, new, sums)):
            raise UsageError(f"{folder} holds other results: {'; '.join(changes)}. {_FORCE}")
        with hire(plan.roster.game, plan.roster.bots, jobs, scheduler) as workers:
            for cell in changed_cells(plan.study.cells, workers, sums):
                if not force:
                    raise UsageError(
                        f"{folder} holds games of {' and '.join(cell.bots)} that now come out "
                        f"differently: a bot has changed, or is not deterministic. {_FORCE}"
                    )
                del sums[cell.key]
            if force:
                _save(folder, sums)
            if old and _is_current(folder, old, new):
                _log.info(f"{folder} is up to date.")
            else:
                _play(folder, experiment, new, workers, sums, told)
        stored = read_results(folder)
        summary, path = csv_text(stored.estimates.rows).encode(), folder / SUMMARY
        if not path.exists() or path.read_bytes().replace(b"\r\n", b"\n") != summary:
            if path.exists():
                _log.warning(f"{path} did not match the stored sums, and was written again")
            write_atomic(path, summary)
        return stored


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise UsageError(f"{folder} cannot be made: a file is in the way") from None
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"another run is writing to {folder}; wait for it or stop it") from None
    with held:
        for scratch in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):  # left by a kill
            scratch.unlink()
        yield


def _earlier_work(folder: Path) -> tuple[dict[str, Any] | None, dict[str, Sums]]:
    if not any((folder / name).exists() for name in (MANIFEST, SUMS, SUMMARY, GAMES)):
        return None, {}
    try:
        manifest = formats.read_manifest(folder / MANIFEST)
    except DamagedError as error:
        raise UsageError(f"{error}. {_FORCE}") from None
    try:
        return manifest, formats.read_sums(folder / SUMS)
    except DamagedError as error:
        if manifest["finished"] or (folder / SUMS).exists():
            _log.warning(f"{error}, so its games will be played again")
        return manifest, {}


def _worth_keeping(folder: Path, plan: Plan) -> dict[str, Sums]:
    """What even `force` need not play again: cells with no code or files from outside."""
    try:
        sums, bots = formats.read_sums(folder / SUMS), plan.roster.bots
    except DamagedError:
        return {}
    plain = (c.key for c in plan.study.cells if not any(bots[b].fingerprint for b in c.bots))
    return {key: sums[key] for key in plain if key in sums}


def _contradictions(old: dict[str, Any], new: dict[str, Any], sums: dict[str, Sums]) -> list[str]:
    facts = [(key, old["config"][key], new["config"][key]) for key in ("game", "seed")]
    facts.append(("engine version", old["engine_version"], new["engine_version"]))
    played = {bot for cell in old["study"]["cells"] if cell["key"] in sums for bot in cell["bots"]}
    return [
        *(
            f"the {what} was {was} and is now {now}"
            for what, was, now in facts
            if sums and was != now
        ),
        *(
            f"the code or files of {name} have changed"
            for name, now in new["fingerprints"].items()
            if name in played and old["fingerprints"].get(name) != now
        ),
    ]


def _manifest(experiment: Experiment, folder: Path) -> dict[str, Any]:
    """The manifest of a run about to start."""
    roster = experiment.plan.roster
    return {
        "config": experiment.resolved(),
        "config_folder": Path(os.path.relpath(roster.base.resolve(), folder.resolve())).as_posix(),
        "engine_version": arena(roster.game).ENGINE_VERSION,
        "packages": {name: metadata.version(name) for name in ("gofish-lab", "numpy", "numba")},
        "fingerprints": {n: bot.fingerprint for n, bot in roster.bots.items() if bot.fingerprint},
        "study": formats.study_to_json(experiment.plan.study),
        "finished": None,
    }


def _is_current(folder: Path, old: dict[str, Any], new: dict[str, Any]) -> bool:
    if any(old[key] != new[key] for key in ("config", "study")):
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
    return True


def _save(folder: Path, sums: dict[str, Sums]) -> None:
    if any(part.end for part in sums.values()):
        write_atomic(folder / SUMS, formats.sums_bytes(sums))
    else:
        (folder / SUMS).unlink(missing_ok=True)


def _play(
    folder: Path,
    experiment: Experiment,
    manifest: dict[str, Any],
    workers: Workers,
    sums: dict[str, Sums],
    told: Progress,
) -> None:
    study, due = experiment.plan.study, time.monotonic() + SAVE_SECONDS

    def on_chunk(done: int, total: int) -> None:
        nonlocal due
        told(done, total)
        if (started := time.monotonic()) >= due:
            _save(folder, sums)
            due = time.monotonic() + max(SAVE_SECONDS, 30 * (time.monotonic() - started))

    write_atomic(folder / MANIFEST, formats.manifest_bytes(manifest))
    for name in (SUMMARY, GAMES):  # Both follow from the sums and the config.
        (folder / name).unlink(missing_ok=True)
    try:
        evidence = play_study(study, workers, sums, on_chunk)
    except BaseException:
        with contextlib.suppress(OSError):
            _save(folder, sums)
        raise
    _save(folder, sums)
    finished: dict[str, Any] = {
        "cell_deals": evidence.cell_deals,
        "pair_deals": evidence.pair_deals,
    }
    if experiment.per_game:
        data = game_rows(study, [min(n, experiment.per_game) for n in evidence.cell_deals], workers)
        write_atomic(folder / GAMES, data)
        finished["games_checksum"] = formats.checksum(data)
    write_atomic(folder / MANIFEST, formats.manifest_bytes(manifest | {"finished": finished}))
