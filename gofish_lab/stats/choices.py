"""Which of some choices is best, from their scores on shared samples."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gofish_lab.stats.decisions import UNDECIDED
from gofish_lab.stats.intervals import ALPHA, Sample, from_blocks, from_clusters, interval

BEST, WORSE, FORCED = "best", "worse", "forced"
_BLOCKS = 64

Families: TypeAlias = NDArray[np.intp] | None  # of each sample, ascending


class Choice(NamedTuple):
    mean: float
    low: float
    high: float
    behind: float  # the top choice's mean, less this one's
    behind_low: float
    behind_high: float
    verdict: str


def judge_choices(
    scores: NDArray[np.integer], full: int, families: Families = None
) -> list[Choice]:
    """Estimate each choice's mean and its gap to the top one, and give it a verdict.

    `scores` is (samples, choices), from 0 to `full`, and the results are parts of `full`.
    Neighbouring samples may be alike, so the variance comes from their `families`, or else from
    even blocks. The top choice is known only afterwards, so the differences' intervals hold for
    every pair at once.
    """
    count = scores.shape[1]
    totals, sample_of = _in_groups(scores, families)
    top, choices = int(totals.sum(axis=1).argmax()), []
    for number, own in enumerate(totals):
        sample = sample_of(own / full)._replace(lowest=0)
        gap = sample_of((totals[top] - own) / full)
        low, high = (0.0, 0.0) if number == top else interval(gap, ALPHA / math.comb(count, 2))
        verdict = WORSE if low > 0 else UNDECIDED
        choices.append(Choice(sample.mean, *interval(sample), gap.mean, low, high, verdict))
    if sum(choice.verdict == WORSE for choice in choices) == count - 1:
        choices[top] = choices[top]._replace(verdict=BEST if count > 1 else FORCED)
    return choices


def effective_samples(events: NDArray[np.integer | np.bool_], families: Families = None) -> int:
    """Return how many independent samples would give some events' chances as precisely.

    `events` is (samples, events), of 0 and 1. The result is at most the number of samples.
    """
    totals, sample_of = _in_groups(events, families)
    if totals.shape[1] == 1:
        return 1
    chances = events.mean(axis=0)
    if_independent = (chances * (1 - chances)).sum()
    variance = sum(sample_of(own.astype(float)).variance for own in totals)
    if not 0 < if_independent < variance:
        return len(events)
    return max(round(len(events) * if_independent / variance), 1)


def _in_groups(
    scores: NDArray[np.integer | np.bool_], families: Families
) -> tuple[NDArray[np.int64], Callable[[NDArray[np.float64]], Sample]]:
    """Return (choices, groups) totals, and the function that makes a sample of one row of them."""
    if families is None:
        starts = np.unique(np.arange(_BLOCKS) * len(scores) // _BLOCKS)
    else:
        starts = np.unique(families, return_index=True)[1]
    sizes = np.diff(starts, append=len(scores))
    totals = np.add.reduceat(scores, starts, dtype=np.int64).T
    return totals, partial(from_blocks if families is None else from_clusters, sizes, reach=1)
