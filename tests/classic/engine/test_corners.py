"""The awkward moments of the rules, on stacked decks, with the outcome worked out by hand."""

import numpy as np
import pytest

from gofish_lab import ASK, BOOK, DEALT_BOOK, DRAW, HOLDS, LACKS, UNKNOWN, UsageError
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.border import Border
from tests.classic.positions import ask, stacked


def kinds(tables):
    return Border(tables).view(chairs=0).log.kind[0].tolist()


def test_a_book_in_the_deal_is_laid_and_an_emptied_hand_draws():
    tables = stacked("standard(hand_size=4)", [5, 5, 5, 5], [0, 1, 2, 3], pond=[9])
    assert kinds(tables) == [DEALT_BOOK, DRAW]
    assert np.flatnonzero(tables.hands[0, 0]).tolist() == [9]


def test_three_of_a_rank_in_pairs_keep_one_and_tell_nothing():
    view = Border(stacked("pairs(hand_size=3)", [5, 5, 5], [0, 1, 2])).view()
    assert (view.hand[0, 5], view.books[0, 0, 5], view.knowledge()[0, 0, 5]) == (1, 1, UNKNOWN)


@pytest.mark.parametrize(("refill", "mover", "cards"), [("true", 0, 1), ("false", 1, 0)])
def test_a_hand_emptied_by_its_own_book(refill, mover, cards):
    tables = stacked(f"standard(hand_size=3, refill_mid_turn={refill})", [5, 5, 5], [5, 1, 2])
    ask(tables, 1, 5)
    assert (tables.mover[0], tables.hands[0, 0].sum()) == (mover, cards)


@pytest.mark.parametrize(("rules", "mover"), [("standard", 1), ("openspiel", 0)])
def test_a_draw_that_completes_a_book(rules, mover):
    tables = stacked(f"{rules}(hand_size=4)", [5, 5, 5, 6], [0, 1, 2, 3], pond=[5])
    ask(tables, 1, 5)
    assert kinds(tables) == [ASK, DRAW, BOOK]
    assert tables.mover[0] == mover


def test_a_miss_with_an_empty_pond_draws_nothing_and_is_remembered():
    hands = [[rank for rank in range(13) for _ in range(4)][n::4] for n in range(4)]
    hands[0][0], hands[1][1] = 1, 0  # Chair 0 has no ace, and chair 1 no two.
    tables = stacked("standard(hand_size=13)", *hands)
    ask(tables, 1, 1)
    assert kinds(tables) == [ASK]
    assert Border(tables).view(chairs=0).knowledge()[0, :2, 1].tolist() == [HOLDS, LACKS]


def test_a_tie_splits_the_win():
    tables = stacked("pairs(hand_size=2, end=first_out)", [1, 1], [2, 2], [3, 4])
    assert tables.mover[0] == -1
    assert tables.outcomes().share[0, :, 0].tolist() == [30, 30, 0]


@pytest.mark.parametrize(("target", "rank"), [(0, 5), (2, 5), (1, 6), (1, 13), (1, -1)])
def test_an_illegal_ask_changes_nothing(target, rank):
    tables = stacked("standard(hand_size=1)", [5], [6])
    with pytest.raises(ValueError, match="illegal"):
        ask(tables, target, rank)
    assert kinds(tables) == []


def test_impossible_rules_are_refused():
    with pytest.raises(UsageError, match="6 hands of 9 need 54 cards"):
        Tables(parse_rules("standard(hand_size=9)"), 6, 0, [0])
