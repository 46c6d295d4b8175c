"""What a table consists of, and the moving of cards between deck, hands and books."""

import numpy as np

from gofish_lab.classic.engine.rules import CARDS, MAX_PLAYERS, RANKS, Setup
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import LANES, Lanes, narrow, where
from gofish_lab.simd.packs import Pack
from gofish_lab.simd.sets import has

ALL_RANKS = (1 << RANKS) - 1

_ONE = np.uint16, (LANES,)
_EACH_SEAT = np.uint16, (MAX_PLAYERS, LANES)
_EACH_SEAT_AND_RANK = np.uint16, (MAX_PLAYERS * RANKS, LANES)

TABLE = np.dtype(
    [
        # Hidden. A hand is a count for each rank, in binary: the sets with a 1 and with a 2.
        ("ones", *_EACH_SEAT),
        ("twos", *_EACH_SEAT),
        ("deck", np.uint16, (CARDS // 4, LANES)),  # four ranks of four bits to a row
        ("key", np.uint64, (LANES,)),  # the random stream of decisions
        # Public.
        ("drawn", *_ONE),  # cards that have left the deck
        ("booked", *_EACH_SEAT),  # ranks
        ("booked_twice", *_EACH_SEAT),
        ("mover", *_ONE),  # a seat; nobody once the game is over
        ("targets", *_ONE),  # the seats that the mover may ask
        ("asks", *_ONE),
        ("events", *_ONE),
        ("turn", *_ONE),  # turns completed
        ("has_asked", *_ONE),  # in this turn
        ("stalled", *_ONE),
        ("asks_by", *_EACH_SEAT),
        ("hits_by", *_EACH_SEAT),
        # Table knowledge, and when each fact was last shown.
        ("holds", *_EACH_SEAT),
        ("lacks", *_EACH_SEAT),
        ("shown_at_event", *_EACH_SEAT_AND_RANK),
        ("shown_at_turn", *_EACH_SEAT_AND_RANK),
    ]
)


@inline
def draw(t: Pack, rules: Setup, drawing: Lanes) -> Lanes:
    """Take the pond's top card in the lanes that are drawing, and return its rank."""
    row, word = t.drawn >> 2, narrow(0)
    for index in range(rules.players * rules.hand_size >> 2, CARDS // 4):
        word = where(row == index, t.deck[index], word)
    card = 1 << ((word >> ((t.drawn & 3) << 2)) & 15)
    t.drawn += drawing
    return where(drawing, card, 0)


@inline
def hand_over(t: Pack, rules: Setup, player: Lanes, rank: Lanes) -> tuple[Lanes, Lanes]:
    """Take every card of a rank from a player. Returns them as a hand: ones and twos."""
    ones = twos = narrow(0)
    for seat in range(rules.players):
        wanted = where(has(player, seat), rank, 0)
        ones |= t.ones[seat] & wanted
        twos |= t.twos[seat] & wanted
        t.ones[seat] &= ~wanted
        t.twos[seat] &= ~wanted
    return ones, twos


@inline
def add_to_hand(t: Pack, rules: Setup, seat: int, ones: Lanes, twos: Lanes) -> Lanes:
    """Give cards to one seat, and lay and return any book: it is the carry out of the sum."""
    book = t.ones[seat] & ones
    t.ones[seat] ^= ones
    if rules.pairs:
        t.booked_twice[seat] |= t.booked[seat] & book
    else:
        carry, held = book, t.twos[seat]
        book = (held & twos) | (carry & (held ^ twos))
        t.twos[seat] = held ^ twos ^ carry
    t.booked[seat] |= book
    return book


@inline
def receive(t: Pack, rules: Setup, player: Lanes, ones: Lanes, twos: Lanes) -> Lanes:
    """Give cards of one rank to a player, and lay and return the book if they make one."""
    book = narrow(0)
    for seat in range(rules.players):
        here = has(player, seat)
        book |= add_to_hand(t, rules, seat, where(here, ones, 0), where(here, twos, 0))
    return book


@inline
def seats_with_cards(t: Pack, rules: Setup) -> Lanes:
    seats = narrow(0)
    for seat in range(rules.players):
        seats |= where(t.ones[seat] | t.twos[seat] != 0, 1 << seat, 0)
    return seats
