"""Policy gradient with a critic: from a batch of games to the way that the weights should move."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN, Outcomes
from gofish_lab.classic.bots.learned.feature_names import FEATURES
from gofish_lab.classic.bots.learned.network import Layers, Weights
from gofish_lab.classic.bots.learned.scoring import GAME, IS_CHOSEN
from gofish_lab.research.training.critic import HANDS, USUAL_SHARE
from gofish_lab.research.training.games import Decisions
from gofish_lab.simd.jit import kernel


class Objective(NamedTuple):
    """The settings of what one update maximises."""

    entropy: float  # The bonus for each nat of doubt in a decision, beside 1 for a win.
    lead: float  # The reward for each book of lead. It steadies learning.
    gae_lambda: float
    sees_hands: bool


def rewards(outcomes: Outcomes, lead: float) -> Weights:
    """Return (chairs, games): the share of the win, plus `lead` for each book ahead of the rest."""
    books = outcomes.books[0]
    second, best = np.sort(books, axis=0)[-2:]
    leads = books - np.where(books == best, second, best)
    return (outcomes.share[0] / WIN + lead * leads).astype(np.float32)


def gradients(
    actor: Layers,
    critic: Layers,
    steps: Sequence[Decisions],
    ahead: Weights,
    usual_share: float,
    objective: Objective,
) -> list[Weights]:
    """Return the gradients of the actor's layers and then the critic's, summed over the games.

    `ahead` starts as the rewards, and is worked back into generalised advantage estimates.
    """
    found = [np.zeros_like(layer) for layer in (*actor, *critic)]
    for chairs, games, positions, notes in reversed(steps):
        positions[:, USUAL_SHARE] = usual_share
        inputs = positions if objective.sees_hands else positions[:, :HANDS]
        hidden, values = forward(critic, inputs)
        advantages = ahead[chairs, games] - usual_share - values
        ahead[chairs, games] -= (1 - objective.gae_lambda) * advantages
        backward(critic, inputs, hidden, advantages, found[3:])
        climb(actor, notes, advantages, objective.entropy, found[:3])
    return found


def climb(
    actor: Layers, notes: Weights, advantages: Weights, entropy: float, out: Sequence[Weights]
) -> None:
    """Add the gradient of advantage times the chosen ask's log chance, plus the entropy bonus."""
    games = notes[:, GAME].astype(np.intp)
    starts = games.searchsorted(np.arange(len(advantages)))  # Every game has a note.
    inputs = notes[:, :FEATURES]
    hidden, logits = forward(actor, inputs)
    logits -= np.maximum.reduceat(logits, starts)[games]
    odds = np.exp(logits)
    chances = odds / np.add.reduceat(odds, starts)[games]
    surprise = np.add.reduceat(chances * logits, starts)[games] - logits
    push: NDArray[Any] = (
        advantages[games] * (notes[:, IS_CHOSEN] - chances) + entropy * chances * surprise
    )
    backward(actor, inputs, hidden, push, out)


def forward(net: Layers, inputs: Weights) -> tuple[list[Weights], Weights]:
    """Return both hidden layers' activations, and the outputs. Inputs left off the end are 0."""
    hidden = []
    for layer in net[:2]:
        inputs = inputs @ layer[: inputs.shape[1]]
        _activate(inputs, layer[-1])
        hidden.append(inputs)
    return hidden, inputs @ net[2][:, 0]


def backward(
    net: Layers, inputs: Weights, hidden: Sequence[Weights], push: Weights, out: Sequence[Weights]
) -> None:
    """Add the gradient of the sum of `push` times the network's outputs."""
    first, second = hidden
    at_second = np.einsum("i,j->ij", push, net[2][:, 0])
    _pass_back(at_second, second)
    at_first = at_second @ net[1][:-1].T
    _pass_back(at_first, first)
    ones = np.ones(len(push), push.dtype)
    for total, below, above in ((out[0], inputs, at_first), (out[1], first, at_second)):
        total[: below.shape[1]] += below.T @ above
        total[-1] += ones @ above
    out[2][:, 0] += push @ second


@kernel
def _activate(sums: Weights, bias: Weights) -> None:
    """Add the bias to each row of a layer's sums, and set what is below 0 to 0."""
    for row in range(len(sums)):
        for unit in range(len(bias)):
            value = sums[row, unit] + bias[unit]
            sums[row, unit] = 0 if value <= 0 else value  # NaN stays NaN.


@kernel
def _pass_back(slopes: Weights, activations: Weights) -> None:
    """Set to 0 the slopes at the units that were not active."""
    for row in range(len(slopes)):
        for unit in range(slopes.shape[1]):
            slopes[row, unit] *= activations[row, unit] > 0
