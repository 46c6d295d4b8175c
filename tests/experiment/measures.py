"""Measures that several tests use."""

import numpy as np

import gofish_lab as gl


def share(games):
    return games.share


def books(games):
    """The books that the bot laid."""
    return games.books[:, 0].sum(axis=1)


def asks(games):
    return ((games.log.kind == gl.ASK) & (games.log.player == 0)).sum(axis=1)


def hits(games):
    return ((games.log.cards > 0) & (games.log.player == 0)).sum(axis=1)


def awkward(games):
    """Fractions that round, summed along the padded log, in only some games."""
    values = (np.sqrt(games.log.cards.clip(0)) / 7 * (games.log.player == 0)).sum(axis=1) - 1.3
    return np.where(games.hands[:, 0].max(axis=1) > 1, values, np.nan)


def never(games):
    return np.full(len(games), np.nan)
