from pathlib import Path

import numpy as np
import pytest

from gofish_lab import HOLDS, LACKS
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.border import Border
from tests.classic.positions import ask, positions, stacked

RULES = ["standard", "pairs", "openspiel(hand_size=4)", "pairs(empty_hand=out, hand_size=8)"]
RULES += ["australian(hand_size=2, ranks=7)", "openspiel(ranks=4, hand_size=1, refill=5)"]
RULES += ["australian_fish(hand_size=2, refill=3)", "pairs(empty_hand=draw_and_pass, hand_size=2)"]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_deductions_are_never_false_and_include_table_knowledge(rules, players):
    for whole, hands in positions(rules, players, 150):
        for view in whole, whole.window(events=7), whole.window(turns=0):
            least, most, chance, expected = view.deduction()
            assert ((least <= hands) & (hands <= most)).all()
            assert ((least <= expected) & (expected <= most)).all()
            assert ((chance == 1) == (least > 0)).all()
            assert ((chance == 0) == (most == 0)).all()
            assert (chance[view.knowledge() == HOLDS] == 1).all()
            assert (chance[view.knowledge() == LACKS] == 0).all()


def test_reading_the_log_bit_by_bit_equals_reading_it_afresh():
    seated, earlier = seat([resolve_bot("random", Path())] * 3, Rules(), 5, np.arange(20)), []
    while (asks := seated.decide()) is not None:
        view = seated.border.view(chairs=1)
        earlier.append((view, view.deduction()))
        fresh = Border(seated.tables).view(chairs=1)
        np.testing.assert_array_equal(fresh.deduction(), earlier[-1][1])
        seated.tables.step(asks)
    for view, found in earlier[::-5]:
        np.testing.assert_array_equal(view.deduction(), found)


@pytest.mark.parametrize("bot", ["random", "sharp"])
@pytest.mark.parametrize(
    ("rules", "players"),
    [("standard", 2), ("standard", 4), ("pairs", 3), ("gamerulesguru(ranks=7)", 3)],
)
def test_chances_are_calibrated_on_legal_asks(rules, players, bot):
    pairs = [
        (view.deduction().chance[view.legal], hands[view.legal] > 0)
        for view, hands in positions(rules, players, 600, bot)
    ]
    chance, held = map(np.concatenate, zip(*pairs, strict=True))
    tenth = (10 * chance).astype(int)
    gaps, sizes = np.bincount(tenth, chance - held), np.bincount(tenth)
    assert np.abs(gaps).sum() / len(held) < 0.05
    assert (np.abs(gaps) < 0.12 * sizes)[sizes > 0.02 * len(held)].all()


def test_a_hand_over_gives_a_count_and_a_last_card_tells_all():
    tables = stacked("standard(hand_size=3)", [5, 6, 7], [5, 5, 9], [0, 1, 2], pond=[11, 12])
    ask(tables, 1, 5)
    assert Border(tables).view(chairs=2).deduction().least[0, 1, 5] == 3
    ask(tables, 2, 6)
    ask(tables, 2, 9)  # Chair 1 names its one card, and then draws one.
    found = Border(tables).view(chairs=2).deduction()
    assert (found.least[0, 2, 9], found.most[0, 2].max(), found.most[0, 2, 3]) == (1, 2, 1)


def test_a_short_deck_is_all_that_is_shared_out():
    view = Border(stacked("standard(ranks=3, hand_size=3)", [0, 1, 2], [0, 0, 1])).view()
    assert view.deduction().expected[0, 1] == pytest.approx([1, 1, 1, *[0] * 10], abs=0.02)
    assert not view.deduction().most[0, :, 3:].any()


@pytest.mark.parametrize("rules", ["standard", "standard(ranks=9, refill=3)"])
def test_with_the_pond_dry_two_players_know_each_others_hands(rules):
    dry = [
        (view.deduction().least[view.pond == 0], hands[view.pond == 0])
        for view, hands in positions(rules, 2, 100)
    ]
    least, hands = map(np.concatenate, zip(*dry, strict=True))
    assert len(hands) > 30
    np.testing.assert_array_equal(least, hands)
