"""The luck of remembering, which stays the same for one viewer all game, and of lapsing.

Each viewer has a stream of its own, with a number for each event. Its bits make three tickets of 16
bits: for noticing the event, and for how long what it shows of its target and its player lasts.
Each ask has one more ticket, which says whether it is a lapse.
"""

import numpy as np

from gofish_lab.simd.jit import inline
from gofish_lab.simd.streams import Bits, random_bits

NOTICING, OF_TARGET, OF_PLAYER = 0, 16, 32  # where each ticket starts
TICKETS = 2**16

_AFTER_THE_ASKS = np.uint64(2**32)
_LAPSING = np.uint64(1)  # A bot's own random numbers come from position 0.


@inline
def luck_key(game_key: Bits, chair: Bits) -> Bits:
    """Return the key of one viewer's stream of luck in one game."""
    return random_bits(game_key, _AFTER_THE_ASKS + chair)


@inline
def lapse_ticket(luck: Bits) -> Bits:
    """Return the ticket for lapsing, from the luck that breaks an ask's ties."""
    return random_bits(luck, _LAPSING) >> np.uint64(48)


@inline
def luck_of(ticket: Bits) -> Bits:
    """Return a ticket as a number between 0 and 1."""
    return (ticket + 0.5) / TICKETS


@inline
def tickets_under(chance: float) -> int:
    """Return how many tickets have luck below a chance."""
    return int(np.ceil(chance * TICKETS - 0.5))


# For each ticket, the half-lives after which its luck is no longer below the chance of recall.
HALF_LIVES = -np.log2(luck_of(np.arange(TICKETS)))
