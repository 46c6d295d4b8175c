"""The likelihood agrees with enumeration on the plain model."""

import math

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.research.fitting.games import SeenGame
from gofish_lab.research.fitting.likelihood import Draws, Follow, Probe
from tests.classic import model

LAPSES = np.array([0.02, 0.1, 0.5])
TINY = "standard(ranks=6, hand_size=3)"


def seen(rules, players, deal, most_asks=999, **limits):
    """A game in which chair 1 plays under these limits, and the others at random."""
    rules = parse_rules(rules)
    deck = model.shuffled(5, deal, rules.ranks)
    game = model.Game(rules, players, deck)
    game.key, asks = model.stream(5, deal, 1), []
    while game.mover is not None and len(asks) < most_asks:
        options = game.memory_asks(**limits) if game.mover == 1 else game.legal()
        asks.append(model.pick(options, game.key, game.asks))
        game.ask(*asks[-1])
    return SeenGame("Ann", rules, players, 1, deck, asks)


def found(games, bot, draws):
    return Follow(games, 0, LAPSES, draws)(None, [gl.bot(bot)]).log_likelihoods


class UndecidedError(Exception):
    """A comparison that some luck could pass or fail."""


class Luck:
    """A uniform number that is only known to lie within some bounds."""

    def __init__(self, name, bounds):
        self.name = name
        self.low, self.high = bounds.get(name, (0, 1))

    def __lt__(self, limit):
        if self.low < limit < self.high:
            raise UndecidedError(self, limit)
        return self.high <= limit


def exact(played, limits, bounds={}):  # noqa: B006
    """The likelihood at each lapse, summed over every way in which the luck could matter."""
    game = model.Game(played.rules, played.players, played.deck)
    game.luck = lambda viewer, event: [Luck((event, use), bounds) for use in range(3)]
    facts = game.fact_list

    def of_ranks_in_hand(viewer, **more):  # The others cannot matter now, so their luck can wait.
        return [fact for fact in facts(viewer, **more) if game.hands[viewer][fact[1]]]

    game.fact_list = of_ranks_in_hand
    chance = math.prod(high - low for low, high in bounds.values()) * np.ones(len(LAPSES))
    for ask in played.asks:
        if game.mover == played.chair:
            try:
                best = game.memory_asks(**limits)
            except UndecidedError as error:
                luck, limit = error.args
                halves = (luck.low, limit), (limit, luck.high)
                return sum(exact(played, limits, bounds | {luck.name: half}) for half in halves)
            chance *= (1 - LAPSES) * (ask in best) / len(best) + LAPSES / len(game.legal())
        game.ask(*ask)
    return chance


def spec(limits, name="memory("):
    return f"{name}{', '.join(f'{key}={value}' for key, value in limits.items())})"


@pytest.mark.parametrize(
    "limits", [{}, {"events": 0}, {"events": 7}, {"turns": 3}, {"capacity": 3}]
)
@pytest.mark.parametrize(
    ("rules", "players"),
    [("standard", 3), ("pairs", 2), ("standard(ask=neighbour, empty_hand=draw_and_pass)", 5)],
)
def test_without_luck_it_is_exact(limits, rules, players):
    games = [seen(rules, players, deal, most, capacity=2) for deal, most in enumerate([999, 9, 30])]
    wanted = np.log([exact(game, limits) for game in games])
    assert found(games, spec(limits), Draws()) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "limits", [{"half_life": 2}, {"attention": 0.5}, {"capacity": 2, "attention": 0.7}]
)
def test_it_follows_the_luck_of_a_memory_through_the_game(limits):
    games = [seen(TINY, 3, deal, 11, **limits) for deal in range(3)]
    wanted = np.log([exact(game, limits) for game in games])
    filtered = found(games, spec(limits), Draws(lasting=2**15))
    assert filtered == pytest.approx(wanted, abs=0.04)

    own = gl.limit(lambda view: view.knowledge(), **limits)
    assert found(games, own, Draws(lasting=2**15)) == pytest.approx(wanted, abs=0.08)


def test_resampling_keeps_a_whole_game_precise_and_unbiased():
    games = [seen("standard", 3, deal, half_life=4) for deal in range(4)]
    plain = found(games, gl.limit(lambda view: view.knowledge(), half_life=4), Draws(2**14))
    runs = [found(games, "memory(half_life=4)", Draws(1024, 1, seed)) for seed in range(12)]
    assert np.mean(runs, axis=0)[:, 1:] == pytest.approx(plain[:, 1:], abs=0.2)
    assert np.std(runs, axis=0)[:, 1].max() < 0.25


def test_luck_that_is_new_at_each_ask_is_averaged_there():
    """A bot that lapses by its own random numbers is one with a larger lapse."""

    def erratic(view):
        return view.knowledge() * (view.random(1) > 0.5)[:, :, None]

    games = [seen("standard", 3, deal, events=9) for deal in range(2)]
    wanted = Follow(games, 0, 0.5 + LAPSES / 2, Draws())(None, [gl.bot("sharp")]).log_likelihoods
    assert found(games, erratic, Draws(1, 4096)) == pytest.approx(wanted, abs=0.25)


def jittered(view):
    return view.knowledge() + 0.1 * view.random(view.players, 13)


class Jittered:
    def __call__(self, view):
        return jittered(view)


@gl.per_game
class Moody:
    """It decides once, by chance, whether to ask for its lowest rank or its highest."""

    end = None

    def ask(self, view):
        self.end = view.choice([0, -1]) if self.end is None else self.end
        return view.asks[self.end]


@pytest.mark.parametrize(
    ("bot", "lasts", "is_fresh"),
    [
        ("memory(capacity=3, lapse=0.5)", False, False),
        ("memory(attention=0.5)", True, False),
        ("counter", False, False),
        ("limit(bot=sharp, half_life=3)", True, False),
        (lambda view: view.knowledge() * (view.fact_luck < 0.5), True, False),
        (jittered, False, True),
        (Jittered, False, True),
        (gl.limit(jittered, half_life=3), True, True),
        (Moody, True, False),
        (lambda view: np.random.default_rng().random(view.legal.shape), False, True),
    ],
)
def test_the_kinds_of_luck_are_told_apart(bot, lasts, is_fresh):
    games = [seen("standard", 3, deal) for deal in range(2)]
    assert Probe(games)(None, [gl.bot(bot)]) == (lasts, is_fresh)
