"""What a table consists of, and the moving of cards between deck, hands and books."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.rules import CARDS, MAX_PLAYERS, RANKS, KernelRules, chairs
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import LANES, Lanes, narrow, where
from gofish_lab.simd.packs import Pack
from gofish_lab.simd.sets import has

ALL_RANKS = (1 << RANKS) - 1

_ONE = np.uint16, (LANES,)
_EACH_CHAIR = np.uint16, (MAX_PLAYERS, LANES)
_EACH_CHAIR_AND_RANK = np.uint16, (MAX_PLAYERS * RANKS, LANES)

TABLE = np.dtype(
    [
        # Hidden. A hand is a count for each rank, in binary: the sets with a 1 and with a 2.
        ("ones", *_EACH_CHAIR),
        ("twos", *_EACH_CHAIR),
        ("deck", np.uint16, (CARDS // 4, LANES)),  # four ranks of four bits to a row
        ("key", np.uint64, (LANES,)),  # the random stream of decisions
        ("luck", np.uint64, (LANES,)),  # its bits for the next ask
        # Public.
        ("drawn", *_ONE),  # the position in the deck of the pond's top card
        ("booked", *_EACH_CHAIR),  # ranks
        ("booked_twice", *_EACH_CHAIR),
        ("mover", *_ONE),  # a chair; nobody once the game is over
        ("targets", *_ONE),  # the chairs that the mover may ask
        ("asks", *_ONE),
        ("events", *_ONE),
        ("newest", *_ONE),  # the event on its way to the log
        ("turn", *_ONE),  # turns completed
        ("has_asked", *_ONE),  # in this turn
        ("stalled", *_ONE),
        ("asks_by", *_EACH_CHAIR),
        ("hits_by", *_EACH_CHAIR),
        # Table knowledge, and when each fact was last shown.
        ("holds", *_EACH_CHAIR),
        ("lacks", *_EACH_CHAIR),
        ("shown_at_event", *_EACH_CHAIR_AND_RANK),
        ("shown_at_turn", *_EACH_CHAIR_AND_RANK),
    ]
)


@inline
def card_at(packs: NDArray[np.void], game: int, position: int) -> int:
    """Return the rank at one position of one game's deck."""
    return packs[game // LANES].deck[position >> 2, game % LANES] >> 4 * (position & 3) & 15


@inline
def draw(t: Pack, rules: KernelRules, drawing: Lanes) -> Lanes:
    """Take the pond's top card in the lanes that are drawing, and return its rank."""
    row, word = t.drawn >> 2, narrow(0)
    for index in range(rules.players * rules.hand_size >> 2, CARDS // 4):
        word = where(row == index, t.deck[index], word)
    card = 1 << ((word >> ((t.drawn & 3) << 2)) & 15)
    t.drawn += drawing
    return where(drawing, card, 0)


@inline
def hand_over(t: Pack, rules: KernelRules, player: Lanes, rank: Lanes) -> tuple[Lanes, Lanes]:
    """Take every card of a rank from a player. Returns them as a hand: ones and twos."""
    ones = twos = narrow(0)
    for chair in chairs(rules):
        wanted = where(has(player, chair), rank, 0)
        ones |= t.ones[chair] & wanted
        twos |= t.twos[chair] & wanted
        t.ones[chair] &= ~wanted
        t.twos[chair] &= ~wanted
    return ones, twos


@inline
def add_to_hand(t: Pack, rules: KernelRules, chair: int, ones: Lanes, twos: Lanes) -> Lanes:
    """Give cards to one chair, and lay and return any book: it is the carry out of the sum."""
    book = t.ones[chair] & ones
    t.ones[chair] ^= ones
    if rules.pairs:
        t.booked_twice[chair] |= t.booked[chair] & book
    else:
        carry, held = book, t.twos[chair]
        book = (held & twos) | (carry & (held ^ twos))
        t.twos[chair] = held ^ twos ^ carry
    t.booked[chair] |= book
    return book


@inline
def receive(t: Pack, rules: KernelRules, player: Lanes, ones: Lanes, twos: Lanes) -> Lanes:
    """Give cards of one rank to a player, and lay and return the book if they make one."""
    book = narrow(0)
    for chair in chairs(rules):
        here = has(player, chair)
        book |= add_to_hand(t, rules, chair, where(here, ones, 0), where(here, twos, 0))
    return book


@inline
def chairs_with_cards(t: Pack, rules: KernelRules) -> Lanes:
    """Return the set of chairs whose hands are not empty."""
    holding = narrow(0)
    for chair in chairs(rules):
        holding |= where(t.ones[chair] | t.twos[chair] != 0, 1 << chair, 0)
    return holding
