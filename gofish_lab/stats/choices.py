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
    samples, count = scores.shape
    starts = np.unique(np.arange(_BLOCKS) * samples // _BLOCKS)
    sizes = np.diff(starts, append=samples)
    totals = np.add.reduceat(scores, starts, dtype=np.int64).T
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
