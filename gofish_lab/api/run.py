"""`run`, and `reproduce`, which runs the published table's config for its command."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from gofish_lab.api.load import Results
from gofish_lab.api.result import Result
from gofish_lab.api.types import Measures, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.resolve import REPRODUCE, Experiment, resolve
from gofish_lab.experiment.runner import play_plan
from gofish_lab.store.league import run_dropping


@with_worker_options
def run(
    config: StrPath | Mapping[str, Any] | Experiment,
    *,
    measures: Measures | None = None,
    out: StrPath = defaults.RESULTS,
    force: bool = False,
    **workers: Unpack[WorkerOptions],
) -> Results:
    """Run an experiment and store its results, playing only what is not stored already.

    Parameters
    ----------
    config
        A TOML file, or a dict of the same keys, in which bots may be objects.
    measures
        Functions that give a number for each finished game, such as its length: a dict of them by
        name, or a list. Each may be a spec such as ``"mine.py:length"``.
        They join the config's own.
    out
        The parent folder. The results go in ``out/NAME``, where NAME is the experiment's.
    force
        Whether to replace stored work that is in the way, which is otherwise refused.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Results
        The experiment's strengths, comparisons, measures and claims, with its figures and report.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> results = gl.run({"name": "ladder", "bots": ["casual", "sharp"], "deals": 200})
    >>> results.path.as_posix()
    'results/ladder'
    """
    experiment = config if isinstance(config, Experiment) else resolve(config, measures)
    folder = Path(out, experiment.config.name)
    with progress_bar(experiment.config.name) as on_progress:
        stored = run_dropping(folder, experiment, workers, on_progress, force)
    warn_of_trouble(stored.estimates)
    return Results([stored], stored.estimates)


@with_worker_options
def reproduce(*, deals: int | None, seed: int, **workers: Unpack[WorkerOptions]) -> Result:
    """Simulate the published table and judge its claims. `deals` defaults to the config's own."""
    changes = {"seed": seed} if deals is None else {"seed": seed, "deals": deals}
    with progress_bar("Playing") as on_progress:
        found = play_plan(resolve(REPRODUCE, **changes).plan, workers, on_progress)
    warn_of_trouble(found)
    return Result(found)
