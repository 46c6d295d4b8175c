"""A network that scores one ask at a time: features, two ReLU layers, and a score."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.learned.feature_names import FEATURES, Feature

FIRST_UNITS, SECOND_UNITS = 64, 32  # at most

Weights: TypeAlias = NDArray[np.float32]
# Each is (inputs, outputs). A hidden layer has one more row, its bias. A bias on the score would
# change no choice.
Layers: TypeAlias = tuple[Weights, Weights, Weights]


class Network(NamedTuple):
    """A policy's weights, with the features that they read and how it picks among its scores."""

    features: tuple[Feature, ...]
    layers: Layers
    temperature: float = 0.0  # At 0 it makes its best ask. Above, it samples from a softmax.
    version: int = 2  # Version 1 has a kernel of its own, which rounds as it always did.

    @property
    def sizes(self) -> tuple[int, int]:
        """The number of units in each hidden layer."""
        return self.layers[0].shape[1], self.layers[1].shape[1]

    def scaled(self, factor: float) -> "Network":
        """Return a network whose scores are this one's times a factor."""
        first, second, output = self.layers
        return self._replace(layers=(first, second, output * np.float32(factor)))

    def widened(self) -> Layers:
        """Return layers that give the same scores, over every feature and at the largest size."""
        first, second, output = blank_layers()
        inner, outer = self.sizes
        first[[*self.features, -1], :inner] = self.layers[0]
        second[[*range(inner), -1], :outer] = self.layers[1]
        output[:outer] = self.layers[2]
        return first, second, output


def blank_layers(
    inputs: int = FEATURES, first: int = FIRST_UNITS, second: int = SECOND_UNITS
) -> Layers:
    """Return three layers of zeros, for so many inputs and hidden units."""
    shapes = (inputs + 1, first), (first + 1, second), (second, 1)
    one, two, three = (np.zeros(shape, np.float32) for shape in shapes)
    return one, two, three


def flat(layers: Layers) -> Weights:
    """Return all the layers' weights as one vector."""
    return np.concatenate(layers, axis=None)
