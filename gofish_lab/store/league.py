"""Running a pool that drops its faulty entrants, and starts again without each."""

from pathlib import Path

from gofish_lab.base.errors import BotError, culprit_of
from gofish_lab.base.progress import OnProgress, logger
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.entrants import drop, drops_faults
from gofish_lab.experiment.resolve import Experiment, replanned
from gofish_lab.store.reading import Stored
from gofish_lab.store.resume import run_into
from gofish_lab.tournament.local import end_idle_workers
from gofish_lab.tournament.processes import WorkerDiedError


def run_dropping(
    folder: Path | None,
    experiment: Experiment,
    options: WorkerOptions,
    on_progress: OnProgress,
    force: bool,
) -> Stored:
    """Run an experiment as `run_into` does, and drop faulty entrants if its config says to.

    A pool's tables depend on who is in it, so no game counts that was played before a drop.
    """
    if not drops_faults(experiment.config.on_fault):
        return run_into(folder, experiment, options, on_progress, force)
    roster = experiment.plan.roster
    timed = options | WorkerOptions(timeout=roster.timeout)  # So no entrant plays in this process.
    trying = timed
    while True:
        if experiment.plan.study.dropped:  # One may have changed the processes that it ran in.
            end_idle_workers()
        try:
            stored = run_into(folder, experiment, trying, on_progress, force)
            break
        except WorkerDiedError:
            if trying.get("jobs") == 1 or trying.get("scheduler") is not None:
                raise
            trying = timed | WorkerOptions(jobs=1)  # A lone worker's notes show who ended it.
        except BotError as error:
            if (entrant := roster.entrant_with(culprit_of(error))) is None:
                raise
            drop(entrant, error, roster)
            experiment = replanned(experiment)
            trying = timed
    for number in experiment.unjudged:
        logger.warning(f"claim {number} is about a bot that was dropped, so it is not judged")
    return stored
