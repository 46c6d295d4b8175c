"""Elo ratings for tables of any size, from Luce's model: each chair wins in step with its worth."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]

ELO = 400 / math.log(10)  # points for a factor of e in worth
_PRIOR = 0.5  # wins for each bot, at one more table that seats them all. They keep a rating finite.


class LuceFit(NamedTuple):
    elo: Floats  # (bots,), with a mean of 0 unless there is an anchor
    chances: Floats  # (tables, bots): that some copy of a bot wins, if anyone does
    response: Floats  # (bots, bots): for one unexpected win of each bot, how far each rating moves
    anchor: int | None = None  # the bot whose rating is held at 0

    def anchored(self, bot: int) -> "LuceFit":
        """Return the fit in which each rating is its lead over one bot's."""
        response = self.response - self.response[:, [bot]]
        return LuceFit(self.elo - self.elo[bot], self.chances, response, bot)

    @property
    def prior_variance(self) -> Floats:
        """The variance that the prior adds to each rating.

        It matters only for a bot with next to no wins, whose blocks all agree.
        """
        return _PRIOR * np.square(self.response).sum(axis=0)

    @property
    def binomial_variance(self) -> Floats:
        """Each rating's variance, if games were independent and the model true."""
        if self.anchor is None:
            return ELO * self.response.diagonal()
        return ELO * (self.response.diagonal() - self.response[self.anchor])

    def shifts(self, wins: Floats, decided: Floats) -> Floats:
        """Return (blocks, bots): how far the ratings would fall without each block, to first order.

        `wins` is (blocks, bots), and `decided` is (blocks, tables).
        """
        return (wins - decided @ self.chances) @ self.response


def fit_luce(copies: NDArray[np.integer], wins: Floats) -> LuceFit:
    """Fit ratings by maximum likelihood, at which each bot's expected wins equal its true ones.

    `copies` and `wins` are both (tables, bots).
    """
    bots = copies.shape[1]
    copies, wins = np.vstack([copies, np.ones(bots)]), np.vstack([wins, np.full(bots, _PRIOR)])
    decided, won = wins.sum(axis=1), wins.sum(axis=0)
    with np.errstate(divide="ignore"):
        chairs = np.log(copies)

    def fitted(worth: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the chances at each table, the expected wins and the Fisher information."""
        chances = special.softmax(chairs + worth, axis=1)
        expected = decided @ chances
        return chances, expected, np.diag(expected) - (chances.T * decided) @ chances

    def gap(worth: Floats) -> tuple[Floats, Floats]:
        """Return the log ratio of each bot's expected wins to its true ones, and the Jacobian."""
        _, expected, information = fitted(worth)
        return np.log(expected / won) + worth.mean(), information / expected[:, None] + 1 / bots

    worth = optimize.root(gap, np.zeros(bots), jac=True, method="lm", tol=1e-14).x
    chances, _, information = fitted(worth)
    response = ELO * np.linalg.pinv(information, 1e-13, hermitian=True)
    return LuceFit(ELO * (worth - worth.mean()), chances[:-1], response)
