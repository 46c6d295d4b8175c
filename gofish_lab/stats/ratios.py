"""Intervals for the mean of a measure, which may have any range, and apply to only some games.

The mean is a ratio: all the values' total, over their number. Deals are independent and the games
of one deal are not, so the variance comes from each deal's residual (the delta method).
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.stats.intervals import GROUPS, Sample, from_blocks, interval, open_interval

_ROUNDING = 2**-50  # A spread that is this small a part of the squares is their rounding error.


class RatioSums(NamedTuple):
    """Exact sums over deals, of each deal's `total` and its number of `values`."""

    deals: int  # those that have any value
    values: int
    values_squared: int
    total: Fraction
    total_squared: Fraction
    total_by_values: Fraction
    is_signed: bool  # Some value is below zero.
    is_rate: bool  # Every value is 0 or 1.

    @property
    def mean(self) -> Fraction:
        return self.total / self.values

    @property
    def variance(self) -> float:
        """The variance of one deal's residual, on the scale of one value."""
        mean = self.mean
        spread = (
            self.total_squared - 2 * mean * self.total_by_values + mean**2 * self.values_squared
        )
        if self.deals < 2 or spread <= _ROUNDING * self.total_squared:
            return 0.0
        return float(spread / (self.deals - 1) * Fraction(self.deals, self.values) ** 2)


class Estimate(NamedTuple):
    """A figure and its interval. What too few values cannot tell is NaN."""

    value: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan
    std_error: float = math.nan


def mean_of(sums: RatioSums, alpha: float, *, anytime: bool) -> Estimate:
    """Estimate a measure's mean."""
    if not sums.values:
        return Estimate()
    lowest = -math.inf if sums.is_signed else 0.0
    highest = 1.0 if sums.is_rate else math.inf
    sample = Sample(sums.deals, float(sums.mean), sums.variance, sums.deals - 1, lowest, highest)
    return _estimate(sample, _unseen_step(sums), alpha, anytime)


def difference_of(
    sides: Sequence[RatioSums],
    sizes: NDArray[np.integer],
    blocks: Sequence[tuple[Sequence[Fraction], Sequence[int]]],
    alpha: float,
    *,
    anytime: bool,
) -> Estimate:
    """Estimate the first side's mean less the second's, on the same deals.

    `blocks` has, for each side, its total and its number of values in blocks of these `sizes`.
    """
    ours, theirs = sides
    if not (ours.values and theirs.values):
        return Estimate()
    deals = int(sizes.sum())
    residuals = [
        [
            float((total - side.mean * n) * deals / side.values)
            for total, n in zip(*own, strict=True)
        ]
        for side, own in zip(sides, blocks, strict=True)
    ]
    # Blocks are pooled until most have a value, or their spread would rest on a few small ones.
    size = min(ours.deals, theirs.deals)
    groups = GROUPS if size == deals else min(size, GROUPS)
    reach = 1.0 if ours.is_rate and theirs.is_rate else math.inf
    sample = from_blocks(sizes, np.subtract(residuals[0], residuals[1]), reach, groups)
    sample = sample._replace(
        size=size, mean=float(ours.mean - theirs.mean), variance=sample.variance * size / deals
    )
    return _estimate(sample, max(map(_unseen_step, sides)), alpha, anytime)


def _unseen_step(sums: RatioSums) -> float:
    """Return how far from the mean a value might lie that is too rare to have been seen."""
    return 2 * math.sqrt(sums.variance) or abs(float(sums.mean))


def _estimate(sample: Sample, unseen_step: float, alpha: float, anytime: bool) -> Estimate:
    """Return a sample's mean and interval. A rate has the same bounded interval as a strength."""
    if math.isfinite(sample.highest):
        return Estimate(sample.mean, *interval(sample, alpha, anytime=anytime), sample.std_error)
    if not sample.freedom:
        return Estimate(sample.mean)
    ends = open_interval(sample, unseen_step, alpha, anytime=anytime)
    return Estimate(sample.mean, *ends, sample.std_error)
