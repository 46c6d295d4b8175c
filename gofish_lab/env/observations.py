"""What a learner observes, and policies over it as bots."""

from __future__ import annotations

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
    """Return the length of one observation at a table of this size."""
    return RANKS + 1 + (2 * RANKS + 1) * players


def described(view: View) -> str:
    """Return the view of one game as a line of text, for `render`."""
    hand = " ".join(np.repeat(RANK_NAMES, view.hand[0]))
    counts, books = view.counts[0].tolist(), view.books[0].sum(axis=1).tolist()
    return f"{hand}; cards {counts}; books {books}; pond {view.pond[0]}"


def as_bot(policy: Callable[[NDArray[np.float32]], ArrayLike], name: str = "policy") -> Bot:
    """Return a bot that plays a policy over the environments' observations.

    Parameters
    ----------
    policy : callable
        A function from observations, of shape (games, 14 + 27 * players), to a score for each
        action, of shape (games, 13 * players). The legal action with the best score is played.
    name : str, default "policy"
        The bot's name in results.

    Returns
    -------
    Bot
        The bot. It can be given wherever a spec can, or called on a view.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import as_bot
    >>> bot = as_bot(lambda observations: observations[:, 13:39], "knowing")  # table knowledge
    >>> bot(gl.replay("sharp").view(5)).shape
    (1, 2, 13)
    """
    bot = from_object(_Observer(policy))
    return replace(bot, label=Spec(name), stateless=outline(policy).stateless)


class _Observer:
    """A batched bot that passes each view to a policy as observations."""

    def __init__(self, policy: Callable[[NDArray[np.float32]], ArrayLike]) -> None:
        self.func = policy  # As in a partial, this is what counts as the user's code.

    def __call__(self, view: View) -> np.ndarray:
        scores, wanted = np.asarray(self.func(observe(view))), (len(view), view.players * RANKS)
        if scores.shape != wanted:
            raise ProtocolError(
                f"returned shape {scores.shape}; expected (games, actions), here {wanted}"
            )
        return scores.reshape(len(view), view.players, RANKS)
