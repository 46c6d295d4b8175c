"""SOAP (Vyas et al., 2024), factorised: Adam along the principal axes of a layer's past gradients.

A policy's features are strongly correlated, which Adam, one weight at a time, cannot undo.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.learned.network import Weights

Matrix = NDArray[np.float64]

_BETA_1, _BETA_2 = 0.8, 0.99  # How much of the running mean, and of the second moments, is kept.
_EPSILON = 1e-7
_AXES_EVERY = 10  # steps


@dataclass
class Soap:
    """The state for one matrix of weights."""

    mean: Matrix
    of_inputs: Matrix  # the gradient's second moments
    of_outputs: Matrix
    input_axes: Matrix
    output_axes: Matrix

    @classmethod
    def of(cls, weights: Weights) -> "Soap":
        """Return the state before the first step, for weights of this shape."""
        left, right = (np.eye(size) for size in weights.shape)
        return cls(np.zeros(weights.shape), 0 * left, 0 * right, left, right)

    def direction(self, gradient: Weights, step: int, *, rotates: bool = True) -> Matrix:
        """Take in a gradient, and return the way to climb, of size about 1. Steps count from 1."""
        slope = gradient.astype(np.float64)
        left, right = self.input_axes, self.output_axes
        self.mean += (1 - _BETA_1) * (slope - self.mean)
        self.of_inputs += (1 - _BETA_2) * (slope @ slope.T - self.of_inputs)
        self.of_outputs += (1 - _BETA_2) * (slope.T @ slope - self.of_outputs)
        if rotates and step % _AXES_EVERY == 1:
            left[:] = np.linalg.eigh(self.of_inputs).eigenvectors
            right[:] = np.linalg.eigh(self.of_outputs).eigenvectors
        rows, columns = _along(left, self.of_inputs), _along(right, self.of_outputs)
        square = np.outer(rows, columns) / (rows.sum() + 1e-30) / (1 - _BETA_2**step)
        scaled = left.T @ self.mean @ right / (np.sqrt(square) + _EPSILON)
        return left @ scaled @ right.T / (1 - _BETA_1**step)


def _along(axes: Matrix, moments: Matrix) -> Matrix:
    """Return the second moment along each axis."""
    return np.abs((moments @ axes * axes).sum(axis=0))
