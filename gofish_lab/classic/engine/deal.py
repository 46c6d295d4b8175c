"""Shuffling and dealing."""

import numpy as np

from gofish_lab.classic.engine.announce import EventLog, announce
from gofish_lab.classic.engine.events import DEALT_BOOK
from gofish_lab.classic.engine.rules import CARDS, KernelRules, top_of_deck
from gofish_lab.classic.engine.state import add_to_hand
from gofish_lab.classic.engine.step import find_mover
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, anywhere, narrow, popcount, where
from gofish_lab.simd.packs import Pack
from gofish_lab.simd.sets import first, index_of, nth
from gofish_lab.simd.streams import below, random_bits


@inline
def shuffle(t: Pack, rules: KernelRules, key: Lanes) -> None:
    """Fill the deck: each card is a uniform pick from those left, counted suit by suit."""
    suits = t.ones  # Borrowed until the deal.
    for suit in range(4):
        suits[suit] = narrow((1 << rules.ranks) - 1)
    word, top = narrow(0), top_of_deck(rules)
    for card in range(top, CARDS):
        index = narrow(below(random_bits(key, np.uint64(card - top)), np.uint64(CARDS - card)))
        pile = picked = skipped = seen = narrow(0)
        for suit in range(4):
            reached = seen <= index
            pile, picked = where(reached, suits[suit], pile), where(reached, suit, picked)
            skipped = where(reached, seen, skipped)
            seen += popcount(suits[suit])
        rank = nth(pile, index - skipped)
        for suit in range(4):
            suits[suit] ^= where(picked == suit, rank, 0)
        word = word >> 4 | index_of(rank) << 12
        t.deck[card >> 2] = word


@inline
def deal(t: Pack, rules: KernelRules, log: EventLog) -> None:
    """Start a game from the deck: one card at a time round the table, chair 0 first."""
    none, top = narrow(0), top_of_deck(rules)
    pond = top + rules.players * rules.hand_size
    t.asks = t.events = t.turn = t.has_asked = t.stalled = none
    for chair in range(rules.players):
        t.ones[chair] = t.twos[chair] = t.booked[chair] = t.booked_twice[chair] = none
        t.holds[chair] = t.lacks[chair] = t.asks_by[chair] = t.hits_by[chair] = none
        for card in range(top + chair, pond, rules.players):
            rank = 1 << (t.deck[card >> 2] >> 4 * (card & 3) & 15)
            add_to_hand(t, rules, chair, rank, none)
        # In rank order: the order in which they were dealt would hint at a third card.
        books, seconds = t.booked[chair], t.booked_twice[chair]
        while anywhere(books != 0):
            book = first(books)
            announce(t, rules, log, DEALT_BOOK, where(book != 0, 1 << chair, 0), none, book, none)
            books, seconds = books ^ (book & ~seconds), seconds & ~book
    t.drawn, t.mover = narrow(pond), narrow(1)
    find_mover(t, rules, log, none != 0)
