"""Policy gradient: play a batch of games, and say how the weights should move.

The actor samples asks from the softmax of its scores. A critic of the same shape values each
position from the mean features of its asks, and advantages are generalised advantage estimates.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.learned.feature_names import FEATURES, Feature
from gofish_lab.classic.bots.learned.network import HIDDEN, SHAPE, Layers, Weights, score_asks
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.simd.streams import TRAINING_DEALS

_GAE_LAMBDA = 0.85
_LEAD_WORTH = 0.05  # The reward for each book of lead, beside 1 for a win. It steadies learning.
_ENTROPY_BONUS = 0.002

Reals = NDArray[np.float32]


class TrainingBatch(NamedTuple):
    """One batch of games to learn from. The learner takes one chair."""

    rules: Rules
    players: int
    chair: int
    seed: int
    first: int
    games: int


class _Step(NamedTuple):
    """The learner's decisions in one round of the batch."""

    games: NDArray[np.int32]
    sizes: NDArray[np.intp]  # how many asks each game weighed
    features: Reals
    chances: Reals
    chosen: NDArray[np.bool_]


def first_weights(rng: np.random.Generator) -> Weights:
    """Small random weights, with one path that makes the actor start by liking a hit."""
    weights = np.zeros((2, *SHAPE), np.float32)
    actor, critic = map(Layers.of, weights)
    for net in (actor, critic):
        net.first[:] = rng.normal(0, FEATURES**-0.5, net.first.shape)
        net.second[:] = rng.normal(0, (2 / HIDDEN) ** 0.5, net.second.shape)
        net.first_bias[:] = net.second_bias[:] = 0.1
        net.output[:] = rng.normal(0, 0.1, net.output.shape)
    actor.first[Feature.HIT_CHANCE, 0] = actor.second[0, 0] = actor.output[0] = 1.5
    return weights


def policy_gradient(weights: Weights, field: Bot, batch: TrainingBatch) -> tuple[Weights, float]:
    """Return the directions in which the weights improve, and the strength that was shown.

    `weights` is (2, *SHAPE): the actor and the critic.
    """
    actor, critic = map(Layers.of, weights)
    steps: list[_Step] = []
    chairs = [field] * batch.players
    chairs[batch.chair] = Bot("learner", lambda: lambda view: _explore(weights[0], view, steps))
    deals = TRAINING_DEALS + batch.first + np.arange(batch.games)
    outcomes = seat(chairs, batch.rules, batch.seed, deals).play().outcomes()
    shares, books = outcomes.share[0, batch.chair] / WIN, outcomes.books[0]
    lead = books[batch.chair] - np.delete(books, batch.chair, axis=0).max(axis=0)

    gradient = np.zeros_like(weights)
    ahead = (shares - 0.5 + _LEAD_WORTH * lead * batch.rules.book_size / 4).astype(np.float32)
    for games, sizes, features, chances, chosen in reversed(steps):
        starts = np.cumsum(sizes) - sizes
        positions = np.add.reduceat(features * chances[:, None], starts)
        layers = forward(critic, positions)
        advantage = ahead[games] - layers[-1] @ critic.output
        ahead[games] -= (1 - _GAE_LAMBDA) * advantage
        gradient[1] += backward(critic, layers, advantage)

        surprise = -np.log(chances + 1e-12)
        surprise -= np.repeat(np.add.reduceat(chances * surprise, starts), sizes)
        push = (
            np.repeat(advantage, sizes) * (chosen - chances) + _ENTROPY_BONUS * chances * surprise
        )
        matters = np.abs(push) > 1e-4
        gradient[0] += backward(actor, forward(actor, features[matters]), push[matters])
    gradient /= batch.games
    return gradient, float(100 * batch.players * shares.mean())


def _explore(actor: Weights, view: View, steps: list[_Step]) -> NDArray[np.bool_]:
    """Sample an ask in each game, and note how."""
    scores, features = score_asks(actor, view, keep_features=True)
    weighed = np.flatnonzero(scores > -np.inf)
    sizes = np.bincount(weighed // scores[0].size, minlength=len(view))
    starts, logits = np.cumsum(sizes) - sizes, scores.ravel()[weighed]
    odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes))
    chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    picks = np.searchsorted(np.cumsum(chances), np.arange(len(view)) + view.random())
    picks = picks.clip(starts, starts + sizes - 1)
    chosen, asks = np.zeros(len(weighed), np.bool_), np.zeros(scores.shape, np.bool_)
    chosen[picks] = asks.flat[weighed[picks]] = True
    steps.append(_Step(info_of(view)["row"], sizes, features, chances.astype(np.float32), chosen))
    return asks


def forward(net: Layers, inputs: Reals) -> tuple[Reals, Reals, Reals]:
    """The inputs, and the outputs of both hidden layers."""
    first = np.maximum(inputs @ net.first + net.first_bias, 0)
    return inputs, first, np.maximum(first @ net.second + net.second_bias, 0)


def backward(net: Layers, layers: tuple[Reals, Reals, Reals], push: Reals) -> Weights:
    """The gradient of the sum of `push` times the network's outputs."""
    inputs, first, second = layers
    at_second = push[:, None] * net.output * (second > 0)
    at_first = at_second @ net.second.T * (first > 0)
    ones = np.ones_like(push)
    parts = inputs.T @ at_first, ones @ at_first, first.T @ at_second, ones @ at_second
    return np.concatenate([*parts, push @ second], axis=None).reshape(SHAPE)
