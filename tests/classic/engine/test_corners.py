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


@pytest.mark.parametrize(
    ("switches", "rank", "pond", "mover"),
    [
        ("", 5, [9], 2),
        ("lucky_draw_keeps_turn=true", 5, [5], 0),
        ("hit_keeps_turn=false", 6, [], 1),
    ],
)
def test_only_a_miss_gives_the_turn_to_the_target(switches, rank, pond, mover):
    rules = f"standard(hand_size=2, next_player=target, {switches})"
    tables = stacked(rules, [5, 6], [0, 1], [6, 7], [2, 3], pond=pond)
    ask(tables, 2, rank)
    assert tables.mover[0] == mover


def test_the_turn_goes_on_clockwise_from_a_target_who_is_out():
    rules = "pairs(hand_size=2, next_player=target, empty_hand=out)"
    tables = stacked(rules, [5, 6], [0, 1], [7, 7], [2, 3], pond=[9])
    ask(tables, 2, 5)
    assert tables.mover[0] == 3


def test_a_refill_that_books_empty_is_drawn_again():
    tables = stacked("pairs(hand_size=2, refill=2)", [5, 5], [0, 1], pond=[7, 7, 8, 9])
    assert kinds(tables) == [DEALT_BOOK, DRAW, DRAW, BOOK, DRAW, DRAW]
    assert np.flatnonzero(tables.hands[0, 0]).tolist() == [8, 9]


def test_a_refill_that_books_the_last_of_the_pond_passes_the_turn():
    tables = stacked("pairs(ranks=2, hand_size=2, refill=5)", [0, 0], [0, 1], [0, 1])
    assert (kinds(tables), tables.mover[0]) == ([DEALT_BOOK, DRAW, DRAW, BOOK], 1)


@pytest.mark.parametrize(("mid_turn", "drawers"), [("true", [0, 1]), ("false", [1, 0])])
def test_those_who_draw_and_pass_take_no_turn(mid_turn, drawers):
    rules = f"pairs(hand_size=1, empty_hand=draw_and_pass, refill_mid_turn={mid_turn})"
    tables = stacked(rules, [5], [5], pond=[8, 9])
    ask(tables, 1, 5)
    view = Border(tables).view(chairs=0)
    assert view.log.player[view.log.kind == DRAW].tolist() == drawers
    assert (tables.mover[0], view.turn[0]) == (drawers[0], 1)


@pytest.mark.parametrize(("mid_turn", "mover"), [("true", 0), ("false", 1)])
def test_the_target_refills_at_once_before_the_asker(mid_turn, mover):
    rules = f"pairs(hand_size=1, refill_at_once=true, refill_mid_turn={mid_turn})"
    tables = stacked(rules, [5], [0], [5], pond=[8, 9])
    ask(tables, 2, 5)
    assert (tables.hands[0].argmax(axis=1).tolist(), tables.mover[0]) == ([9, 0, 8], mover)


@pytest.mark.parametrize(
    ("rules", "players", "error"),
    [
        ("standard(hand_size=9)", 6, "6 hands of 9 need 54 cards, but the deck has 52"),
        ("standard(ranks=3)", 2, "2 hands of 7 need 14 cards, but the deck has 12; .* hand_size"),
        ("pagat(ranks=5)", 4, "end=pond_or_hand needs a pond, but 4 hands of 5 leave none"),
        ("standard(ranks=14)", 2, "ranks must be a whole number from 2 to 13"),
        ("standard(ranks=none)", 2, "ranks must be a whole number"),
        ("standard(refill=0)", 2, "refill must be a whole number from 1"),
        ("standard(next_player=right)", 2, "next_player must be left or target"),
        ("pairs(refill_at_once=true, empty_hand=out)", 2, "with empty_hand=out: .* never refills"),
        ("australian_fish(empty_hand=draw_and_pass)", 2, "leave nobody to draw and pass"),
        ("pagat(refill_at_once=true)", 2, "with end=pond_or_hand: .* before it could refill"),
    ],
)
def test_impossible_rules_are_refused(rules, players, error):
    with pytest.raises(UsageError, match=error):
        Tables(parse_rules(rules), players, 0, [0])


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Australian", "australian"),
        ("australian(refill_at_once=true)", "australian_fish"),
        ("australian_fish(refill_at_once=false, ranks=8)", "australian(ranks=8)"),
        ("standard(end=pond_or_hand, lucky_draw_keeps_turn=true)", "pagat"),
        ("pagat(ranks=8)", "pagat(ranks=8)"),
        ("pagat(lucky_draw_keeps_turn=false)", "standard(end=pond_or_hand)"),
        ("bicycle", "standard(lucky_draw_keeps_turn=true)"),
    ],
)
def test_a_rule_set_has_one_name(written, name):
    assert (str(parse_rules(written)), parse_rules(name)) == (name, parse_rules(written))
