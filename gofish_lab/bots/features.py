"""What a learned policy is told about each ask. All of it follows from the view.

Stored weights depend on the meaning and order of these features, so neither may change.
"""

from typing import NamedTuple

from gofish_lab.engine.deduction import CHANCE, EXPECTED, LEAST, MOST, POND, chair_of, own_hand
from gofish_lab.engine.floats import FloatRows, flags, get, greater, lesser, put, spread, total
from gofish_lab.engine.jit import inline
from gofish_lab.engine.lanes import popcount
from gofish_lab.engine.rules import Rules
from gofish_lab.engine.sight import Sight
from gofish_lab.engine.tracking import KNOWN, LAPSES, OPEN, TAKEN, TALLIES, UNSEEN

# Features come in four runs: those of the position, of the rank, of the target and of the ask.
OF_RANK, OF_TARGET, OF_ASK, FEATURES = 21, 32, 41, 48

# The features by what they tell, for ablations. The rest are own hand, table knowledge and rules.
GROUPS = {
    "deduction": (28, 29, 30, 31, 37, 43, 44, 45, 46, 47),
    "secrecy": (4, 24, 25, 26, 27),
    "pond": (5, 6, 7, 8),
    "score": (9, 10, 38),
    "opponents": (11, 12, 13, 39, 40),
}
HIT_CHANCE = 43


class Switches(NamedTuple):
    book_size: int
    hit_keeps_turn: bool
    lucky_draw_keeps_turn: bool
    refill_mid_turn: bool
    ends_early: bool

    @classmethod
    def of(cls, rules: Rules) -> "Switches":
        named = (getattr(rules, name) for name in cls._fields[:-1])
        return cls._make([*named, rules.end != "all_books"])


@inline
def books_in_view(sight: Sight, i: int, seat: int) -> int:
    return popcount(sight.booked[i, seat]) + popcount(sight.booked_twice[i, seat])


@inline
def describe_ranks(
    notes: FloatRows, sight: Sight, i: int, rules: Switches, belief: FloatRows, out: FloatRows
) -> None:
    """Write the features of the position and of each rank into (FEATURES, 16)."""
    players, game, chair, pond = len(belief), sight.row[i], sight.chair[i], sight.pond[i]
    hand, shown = own_hand(sight, i), get(notes, (KNOWN, game, chair))
    held, confessed = hand > 0, shown > 0
    sure = anyone = located = spread(0)
    best_books, lapses, taken = 0, 0.0, 0.0
    for seat in range(1, players):
        at = chair_of(sight.chair, i, seat, players)
        sure = greater(sure, flags(sight.holds[i, seat]))
        anyone = greater(anyone, get(belief, (seat, CHANCE)))
        located += get(belief, (seat, LEAST))
        best_books = max(best_books, books_in_view(sight, i, seat))
        lapses += notes[TALLIES, game, at, LAPSES]
        taken += notes[TALLIES, game, at, TAKEN]
    books, ranks = books_in_view(sight, i, 0), total(held)

    put(out, 0, sight.counts[i, 0] * 0.125)
    put(out, 1, ranks * 0.2)
    put(out, 2, ranks == 1)
    put(out, 3, lesser(total(sure * held), 3) * 0.5)
    put(out, 4, (ranks - total(confessed)) * 0.25)
    put(out, 5, pond * 0.04)
    put(out, 6, pond == 0)
    put(out, 7, pond % players == 1)
    put(out, 8, 3 / (pond + 2))
    put(out, 9, (books - best_books) * rules.book_size * 0.0625)
    put(out, 10, books * rules.book_size * 0.05)
    put(out, 11, lapses > 0)
    put(out, 12, (lapses + 0.5) / (lapses + taken + 1))
    put(out, 13, lesser(taken, 4) * 0.25)
    put(out, 14, players == 2)
    put(out, 15, (players - 3) * 0.5)
    put(out, 16, rules.book_size == 2)
    put(out, 17, not rules.hit_keeps_turn)
    put(out, 18, rules.lucky_draw_keeps_turn)
    put(out, 19, not rules.refill_mid_turn)
    put(out, 20, rules.ends_early)

    put(out, 21, hand == 2)
    put(out, 22, hand == rules.book_size - 1)
    put(out, 23, sure)
    put(out, 24, confessed)
    put(out, 25, (hand - shown) * 0.5)
    put(out, 26, lesser(get(notes, (OPEN, game, chair)), 6) * 0.2)
    put(out, 27, flags(sight.lacks[i, 0]))
    put(out, 28, anyone)
    put(out, 29, get(belief, (POND, EXPECTED)) * 0.5)
    put(out, 30, hand + located >= rules.book_size)
    put(out, 31, get(belief, (1, CHANCE)))


@inline
def describe_target(
    notes: FloatRows, sight: Sight, i: int, seat: int, belief: FloatRows, out: FloatRows
) -> None:
    """Write the features of one target, and of asking it for each rank."""
    players, game, cards = len(belief), sight.row[i], sight.counts[i, seat]
    chair, least = chair_of(sight.chair, i, seat, players), get(belief, (seat, LEAST))
    lapses, taken = notes[TALLIES, game, chair, LAPSES], notes[TALLIES, game, chair, TAKEN]
    put(out, 32, cards * 0.125)
    put(out, 33, cards == 0)
    put(out, 34, cards == 1)
    put(out, 35, seat == 1)
    put(out, 36, seat == players - 1)
    put(out, 37, notes[TALLIES, game, chair, UNSEEN] * 0.2)
    put(out, 38, (books_in_view(sight, i, seat) - books_in_view(sight, i, 0)) * 0.25)
    put(out, 39, lapses > 0)
    put(out, 40, lesser(taken, 3) * 0.33)

    put(out, 41, flags(sight.holds[i, seat]))
    put(out, 42, flags(sight.lacks[i, seat]))
    put(out, 43, get(belief, (seat, CHANCE)))
    put(out, 44, get(belief, (seat, EXPECTED)) * 0.5)
    put(out, 45, least > 0)
    put(out, 46, get(belief, (seat, MOST)) == 0)
    put(out, 47, least >= cards)
