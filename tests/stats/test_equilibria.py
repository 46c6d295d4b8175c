import itertools

import numpy as np
import pytest

from gofish_lab.stats.equilibria import cycles, equilibrium

CIRCLE = np.array([(0, -0.5, 1), (0.5, 0, -0.1), (-1, 0.1, 0)])


def regrets(payoffs, mix):
    tables = list(itertools.product(range(len(mix)), repeat=payoffs.ndim - 1))
    each = sum(payoffs[:, *table] * np.prod(mix[list(table)]) for table in tables)
    return mix @ each - each


def test_a_circle_has_its_known_mix_and_its_cycle():
    assert equilibrium(CIRCLE) == pytest.approx(np.array([1, 10, 5]) / 16, abs=1e-6)
    assert cycles(CIRCLE > 0) == [(0, 2, 1)]
    assert cycles(CIRCLE > 0.2) == []


def test_cycles_are_the_shortest_and_an_order_has_none():
    beats = np.triu(np.ones((5, 5), bool), 1)
    assert cycles(beats) == []
    beats[0, 2], beats[2, 0], beats[4, 3] = False, True, True
    assert cycles(beats) == [(3, 4), (0, 1, 2)]


@pytest.mark.parametrize(("bots", "players"), [(6, 2), (4, 3), (3, 5)])
@pytest.mark.parametrize("seed", range(4))
def test_no_bot_beats_the_mix_and_a_clone_changes_no_regret(bots, players, seed):
    raw = np.random.default_rng(seed).normal(size=[bots] * players)
    payoffs = sum(raw.transpose(0, *order) for order in itertools.permutations(range(1, players)))
    mix = equilibrium(payoffs)
    assert (mix.sum(), mix.min() >= 0) == (pytest.approx(1), True)
    assert regrets(payoffs, mix).min() > -1e-5
    with_clone = [mix.argmax(), *range(bots)]
    cloned = payoffs[np.ix_(*[with_clone] * players)]
    expected = regrets(payoffs, mix)[with_clone]
    assert regrets(cloned, equilibrium(cloned)) == pytest.approx(expected, abs=1e-5)


def test_of_two_equilibria_it_takes_the_safer():
    stag_hunt = np.array([[4.0, 0], [3, 3]])
    assert equilibrium(stag_hunt).tolist() == [0, 1]
