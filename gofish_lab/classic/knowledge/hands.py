"""What the public log has shown of each hand, as `tracking.py` keeps it and others read it.

A hand is some known cards and some unseen ones. A "go fish" rules a rank out for the unseen cards
held at the time but not for later draws, so the cards that may be of a rank are always the newest
few, and one count for each rank says all that is proven. Beside that, each unseen card has a
likelihood for each rank, which falls whenever its holder asks for something else.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import CARDS, Ints
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, chair_of
from gofish_lab.simd.calls import short_loop
from gofish_lab.simd.floats import WIDTH, FloatRows, Floats, float_rows, get, nibbles
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import aligned_zeros, prefetch

Hand: TypeAlias = Any  # one record of `HAND`

# A count for each rank is packed into one word, four bits to a rank. A record is two cache lines.
HAND = np.dtype(
    [
        ("known", np.int64),  # by rank: the cards that it is known to hold
        # The rest is kept only for deduction.
        ("passed", np.int64),  # by rank: the known cards that it left to others at its last ask
        ("unseen", np.int32),  # cards
        ("asks", np.int32),
        ("hits", np.int32),
        ("sure_hits", np.int32),  # asks for a card that everyone knew was there
        ("lapses", np.int32),  # asks worse than one that everyone knew it had
        ("repeats", np.int32),  # asks for a rank that it had shown
        ("books_left", np.int32),  # misses while a book was plainly there to take
        ("padding", np.int32, (5,)),
        ("open", np.float32, (1, WIDTH)),  # by rank: how many unseen cards may be of it
    ],
    align=True,
)

# How far one game's log has been read. With an `end` of 0, the next reading starts afresh.
PROGRESS = np.dtype(
    [
        ("oldest", np.int32),  # the first event that was read
        ("end", np.int32),
        ("weighed", np.int32),  # the chairs whose likelihoods are kept; none, without deduction
    ],
    align=True,
)


class CardTracker(NamedTuple):
    """The public logs of a batch of games, and what has been read from them so far.

    Only public events go in, so all viewers of a game share it.
    """

    log: Ints
    hands: NDArray[np.void]  # (games, chairs)
    likelihoods: FloatRows  # (cards, games, chairs, 16), with a hand's oldest unseen card first
    progress: NDArray[np.void]  # (games,)

    @classmethod
    def of(cls, log: Ints, players: int) -> "CardTracker":
        """Return a tracker for a log, with nothing read yet."""
        games = log.shape[1] + 3  # Rows a power of two apart would fight over one cache set.
        hands = aligned_zeros(games * players, HAND).reshape(games, players)
        return cls(log, hands, float_rows(CARDS, games, players), np.zeros(games, PROGRESS))


@inline
def hand_at(tracker: CardTracker, info: InfoState, seat: int) -> Hand:
    """Return the hand in a seat, which is counted from the viewer."""
    return tracker.hands[np.uint64(info.row), np.uint64(chair_of(info, seat))]


@inline
def known_cards(hand: Hand) -> Floats:
    """Return the cards of each rank that the log proves a hand to hold."""
    return nibbles(hand.known)


@inline
def known_count(hand: Hand, rank: int) -> int:
    """Return the cards of one rank that the log proves a hand to hold."""
    return hand.known >> 4 * rank & 15


@inline
def open_cards(hand: Hand) -> Floats:
    """Return how many of a hand's unseen cards may be of each rank."""
    return get(hand.open, 0)


@inline
def likelihood(hand: Hand, likelihoods: FloatRows, card: int) -> Floats:
    """Return an unseen card's likelihood for each rank, from its hand's (cards, 16).

    A rank that is ruled out is set to 0 here, which spares the tracker a pass over the cards.
    """
    return get(likelihoods, card) * (open_cards(hand) >= hand.unseen - card)


@inline
def fetch_ahead(tracker: CardTracker, infos: InfoStates, i: int) -> None:
    """Start to load the hands and the first likelihoods of a later game, in a large batch."""
    if i < len(infos) > LANES:
        game = np.int64(infos[i].row)
        for chair in range(tracker.hands.shape[1]):
            short_loop()
            prefetch(tracker.hands, (game, chair))
            prefetch(tracker.hands[np.uint64(game), chair].open, (0, 0))
            for card in range(6):
                prefetch(tracker.likelihoods, (card, game, chair, 0))
