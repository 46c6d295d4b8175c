import pytest

from tests.classic.openspiel import compare


@pytest.mark.parametrize("players", range(2, 7))
def test_mover_legal_asks_hands_and_books_agree_at_every_ask(players):
    games, asks = compare(players, 80)
    assert games > 75
    assert asks > 30 * games
