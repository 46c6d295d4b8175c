import numpy as np
from scipy import stats

from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.border import Border
from tests.classic import model


def decks(seed, deals):
    return Tables(Rules(), 2, seed, deals).decks


def test_splitmix_is_the_published_generator():
    assert model.splitmix(1234567, 0) == 6457827717110365317


def test_shuffles_are_uniform_in_place_and_in_neighbours():
    found = decks(0, np.arange(8000))
    for place in (0, 1, 25, 50, 51):
        assert stats.chisquare(np.bincount(found[:, place])).pvalue > 0.001
    pairs = np.bincount((13 * found[:, 0::2] + found[:, 1::2]).ravel())
    odds = (16 - 4 * np.eye(13)).ravel()
    assert stats.chisquare(pairs, odds / odds.sum() * pairs.sum()).pvalue > 0.001


def test_seeds_and_deals_give_different_decks():
    found = np.concatenate([decks(seed, np.arange(200)) for seed in range(5)])
    assert len(np.unique(found, axis=0)) == 1000


def test_a_views_random_numbers_are_uniform_and_belong_to_the_game():
    view = Border(Tables(Rules(), 2, 0, np.arange(1000))).view()
    assert stats.kstest(view.random(5).ravel(), "uniform").pvalue > 0.001
    assert (Border(Tables(Rules(), 2, 0, [7])).view().random(5) == view.random(5)[7]).all()
    assert (view.random(5) != view.random(5, stream=1)).all()
