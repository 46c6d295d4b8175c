"""The search finds the roots of known curves, through noise."""

import math

import numpy as np
import pytest

from gofish_lab.research.calibrating.curve import surveyed
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.stats.intervals import Sample


def searched(truth, low, high, is_whole=False, seed=0):
    """Return the surveyed curve of a true share, and a function that plays its trials."""
    rng = np.random.default_rng(seed)

    def player(error):
        def play(values):
            assert all(low <= value <= high for value in values)
            assert not is_whole or all(type(value) is int for value in values)
            shares = {value: truth(value) + rng.normal(0, error) for value in values}
            return {v: Sample(1000, s, 1000 * error**2, 999, 0, 100) for v, s in shares.items()}

        return play

    return surveyed(Range("x", low, high, is_whole, None), player(0.6)), player(0.19)


@pytest.mark.parametrize(
    ("truth", "low", "high", "is_whole"),
    [
        (lambda x: 20 + 60 * x, 0, 1, False),
        (lambda x: 50 - 30 * math.tanh(12 * x), -2, 2, False),
        (lambda x: 15 + 65 / (1 + x), 0, 1e15, False),
        (lambda x: 20 + 60 * x / (x + 1e-7), 0, 1, False),
        (lambda x: 20 + 6e7 * (x - 1000), 1000, 1000.000001, False),
        (lambda x: 80 - 60 * (x / 1e12) ** 0.3, 0, 10**12, True),
    ],
)
def test_each_level_is_within_a_point(truth, low, high, is_whole):
    errors = []
    for seed in range(10):
        curve, play = searched(truth, low, high, is_whole, seed)
        assert not curve.is_flat
        errors += [truth(curve.settle(wanted, play)) - wanted for wanted in (70, 50, 30, 24)]
    assert np.abs(errors).max() < 1
    assert np.std(errors) < 0.3


def test_a_dial_with_steps_gives_the_side_whose_share_is_nearer():
    shares = [80, 60, 56, 30, 29, 28, 27]
    for is_whole in True, False:
        curve, play = searched(lambda x: shares[int(x)], 0, 6, is_whole)
        found = [curve.settle(wanted, play) for wanted in (72, 68, 59, 57, 45, 41)]
        assert [shares[int(value)] for value in found] == [80, 60, 60, 56, 56, 30]
        assert curve.steps_over(45)


def test_steps_too_small_for_the_survey_are_found_by_the_trials():
    def truth(x):
        return 70 - 4 * math.floor(10 * x)

    for seed in range(10):
        curve, play = searched(truth, 0, 1, seed=seed)
        found = [curve.settle(wanted, play) for wanted in (46.3, 53.7, 60.8)]
        assert list(map(truth, found)) == [46, 54, 62]
        assert curve.steps_over(60.8) and not curve.steps_over(truth(found[0]))


def test_a_dial_whose_sign_alone_matters_is_tried_at_zero():
    curve, play = searched(lambda x: 50 - 30 * np.sign(x), -1, 2)
    assert curve.settle(55, play) == 0


def test_a_share_out_of_reach_gets_the_nearer_end():
    curve, play = searched(lambda x: 50 - 20 * math.tanh(5 * x), -3, 3)
    assert [curve.settle(wanted, play) for wanted in (90, 10)] == [-3, 3]
    assert curve.reach == pytest.approx((30, 70), abs=0.6)


def test_a_turn_is_seen_and_its_peak_is_in_reach():
    def truth(x):
        return 70 - 50 * abs(x - 0.32)

    curve, play = searched(truth, 0, 1)
    assert curve.has_turn
    assert curve.stretch == pytest.approx((0.32, 1), abs=0.04)
    found = [curve.settle(wanted, play) for wanted in (68, 60, 40)]
    assert found == sorted(found)
    assert list(map(truth, found)) == pytest.approx([68, 60, 40], abs=1)


def test_noise_alone_is_seldom_taken_for_an_effect_or_a_turn():
    curves = [searched(lambda x: 30 * math.tanh(12 * x), -2, 2, seed=n)[0] for n in range(100)]
    assert sum(curve.has_turn for curve in curves) <= 2
    assert sum(searched(lambda x: 50, 0, 1, seed=seed)[0].is_flat for seed in range(50)) >= 47


def test_the_survey_of_a_chaotic_dial_ends():
    curve, play = searched(lambda x: 50 + 40 * math.sin(1e12 * x * x), 0, 1)
    assert (len(curve.survey), curve.has_turn) == (200, True)
    assert 0 <= curve.settle(50, play) <= 1
