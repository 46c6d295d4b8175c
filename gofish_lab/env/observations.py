"""Views as flat vectors, and policies over those vectors as bots."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.classic.bots.user import from_object, outline
from gofish_lab.classic.engine.rules import CARDS, RANKS
from gofish_lab.classic.views.batched import View


def observe(view: View) -> NDArray[np.float32]:
    """(games, 14 + 27 * players), within [-1, 1].

    In order: hand / 4, knowledge, books / 2, counts / 52 and pond / 52, each flattened.
    """
    flat = len(view), view.players * RANKS
    known, books = view.knowledge().reshape(flat), view.books.reshape(flat)
    parts = view.hand / 4, known, books / 2, view.counts / CARDS, view.pond[:, None] / CARDS
    return np.concatenate(parts, axis=1, dtype=np.float32)


def action_mask(view: View) -> NDArray[np.int8]:
    """(games, 13 * players): action `13 * target + rank` is legal where this is 1."""
    return view.legal.reshape(len(view), view.players * RANKS).astype(np.int8)


def as_bot(policy: Callable[[NDArray[np.float32]], ArrayLike], name: str = "policy") -> Bot:
    """Make a bot of a function from a batch of observations to a score for each action."""
    return replace(from_object(_Observer(policy)), name=name, stateless=outline(policy).stateless)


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
