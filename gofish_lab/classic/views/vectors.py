"""A view as flat vectors, for learning."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import CARDS, RANKS
from gofish_lab.classic.views.batched import View


def observe(view: View) -> NDArray[np.float32]:
    """Return a view as the flat observations that the environments give.

    Parameters
    ----------
    view : View
        The view of a batch of games.

    Returns
    -------
    ndarray of float32, shape (games, 14 + 27 * players)
        In order: hand / 4, knowledge, books / 2, counts / 52 and pond / 52, each flattened. All
        lie from -1 to 1.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import observe
    >>> observe(gl.replay("sharp").view(5)).shape
    (1, 68)
    """
    flat = len(view), view.players * RANKS
    known, books = view.knowledge().reshape(flat), view.books.reshape(flat)
    parts = view.hand / 4, known, books / 2, view.counts / CARDS, view.pond[:, None] / CARDS
    return np.concatenate(parts, axis=1, dtype=np.float32)


def action_mask(view: View) -> NDArray[np.int8]:
    """Return (games, 13 * players), with 1 where the action `13 * target + rank` is legal."""
    return view.legal.reshape(len(view), view.players * RANKS).astype(np.int8)
