"""Intervals for the mean of a bounded score, from sums over independent deals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, gammainccinv, ndtr, stdtrit

ALPHA = 0.05
GROUPS = 512  # The most that blocks are pooled into.
_FEW = 100  # With fewer events than this, their count is too skewed for Student's interval.
_FEW_DIFFERENCES = 40  # These cancel in part, so they are more than they seem.


class Sample(NamedTuple):
    """What is known of a score that lies in [lowest, highest]."""

    size: int
    mean: float
    variance: float  # of one deal's score
    freedom: int  # the variance's degrees of freedom
    lowest: float
    highest: float
    games: int = 0  # Of a pool: a score is the mean of so many games, at as many tables,
    par: float = 0.0  # and it is this where the deck alone decides them all.

    @property
    def extremes(self) -> tuple[float, float]:
        """The scores to allow for, though no deal has shown them.

        No deck lets one bot of a pool win from every chair against everyone. What may be rare there
        is a deck that leaves nothing to skill, or the result of a single game.
        """
        if not self.games:
            return self.lowest, self.highest
        ends = self.lowest, self.highest
        low, high = (self.mean + (end - self.mean) / self.games for end in ends)
        return min(low, self.par), max(high, self.par)

    @property
    def std_error(self) -> float:
        """The mean's standard error. With no variance to go on, it is the largest possible."""
        widest = (self.highest - self.lowest) ** 2 / 4
        return math.sqrt((self.variance if self.freedom else widest) / self.size)

    def widened(self, variance: float) -> "Sample":
        """Return the sample with this much more variance in its mean, from some other cause."""
        return self._replace(variance=self.variance + self.size * variance)


def from_moments(size: int, total: int, squares: int, unit: float, highest: float) -> Sample:
    """Return a sample from the exact sum and sum of squares of scores, each worth `unit`."""
    variance = (size * squares - total**2) / (size * (size - 1)) if size > 1 else 0.0
    return Sample(size, unit * total / size, unit**2 * variance, size - 1, 0.0, highest)


def from_blocks(
    sizes: NDArray[np.integer], totals: NDArray[np.floating], reach: float, groups: int = GROUPS
) -> Sample:
    """Return a sample of differences within ±reach, from their totals over blocks of deals.

    The spread of block means, each weighted by its size, estimates the variance without bias.
    Small blocks are pooled first: where two bots seldom differ, their totals are far from normal.
    """
    size = int(sizes.sum())
    group = (np.cumsum(sizes) - sizes) * groups // size
    starts = np.unique(group, return_index=True)[1]
    sizes, totals = np.add.reduceat(sizes, starts), np.add.reduceat(totals, starts)
    mean, freedom = math.fsum(totals) / size, len(sizes) - 1
    spread = math.fsum((totals - sizes * mean) ** 2 / sizes)
    return Sample(size, mean, spread / max(freedom, 1), freedom, -reach, reach)


def from_clusters(sizes: NDArray[np.integer], totals: NDArray[np.floating], reach: float) -> Sample:
    """Return a sample of scores within ±reach, from their totals over independent clusters.

    A cluster's scores may be all alike. So the variance is the jackknife's, and a few large
    clusters leave few degrees of freedom.
    """
    size = int(sizes.sum())
    mean = math.fsum(totals) / size
    if len(sizes) == 1:
        return Sample(size, mean, 0.0, 0, -reach, reach)
    freedom = max(round(size**2 / int(sizes @ sizes)) - 1, 1)
    shifts = (totals - sizes * mean) / (size - sizes)  # in the mean, without each cluster
    return Sample(size, mean, size * math.fsum(shifts**2), freedom, -reach, reach)


def proportion_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the Clopper-Pearson interval for a chance, from independent trials."""
    failures = trials - successes
    low = betaincinv(successes, failures + 1, ALPHA / 2) if successes else 0.0
    high = betaincinv(successes + 1, failures, 1 - ALPHA / 2) if failures else 1.0
    return float(low), float(high)


def interval(
    sample: Sample, alpha: float = ALPHA, *, mixing: float | None = None
) -> tuple[float, float]:
    """Return Student's interval, or with `mixing` one that holds at every sample size at once.

    That is Robbins's normal-mixture confidence sequence, with this mixing variance in deals. Both
    are widened to allow for an extreme score too rare to have been seen (the Clopper-Pearson bound
    for no successes), so a bot that wins every game still gets an interval of some width, and for
    scores that are mostly alike.
    """
    size, mean, _, freedom, lowest, highest, games, _ = sample
    if not freedom:
        return lowest, highest
    errors = errors_for(sample, alpha, mixing=mixing)
    unseen = _unseen_chance(size, alpha)
    below = max(errors * sample.std_error, unseen * (mean - sample.extremes[0]))
    above = max(errors * sample.std_error, unseen * (sample.extremes[1] - mean))
    for usual in {lowest} if games else {lowest, 0, highest}:
        reach = _poisson_reach(sample, usual, ndtr(-errors) if mixing else alpha / 2)
        below = max(below, reach if mean <= usual else 0)
        above = max(above, reach if mean >= usual else 0)
    return max(mean - below, lowest), min(mean + above, highest)


def open_interval(
    sample: Sample,
    residuals: NDArray[np.floating],
    unseen_step: float,
    alpha: float = ALPHA,
    *,
    mixing: float | None = None,
) -> tuple[float, float]:
    """Return `interval` for a score whose range is not known, from two deals or more.

    The score that is too rare to have been seen is taken to lie `unseen_step` from the mean.
    `residuals` are what each block of deals adds to the mean's error. Where a few events make all
    the spread, their second and third moments give those events' size and count, and the count has
    an exact Poisson bound.
    """
    errors = errors_for(sample, alpha, mixing=mixing)
    below = max(errors * sample.std_error, _unseen_chance(sample.size, alpha) * unseen_step)
    above = below
    second = math.fsum(residuals**2)
    jump = math.fsum(residuals**3) / second if second else 0.0
    if second < _FEW * jump**2:
        count = second / jump**2
        reach = jump * (gammainccinv(count + 1, ndtr(-errors) if mixing else alpha / 2) - count)
        below = max(below, -reach)
        above = max(above, reach)
    return max(sample.mean - below, sample.lowest), sample.mean + above


def _unseen_chance(size: int, alpha: float) -> float:
    """Return how likely a score may be, though so many deals have not shown it."""
    return 1 - (alpha / 2) ** (1 / size)


def errors_for(sample: Sample, alpha: float = ALPHA, *, mixing: float | None = None) -> float:
    """Return how many standard errors an interval reaches to each side."""
    student = float(stdtrit(sample.freedom, 1 - alpha / 2))
    if mixing is None:
        return student
    weight = sample.size + mixing
    return max(student, math.sqrt(weight / sample.size * math.log(weight / mixing / alpha**2)))


def _poisson_reach(sample: Sample, usual: float, tail: float) -> float:
    """Return how much further from `usual` the mean may be, if all but a few scores are `usual`.

    A sample with too few rare events also shows too little variance, so Student's interval falls
    short on that side. The mean and variance give the events' size and count, and the count has
    an exact Poisson bound.
    """
    size, mean, variance, _, lowest, highest, *_ = sample
    largest, gap = max(highest - usual, usual - lowest), abs(mean - usual)
    if not 0 < variance <= 2 * largest * gap:  # More means events on both sides, and little skew.
        return 0.0
    jump = min(variance / gap, largest)
    count, few = size * variance / jump**2, _FEW_DIFFERENCES if lowest else _FEW
    return jump * (gammainccinv(count + 1, tail) - count) / size if count < few else 0.0
