"""Counter-based randomness: every random number is a pure function of where it is used.

A stream is a 64-bit key, and its n-th number is the n-th output of SplitMix64 started from that
key. A number serves as the key of a further stream, which gives this tree:

    seed -> deal -> deck -> card
                 -> game (one for each seating) -> ask -> whether it is a lapse
                                                -> a viewer's memory -> event
                                                -> the branches at an ask -> branch -> pond, game
         -> a sample: of a pool's tables, or of the decks that fit a transcript

Each function works on `uint64` scalars in kernels, on lanes, and on NumPy `uint64` arrays.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gofish_lab.simd.jit import inline

Bits: TypeAlias = Any

MAX_SEED = 2**63 - 1
TRAINING_DEALS = 2**40  # The first deal of training and tuning. Tournaments stop short of it.
BASELINE_DEALS = 2**50  # The first of those on which rollouts measure their baseline.

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_ZERO, _ONE = np.uint64(0), np.uint64(1)
_BRANCHES = np.uint64(2**33)  # beyond the counters of a game's asks and memories


@inline
def random_bits(key: Bits, counter: Bits) -> Bits:
    """Return the 64 random bits at one position in a stream."""
    bits = key + (counter + _ONE) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def below(bits: Bits, count: Bits) -> Bits:
    """Scale random bits to 0 .. count - 1. The bias is under count / 2**32."""
    return ((bits >> np.uint64(32)) * count) >> np.uint64(32)


@inline
def random_index(key: np.uint64, draw: int, count: int) -> int:
    """Return one draw of a stream as an integer from 0 to `count - 1`. It takes scalars only."""
    return int(np.int64(below(random_bits(key, np.uint64(draw)), np.uint64(count))))


@inline
def deck_key(seed: Bits, deal: Bits) -> Bits:
    """Return the key of the stream that shuffles one deal."""
    return random_bits(random_bits(random_bits(seed, _ZERO), deal), _ZERO)


@inline
def game_key(seed: Bits, deal: Bits, seating: Bits) -> Bits:
    """Return the key of the stream of one game's decisions."""
    return random_bits(random_bits(random_bits(seed, _ZERO), deal), seating + _ONE)


def branch_keys(key: Bits, asks: Bits, branch: Bits) -> tuple[Bits, Bits]:
    """Return the keys that shuffle the pond and make the decisions in one branch of a game."""
    own = random_bits(random_bits(key, _BRANCHES + asks), branch)
    return random_bits(own, np.zeros_like(own)), random_bits(own, np.ones_like(own))


def sample_bits(seed: int, count: int) -> NDArray[np.uint64]:
    """Return the first numbers of the stream that samples a pool's tables, or decks."""
    key = random_bits(np.uint64(seed), np.ones(1, np.uint64))
    return random_bits(key, np.arange(count, dtype=np.uint64))
