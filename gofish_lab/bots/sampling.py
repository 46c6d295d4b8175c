"""Sampling the hidden cards: hands and a pond that fit everything in a view.

Each unseen card of an opponent, and each card of the pond, is a slot with a set of ranks that it
may take. The unlocated cards are dealt into the slots, repaired until all fit, and then stirred by
random swaps that keep them fitting. Opponents' habits play no part.
"""

from typing import NamedTuple

import numpy as np

from gofish_lab.engine.deduction import POND, chair_of, unlocated
from gofish_lab.engine.floats import FloatRows, float_rows, put
from gofish_lab.engine.jit import inline, kernel
from gofish_lab.engine.rules import CARDS, RANKS
from gofish_lab.engine.sight import Ints, Sight
from gofish_lab.engine.state import ALL_RANKS
from gofish_lab.engine.streams import below, number
from gofish_lab.engine.tracking import KNOWN, OPEN, TALLIES, UNSEEN
from gofish_lab.engine.view import View


class Worlds(NamedTuple):
    hands: Ints  # (games, samples, players, 13), with the viewer's own as seat 0
    ponds: Ints  # (games, samples, 52): ranks from the top, as far as the pond goes


def sample_worlds(view: View, samples: int) -> Worlds:
    hands = np.zeros((len(view), samples, view.players, RANKS), np.int32)
    worlds = Worlds(hands, np.zeros((len(view), samples, CARDS), np.int32))
    _sample(view._tracked(), view._sight, view.rules.book_size, float_rows(1), worlds)
    hands[:, :, 0] = view.hand[:, None]
    return worlds


@kernel
def _sample(notes: FloatRows, sight: Sight, book_size: int, left: FloatRows, out: Worlds) -> None:
    players = notes.shape[2]
    owner, allowed = np.empty(CARDS, np.int64), np.empty(CARDS, np.int64)
    card, held = np.empty(CARDS, np.int64), np.empty((players, RANKS), np.int64)
    for i in range(len(sight.row)):
        pond = slots = int(sight.pond[i]) + 0
        for slot in range(pond):
            owner[slot], allowed[slot] = POND, ALL_RANKS
        for seat in range(1, players):
            mine = notes[:, sight.row[i], chair_of(sight.chair, i, seat, players)]
            for age in range(int(mine[TALLIES, UNSEEN])):
                owner[slots], allowed[slots] = seat, 0
                for rank in range(RANKS):
                    allowed[slots] |= (mine[OPEN, rank] > age) << rank
                slots += 1
            for rank in range(RANKS):
                held[seat, rank] = mine[KNOWN, rank]
        put(left, 0, unlocated(notes, sight, i, book_size))
        slot = 0
        for rank in range(RANKS):
            held[POND, rank] = -CARDS  # The pond may hold any number of a rank.
            for _ in range(int(left[0, rank])):
                card[slot] = rank
                held[owner[slot], rank] += 1
                slot += 1

        def fits(slot: int, rank: int, extra: int) -> bool:
            return (allowed[slot] >> rank & 1) & (held[owner[slot], rank] + extra < book_size) != 0

        def swap(a: int, b: int) -> None:
            held[owner[a], card[a]] -= 1
            held[owner[b], card[b]] -= 1
            card[a], card[b] = card[b], card[a]
            held[owner[a], card[a]] += 1
            held[owner[b], card[b]] += 1

        def takes(slot: int, other: int) -> bool:
            return fits(slot, card[other], owner[slot] != owner[other])

        key, draws = sight.noise[i], 0
        # A misfit is swapped for a card that fits its slot, which may move the fault elsewhere.
        # The real hands are a solution, and the odd free swap lets the walk reach one.
        slot = pond
        while slot < slots:
            if fits(slot, card[slot], 0):
                slot += 1
                continue
            draws += 1
            other = _pick(key, draws, slots)
            if takes(slot, other) or draws % 64 == 0:
                swap(slot, other)
                slot = pond

        for sample in range(out.hands.shape[1]):
            for _ in range(2 if sample else 8):
                for slot in range(pond, slots):
                    draws += 1
                    other = _pick(key, draws, slots)
                    if takes(slot, other) & takes(other, slot):
                        swap(slot, other)
            for slot in range(pond):
                draws += 1
                other = _pick(key, draws, slot + 1)
                out.ponds[i, sample, slot] = out.ponds[i, sample, other]
                out.ponds[i, sample, other] = card[slot]
            for seat in range(1, players):
                for rank in range(RANKS):
                    out.hands[i, sample, seat, rank] = held[seat, rank]


@inline
def _pick(key: np.uint64, draw: int, count: int) -> int:
    return int(np.int64(below(number(key, np.uint64(draw)), np.uint64(count))))
