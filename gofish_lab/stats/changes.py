"""Whether two samples are plainly of different things."""

import math

from scipy.special import stdtrit

from gofish_lab.stats.intervals import Sample

_FALSE_ALARMS = 1e-6  # of each test. A run makes many, and an alarm stops it.
_FEWEST_DEALS = 10


def plainly_differ(one: Sample, other: Sample) -> bool:
    """Say whether two means are further apart than chance can explain, by Student's test.

    Both samples get the larger variance, since one that lacks a rare event shows too little.
    """
    freedom = one.freedom + other.freedom
    if min(one.size, other.size) < _FEWEST_DEALS or not freedom:
        return False
    variance = max(one.variance, other.variance)
    std_error = math.sqrt(variance / one.size + variance / other.size)
    errors = float(stdtrit(freedom, 1 - _FALSE_ALARMS / 2))
    return abs(one.mean - other.mean) > errors * std_error
