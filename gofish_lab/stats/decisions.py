"""What an interval lets one say, and when a sequential run looks at it."""

import itertools
from collections.abc import Iterator

CLAIM_HOLDS, CLAIM_FAILS, TOO_FEW = "holds", "fails", "too few deals"
STRONGER, WEAKER, EQUIVALENT, UNDECIDED = "stronger", "weaker", "equivalent", "undecided"
HIGHER, LOWER = "higher", "lower"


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


def looks(most: int) -> Iterator[int]:
    """Yield the sample sizes at which to look: four to each doubling from 1,024, then `most`."""
    sizes = (quarters << shift for shift in itertools.count(8) for quarters in range(4, 8))
    yield from itertools.takewhile(lambda size: size < most, sizes)
    yield most
