"""A measure's exact sums, and the coverage of its intervals by simulation."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from gofish_lab.stats.ratios import difference_of, mean_of
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import ratio_sums, tally_measure

CELL = Cell("", "classic", "standard", 0, ("a", "b"), (0, 1), "field")
RUNS = 500

SHIFT = 0.5  # of the second bot's normals

# Each turns a standard normal into a value.
SHAPES = {
    "normal": lambda z: 3 * z - 1,
    "skewed": lambda z: -np.log(ndtr(z)),
    "rate": lambda z: ndtr(z) < 0.3,
    "seldom more": lambda z: 7 * (ndtr(z) < 0.006),
    "seldom less": lambda z: 100 * (ndtr(z) > 0.006),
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
@pytest.mark.parametrize(
    ("shape", "deals", "applies"),
    [
        *((shape, *size) for shape in list(SHAPES)[:3] for size in [(100, 1), (3000, 0.02)]),
        ("seldom more", 500, 1),
        ("seldom less", 500, 1),
    ],
)
def test_intervals_cover_about_95_percent(shape, deals, applies):
    """The games of a deal are alike, as are the two bots', in their values and where they apply."""
    rng = np.random.default_rng(1)
    value_of = SHAPES[shape]
    normals = ndtri((np.arange(10**6) + 0.5) / 10**6)
    mean, other_mean = value_of(normals).mean(), value_of(normals + SHIFT).mean()

    def alike():
        return (rng.normal(size=deals) + rng.normal(size=(2, 2, deals))) / 2**0.5

    means = differences = 0
    for _ in range(RUNS):
        values = value_of(alike() + np.array([0, SHIFT])[:, None, None])
        ours, theirs = np.where(ndtr(alike()) <= applies, values, np.nan)
        sums = [tallied(ours), tallied(theirs)]
        sides = [ratio_sums(each, 0) for each in sums]
        found = mean_of(sides[0], 0.05, mixing=None)
        means += found.ci_low <= mean <= found.ci_high
        found = difference_of(*sides, 0.05, mixing=None)
        differences += found.ci_low <= mean - other_mean <= found.ci_high
    assert 0.92 < means / RUNS < 0.99
    assert 0.92 < differences / RUNS < 0.99
