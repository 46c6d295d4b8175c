"""Weighted samples: what they are worth, and turning them into equal ones."""

import numpy as np
from numpy.typing import NDArray


def effective_share(weights: NDArray[np.float64]) -> float:
    """Return the part of a sample that its weights leave in effect, by Kish's formula."""
    return float(weights.sum() ** 2 / (weights @ weights) / len(weights))


def resampled(weights: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.intp]:
    """Return as many indices as there are weights, each as often as its weight deserves.

    This is systematic resampling. The indices ascend, so the copies of a sample stay together.
    """
    count = len(weights)
    ends = np.cumsum(weights)
    places = (rng.random() + np.arange(count)) * (ends[-1] / count)
    return np.searchsorted(ends[:-1], places, side="right")
