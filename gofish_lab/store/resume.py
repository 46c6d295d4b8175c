"""Running an experiment into a results folder, and resuming it."""

import contextlib
import os
import time
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from gofish_lab import __version__
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import OnProgress, logger, notify
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.config import Config
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.runner import play_study
from gofish_lab.experiment.study import Study
from gofish_lab.stats.decisions import tightest_at
from gofish_lab.store import writing
from gofish_lab.store.earlier import EarlierWork, built_in_work, earlier_work
from gofish_lab.store.game_rows import game_rows
from gofish_lab.store.kept_copies import copy_kept_games, restore_kept_games
from gofish_lab.store.layout import UNFINISHED, DamagedError
from gofish_lab.store.manifest import Manifest, ResolvedConfig, files_key
from gofish_lab.store.reading import Stored, estimates_for, read_game_rows, read_results
from gofish_lab.store.verify import drop_unlike_deals, verify_work
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.measure_sums import sums_key
from gofish_lab.tournament.monitor import Monitor
from gofish_lab.tournament.workers import Workers

SAVE_SECONDS = 2.0

_LOOKS = (
    "this adds deals to a finished run. Repeated looks inflate errors: if you extend until an "
    "interval excludes a value, it does so wrongly about 20% of the time after five doublings, not "
    "5%. A [stop] table gives intervals that hold however often you look."
)

_UNLIKE_SEQUENCES = 4  # times the other's size. A smaller gap costs few deals.


def run_into(
    folder: Path | None,
    experiment: Experiment,
    options: WorkerOptions,
    on_progress: OnProgress,
    force: bool = False,
) -> Stored:
    """Bring a folder up to date with an experiment, playing only what is missing.

    With no folder, it plays the whole experiment and keeps the results in memory.
    """
    if folder is None:
        return _run_unstored(experiment, options, on_progress)
    plan = experiment.plan
    with writing.locked(folder):
        work = built_in_work(folder, plan) if force else earlier_work(folder, plan)
        experiment = _with_stored_sequence(folder, experiment, work)
        plan = experiment.plan
        manifest = _manifest(experiment, folder)
        has_forced = False
        restore_kept_games(folder, plan)
        try:
            with plan.open_workers(options) as workers:
                verify_work(folder, plan, work, workers, force)
                if (
                    work.manifest
                    and _is_current(folder, work.manifest, manifest)
                    and _has_measures(work, plan.study)
                ):
                    if work.manifest.study.names != plan.study.names:
                        writing.rename_bots(folder, work.manifest, plan.study)
                    logger.info(f"{folder} is up to date.")
                else:
                    manifest = _resumed(folder, manifest, work)
                    has_forced = force
                    _play(folder, experiment, manifest, workers, work, on_progress)
        except KeyboardInterrupt as error:
            has_saved = any(sums.end for sums in work.sums.values())
            writing.notify_of_stop(folder, has_forced, has_saved=has_saved)
            for note in getattr(error, "__notes__", ()):  # on a costly bot's games
                notify(note)
            raise
        stored = read_results(folder)
        writing.write_summary(stored)
        return stored


def _with_stored_sequence(folder: Path, experiment: Experiment, work: EarlierWork) -> Experiment:
    """Give an experiment the confidence sequence that its stored games were first looked at with.

    Only one and the same sequence holds at every look, however the run is extended.
    """
    plan = experiment.plan
    has_games = any(cell.key in work.sums for cell in plan.study.cells)
    if not (has_games and work.manifest and plan.study.is_sequential):
        return experiment
    mixing = work.manifest.study.sequence or plan.study.mixing
    if max(mixing, plan.study.mixing) > _UNLIKE_SEQUENCES * min(mixing, plan.study.mixing):
        notify(
            f"{folder} keeps the confidence sequence of its first run, which suits about "
            f"{tightest_at(mixing):,} deals. This run may need fewer deals with --force, which "
            f"chooses one that suits about {tightest_at(plan.study.mixing):,}."
        )
    return replace(experiment, plan=replace(plan, study=replace(plan.study, mixing=mixing)))


def _run_unstored(
    experiment: Experiment, options: WorkerOptions, on_progress: OnProgress
) -> Stored:
    """Play a whole experiment, and return its results without storing them."""
    plan, manifest = experiment.plan, _manifest(experiment, Path())
    with plan.open_workers(options) as workers:
        evidence = play_study(plan.study, workers, {}, on_progress)
    manifest = _with_findings(manifest, plan, EarlierWork(sums=evidence.sums), workers.monitor)
    found = estimates_for(manifest, plan.study, evidence)
    return Stored(Path(), manifest, plan.study, evidence.sums, found, None)


def manifest_of(name: str, plan: Plan, found: Estimates) -> Manifest:
    """Return a manifest for a plan that was played outside any results folder."""
    config = Config.model_construct(name=name, game=plan.roster.game)
    manifest = _manifest(Experiment(config, plan, per_game=0), Path())
    seated = {bot for cell in plan.study.cells for bot in cell.bots}
    fingerprints = {bot: code for bot, code in manifest.fingerprints.items() if bot in seated}
    return manifest.model_copy(update={"fingerprints": fingerprints, "unseeded": [*found.unseeded]})


def _manifest(experiment: Experiment, folder: Path) -> Manifest:
    """Return the manifest of a run that is about to start."""
    roster = experiment.plan.roster
    try:
        config_folder = Path(os.path.relpath(roster.base.resolve(), folder.resolve()))
    except ValueError:  # They are on different drives.
        config_folder = roster.base.resolve()
    return Manifest(
        config=ResolvedConfig.of(experiment),
        config_folder=config_folder.as_posix(),
        engine_version=arena(roster.game).ENGINE_VERSION,
        packages={"gofish-lab": __version__} | {n: metadata.version(n) for n in ("numpy", "numba")},
        fingerprints={n: bot.fingerprint for n, bot in roster.bots.items() if bot.fingerprint},
        study=experiment.plan.study,
        finished=None,
    )


def _resumed(folder: Path, manifest: Manifest, work: EarlierWork) -> Manifest:
    """Say what a run goes on from, and add its earlier finishes to the manifest."""
    study = manifest.study
    ends = [min(work.sums[c.key].end, study.deals) for c in study.cells if c.key in work.sums]
    if not (ends and work.manifest):
        return manifest
    if work.is_resumed:
        notify(f"Resuming {folder}, where {sum(ends):,} deals of these cells are stored.")
    looks, finished = work.manifest.extended_from, writing.finished_manifest(folder)
    if finished and not study.is_sequential and study.deals > finished.study.deals:
        if not looks:
            logger.warning(_LOOKS)
        looks = sorted({*looks, finished.study.deals})
    return manifest.model_copy(update={"extended_from": looks})


def _is_current(folder: Path, old: Manifest, new: Manifest) -> bool:
    """Say whether nothing is left to play. Display names may differ."""
    renamed = replace(old.study, names=new.study.names)
    if not (old.finished and (old.config, renamed) == (new.config, new.study)):
        return False
    try:
        read_results(folder)
        if old.config.per_game:
            read_game_rows(folder, old)
    except DamagedError as error:
        logger.warning(f"{error}, so it will be made again")
        return False
    except UsageError:
        return False
    return not (folder / UNFINISHED).exists()


def _has_measures(work: EarlierWork, study: Study) -> bool:
    """Say whether the stored work still has sums for each measure in each cell."""
    return all(sums_key(c, key) in work.sums for c in study.cells for key in study.measure_keys)


def _with_findings(manifest: Manifest, plan: Plan, work: EarlierWork, monitor: Monitor) -> Manifest:
    """Add the files that bots and measures read in the stored games, and who is unseeded."""
    cells = (c for c in plan.study.cells if c.key in work.sums and work.sums[c.key].end)
    played, files = {name for cell in cells for name in cell.bots}, dict(work.files)
    for name in played & monitor.reads.keys():
        key = files_key(name, plan.roster.bots[name].fingerprint)
        files[key] = dict(sorted((files.get(key, {}) | monitor.reads[name]).items()))
    for key in (measure.key for measure in plan.study.measures):
        if reads := files.get(key, {}) | monitor.reads[key]:
            files[key] = dict(sorted(reads.items()))
    unseeded = sorted(names for names in monitor.unseeded if played.issuperset(names))
    return manifest.model_copy(update={"files": dict(sorted(files.items())), "unseeded": unseeded})


def _play(
    folder: Path,
    experiment: Experiment,
    manifest: Manifest,
    workers: Workers,
    work: EarlierWork,
    on_progress: OnProgress,
) -> None:
    """Play what the stored work lacks, saving as it goes."""
    study, due = experiment.plan.study, time.monotonic() + SAVE_SECONDS
    draft = writing.Draft(folder)
    stored = dict(work.sums)

    def described() -> Manifest:
        return _with_findings(manifest, experiment.plan, work, workers.monitor)

    def save() -> None:
        """Store the games so far, unless they show that an unseeded bot has changed."""
        refusal = drop_unlike_deals(folder, experiment.plan, stored, work.sums, workers.monitor)
        copy_kept_games(folder, experiment.plan)
        draft.save(described(), work.sums)
        if refusal:
            raise refusal

    def on_chunk(done: int, total: int) -> None:
        """Report progress, and save if that is due."""
        nonlocal due
        on_progress(done, total)
        if (started := time.monotonic()) >= due:
            save()
            due = time.monotonic() + max(SAVE_SECONDS, 30 * (time.monotonic() - started))

    draft.begin(described(), work.sums)
    try:
        evidence = play_study(study, workers, work.sums, on_chunk)
    except BaseException:
        with contextlib.suppress(OSError, UsageError):  # The first error is the one to tell.
            save()
        raise
    save()
    deals = [min(n, experiment.per_game) for n in evidence.cell_deals]
    games = game_rows(study, deals, workers) if experiment.per_game else None
    draft.finish(described(), evidence, games)
