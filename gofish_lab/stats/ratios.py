"""Intervals for the mean of a measure, which may have any range, and apply to only some games.

The mean is a ratio: all the values' total, over their number. Deals are independent and the games
of one deal are not, so the variance comes from each deal's residual (the delta method).
"""

import math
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
    block_sizes: NDArray[np.int64]  # in deals, whether or not they have a value
    block_totals: NDArray[np.float64]
    block_values: NDArray[np.int64]

    @property
    def mean(self) -> Fraction:
        return self.total / self.values

    @property
    def residuals(self) -> NDArray[np.float64]:
        """What each block adds to the error of the mean."""
        return (self.block_totals - float(self.mean) * self.block_values) / self.values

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


def mean_of(sums: RatioSums, alpha: float, *, mixing: float | None) -> Estimate:
    """Estimate a measure's mean."""
    if not sums.values:
        return Estimate()
    lowest = -math.inf if sums.is_signed else 0.0
    highest = 1.0 if sums.is_rate else math.inf
    sample = Sample(sums.deals, float(sums.mean), sums.variance, sums.deals - 1, lowest, highest)
    return _estimate(sample, sums.residuals, _unseen_step(sums), alpha, mixing)


def difference_of(
    ours: RatioSums, theirs: RatioSums, alpha: float, *, mixing: float | None
) -> Estimate:
    """Estimate one mean less another, from sums over the same blocks of deals."""
    if not (ours.values and theirs.values):
        return Estimate()
    deals = int(ours.block_sizes.sum())
    residuals = ours.residuals - theirs.residuals
    # Blocks are pooled until most have a value, or their spread would rest on a few small ones.
    size = min(ours.deals, theirs.deals)
    groups = GROUPS if size == deals else min(size, GROUPS)
    reach = 1.0 if ours.is_rate and theirs.is_rate else math.inf
    sample = from_blocks(ours.block_sizes, deals * residuals, reach, groups)
    sample = sample._replace(
        size=size, mean=float(ours.mean - theirs.mean), variance=sample.variance * size / deals
    )
    unseen_step = max(_unseen_step(ours), _unseen_step(theirs))
    return _estimate(sample, residuals, unseen_step, alpha, mixing)


def _unseen_step(sums: RatioSums) -> float:
    """Return how far from the mean a value might lie that is too rare to have been seen."""
    return 2 * math.sqrt(sums.variance) or abs(float(sums.mean))


def _estimate(
    sample: Sample,
    residuals: NDArray[np.float64],
    unseen_step: float,
    alpha: float,
    mixing: float | None,
) -> Estimate:
    """Return a sample's mean and interval. A rate has the same bounded interval as a strength."""
    if math.isfinite(sample.highest):
        return Estimate(sample.mean, *interval(sample, alpha, mixing=mixing), sample.std_error)
    if not sample.freedom:
        return Estimate(sample.mean)
    ends = open_interval(sample, residuals, unseen_step, alpha, mixing=mixing)
    return Estimate(sample.mean, *ends, sample.std_error)
