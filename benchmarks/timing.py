"""Timing on a noisy machine: alternate the contenders, and take medians."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple, TypeVar

K = TypeVar("K", bound=Hashable)
Rows = list[list[str]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def interleaved(jobs: Mapping[K, Callable[[], object]], rounds: int = 5) -> dict[K, float]:
    """The median seconds of each job."""
    return {name: statistics.median(found) for name, found in timings(jobs, rounds).items()}


def timings(jobs: Mapping[K, Callable[[], object]], rounds: int) -> dict[K, list[float]]:
    """The seconds of each job in each round, after one run of each to compile it."""
    times: dict[K, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - started)
    return {name: found[1:] for name, found in times.items()}


def command(*args: object, **environment: str) -> Cost:
    return process("-m", "gofish_lab", *args, **environment)


def process(*args: object, **environment: str) -> Cost:
    """Run Python as a new process, for its wall time and peak resident memory (Linux)."""
    # A child's peak starts from its parent's, so a small process stands in between.
    probe = (
        "import resource, subprocess, sys, time; t = time.perf_counter();"
        "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
        "print(time.perf_counter() - t, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    words = [sys.executable, "-c", probe, sys.executable, *map(str, args)]
    seconds, kilobytes = subprocess.check_output(words, env=os.environ | environment).split()
    return Cost(float(seconds), int(kilobytes) / 1000)
