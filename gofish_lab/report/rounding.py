"""Rounding an estimate and its interval, so that the interval never looks much narrower."""

import math
from collections.abc import Iterable

_NARROWEST = 0.9  # A printed interval is at least this part of the true one.


def decimals_for(half: float) -> int:
    """Return how many decimals, from 1 to 3, keep a half-width true to about a tenth."""
    return 1 + (half < 0.5) + (half < 0.05)


def decimals_at_any_scale(widths: Iterable[float]) -> int:
    """Return how many decimals keep most of these intervals' widths true to about a tenth."""
    known = sorted(width for width in widths if width > 0)
    if not known:
        return 2
    return max(math.ceil(math.log10(10 / known[len(known) // 4])), 0)


def half_width(half: float, digits: int) -> str:
    """Format a half-width, rounded to the nearest, or else up if that would lose too much."""
    shown = round(half, digits)
    if shown < _NARROWEST * half or not shown:
        shown += 10**-digits
    return f"{shown:.{digits}f}"


def with_interval(value: float, low: float, high: float, digits: int, sign: str = "") -> str:
    """Format an estimate as `value ± half`, or with both ends where they are uneven."""
    form, scale = f"{sign}z.{digits}f", 10**digits
    if abs(high + low - 2 * value) < 1 / scale:
        return f"{value:{form}} ± {half_width(max(high - value, value - low), digits)}"
    ends = round(low, digits), round(high, digits)
    if ends[1] - ends[0] < _NARROWEST * (high - low):
        ends = math.floor(low * scale) / scale, math.ceil(high * scale) / scale
    return f"{value:{form}} [{ends[0]:{form}}, {ends[1]:{form}}]"


def measure_with_interval(
    value: float, low: float, high: float, digits: int, sign: str = ""
) -> str:
    """Format an estimate as `with_interval` does, though it may lack a value or an interval."""
    if math.isnan(value):
        return "no games"
    if math.isnan(low):
        return f"{value:{sign}z.{digits}f} (one deal)"
    return with_interval(value, low, high, digits, sign)
