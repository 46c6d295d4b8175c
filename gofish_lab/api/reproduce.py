"""`reproduce`, which only the command offers."""

from typing import Unpack

from gofish_lab.api.result import Result
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.resolve import REPRODUCE, resolve
from gofish_lab.experiment.runner import play_plan


@with_worker_options
def reproduce(*, deals: int | None, seed: int, **workers: Unpack[WorkerOptions]) -> Result:
    """Simulate the published table and judge its claims. `deals` defaults to the config's own."""
    changes = {"seed": seed} if deals is None else {"seed": seed, "deals": deals}
    with progress_bar("Playing") as on_progress:
        found = play_plan(resolve(REPRODUCE, **changes).plan, workers, on_progress)
    warn_of_trouble(found)
    return Result(found)
