"""Sets of ranks, spelt out as arrays with a last axis of 13."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.simd.jit import kernel

Ints = NDArray[np.int32]


@kernel
def _unpack(first: Ints, second: Ints, weight: int, out: Ints) -> None:
    """For two flat arrays of sets, write `first + weight * second` rank by rank into (n, 13)."""
    for i in range(len(first)):
        a, b = first[i], second[i]
        for rank in range(RANKS):
            out[i, rank] = (a >> rank & 1) + weight * (b >> rank & 1)


def by_rank(first: NDArray[np.integer], second: NDArray[np.integer], weight: int) -> Ints:
    """Turn two arrays of sets into `first + weight * second`, with a last axis of 13 ranks."""
    out = np.empty((first.size, RANKS), np.int32)
    ones, others = (np.ascontiguousarray(sets, np.int32).ravel() for sets in (first, second))
    _unpack(ones, others, weight, out)
    return out.reshape(*first.shape, RANKS)
