"""The player's share of wins along a dial, and the values at which it passes a given share.

A survey of many values on a few deals gives the curve's shape. Trials of a few values on many deals
then correct its height. Shares are in percent.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import brentq, isotonic_regression

from gofish_lab.research.tuning.ranges import Range
from gofish_lab.stats.intervals import Sample

Samples = Mapping[float, Sample]  # by the dial's value
Play = Callable[[Sequence[float]], Samples]  # It plays each value on the same deals.

_FIRST_VALUES = 9
_MOST_VALUES = 200
_FINEST = 1e-10  # of the range, or of 1 if that is less. A steep gap this narrow is a step.
_WIDEST_GAP = 6.0  # in the share, between neighbouring values of a survey
_GAP_AT_TURN = 1 / 64  # of the range
_CLEAR = 3.5  # standard errors. A survey compares many pairs of values.
_MOST_TRIALS = 6  # for one share
_CLOSE = 0.5  # After a trial this near its share, the last correction needs no trial.
_SMOOTH = 3  # times `_CLOSE`: the most by which that correction may change the surveyed share
_SEEN = 5.0  # A survey that could miss a change of more than this cannot call a dial flat.
_ROUNDING = 0.03  # the most that a value with fewer digits may move the share


class Curve:
    """A surveyed dial. Its values come from one stretch, along which the share moves one way.

    `glance` plays values as the survey did.

    Attributes
    ----------
    survey
        Each surveyed value's share, in the order of the values.
    has_turn
        Whether the share clearly rises somewhere, and clearly falls somewhere else.
    is_flat
        Whether it does neither, in a survey that was precise enough to tell.
    stretch
        The two ends of the values in use: the whole range or, if the share turns, the values with
        the lowest and the highest share.
    """

    def __init__(self, dial: Range, survey: Samples, glance: Play) -> None:
        self._dial = dial
        self._glance = glance
        self._finest = _FINEST * min(dial.high - dial.low, 1)
        self.survey = dict(sorted(survey.items()))
        values = list(self.survey)
        pairs = itertools.combinations(self.survey.values(), 2)
        moves = {later.mean > first.mean for first, later in pairs if _differ(first, later)}
        self.has_turn = len(moves) == 2
        is_precise = all(_margin(each, each) <= _SEEN for each in survey.values())
        is_level = len({each.mean for each in survey.values()}) == 1
        self.is_flat = is_level or (is_precise and not moves)
        if self.has_turn:
            extremes = [pick(values, key=lambda value: survey[value].mean) for pick in (min, max)]
            values = [value for value in values if min(extremes) <= value <= max(extremes)]
        self.stretch = values[0], values[-1]
        shares = [survey[value].mean for value in values]
        smoothed = isotonic_regression(shares, increasing=shares[0] <= shares[-1]).x
        self._shape = PchipInterpolator(values, smoothed)
        self._trials: dict[float, Sample] = {}

    @property
    def reach(self) -> tuple[float, float]:
        """The lowest and the highest share that the dial gives."""
        low, high = sorted(map(self.share_at, self.stretch))
        return low, high

    def share_at(self, value: float) -> float:
        """Return the share at a value of the stretch, on a curve that passes through each trial."""
        tried = sorted(self._trials)
        errors = [self._trials[each].mean - self._shape(each) for each in tried]
        correction = np.interp(value, tried, errors) if tried else 0.0
        return float(self._shape(value) + correction)

    def values_to_add(self) -> list[float]:
        """Return the middle of each gap in the survey that is steep, or that is beside a turn."""
        dial = self._dial
        middles = []
        for left, right in itertools.pairwise(self.survey):
            is_beside_turn = self.has_turn and bool({left, right} & {*self.stretch})
            is_wide = right - left > _GAP_AT_TURN * (dial.high - dial.low)
            is_open = self._is_steep(left, right) and right - left > self._finest
            if is_open or (is_beside_turn and is_wide):
                middle = 0.0 if left < 0 < right else (left + right) / 2  # 0 may be like no other.
                middles.append(round(middle) if dial.is_whole else middle)
        return [value for value in middles if value not in self.survey]

    def values_for(self, wanted: float) -> list[float]:
        """Return the value that gives a share, or else those that come nearest to it.

        That is an end of the stretch if the share is out of reach, and both sides of a step if the
        dial steps over it.
        """
        low, high = self.reach
        if not low < wanted < high:
            return [self.nearest(self.stretch, wanted)]

        def excess(value: float) -> float:
            return self.share_at(value) - wanted

        root = brentq(excess, *self.stretch, xtol=self._finest / 1e6, maxiter=1000)
        if self._dial.is_whole:
            return sorted({math.floor(root), math.ceil(root)})
        for left, right in itertools.pairwise(self.survey):
            if left < root < right and self._is_steep(left, right):
                return [self._shortened(left), self._shortened(right)]
        return [self._shortened(root)]

    def nearest(self, values: Sequence[float], wanted: float) -> float:
        """Return the one of these values whose share is nearest to the wanted one."""
        return min(values, key=lambda value: abs(self.share_at(value) - wanted))

    def settle(self, wanted: float, play: Play) -> float:
        """Return the best value for a share, after as many trials as it takes to be sure of it."""
        for _ in range(_MOST_TRIALS):
            values = self.values_for(wanted)
            is_known = self._trials.keys() >= {*values}
            self.correct(values, play)
            tried = self.nearest(values, wanted)
            best = self.nearest(self.values_for(wanted), wanted)
            if is_known or (self._is_close(tried, wanted) and self._is_smooth(tried, best)):
                return best
        return self.nearest(list(self._trials), wanted)

    def steps_over(self, wanted: float) -> bool:
        """Say whether the trials leave a clear gap in the shares, and the wanted one lies in it."""
        if any(self._is_close(value, wanted) for value in self._trials):
            return False
        trials = sorted(self._trials.values(), key=lambda sample: sample.mean)
        pairs = itertools.pairwise(trials)
        return any(low.mean < wanted < high.mean and _differ(low, high) for low, high in pairs)

    def correct(self, values: Sequence[float], play: Play) -> None:
        """Give a trial to each of these values that has had none."""
        if untried := [value for value in values if value not in self._trials]:
            self._trials |= play(untried)

    def _closeness(self, tried: float) -> float:
        """Return how near its share a trial must be, allowing for the noise of few deals."""
        return max(_CLOSE, self._trials[tried].std_error)

    def _is_close(self, tried: float, wanted: float) -> bool:
        return abs(self._trials[tried].mean - wanted) < self._closeness(tried)

    def _is_smooth(self, tried: float, other: float) -> bool:
        """Say whether another value has had a trial too, or shows no step from a tried one."""
        if other in self._trials:
            return True
        one, two = self._glance([tried, other]).values()
        return abs(one.mean - two.mean) < _SMOOTH * self._closeness(tried)

    def _is_steep(self, left: float, right: float) -> bool:
        """Say whether two surveyed values have shares too far apart to guess what lies between."""
        one = self.survey[left]
        other = self.survey[right]
        return abs(one.mean - other.mean) > _WIDEST_GAP and _differ(one, other)

    def _shortened(self, value: float) -> float:
        """Return a value close by, with as few decimals as leave its share all but the same."""
        low, high = self.stretch
        fewest = 2 - math.floor(math.log10(high - low))
        for decimals in range(fewest, fewest + 30):
            for shift in 0, -1, 1:
                short = round(value + shift * 10**-decimals, decimals) + 0.0
                is_same = abs(self.share_at(short) - self.share_at(value)) <= _ROUNDING
                if is_same and low <= short <= high:
                    return short
        return value


def surveyed(dial: Range, glance: Play) -> Curve:
    """Play values that are evenly spread along a dial, and then more where its curve is steep."""
    inner = map(dial.value_at, np.linspace(0, 1, _FIRST_VALUES)[1:-1])
    ends = (dial.low, dial.high) if dial.is_whole else (float(dial.low), float(dial.high))
    curve = Curve(dial, glance(sorted({*ends, *inner})), glance)
    while values := curve.values_to_add()[: _MOST_VALUES - len(curve.survey)]:
        curve = Curve(dial, {**curve.survey, **glance(values)}, glance)
    return curve


def _differ(one: Sample, other: Sample) -> bool:
    """Say whether two shares clearly differ. Their deals are the same, which only helps."""
    return abs(one.mean - other.mean) > _margin(one, other)


def _margin(one: Sample, other: Sample) -> float:
    """Return the largest difference between two shares that may be chance."""
    return _CLEAR * math.hypot(one.std_error, other.std_error)
