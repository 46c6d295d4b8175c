from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.protocol import through_views
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import SeatedBots
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.engine.tables import Tables
from tests.classic import model

WINDOWS = {
    "random": {"events": 0},
    "casual": {"events": 6},
    "steady": {"turns": 20},
    "sharp": {},
    "memory(turns=1)": {"turns": 1},
    "memory(events=7, turns=3)": {"events": 7, "turns": 3},
}
BOTS = [resolve_bot(spec, Path()) for spec in WINDOWS]
RULES = ["standard", "pairs", "openspiel(book_size=2)", "standard(ask=neighbour, empty_hand=out)"]
RULES += ["australian(ranks=7, hand_size=2)"]
RULES += ["australian_fish(ranks=7, hand_size=2)", "pairs(empty_hand=draw_and_pass, hand_size=2)"]


def seatings(players):
    return np.array([np.roll(np.arange(6), shift)[:players] for shift in range(6)])


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_fused_games_are_the_models_games(rules, players):
    rules, windows = parse_rules(rules), list(WINDOWS.values())
    out = play_games(BOTS, seatings(players), rules, 2**62 + 5, 10**9, 5)
    for index, seating in enumerate(seatings(players)):
        for deal in range(5):
            game = model.play(rules, [windows[i] for i in seating], 2**62 + 5, 10**9 + deal, index)
            assert out.books[index, :, deal].tolist() == [laid.total() for laid in game.books]
            assert out.asks[index, :, deal].sum() == game.asks


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 4])
def test_lanes_and_views_give_identical_games(rules, players):
    """So the fused bots use nothing that a view does not hold."""
    table = seatings(players), parse_rules(rules), 3, 17, 150
    fused = play_games(BOTS, *table)
    from_views = [through_views(bot) for bot in BOTS]
    for bots in from_views, BOTS[:3] + from_views[3:]:
        for ours, theirs in zip(fused, play_games(bots, *table), strict=True):
            np.testing.assert_array_equal(ours, theirs)


def test_the_reference_is_uniform_over_asks_not_cards():
    deck = np.arange(52) // 4
    deck[[1, 3, 2, 6, 9, 4]] = deck[[3, 1, 6, 2, 4, 9]]
    tables = Tables(parse_rules("standard"), 3, 0, np.arange(6000), decks=np.tile(deck, (6000, 1)))
    assert tables.hands[0, 0, :4].tolist() == [3, 1, 0, 1]
    targets, ranks = SeatedBots(tables, [BOTS[0]] * 3).decide()[:, :6000]
    asks, counts = np.unique(targets * 13 + ranks, return_counts=True)
    assert asks.tolist() == [13, 14, 16, 26, 27, 29]
    assert stats.chisquare(counts).pvalue > 0.001
