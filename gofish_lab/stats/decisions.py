"""What an interval lets one say, and when a sequential run looks at it."""

import itertools
from collections.abc import Iterator

CLAIM_HOLDS, CLAIM_FAILS, TOO_FEW = "holds", "fails", "too few deals"
STRONGER, WEAKER, EQUIVALENT, UNDECIDED = "stronger", "weaker", "equivalent", "undecided"
HIGHER, LOWER = "higher", "lower"

MOST_MIXING = 1000  # deals. It serves every run of 8,000 deals or more.

_FIRST_LOOK = 32  # deals. Fewer tell too little of the variance.
_TIGHTEST_AT = 8  # A sequence is tightest at this many times its mixing variance.
_LEAST_ERRORS = 3  # There it reaches this many standard errors to each side.
_USUAL_SPREAD = 70  # the standard deviation of one deal's strength, roughly, at any table


def judge_claim(low: float, high: float, band_low: float | None, band_high: float | None) -> str:
    """Judge a claim: it holds if the interval is all inside its band, and fails if all outside."""
    if (band_low is not None and high < band_low) or (band_high is not None and low > band_high):
        return CLAIM_FAILS
    inside = (band_low is None or low > band_low) and (band_high is None or high < band_high)
    return CLAIM_HOLDS if inside else TOO_FEW


def judge_difference(low: float, high: float, margin: float | None) -> str:
    """Judge a difference by its interval: stronger, weaker, equivalent or undecided."""
    if low > 0 or high < 0:
        return STRONGER if low > 0 else WEAKER
    return EQUIVALENT if margin is not None and -margin < low and high < margin else UNDECIDED


def judge_measure(low: float, high: float) -> str:
    """Judge a difference in a measure by its interval: higher, lower or undecided."""
    if low > 0:
        return HIGHER
    return LOWER if high < 0 else UNDECIDED


def mixing_for(most: int, reach: float) -> int:
    """Return the mixing variance of the sequence that is tightest where a run should stop.

    That is where its intervals `reach` so far to each side, or else at the `most` deals.
    """
    expected = min(_LEAST_ERRORS * _USUAL_SPREAD / reach, most**0.5) ** 2
    return min(round(max(expected, _FIRST_LOOK) / _TIGHTEST_AT), MOST_MIXING)


def tightest_at(mixing: int) -> int:
    """Return the number of deals at which a sequence is tightest."""
    return _TIGHTEST_AT * mixing


def looks(most: int, mixing: int) -> Iterator[int]:
    """Yield the sample sizes at which to look: four to each doubling, and then `most`.

    They start at the mixing variance, before which a sequence is too wide to settle much.
    """
    sizes = (quarters << shift for shift in itertools.count() for quarters in range(4, 8))
    for size in itertools.takewhile(lambda size: size < most, sizes):
        if size >= max(mixing, _FIRST_LOOK):
            yield size
    yield most
