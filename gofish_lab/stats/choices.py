"""Which of some choices is best, from their scores on shared samples."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.stats.decisions import UNDECIDED
from gofish_lab.stats.intervals import ALPHA, from_blocks, interval

BEST, WORSE, FORCED = "best", "worse", "forced"
_BLOCKS = 64


class Choice(NamedTuple):
    mean: float
    low: float
    high: float
    behind: float  # the top choice's mean, less this one's
    behind_low: float
    behind_high: float
    verdict: str


def judge_choices(scores: NDArray[np.integer], full: int) -> list[Choice]:
    """Estimate each choice's mean and its gap to the top one, and give it a verdict.

    `scores` is (samples, choices), from 0 to `full`, and the results are parts of `full`.
    Neighbouring samples may be alike, so the variance comes from blocks of them. The top choice is
    known only afterwards, so the differences' intervals hold for every pair at once.
    """
    count = scores.shape[1]
    sizes, totals = _in_blocks(scores)
    top, choices = int(totals.sum(axis=1).argmax()), []
    for number, own in enumerate(totals):
        sample = from_blocks(sizes, own / full, 1)._replace(lowest=0)
        gap = from_blocks(sizes, (totals[top] - own) / full, 1)
        low, high = (0.0, 0.0) if number == top else interval(gap, ALPHA / math.comb(count, 2))
        verdict = WORSE if low > 0 else UNDECIDED
        choices.append(Choice(sample.mean, *interval(sample), gap.mean, low, high, verdict))
    if sum(choice.verdict == WORSE for choice in choices) == count - 1:
        choices[top] = choices[top]._replace(verdict=BEST if count > 1 else FORCED)
    return choices


def effective_samples(events: NDArray[np.integer]) -> int:
    """Return how many independent samples would give some events' chances as precisely.

    `events` is (samples, events), of 0 and 1. The result is at most the number of samples.
    """
    sizes, totals = _in_blocks(events)
    chances = events.mean(axis=0)
    if_independent = (chances * (1 - chances)).sum()
    variance = sum(from_blocks(sizes, own.astype(float), 1).variance for own in totals)
    return (
        round(len(events) * if_independent / variance) if variance > if_independent else len(events)
    )


def _in_blocks(scores: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
    """Cut (samples, choices) into blocks, and return their sizes and (choices, blocks) totals."""
    starts = np.unique(np.arange(_BLOCKS) * len(scores) // _BLOCKS)
    return np.diff(starts, append=len(scores)), np.add.reduceat(scores, starts, dtype=np.int64).T
