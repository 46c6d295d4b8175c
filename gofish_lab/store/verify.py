"""Checking stored work against the bots and measures as they are now."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger, notify
from gofish_lab.base.text import listed
from gofish_lab.experiment.calls import kept_games
from gofish_lab.experiment.changes import are_of_other_bots, changed_sums
from gofish_lab.experiment.plan import Plan
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.reads import WRITTEN
from gofish_lab.store.earlier import EarlierWork
from gofish_lab.store.guards import FORCE, refuse_if
from gofish_lab.store.manifest import files_key
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import is_of_cell, is_of_measure
from gofish_lab.tournament.monitor import Monitor
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.workers import Workers


def verify_work(folder: Path, plan: Plan, work: EarlierWork, workers: Workers, force: bool) -> None:
    """Replay the first stored deals of each cell, for what a fingerprint cannot see."""
    monitor, played = workers.monitor, work.played & plan.roster.bots.keys()
    for suspects in work.manifest.unseeded if work.manifest else ():
        if played.issuperset(suspects):
            monitor.note_unseeded(suspects)
    _check_kept_games(folder, plan, work)
    changed = changed_sums(plan.study.cells, workers, work.sums, plan.study.measures)
    for cell in plan.study.cells:
        if cell.key in changed:
            if not force:
                raise _refusal(folder, cell, monitor)
            del work.sums[cell.key]
    _drop_changed_measures(plan, work, changed)
    monitor.warn_of_unseen_changes(cell for cell in plan.study.cells if cell.key in work.sums)
    for name in sorted(played):
        if code := plan.roster.bots[name].code:
            _verify_data(folder, name, code, work, monitor.reads[name])


def _check_kept_games(folder: Path, plan: Plan, work: EarlierWork) -> None:
    """Refuse sums of a costly bot's games that are no longer kept, which would be played anew."""
    for cell in plan.study.cells:
        deals = range(work.sums[cell.key].end if cell.key in work.sums else 0)
        for _, kept in kept_games(cell, plan.roster):
            if not kept.read().keys() >= {*deals}:
                raise UsageError(
                    f"{folder} counts games of {listed(dict.fromkeys(cell.bots))} that are no "
                    "longer kept, or that were played with other files. Use --force to play "
                    "those again, or give this run another name or folder."
                )


def _drop_changed_measures(plan: Plan, work: EarlierWork, changed: set[str]) -> None:
    """Forget the sums of each measure whose code, data or values have changed."""
    measures = plan.roster.measures
    wanted = {measure.key for measure in measures.values()}
    for old in work.manifest.study.measures if work.manifest else ():
        if old.name in measures and old.key not in wanted and work.drop_measure(old.key):
            notify(f"Measure {old.name} has changed, so the games are played again for it.")
    for name, measure in measures.items():
        has_other_values = any(is_of_measure(key, measure.key) for key in changed)
        has_other_data = measure.code.changed_files(work.files.get(measure.key, {}))
        if (has_other_values or has_other_data) and work.drop_measure(measure.key):
            notify(f"Measure {name} has changed, so the games are played again for it.")
        elif any(is_of_measure(key, measure.key) for key in work.sums):
            _warn_of_opaque_data(name, measure.code)


def drop_unlike_deals(
    folder: Path, plan: Plan, stored: Mapping[str, Sums], sums: dict[str, Sums], monitor: Monitor
) -> UsageError | None:
    """Take out of `sums` an unseeded bot's new deals, if they plainly differ from those `stored`.

    Return the refusal to raise, once the other cells' deals have been saved.
    """
    refusal = None
    for cell in plan.study.cells:
        before = stored.get(cell.key)
        if before is None or not monitor.is_unseeded(cell):
            continue
        if are_of_other_bots(before, sums[cell.key].after(before.end)):
            for key in filter(partial(is_of_cell, cell), sums):
                sums[key] = stored.get(key) or sums[key].head(0)
            refusal = _refusal(folder, cell, monitor)
    return refusal


def _refusal(folder: Path, cell: Cell, monitor: Monitor) -> UsageError:
    """Return the error for a cell whose stored games are unlike those that its bots now play."""
    if monitor.is_unseeded(cell):
        why = "plainly differ from new ones, by more than chance: a bot has changed"
    else:
        why = "now come out differently: a bot has changed, or is not deterministic"
    return UsageError(f"{folder} holds games of {' and '.join(cell.bots)} that {why}. {FORCE}")


def _verify_data(
    folder: Path, name: str, code: UserCode, work: EarlierWork, reads: dict[str, str]
) -> None:
    """Refuse a bot that has turned to another file, and warn of data that cannot be checked."""
    if code.spec and (was := work.files.get(files_key(name, code.fingerprint))):
        known = {WRITTEN, *was.values()}
        for file, digest in reads.items():
            if file not in was and digest not in known:
                why = f"the files of {name} have changed (it now reads {file.removeprefix('./')})"
                refuse_if([why], folder, "other results")
    _warn_of_opaque_data(name, code)


def _warn_of_opaque_data(name: str, code: UserCode) -> None:
    if code.opaque:
        logger.warning(
            f"the data in the {listed(sorted(code.opaque))} of {name} cannot be fingerprinted, "
            "so its stored results are kept; use force if that data has changed"
        )
