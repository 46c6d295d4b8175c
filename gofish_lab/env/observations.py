"""What a learner observes, and policies over it as bots."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.classic.bots.user import from_object, outline
from gofish_lab.classic.engine.rules import RANK_NAMES, RANKS
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.vectors import observe


def observation_size(players: int) -> int:
    return RANKS + 1 + (2 * RANKS + 1) * players


def described(view: View) -> str:
    """A view of one game, in a line."""
    hand = " ".join(np.repeat(RANK_NAMES, view.hand[0]))
    counts, books = view.counts[0].tolist(), view.books[0].sum(axis=1).tolist()
    return f"{hand}; cards {counts}; books {books}; pond {view.pond[0]}"


def as_bot(policy: Callable[[NDArray[np.float32]], ArrayLike], name: str = "policy") -> Bot:
    """Make a bot of a function from a batch of observations to a score for each action."""
    bot = from_object(_Observer(policy))
    return replace(bot, label=Spec(name), stateless=outline(policy).stateless)


class _Observer:
    def __init__(self, policy: Callable[[NDArray[np.float32]], ArrayLike]) -> None:
        self.func = policy  # As in a partial, this is what counts as the user's code.

    def __call__(self, view: View) -> np.ndarray:
        scores, wanted = np.asarray(self.func(observe(view))), (len(view), view.players * RANKS)
        if scores.shape != wanted:
            raise ProtocolError(
                f"returned shape {scores.shape}; expected (games, actions), here {wanted}"
            )
        return scores.reshape(len(view), view.players, RANKS)
