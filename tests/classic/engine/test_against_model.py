"""The engine and the plain model, side by side, move for move."""

import itertools
import random

import numpy as np
import pytest

from gofish_lab.classic.engine.rules import PRESETS, Rules, parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.border import Border
from tests.classic import model
from tests.classic.positions import ask

SWITCHES = {
    "book_size": (4, 2),
    "hit_keeps_turn": (True, False),
    "lucky_draw_keeps_turn": (False, True),
    "ask_empty_hands": (True, False),
    "ask": ("anyone", "neighbour"),
    "empty_hand": ("draw", "out", "draw_and_pass", "at once"),
    "refill_mid_turn": (True, False),
    "end": ("all_books", "pond_empty", "first_out", "pond_or_hand"),
    "next_player": ("left", "target"),
    "refill": (1, "more"),
    "ranks": (13, "fewer"),
}


def lockstep(rules, players, games, seed):
    """Play random asks in both, checking the state after each, and yield before each."""
    chance = random.Random(seed)
    tables = Tables(rules, players, seed, np.arange(games))
    models = [model.Game(rules, players, deck) for deck in tables.decks]
    while True:
        view = Border(tables).view(chairs=0)
        assert tables.mover.tolist() == [-1 if m.mover is None else m.mover for m in models]
        assert tables.hands.tolist() == [model.grid(m.hands) for m in models]
        assert view.books.tolist() == [model.grid(m.books) for m in models]
        cards = view.counts.sum(1) + view.pond + rules.book_size * view.books.sum((1, 2))
        assert (cards == 4 * rules.ranks).all()
        live = np.flatnonzero(tables.mover >= 0)
        if not len(live):
            break
        yield tables, models
        asks = tables.no_asks()
        for game, legal in zip(live, Border(tables).view(live).legal, strict=True):
            m = models[game]
            offered = np.argwhere(legal).tolist()
            assert [((m.mover + t) % players, r) for t, r in offered] == m.legal()
            if chance.random() < 0.9:  # The rest wait, and must not change.
                asks[:, game] = ask = chance.choice(m.legal())
                m.ask(*ask)
        tables.step(asks)
    outcomes = tables.outcomes()
    for game, m in enumerate(models):
        assert events(view, game) == m.log
        assert outcomes.share[0, :, game] / 60 == pytest.approx(m.shares())
        for chair in range(players):
            asked = [e for e in m.log if e[:2] == (model.ASK, chair)]
            assert outcomes.asks[0, chair, game] == len(asked)
            assert outcomes.hits[0, chair, game] == sum(e[4] > 0 for e in asked)
        assert outcomes.ending[0, game] == m.stalled


def events(view, game):
    return [tuple(e) for e in np.array(view.log)[:, game].T.tolist() if e[0]]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("preset", PRESETS)
def test_presets(preset, players):
    assert sum(1 for _ in lockstep(parse_rules(preset), players, 32, seed=players)) > 20


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 7))
def test_every_combination_of_switches(players):
    """Each meets one table size, with hand sizes from 1 to the most that fits.

    The whole log fixes every mover, hand and book along the way.
    """
    for n, values in enumerate(itertools.product(*SWITCHES.values())):
        if n % 5 != players - 2:
            continue
        chance, switches = random.Random(n), dict(zip(SWITCHES, values, strict=True))
        if switches["empty_hand"] == "at once":
            if switches["end"] in ("first_out", "pond_or_hand"):
                continue
            switches |= {"empty_hand": "draw", "refill_at_once": True}
        if switches["refill"] == "more":
            switches["refill"] = chance.choice([2, 2, 4, 5, 60])
        if switches["ranks"] == "fewer":
            switches["ranks"] = chance.randint(2, 12)
        most = (4 * switches["ranks"] - 1) // players
        sizes = [size for size in (None, 1, 2, 4, most) if (size or 7) <= most]
        rules = Rules(hand_size=chance.choice(sizes), **switches)
        tables = Tables(rules, players, n, [0])
        game = model.Game(rules, players, model.shuffled(n, 0, rules.ranks))
        while legal := game.legal():
            assert tables.field("targets")[0] == sum({1 << target for target, _ in legal}), rules
            game.ask(*(move := chance.choice(legal)))
            ask(tables, *move)
        assert (tables.mover[0], events(Border(tables).view(chairs=0), 0)) == (-1, game.log), rules
        assert tables.outcomes().share[0, :, 0] / 60 == pytest.approx(game.shares())


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize("ends", ["all_books", "pond_empty"])
@pytest.mark.parametrize(
    "stem",
    [
        *("pairs(refill=2,", "openspiel(refill=4,", "australian(", "australian_fish("),
        "pairs(empty_hand=draw_and_pass, refill=2,",
        "pairs(refill_at_once=true, refill_mid_turn=false,",
    ],
)
def test_games_side_by_side_refill_apart(stem, ends, players):
    """Small decks, in which a refill often makes books and runs the pond dry."""
    rules = parse_rules(f"{stem} ranks=4, hand_size=1, end={ends})")
    assert list(lockstep(rules, players, 64, seed=0))


def test_a_deal_that_leaves_no_pond():
    assert list(lockstep(Rules(hand_size=13), 4, 10, seed=0))


@pytest.mark.parametrize(
    "rules",
    [
        "standard",
        "pairs",
        "openspiel(book_size=2, hand_size=3)",
        "australian(hand_size=1)",
        "pairs(refill_at_once=true, refill=2, hand_size=2)",
        "pairs(empty_hand=draw_and_pass, hand_size=2)",
    ],
)
@pytest.mark.parametrize("players", [2, 3, 5])
def test_knowledge_is_true_and_equals_a_naive_fold(rules, players):
    windows = [{}, {"events": 0}, {"events": 5}, {"turns": 1}, {"turns": 4, "events": 9}]
    for tables, models in lockstep(parse_rules(rules), players, 4, seed=1):
        live = np.flatnonzero(tables.mover >= 0)
        view, hands = Border(tables).view(live, chairs=0), tables.hands[live]
        for window in windows:
            known = view.knowledge(**window)
            assert known.tolist() == [models[game].knowledge(**window) for game in live]
            assert (hands[known == model.HOLDS] > 0).all()
            assert (hands[known == model.LACKS] == 0).all()
            assert events(view.window(**window), 0) == models[live[0]].window(**window)
