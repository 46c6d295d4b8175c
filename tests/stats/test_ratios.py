"""A measure's exact sums, and the coverage of its intervals by simulation."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.special import ndtr

from gofish_lab.stats.ratios import difference_of, mean_of
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import by_block, ratio_sums, tally_measure

CELL = Cell("", "classic", "standard", 0, ("a", "b"), (0, 1), "field")
RUNS = 500

# Each turns a standard normal into a value, and is given with its mean.
SHAPES = {
    "normal": (lambda z: 3 * z - 1, -1),
    "skewed": (lambda z: -np.log(ndtr(z)), 1),
    "rate": (lambda z: ndtr(z) < 0.3, 0.3),
}


def tallied(values):
    """Return the sums of (2, deals) values, one for each game."""
    both_chairs = np.repeat(values[:, None].astype(float), 2, axis=1)
    return tally_measure(CELL, both_chairs, np.zeros(values.shape[1], bool), 0)


def test_sums_of_floats_are_exact():
    rng = np.random.default_rng(0)
    values = rng.normal(size=300) * 10.0 ** rng.integers(-9, 15, 300)
    sums = ratio_sums(tallied(np.array([values, values * np.nan])), 0)
    assert sums.total == sum(map(Fraction, values))
    assert sums.total_squared == sum(map(Fraction, values**2))


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("deals", "applies"), [(100, 1), (3000, 0.02)])
def test_intervals_cover_about_95_percent(shape, deals, applies):
    """The games of a deal are alike, as are the two bots', in their values and where they apply."""
    rng = np.random.default_rng(1)
    value_of, mean = SHAPES[shape]

    def alike():
        return (rng.normal(size=deals) + rng.normal(size=(2, 2, deals))) / 2**0.5

    means = differences = 0
    for _ in range(RUNS):
        ours, theirs = np.where(ndtr(alike()) <= applies, value_of(alike()), np.nan)
        sums = [tallied(ours), tallied(theirs)]
        sides = [ratio_sums(each, 0) for each in sums]
        found = mean_of(sides[0], 0.05, anytime=False)
        means += found.ci_low <= mean <= found.ci_high
        blocks = [by_block(each, 0) for each in sums]
        found = difference_of(sides, sums[0].sizes, blocks, 0.05, anytime=False)
        differences += found.ci_low <= 0 <= found.ci_high
    assert 0.92 < means / RUNS < 0.985
    assert 0.92 < differences / RUNS < 0.985
