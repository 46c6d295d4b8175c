"""The Adam optimiser, climbing, with a rate that warms up and then falls to zero."""

import numpy as np

from gofish_lab.classic.bots.learned.network import Weights

_PEAK_RATE = 0.01
_WARM_UP = 10  # updates
_BETA_1, _BETA_2 = 0.8, 0.99  # How much of the running mean, and of the mean square, is kept.
_EPSILON = 1e-8


class Adam:
    """Moves `weights` in place, over a known number of updates."""

    def __init__(self, weights: Weights, updates: int) -> None:
        self._weights, self._updates, self._done = weights, updates, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Weights) -> None:
        left = 1 - self._done / self._updates
        self._done += 1
        rate = _PEAK_RATE * min(self._done / _WARM_UP, 1) * left
        self._mean += (1 - _BETA_1) * (gradient - self._mean)
        self._square += (1 - _BETA_2) * (gradient**2 - self._square)
        spread = np.sqrt(self._square / (1 - _BETA_2**self._done)) + _EPSILON
        self._weights += rate * self._mean / (1 - _BETA_1**self._done) / spread
