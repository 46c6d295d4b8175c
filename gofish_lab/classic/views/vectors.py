"""A view as flat vectors, for learning."""

import numpy as np
from numpy.typing import NDArray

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
