import itertools

import choix
import numpy as np
import pytest

from gofish_lab.stats.luce import ELO, fit_luce


def test_ratings_agree_with_choix_at_tables_of_three():
    rng, worth = np.random.default_rng(0), np.array([1, 2, 3, 9, 0.4])
    tables = list(itertools.combinations(range(5), 3))
    copies = np.array([np.bincount(table, minlength=5) for table in tables])
    wins = np.array([rng.multinomial(3000, row * worth / (row @ worth)) for row in copies])
    choices = [
        (bot, tuple({*table} - {bot}))
        for table, won in zip(tables, wins, strict=True)
        for bot in table
        for _ in range(won[bot])
    ]
    expected = ELO * choix.ilsr_top1(5, choices)
    assert fit_luce(copies, wins).elo == pytest.approx(expected - expected.mean(), abs=0.5)


def test_each_copy_of_a_bot_has_its_own_chance():
    fit = fit_luce(np.array([[2, 1], [1, 2]]), 1e9 * np.array([[20 / 21, 1 / 21], [5 / 6, 1 / 6]]))
    assert fit.elo == pytest.approx([200, -200], abs=1e-3)


def test_a_blocks_shift_is_what_a_fit_without_it_gives():
    copies = np.array([[1, 1, 0], [1, 0, 1], [0, 2, 1]])
    blocks = np.random.default_rng(0).poisson(copies * [300, 100, 50], (100, 3, 3)).astype(float)
    fit = fit_luce(copies, blocks.sum(axis=0))
    shifts = fit.shifts(blocks.sum(axis=1), blocks.sum(axis=2))
    for block, shift in zip(blocks[:5], shifts, strict=False):
        without = fit_luce(copies, blocks.sum(axis=0) - block)
        assert fit.elo - without.elo == pytest.approx(shift, rel=0.03, abs=1e-3)


@pytest.mark.parametrize("wins", [[[1e12, 0, 0], [1e12, 0, 0], [0, 6, 4]], np.zeros((3, 3))])
def test_bots_that_always_or_never_win_have_finite_ratings(wins):
    fit = fit_luce(np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1]]), np.array(wins))
    assert np.isfinite([fit.elo, fit.prior_variance, fit.binomial_variance]).all()
    assert fit.elo[0] >= fit.elo[1] >= fit.elo[2]
