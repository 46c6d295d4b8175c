"""Sampling the hidden cards: hands and a pond that fit everything in a view.

Each unseen card of an opponent, and each card of the pond, is a slot with a set of ranks that it
may take. The unlocated cards are dealt into the slots, repaired until all fit, and then stirred by
random swaps that keep them fitting. Opponents' habits play no part.
"""

from typing import NamedTuple

import numpy as np

from gofish_lab.classic.engine.rules import CARDS, RANKS, Ints
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.classic.knowledge.deduction import POND, unlocated
from gofish_lab.classic.knowledge.hands import CardTracker, hand_at, known_count
from gofish_lab.classic.knowledge.info_state import InfoStates, noise_of, own_hand
from gofish_lab.simd.floats import FloatRows, float_rows, put, put_first
from gofish_lab.simd.jit import allocating_kernel
from gofish_lab.simd.streams import random_index


class HiddenCards(NamedTuple):
    """Samples of the hands and the pond, for each of some games."""

    hands: Ints  # (games, samples, players, 13), with the viewer's own as seat 0
    ponds: Ints  # (games, samples, 52): ranks from the top, as far as the pond goes


def sample_hidden_cards(
    tracker: CardTracker, infos: InfoStates, book_size: int, samples: int
) -> HiddenCards:
    """Return some samples, for each game, of hands and a pond that fit its view."""
    hands = np.zeros((len(infos), samples, tracker.hands.shape[1], RANKS), np.int32)
    hidden = HiddenCards(hands, np.zeros((len(infos), samples, CARDS), np.int32))
    _sample(tracker, infos, book_size, float_rows(1), hidden)
    return hidden


@allocating_kernel
def _sample(
    tracker: CardTracker, infos: InfoStates, book_size: int, left: FloatRows, out: HiddenCards
) -> None:
    """Write the samples into `out`. `left` is one row of working space."""
    players = tracker.hands.shape[1]
    owner, allowed = np.empty(CARDS, np.int64), np.empty(CARDS, np.int64)
    card, held = np.empty(CARDS, np.int64), np.empty((players, RANKS), np.int64)
    for i in range(len(infos)):
        info = infos[i]
        pond = slots = int(info.pond) + 0
        for slot in range(pond):
            owner[slot], allowed[slot] = POND, ALL_RANKS
        for seat in range(1, players):
            hand = hand_at(tracker, info, seat)
            for age in range(hand.unseen):
                owner[slots], allowed[slots] = seat, 0
                for rank in range(RANKS):
                    allowed[slots] |= (hand.open[0, rank] > age) << rank
                slots += 1
            for rank in range(RANKS):
                held[seat, rank] = known_count(hand, rank)
        put(left, 0, unlocated(tracker, info))
        slot = 0
        for rank in range(RANKS):
            held[POND, rank] = -CARDS  # The pond may hold any number of a rank.
            for _ in range(int(left[0, rank])):
                card[slot] = rank
                held[owner[slot], rank] += 1
                slot += 1

        def fits(slot: int, rank: int, extra: int) -> bool:
            """Return whether a slot may take a rank, with `extra` more of it in its hand."""
            return (allowed[slot] >> rank & 1) & (held[owner[slot], rank] + extra < book_size) != 0

        def swap(a: int, b: int) -> None:
            held[owner[a], card[a]] -= 1
            held[owner[b], card[b]] -= 1
            card[a], card[b] = card[b], card[a]
            held[owner[a], card[a]] += 1
            held[owner[b], card[b]] += 1

        def takes(slot: int, other: int) -> bool:
            """Return whether a slot may take the card of another."""
            return fits(slot, card[other], owner[slot] != owner[other])

        key, draws = noise_of(info.luck), 0
        # A misfit is swapped for a card that fits its slot, which may move the fault elsewhere.
        # The real hands are a solution, and the odd free swap lets the walk reach one.
        slot = pond
        while slot < slots:
            if fits(slot, card[slot], 0):
                slot += 1
                continue
            draws += 1
            other = random_index(key, draws, slots)
            if takes(slot, other) or draws % 64 == 0:
                swap(slot, other)
                slot = pond

        for sample in range(out.hands.shape[1]):
            for _ in range(2 if sample else 8):
                for slot in range(pond, slots):
                    draws += 1
                    other = random_index(key, draws, slots)
                    if takes(slot, other) & takes(other, slot):
                        swap(slot, other)
            for slot in range(pond):
                draws += 1
                other = random_index(key, draws, slot + 1)
                out.ponds[i, sample, slot] = out.ponds[i, sample, other]
                out.ponds[i, sample, other] = card[slot]
            put_first(out.hands, (i, sample, 0), own_hand(info), RANKS)
            for seat in range(1, players):
                for rank in range(RANKS):
                    out.hands[i, sample, seat, rank] = held[seat, rank]
