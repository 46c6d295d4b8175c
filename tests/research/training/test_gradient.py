"""The parts of one update, each against a slow way to the same answer."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import log_softmax

import gofish_lab as gl
from gofish_lab.classic.bots.learned.feature_names import FEATURES, Feature
from gofish_lab.classic.bots.learned.network import Network
from gofish_lab.classic.bots.learned.scoring import CHANCE, GAME, IS_CHOSEN
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.research.training.critic import CRITIC_INPUTS, HANDS, USUAL_SHARE
from gofish_lab.research.training.games import explore
from gofish_lab.research.training.gradient import Objective, gradients, rewards
from gofish_lab.research.training.learner import first_actor, random_layers
from gofish_lab.research.training.optimiser import Soap
from tests.classic import model

pytestmark = pytest.mark.xdist_group("learned")


def output(layers, inputs):
    for layer in layers[:2]:
        inputs = np.maximum(inputs @ layer[: inputs.shape[-1]] + layer[-1], 0)
    return inputs @ layers[2][:, 0]


def played(*chairs, games=3):
    actor = first_actor(np.random.default_rng(0), None)
    return actor, *explore(Network(tuple(Feature), actor), chairs, Rules(), 1, np.arange(games))


@pytest.mark.parametrize("chairs", [(None, None, None), ("sharp", None)])
def test_the_gradients_match_finite_differences(chairs):
    actor, steps, outcomes = played(*(bot and gl.bot(bot) for bot in chairs))
    rng, objective, usual = np.random.default_rng(1), Objective(0.3, 0.05, 0.8, True), 0.4
    layers = [layer.astype(float) for layer in (*actor, *random_layers(rng, CRITIC_INPUTS))]
    paid = rewards(outcomes, objective.lead)
    found = gradients(layers[:3], layers[3:], steps, paid.astype(float), usual, objective)

    decisions = []  # Each one's advantage is a discounted sum of the surprises that follow it.
    for chair, game in np.ndindex(paid.shape):
        own = [
            (step.positions[i], step.notes[step.notes[:, GAME] == i])
            for step in steps
            for i in np.flatnonzero((step.chairs == chair) & (step.games == game))
        ]
        values = [usual + output(layers[3:], position) for position, _ in own]
        surprises = np.diff([*values, paid[chair, game]])
        for n, (position, notes) in enumerate(own):
            advantage = surprises[n:] @ objective.gae_lambda ** np.arange(len(own) - n)
            decisions.append((position, notes, advantage, values[n] + advantage))
            assert position[USUAL_SHARE] == pytest.approx(usual)

    def aim(layers):
        total = 0.0
        for position, notes, advantage, target in decisions:
            logs = log_softmax(output(layers[:3], notes[:, :FEATURES]))
            total += (
                advantage * logs @ notes[:, IS_CHOSEN] - objective.entropy * np.exp(logs) @ logs
            )
            total -= (target - usual - output(layers[3:], position)) ** 2 / 2
        return total

    for n, gradient in enumerate(found):
        nudge = 1e-8 * rng.normal(size=gradient.shape)
        up, down = ([*layers[:n], layers[n] + way * nudge, *layers[n + 1 :]] for way in (1, -1))
        assert (aim(up) - aim(down)) / 2 == pytest.approx((gradient * nudge).sum(), rel=2e-3)


def test_the_critic_sees_the_mean_ask_and_every_hand():
    _, steps, _ = played(None, None, None, games=20)
    for game, seen in enumerate(steps[0].positions):
        notes = steps[0].notes[steps[0].notes[:, GAME] == game]
        assert seen[:FEATURES] == pytest.approx(notes[:, CHANCE] @ notes[:, :FEATURES], abs=1e-5)
        hands = model.Game(Rules(), 3, model.shuffled(1, game)).hands
        for hand, kinds in zip(hands, seen[HANDS:].reshape(3, 32), strict=True):
            pairs = Counter((n, sum(h[rank] for h in hands) - n) for rank, n in (+hand).items())
            assert kinds[:30][kinds[:30] > 0].tolist() == [pairs[key] for key in sorted(pairs)]


def test_a_win_and_a_lead_are_rewarded():
    _, _, outcomes = played(None, None, None, games=30)
    for paid, books in zip(rewards(outcomes, 0.1).T, outcomes.books[0].T.tolist(), strict=True):
        shares = [(n == max(books)) / books.count(max(books)) for n in books]
        leads = [n - max(books[:i] + books[i + 1 :]) for i, n in enumerate(books)]
        assert paid == pytest.approx(shares + 0.1 * np.array(leads), abs=1e-6)


def test_soap_climbs_a_tilted_ridge_that_adam_is_slow_on():
    rng = np.random.default_rng(0)
    mix = np.linalg.qr(rng.normal(size=(6, 6))).Q
    curvature, top = mix * np.geomspace(1, 1e-4, 6) @ mix.T, rng.normal(size=(6, 3)) / 2

    def distance(rotates):
        weights = np.zeros((6, 3))
        soap = Soap.of(weights)
        for step in range(1, 401):
            way = soap.direction(curvature @ (top - weights), step, rotates=rotates)
            weights += 0.03 * (1 - step / 400) * way
        return np.abs(weights - top).max()

    assert distance(True) < 0.02 < 0.2 < distance(False)
