"""What a learned policy is told about each ask. All of it follows from the view.

Each feature is scaled to be of the order of 1. Stored weights depend on these scales.
"""

from gofish_lab.classic.bots.learned.feature_names import Feature
from gofish_lab.classic.engine.rules import KernelRules
from gofish_lab.classic.knowledge.deduction import CHANCE, EXPECTED, LEAST, MOST, POND
from gofish_lab.classic.knowledge.hands import CardTracker, hand_at, known_cards, open_cards
from gofish_lab.classic.knowledge.info_state import InfoState, own_hand
from gofish_lab.simd.floats import FloatRows, flags, get, greater, lesser, put, spread, total
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import popcount


@inline
def books_in_view(info: InfoState, seat: int) -> int:
    """Return the number of books that a seat has laid."""
    return popcount(info.booked[seat]) + popcount(info.booked_twice[seat])


@inline
def describe_ranks(
    tracker: CardTracker, info: InfoState, rules: KernelRules, belief: FloatRows, out: FloatRows
) -> None:
    """Write the features of the position and of each rank into (FEATURES, 16)."""
    players, pond = info.players, info.pond
    tracked = hand_at(tracker, info, 0)
    hand, shown = own_hand(info), known_cards(tracked)
    held, is_shown = hand > 0, shown > 0
    sure = anyone = located = spread(0)
    best_books = 0
    lapses = taken = 0.0
    for seat in range(1, players):
        sure = greater(sure, flags(info.holds[seat]))
        anyone = greater(anyone, get(belief, (seat, CHANCE)))
        located += get(belief, (seat, LEAST))
        best_books = max(best_books, books_in_view(info, seat))
        lapses += hand_at(tracker, info, seat).lapses
        taken += hand_at(tracker, info, seat).sure_hits
    books, ranks = books_in_view(info, 0), total(held)

    put(out, Feature.HAND_SIZE, info.counts[0] * 0.125)
    put(out, Feature.RANKS_HELD, ranks * 0.2)
    put(out, Feature.HOLDS_ONE_RANK, ranks == 1)
    put(out, Feature.SURE_ASKS, lesser(total(sure * held), 3) * 0.5)
    put(out, Feature.SECRET_RANKS, (ranks - total(is_shown)) * 0.25)
    put(out, Feature.POND_SIZE, pond * 0.04)
    put(out, Feature.POND_IS_EMPTY, pond == 0)
    put(out, Feature.DRAWS_LAST_CARD, pond % players == 1)
    put(out, Feature.POND_NEARLY_EMPTY, 3 / (pond + 2))
    put(out, Feature.LEAD, (books - best_books) * info.book_size * 0.0625)
    put(out, Feature.BOOKS, books * info.book_size * 0.05)
    put(out, Feature.ANYONE_LAPSED, lapses > 0)
    put(out, Feature.LAPSE_RATE, (lapses + 0.5) / (lapses + taken + 1))
    put(out, Feature.SURE_HITS_TAKEN, lesser(taken, 4) * 0.25)
    put(out, Feature.TWO_PLAYERS, players == 2)
    put(out, Feature.PLAYERS, (players - 3) * 0.5)
    put(out, Feature.PAIRS, info.book_size == 2)
    put(out, Feature.HIT_ENDS_TURN, not rules.hit_keeps_turn)
    put(out, Feature.LUCKY_DRAW_KEEPS_TURN, rules.lucky_draw_keeps_turn)
    put(out, Feature.NO_REFILL_MID_TURN, not rules.refill_mid_turn)
    put(out, Feature.ENDS_EARLY, rules.ends_with_pond | rules.ends_with_first_out)

    put(out, Feature.HOLDS_TWO, hand == 2)
    put(out, Feature.ONE_SHORT_OF_BOOK, hand == info.book_size - 1)
    put(out, Feature.SOMEONE_KNOWN_TO_HOLD, sure)
    put(out, Feature.KNOWN_TO_HOLD, is_shown)
    put(out, Feature.SECRET_CARDS, (hand - shown) * 0.5)
    put(out, Feature.CARDS_THAT_MAY_BE_IT, lesser(open_cards(tracked), 6) * 0.2)
    put(out, Feature.KNOWN_TO_LACK, flags(info.lacks[0]))
    put(out, Feature.BEST_HIT_CHANCE, anyone)
    put(out, Feature.EXPECTED_IN_POND, get(belief, (POND, EXPECTED)) * 0.5)
    put(out, Feature.BOOK_LOCATED, hand + located >= info.book_size)
    put(out, Feature.NEXT_PLAYER_HIT_CHANCE, get(belief, (1, CHANCE)))


@inline
def describe_target(
    tracker: CardTracker, info: InfoState, seat: int, belief: FloatRows, out: FloatRows
) -> None:
    """Write the features of one target, and of asking it for each rank."""
    target = hand_at(tracker, info, seat)
    cards = info.counts[seat]
    least = get(belief, (seat, LEAST))
    put(out, Feature.TARGET_HAND_SIZE, cards * 0.125)
    put(out, Feature.TARGET_IS_EMPTY, cards == 0)
    put(out, Feature.TARGET_HAS_ONE_CARD, cards == 1)
    put(out, Feature.TARGET_IS_NEXT, seat == 1)
    put(out, Feature.TARGET_IS_PREVIOUS, seat == info.players - 1)
    put(out, Feature.TARGET_UNSEEN_CARDS, target.unseen * 0.2)
    put(out, Feature.TARGET_LEAD, (books_in_view(info, seat) - books_in_view(info, 0)) * 0.25)
    put(out, Feature.TARGET_LAPSED, target.lapses > 0)
    put(out, Feature.TARGET_SURE_HITS_TAKEN, lesser(target.sure_hits, 3) * 0.33)

    put(out, Feature.TARGET_KNOWN_TO_HOLD, flags(info.holds[seat]))
    put(out, Feature.TARGET_KNOWN_TO_LACK, flags(info.lacks[seat]))
    put(out, Feature.HIT_CHANCE, get(belief, (seat, CHANCE)))
    put(out, Feature.EXPECTED_CARDS, get(belief, (seat, EXPECTED)) * 0.5)
    put(out, Feature.PROVEN_HIT, least > 0)
    put(out, Feature.PROVEN_MISS, get(belief, (seat, MOST)) == 0)
    put(out, Feature.EMPTIES_TARGET, least >= cards)
