"""What one rating hides: cycles, and the symmetric equilibrium of a choice among bots."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import optimize
from scipy.sparse import csgraph

Floats = NDArray[np.float64]

_SLACK = 1e-7  # of the payoffs' range
_STARTS = 6  # The search also starts from this many bots: those that are beaten by least.


def cycles(beats: NDArray[np.bool_]) -> list[tuple[int, ...]]:
    """Return the shortest cycle through each win that is in any. Each bot beats the next."""
    steps, before = csgraph.shortest_path(beats, unweighted=True, return_predecessors=True)
    found = set()
    for winner, loser in np.argwhere(beats & np.isfinite(steps.T)).tolist():
        cycle = [winner]
        while cycle[0] != loser:
            cycle.insert(0, int(before[loser, cycle[0]]))
        first = cycle.index(min(cycle))
        found.add((*cycle[first:], *cycle[:first]))
    return sorted(found, key=lambda cycle: (len(cycle), cycle))


def equilibrium(payoffs: Floats) -> Floats:
    """Return a mix that no bot beats, when every other chair draws from it.

    `payoffs` has an axis for the bot, and one for each opponent, whose order makes no difference.
    Clones count as one bot, and share its weight.
    """
    traits = np.hstack([side.reshape(len(payoffs), -1) for side in (payoffs, payoffs.T)])
    first = (traits[:, None] == traits).all(axis=2).argmax(axis=1)
    kept, kind, clones = np.unique(first, return_inverse=True, return_counts=True)
    payoffs = payoffs[np.ix_(*[kept] * payoffs.ndim)]
    return (_safest((payoffs - payoffs.mean()) / (np.ptp(payoffs) or 1)) / clones)[kind]


def _safest(payoffs: Floats) -> Floats:
    """Search for equilibria, and return one.

    A single bot is preferred to a mix, and then whichever does best in its worst field.
    """
    pure = list(np.eye(len(payoffs)))
    fields = np.array([_against(payoffs, bot) for bot in pure])
    mixes = sorted(pure, key=lambda bot: _gain(payoffs, bot))
    likely = mixes[:_STARTS]
    pairs = [(one + other) / 2 for one, other in itertools.combinations(likely, 2)]
    for starts in [np.mean(pure, axis=0), *likely], pairs:
        if not any(_gain(payoffs, mix) <= _SLACK for mix in mixes):
            mixes += [_least_gain(payoffs, start) for start in starts]
    return min(mixes, key=lambda mix: (max(_gain(payoffs, mix), _SLACK), -(fields @ mix).min()))


def _against(payoffs: Floats, mix: Floats, but: int = 0) -> Floats:
    """Return each bot's payoff, with all opponents, or all but so many, drawn from a mix."""
    for _ in range(payoffs.ndim - 1 - but):
        payoffs = payoffs @ mix
    return payoffs


def _gain(payoffs: Floats, mix: Floats) -> float:
    """Return how much better than a mix the best bot does against it."""
    each = _against(payoffs, mix)
    return float(each.max() - mix @ each)


def _least_gain(payoffs: Floats, start: Floats) -> Floats:
    """Return the mix that the best reply gains least against, by a local search from `start`.

    The unknowns are the mix, and then a ceiling on every bot's payoff.
    """
    bots = len(start)

    def slopes(x: Floats) -> Floats:
        """Return the derivative of each bot's payoff by each weight of the mix."""
        return (payoffs.ndim - 1) * _against(payoffs, x[:-1], but=1)

    def gain(x: Floats) -> tuple[float, Floats]:
        """Return how far the ceiling is above the mix's own payoff, and the gradient of that."""
        each = _against(payoffs, x[:-1])
        return x[-1] - x[:-1] @ each, np.append(-each - x[:-1] @ slopes(x), 1)

    ceiling = {
        "type": "ineq",
        "fun": lambda x: x[-1] - _against(payoffs, x[:-1]),
        "jac": lambda x: np.column_stack([-slopes(x), np.ones(bots)]),
    }
    found = optimize.minimize(
        gain,
        np.append(start, _against(payoffs, start).max()),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * bots + [(None, None)],
        constraints=[ceiling, optimize.LinearConstraint([[1] * bots + [0]], 1, 1)],
        options={"ftol": 1e-14, "maxiter": 300},
    )
    mix = found.x[:-1].clip(0)
    return mix / mix.sum() if mix.sum() > 0 else start
