"""The tracker keeps only what has been wanted, and that never changes an answer."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.views.batched import View, batch_of, counted_cards, info_of
from gofish_lab.classic.views.border import Border

MASTER = gl.bot("master")
READINGS = [
    lambda view: view.proven,
    lambda view: view.draws,
    lambda view: view.window(events=7).draws,
    lambda view: view.window(turns=3).deduction(),
    lambda view: view.deduction(),
    MASTER,
]


@pytest.mark.parametrize(("rules", "players"), [("standard", 3), ("australian_fish", 4)])
def test_any_order_of_viewers_and_readings_gives_what_a_new_tracker_does(rules, players):
    rng = np.random.default_rng(1)
    seated = seat([gl.bot("casual")] * players, parse_rules(rules), 3, np.arange(70))
    earlier = []
    while (asks := seated.decide()) is not None:
        games = np.flatnonzero(rng.random(70) < 0.6)
        chair = rng.integers(players)
        earlier.append(seated.border.view(games, chair))
        for view in earlier[-1], earlier[rng.integers(len(earlier))]:
            read = READINGS[rng.integers(len(READINGS))]
            new = View(batch_of(Border(seated.tables).view([0], 0)), info_of(view))
            assert np.array_equal(read(view[:]), read(new))
        seated.tables.step(asks)


def test_reading_draws_in_a_window_leaves_the_tracker_where_it_was():
    view = gl.replay("sharp", players=3).view(30)
    view.deduction()
    before = batch_of(view).tracker.progress.copy()
    assert view.window(events=4).draws.size < view.draws.size
    assert np.array_equal(batch_of(view).tracker.progress, before)


def test_a_window_that_wants_only_counts_does_not_pay_for_earlier_deduction():
    view = gl.replay("sharp", players=3).view(30)
    progress = batch_of(view).tracker.progress
    view.deduction()
    assert progress["weighed"].any()
    counted_cards(view.window(events=4))
    assert not progress["weighed"].any()
