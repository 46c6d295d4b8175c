"""Blending two unbiased estimates of one mean, which were made on the same deals."""

import math

import numpy as np
from numpy.typing import NDArray

from gofish_lab.stats.intervals import Sample, from_blocks, interval, open_interval
from gofish_lab.stats.ratios import Estimate

Floats = NDArray[np.floating]


def blended(
    plain: Sample,
    sizes: NDArray[np.integer],
    plain_totals: Floats,
    other_totals: Floats,
    alpha: float,
    *,
    mixing: float | None,
) -> Estimate:
    """Estimate a mean from the plain scores and another estimate's, both as totals over blocks.

    Their difference is luck, whose mean is zero. So it is a control variate, of which as much is
    taken out as makes the variance least. The interval is at least the plain one, times the weight
    that the plain scores keep.
    """
    plain_low, plain_high = interval(plain, alpha, mixing=mixing)
    if len(sizes) < 3:
        return Estimate(plain.mean, plain_low, plain_high, plain.std_error)
    luck = plain_totals - other_totals
    weights = _weights(sizes, plain_totals, luck)
    totals = plain_totals - weights * luck
    sample = from_blocks(sizes, totals, math.inf)
    residuals = (totals - sizes * sample.mean) / sample.size
    low, high = open_interval(sample, residuals, 0.0, alpha, mixing=mixing)
    kept = 1 - float(np.average(weights, weights=sizes))
    low = min(low, sample.mean - kept * (plain.mean - plain_low))
    high = max(high, sample.mean + kept * (plain_high - plain.mean))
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
