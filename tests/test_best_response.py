"""The exact best response of `experiments/best_response.py`."""

import copy
import itertools
from collections import Counter, defaultdict
from functools import cache, partial

import numpy as np
import pytest
from scipy.special import softmax

import gofish_lab as gl
from experiments.best_response import exact_strength
from gofish_lab.classic.bots.seated import as_script, seat
from tests.classic import model

pytestmark = pytest.mark.xdist_group("learned")
bot_named = cache(gl.bot)


def evenly_among_best(scores):
    best = [ask for ask, score in scores.items() if score == max(scores.values())]
    return {ask: 1 / len(best) for ask in best}


def remembering(events, game, deck):
    known = game.knowledge(events)
    return evenly_among_best({(target, rank): known[target][rank] for target, rank in game.legal()})


def network(name, game, deck):
    """The chances of a network's asks, from the scores that it gives in this one game."""
    bot = bot_named(name)
    seated = seat([bot, bot], game.rules, 0, [0], decks=[deck])
    seated.replay(as_script([[event[2:4] for event in game.log if event[0] == model.ASK]])[:-1])
    scores = (bot.logits or bot)(seated.border.view_to_ask(game.mover))[0, 1]
    if bot.logits:
        return {(target, rank): softmax(scores)[rank] for target, rank in game.legal()}
    return evenly_among_best({(target, rank): scores[rank] for target, rank in game.legal()})


def after(game, target, rank):
    game = copy.copy(game)
    game.pond, game.log = game.pond[:], game.log[:]
    game.hands, game.books = ([each.copy() for each in of] for of in (game.hands, game.books))
    game.ask(target, rank)
    return game


def endings(game, deck, chair, field, chance=1.0, hands=(), choices=()):
    """Yield each way that a game can go: the chair's choices, and its share times the chance."""
    if game.mover is None:
        yield choices, chance * game.shares()[chair]
        return
    hands = (*hands, tuple(sorted(game.hands[chair].elements())))
    is_mine = game.mover == chair
    asks = dict.fromkeys(game.legal(), 1.0) if is_mine else field(game, deck)
    for (target, rank), odds in asks.items():
        made = [((hands, tuple(game.log)), rank)] if is_mine and len(asks) > 1 else []
        yield from endings(
            after(game, target, rank), deck, chair, field, chance * odds, hands, (*choices, *made)
        )


def best_of_every_strategy(ends):
    """Try each way of choosing a rank in every situation."""
    situations = list({situation: 0 for choices, _ in ends for situation, _ in choices})
    strategies = np.array(list(itertools.product((0, 1), repeat=len(situations))))
    worth = np.zeros(len(strategies))
    for choices, won in ends:
        columns = [situations.index(situation) for situation, _ in choices]
        worth += won * (strategies[:, columns] == [rank for _, rank in choices]).all(axis=1)
    return worth.max()


def brute_force(field, rules):
    """Games in which the first choice is made in another situation have no choice in common."""
    decks = set(itertools.permutations([0] * 4 + [1] * 4))
    by_first_situation = defaultdict(list)
    for chair, deck in itertools.product((0, 1), decks):
        for choices, won in endings(model.Game(rules, 2, deck), deck, chair, field):
            by_first_situation[chair, choices and choices[0][0]].append((choices, won))
    return 100 * sum(map(best_of_every_strategy, by_first_situation.values())) / len(decks)


@pytest.mark.parametrize("hand_size", [1, 2, 3])
@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("random", partial(remembering, 0)),
        ("sharp", partial(remembering, None)),
        ("limit(bot=sharp, lapse=1)", partial(remembering, 0)),
        pytest.param("master", partial(network, "master"), marks=pytest.mark.slow),
        pytest.param("grandmaster", partial(network, "grandmaster"), marks=pytest.mark.slow),
    ],
)
def test_with_two_ranks_it_is_the_best_of_every_strategy(name, field, hand_size):
    rules = gl.Rules(ranks=2, hand_size=hand_size)
    assert exact_strength(None, gl.bot(name), rules) == pytest.approx(brute_force(field, rules))


def most_won(games, chair):
    """Split games, each with its chance, by what the chair now sees, and play on against Sharp."""
    alike = defaultdict(list)
    for game, chance in games:
        alike[tuple(game.log), tuple(sorted(game.hands[chair].elements()))].append((game, chance))
    total = 0
    for group in alike.values():
        first, _ = group[0]
        if first.mover is None:
            total += sum(chance * game.shares()[chair] for game, chance in group)
        elif first.mover == chair:
            options = ([(after(game, *ask), p) for game, p in group] for ask in first.legal())
            total += max(most_won(option, chair) for option in options)
        else:
            asks = ((game, p, remembering(None, game, None).items()) for game, p in group)
            then = [(after(game, *ask), p * q) for game, p, each in asks for ask, q in each]
            total += most_won(then, chair)
    return total


@pytest.mark.slow
def test_with_three_ranks_it_agrees_with_a_recursion_over_the_model():
    """With two ranks, neither the log nor the chances of the decks change any best ask."""
    rules = gl.Rules(ranks=3, hand_size=4)
    decks = Counter()
    for deck in itertools.product(range(3), repeat=12):
        if deck.count(0) == deck.count(1) == 4:
            hands = zip(sorted(deck[0:8:2]), sorted(deck[1:8:2]), strict=True)
            decks[(*itertools.chain(*hands), *deck[8:])] += 1
    games = [(model.Game(rules, 2, deck), count / decks.total()) for deck, count in decks.items()]
    wanted = 100 * (most_won(games, 0) + most_won(games, 1))
    assert exact_strength(None, gl.bot("sharp"), rules) == pytest.approx(wanted)


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "field"), [("master", "grandmaster"), ("random", "sharp")])
def test_with_three_ranks_the_tree_gives_a_bot_its_strength_in_a_match(bot, field):
    rules = gl.Rules(ranks=3, hand_size=4)
    found = gl.match(bot, field, rules=rules, deals=200_000).iloc[0]
    exact = exact_strength(gl.bot(bot), gl.bot(field), rules)
    assert exact == pytest.approx(found.strength, abs=1.5 * (found.ci_high - found.strength))
    assert exact < exact_strength(None, gl.bot(field), rules)
