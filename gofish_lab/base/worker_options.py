"""The options that say where games are played, which every operation takes."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypedDict

from gofish_lab.base.errors import positive, whole_number

MAX_JOBS = 1024
MAX_SECONDS = 10**6


class DaskClient(Protocol):
    """A `distributed.Client`, described here since Dask is optional."""

    def scheduler_info(self) -> object: ...


class WorkerOptions(TypedDict, total=False):
    """Where a run is played, which changes no result. None stands for each option's default.

    Parameters
    ----------
    jobs
        How many workers to use on this machine, or -1 for all cores. It defaults to the `n_jobs`
        of a `joblib.parallel_config`, or else to all cores.
    scheduler
        A Dask client, or its scheduler's address, to play on a cluster.
    timeout
        The most seconds that a user's bot may take to load, or for one decision. By default there
        is no limit, except one of 30 for a program and where faults are dropped.
    wait
        For how many seconds a cluster may have no workers before the run stops. It defaults to 30.
    """

    jobs: int | None
    scheduler: str | DaskClient | None
    timeout: float | None
    wait: float | None


def checked_options(given: Mapping[str, Any]) -> WorkerOptions:
    """Return the workers' options that have limits, each checked, from a call's arguments."""
    jobs = given.get("jobs")
    if jobs == -1:
        from joblib import cpu_count

        jobs = cpu_count()
    elif jobs is not None:
        jobs = whole_number("jobs", jobs, 1, MAX_JOBS)
    timeout = checked_timeout(given.get("timeout"))
    wait = positive("wait", given.get("wait"))
    return WorkerOptions(jobs=jobs, timeout=timeout, wait=wait)


def checked_timeout(given: object) -> float | None:
    """Return a timeout in seconds, cut to `MAX_SECONDS`, or None for none."""
    timeout = positive("timeout", given)
    return timeout and min(timeout, MAX_SECONDS)


def spell_out(function: Callable[..., object], types: Mapping[str, object]) -> None:
    """Show a keyword of each of these types in a function's signature, in place of `**workers`."""
    signature = inspect.signature(function)
    *own, workers = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, workers.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in types.items()
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
