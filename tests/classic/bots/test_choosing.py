"""Marking the best asks, against NumPy."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.choosing import blank_marks, mark_best
from gofish_lab.classic.bots.protocol import checked_scores
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.views.batched import info_of
from tests.classic.positions import positions

VALUES = {
    np.float64: [-np.inf, -0.0, 0.0, 1.0, 1.0 + 1e-15, np.inf],
    np.float32: [-np.inf, -np.inf, -np.inf, -np.inf, -np.inf, 0.5],
    np.int64: [-(2**62), -1, 0, 0, 0, 2**40],
}


@pytest.mark.parametrize("kind", VALUES)
@pytest.mark.parametrize(("rules", "players"), [("standard", 2), ("standard(ask=neighbour)", 6)])
def test_the_best_legal_asks_are_marked_whatever_the_others_score(kind, rules, players):
    rng = np.random.default_rng(0)
    for view, _ in positions(rules, players, 40):
        given = rng.choice(np.array(VALUES[kind], kind), (13, players, len(view))).T
        legal_scores = np.where(view.legal, given, -np.inf)
        is_best = view.legal & (legal_scores == legal_scores.max(axis=(1, 2), keepdims=True))
        scores = checked_scores(given, view)
        if kind != np.int64:
            scores = np.where(view.legal, scores, np.nan)
        marks = blank_marks(players, 40) - 1
        mark_best(info_of(view), scores, marks)
        chairs = (view.chair[:, None] + np.arange(players)) % players
        found = marks[chairs, info_of(view)["row"][:, None]]
        assert np.array_equal(found, is_best @ (1 << np.arange(13)))


@pytest.mark.parametrize("bot", ["expert", "master"])
def test_a_viewer_who_is_not_to_move_has_no_ask_to_score(bot):
    border = seat([None] * 3, gl.Rules(), 0, [0]).border
    views = [border.view(chairs=chair) for chair in range(3)]
    assert [np.isfinite(gl.bot(bot)(view)).any() for view in views] == [True, False, False]
