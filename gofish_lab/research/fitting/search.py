"""Finding a model's likeliest values, and their profile-likelihood intervals, on a grid.

The likelihood is flat in steps or else noisy, which would mislead an optimiser. So a grid covers
the ranges, and closes in on the values that are plausible. Each point gives all lapses at once.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import chdtri, expit, logit

from gofish_lab.classic.bots.likelihood import Floats
from gofish_lab.research.fitting.models import Model
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.stats.intervals import ALPHA

Point = tuple[float, ...]  # a value for each of a model's ranges
Evaluate = Callable[[Sequence[Point]], list[Floats]]  # each one's log-likelihood at each lapse

LEAST_LAPSE = 1e-4  # With none at all, a single stray ask would rule a model out.

_DROP = chdtri(1, ALPHA) / 2  # in log-likelihood, at the ends of an interval
_LAPSES = 41
_ROUNDS = 6
_EXACT_POINTS = {1: 33, 2: 13, 3: 7}  # on each axis, by the number of axes
_NOISY_POINTS = {1: 11, 2: 9, 3: 5}
_REFINEMENT = {1: 32, 2: 8, 3: 4}  # the parts into which a spline cuts each step
_TIED = 1e-6
_WIDE = 30  # A range that spans this factor gets a logarithmic grid.


class Estimate(NamedTuple):
    """A parameter's likeliest value and 95% interval. The value is NaN if all fit alike."""

    estimate: float
    ci_low: float
    ci_high: float


class Maximum(NamedTuple):
    log_likelihood: float
    parameters: dict[str, Estimate]


def lapse_grid(model: Model) -> Floats:
    """Return the lapses at which a model is evaluated."""
    if not model.lapses:
        return np.array([max(model.bot.lapse, LEAST_LAPSE)])
    low, high = logit(np.clip([model.lapses.low, model.lapses.high], LEAST_LAPSE, 1 - LEAST_LAPSE))
    return expit(np.linspace(low, high, _LAPSES))


def value_inside(searched: Range) -> float:
    """Return a value well inside a range, and off its middle, where a weight may be 0."""
    grid = _grid(searched, searched.low, searched.high, _NOISY_POINTS[1])
    return grid[2 * len(grid) // 5].item()


def maximise(model: Model, evaluate: Evaluate, noisy_games: int) -> Maximum:
    """Search a model. `noisy_games` is how many games there are, or 0 if no luck is drawn."""
    grids, surface = _closed_in(model.ranges, evaluate, noisy_games)
    grids.append(lapse_grid(model))
    for axis, each in enumerate(model.ranges):
        if noisy_games and not each.is_whole:
            parts = _REFINEMENT[len(model.ranges)]
            grids[axis], surface = _refined(grids[axis], surface, axis, parts)
    if model.lapses:
        grids[-1], surface = _refined(grids[-1], surface, -1, _REFINEMENT[1])
        grids[-1][[0, -1]] = model.lapses.low, model.lapses.high
    # Of equally likely points, the middle one is furthest from where the likelihood falls.
    tied = np.argwhere(surface >= surface.max() - _TIED)
    best = tied[np.square(tied - tied.mean(axis=0)).sum(axis=1).argmin()]
    parameters = {
        each.name: _estimate(each, grids[axis], _profile(surface, axis), best[axis])
        for axis, each in enumerate(model.free)
    }
    return Maximum(float(surface.max()), parameters)


def _closed_in(
    ranges: Sequence[Range], evaluate: Evaluate, noisy_games: int
) -> tuple[list[Floats], Floats]:
    """Return a grid for each range that just covers its plausible values, and the surface there."""
    count = (_NOISY_POINTS if noisy_games else _EXACT_POINTS).get(len(ranges), 0)
    grids = [_grid(each, each.low, each.high, count) for each in ranges]
    known: dict[Point, Floats] = {}
    for rounds_left in reversed(range(_ROUNDS)):
        points = list(itertools.product(*(grid.tolist() for grid in grids)))
        new = [point for point in points if point not in known]
        known |= zip(new, evaluate(new), strict=True)
        surface = np.reshape([known[point] for point in points], (*map(len, grids), -1))
        closer = [
            _closer(each, grids[axis], _profile(surface, axis), count, noisy_games)
            for axis, each in enumerate(ranges)
        ]
        if not rounds_left or all(map(np.array_equal, closer, grids)):
            break
        grids = closer
    return grids, surface


def _closer(searched: Range, grid: Floats, profile: Floats, count: int, noisy_games: int) -> Floats:
    """Return a finer grid around the plausible values, or the same one if that would gain little.

    A spline is to run through a noisy real parameter's points, so those must stay far enough apart
    for the likelihood to differ between them by much more than its noise.
    """
    noise = math.sqrt(noisy_games) if searched.is_whole else noisy_games
    plausible = np.flatnonzero(profile >= profile.max() - 3 * _DROP - noise / 2)
    first = max(plausible[0] - 1, 0)
    last = min(plausible[-1] + 1, len(grid) - 1)
    most_steps = (len(grid) - 1) / (3 if noisy_games else 2)
    if not searched.is_whole and last - first > max(most_steps, 2):
        return grid
    return _grid(searched, grid[first], grid[last], count)


def _grid(searched: Range, low: float, high: float, count: int) -> Floats:
    """Return up to `count` values from `low` to `high`.

    In a wide range, the small values lie closer. In another range of reals, those near the ends do,
    since a likelihood may plunge where a chance reaches 0 or 1.
    """
    if not searched.is_whole:
        if searched.low > 0 and searched.high >= _WIDE * searched.low:
            return np.geomspace(low, high, count)
        parts = np.sin(np.linspace(0, np.pi / 2, count)) ** 2
        return ((1 - parts) * low + parts * high).clip(low, high)
    if high - low < count:
        return np.arange(low, high + 1)
    if low >= 0:
        values = np.geomspace(low + 1, high + 1, count) - 1
    else:
        values = np.linspace(low, high, count)
    return np.unique(values.round().astype(np.int64))


def _refined(grid: Floats, surface: Floats, axis: int, parts: int) -> tuple[Floats, Floats]:
    """Return a grid and a surface with each step along one axis cut into parts, by a spline."""
    places = np.arange(len(grid))
    finer = np.arange(parts * places[-1] + 1) / parts
    values = make_interp_spline(places, grid)(finer).clip(grid[0], grid[-1])
    values[::parts] = grid
    return values, make_interp_spline(places, surface, axis=axis)(finer)


def _profile(surface: Floats, axis: int) -> Floats:
    """Return the highest log-likelihood at each value of one parameter."""
    return surface.max(axis=tuple(other for other in range(surface.ndim) if other != axis))


def _estimate(searched: Range, grid: Floats, profile: Floats, best: int) -> Estimate:
    """Return a parameter's estimate, rounded to suit the width of its interval."""
    if np.ptp(profile) < _TIED:
        return Estimate(math.nan, searched.low, searched.high)
    level = profile.max() - _DROP
    plausible = np.flatnonzero(profile >= level)

    def end(inside: int, outside: int) -> float:
        """Return where the profile falls to the level, between two points of the grid."""
        if outside not in range(len(grid)):
            return float(grid[inside])
        return float(np.interp(level, profile[[outside, inside]], grid[[outside, inside]]))

    low = end(plausible[0], plausible[0] - 1)
    high = end(plausible[-1], plausible[-1] + 1)
    if searched.is_whole:
        return Estimate(int(grid[best]), math.ceil(low), math.floor(high))
    scale = high - low
    if low > 0 and searched.high > 1:  # An interval such as 0.3 to 200 must not start at 0.
        scale = min(scale, low)
    digits = 1 - math.floor(math.log10(max(scale, 1e-12)))
    step = 10.0**-digits
    ends = math.floor(low / step + _TIED) * step, math.ceil(high / step - _TIED) * step
    values = (round(float(value), digits) + 0.0 for value in (grid[best], *ends))
    return Estimate(*(min(max(value, searched.low), searched.high) for value in values))
