import itertools

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.knowledge.sampling import sample_hidden_cards
from gofish_lab.classic.views.batched import info_of, tracked_cards
from gofish_lab.classic.views.border import Border
from tests.classic.positions import positions, stacked


def sampled(view, samples):
    return sample_hidden_cards(tracked_cards(view), info_of(view), view.rules.book_size, samples)


def fits(hand, seat, events, book_size):
    """Whether some choice of hidden draws leads through the log to this hand, found backwards."""

    def plus(hand, rank, cards):
        return (*hand[:rank], hand[rank] + cards, *hand[rank + 1 :])

    def before(hand, event):
        kind, player, target, rank, cards, _ = event
        hands = [hand]
        if kind == gl.ASK and player == seat:
            hands = [plus(h, rank, -cards) for h in hands if h[rank] > cards]
        elif kind == gl.ASK and target == seat:
            hands = [plus(h, rank, cards) for h in hands if h[rank] == 0]
        elif kind == gl.BOOK and player == seat:
            hands = [plus(h, rank, book_size) for h in hands if h[rank] == 0]
        elif kind == gl.DRAW and player == seat:
            ranks = range(13) if rank < 0 else [rank]
            hands = [plus(h, r, -1) for h in hands for r in ranks if h[r]]
        if kind == gl.ASK:
            hands = [h for h in hands if max(h) < book_size]
        return hands

    if max(hand) >= book_size:
        return False
    untried = [(tuple(hand), len(events))]  # each a hand, and the number of events before it
    seen = set()
    while untried:
        later, count = untried.pop()
        if count == 0:
            return True
        earlier = {(h, count - 1) for h in before(later, events[count - 1])}
        untried += earlier - seen
        seen |= earlier
    return False


@pytest.mark.parametrize(
    ("rules", "players"),
    [("standard", 2), ("standard", 4), ("pairs", 3), ("australian(ranks=9, hand_size=2)", 3)],
)
def test_sampled_worlds_fit_the_log(rules, players):
    varied, deck = 0, 4 * (np.arange(13) < parse_rules(rules).ranks)
    for view, _ in itertools.islice(positions(rules, players, 5), 0, None, 4):
        hands, ponds = sampled(view, 3)
        varied += (hands[:, 0] != hands[:, 1]).any()
        for game, sample in np.ndindex(len(view), 3):
            world, size = hands[game, sample], view.rules.book_size
            pond = np.bincount(ponds[game, sample, : view.pond[game]], minlength=13)
            assert (world.sum(0) + pond + size * view.books[game].sum(0) == deck).all()
            assert (world.sum(1) == view.counts[game]).all()
            events = np.array(view.log)[:, game].T.tolist()
            assert all(fits(world[seat].tolist(), seat, events, size) for seat in range(players))
    assert varied > 5


def test_the_oracle_rejects_a_hand_that_contradicts_a_miss():
    assert not fits([1] + [0] * 12, 1, [(gl.ASK, 0, 1, 0, 0, 0)], 4)


def test_samples_at_the_deal_are_uniform():
    view = Border(stacked("standard", [0, 0, 0, 1, 2, 3, 4], [5, 6, 7, 8, 9, 10, 11])).view()
    means = sampled(view, 4000).hands[0, :, 1].mean(axis=0)
    assert means == pytest.approx(7 * (4 - view.hand[0]) / 45, abs=0.04)
