"""Blending two unbiased estimates of one mean, which were made on the same deals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.stats.intervals import Sample, from_blocks, interval, open_interval
from gofish_lab.stats.ratios import Estimate

Floats = NDArray[np.floating]

_LEAST_BLOCKS = 3  # from which a slope can be found without one of them
_LEAST_REACH = 0.25  # of the plain interval's. No rollout shows a rare blunder that never came up.


class Blend(NamedTuple):
    """Scores with luck taken out, as totals over blocks of deals."""

    sizes: NDArray[np.integer]
    totals: Floats
    plain_weight: float  # that the plain scores keep, from 0 to 1

    def less(self, other: "Blend") -> "Blend":
        """Return the paired differences from another blend, of the same blocks."""
        weight = max(self.plain_weight, other.plain_weight)
        return Blend(self.sizes, self.totals - other.totals, weight)


def blend(sizes: NDArray[np.integer], plain_totals: Floats, other_totals: Floats) -> Blend:
    """Blend the plain scores with those of another estimate.

    Their difference is luck, whose mean is zero. So it is a control variate, of which as much is
    taken out as makes the variance least.
    """
    if len(sizes) < _LEAST_BLOCKS:
        return Blend(sizes, plain_totals, 1.0)
    luck = plain_totals - other_totals
    weights = _weights(sizes, plain_totals, luck)
    return Blend(sizes, plain_totals - weights * luck, 1 - math.fsum(weights * sizes) / sizes.sum())


def estimate_of(found: Blend, plain: Sample, alpha: float, *, mixing: float | None) -> Estimate:
    """Return a blend's mean and interval.

    That is at least the `plain` sample's, which allows for rare scores, times the plain weight or a
    quarter, whichever is more.
    """
    sample = from_blocks(found.sizes, found.totals, math.inf)
    plain_low, plain_high = interval(plain, alpha, mixing=mixing)
    if len(found.sizes) < _LEAST_BLOCKS:
        return Estimate(plain.mean, plain_low, plain_high, plain.std_error)
    residuals = (found.totals - found.sizes * sample.mean) / sample.size
    low, high = open_interval(sample, residuals, 0.0, alpha, mixing=mixing)
    part = max(found.plain_weight, _LEAST_REACH)
    low = min(low, sample.mean - part * (plain.mean - plain_low))
    high = max(high, sample.mean + part * (plain_high - plain.mean))
    mean, low, high = np.clip([sample.mean, low, high], plain.lowest, plain.highest).tolist()
    return Estimate(mean, low, high, sample.std_error)


def _weights(sizes: NDArray[np.integer], totals: Floats, luck: Floats) -> Floats:
    """Return how much of each block's luck to take out, from 0 to 1.

    Each is the slope of the scores on the luck in all the other blocks. It is thus independent of
    the block's own luck, and adds no bias.
    """

    def of_others(values: NDArray[np.number]) -> Floats:
        return math.fsum(values) - values.astype(np.float64)

    mean = of_others(totals) / of_others(sizes)
    covariance = of_others(luck * totals / sizes) - mean * of_others(luck)
    variance = of_others(luck**2 / sizes)
    slopes = np.divide(covariance, variance, out=np.zeros(len(sizes)), where=variance > 0)
    return slopes.clip(0, 1)
