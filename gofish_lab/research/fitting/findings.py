"""What follows from a player's fits: how the models compare, and the rates of taking known hits."""

from typing import NamedTuple

import numpy as np

from gofish_lab.research.fitting.fitter import ModelFit, PlayerFit
from gofish_lab.research.fitting.models import RANDOM
from gofish_lab.stats.intervals import proportion_interval

CLOSE = 4  # in AIC. The games do not tell apart models that differ by less.
_CLEAR = 10
_MOSTLY_LAPSES = 0.8
_AGES = 0, 1, 2, 3, 4, 6, 8, 12, 16, 24  # where each group starts


class HitRate(NamedTuple):
    """How often a known hit was taken, among the asks whose newest one had about this age."""

    age: float  # in turns: the mean of the group
    asks: int
    rate: float
    ci_low: float
    ci_high: float
    expected: dict[str, float]  # by model


def rivals(found: PlayerFit) -> list[ModelFit]:
    """Return the other models that fit about as well as the best."""
    best, *others = found.fits
    return [fit for fit in others if fit.aic - best.aic < CLOSE]


def is_near_chance(found: PlayerFit) -> bool:
    """Say whether no model fits much better than random play."""
    best = found.fits[0]
    chance = next(fit for fit in reversed(found.fits) if fit.model.name == RANDOM)
    return chance.aic - best.aic < _CLEAR or best.bot.lapse > _MOSTLY_LAPSES


def hit_rates(found: PlayerFit) -> list[HitRate]:
    """Return the player's rate of taking a known hit, and each model's, by the fact's age."""
    ages, took, _ = found.fits[0].known_hits.T
    rates = []
    for group in np.unique(np.digitize(ages, _AGES)):
        inside = np.digitize(ages, _AGES) == group
        taken = int(took[inside].sum())
        asks = int(inside.sum())
        expected = {fit.model.name: _expected(fit, group) for fit in found.fits}
        age = float(ages[inside].mean())
        rates.append(HitRate(age, asks, taken / asks, *proportion_interval(taken, asks), expected))
    return rates


def _expected(fit: ModelFit, group: int) -> float:
    """Return a model's mean chance of taking a known hit, in one group of ages."""
    ages, _, chances = fit.known_hits.T
    return float(chances[np.digitize(ages, _AGES) == group].mean())
