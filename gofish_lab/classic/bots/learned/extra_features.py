"""What a policy of version 2 is told beside the first 48 features. It too follows from the view.

Deduction's chances assume opponents like Sharp or `random`, and stronger ones play otherwise. So
there are two more estimates of where a rank lies. The plain one ignores all habits. The wary one
takes it that nobody leaves a book lying: whoever did can hold the rank only as a later draw.
"""

from gofish_lab.classic.bots.learned.feature_names import Feature
from gofish_lab.classic.bots.learned.features import books_in_view
from gofish_lab.classic.engine.rules import RANKS, KernelRules
from gofish_lab.classic.knowledge.deduction import CHANCE, EXPECTED, LEAST, MOST, POND, unlocated
from gofish_lab.classic.knowledge.hands import CardTracker, Hand, hand_at, known_cards, open_cards
from gofish_lab.classic.knowledge.info_state import InfoState, own_hand
from gofish_lab.simd.floats import (
    FloatRows,
    Floats,
    get,
    lesser,
    nibbles,
    put,
    spread,
    total,
)
from gofish_lab.simd.jit import inline


@inline
def describe_position(
    tracker: CardTracker, info: InfoState, rules: KernelRules, belief: FloatRows, out: FloatRows
) -> None:
    """Write the extra features of the position. `out` must have those from `describe_ranks`."""
    players, pond = info.players, info.pond
    books = laid = books_in_view(info, 0)
    hand, is_shown = own_hand(info), get(out, Feature.KNOWN_TO_HOLD)
    asks = hits = repeats = books_left = 0
    best = rivals = 0
    smallest = info.counts[1]
    for seat in range(1, players):
        tracked = hand_at(tracker, info, seat)
        asks += tracked.asks
        hits += tracked.hits
        repeats += tracked.repeats
        books_left += tracked.books_left
        theirs = books_in_view(info, seat)
        laid += theirs
        best = max(best, theirs)
        rivals += theirs >= books
        smallest = min(smallest, info.counts[seat])
    to_come = 4 * info.ranks // info.book_size - laid
    exposed, sure = hand * is_shown, get(out, Feature.SOMEONE_KNOWN_TO_HOLD) * (hand > 0)

    put(out, Feature.UNSEEN_CARDS, hand_at(tracker, info, 0).unseen * 0.2)
    put(out, Feature.EXPOSED_CARDS, total(exposed) * 0.2)
    put(out, Feature.CARDS_AT_RISK, total(exposed * get(out, Feature.BEST_HIT_CHANCE)) * 0.4)
    put(out, Feature.LOCATED_BOOKS, total(sure * get(out, Feature.BOOK_LOCATED)) * 0.5)
    put(out, Feature.SECRET_SURE_ASKS, total(sure * (1 - is_shown)) * 0.5)
    put(out, Feature.BOOKS_TO_COME, to_come * info.book_size * 0.025)
    put(out, Feature.LEAD_OF_THOSE_TO_COME, max(-1.5, min((books - best) / (to_come + 0.5), 1.5)))
    put(out, Feature.RIVALS_LEVEL_OR_AHEAD, rivals / (players - 1))
    put(out, Feature.NEXT_HAND_SIZE, info.counts[1] * 0.125)
    put(out, Feature.SMALLEST_HAND, min(smallest, 3) * 0.33)
    put(out, Feature.POND_HAS_ONE, pond == 1)
    put(out, Feature.POND_HAS_TWO, pond == 2)
    put(out, Feature.DRAWS_TO_COME, min((pond + players - 1) // players, 3) * 0.33)
    put(out, Feature.OPPONENTS_ASKS, asks / (asks + 10))
    put(out, Feature.OPPONENTS_HIT_RATE, _rate(hits, asks))
    put(out, Feature.OPPONENTS_REPEAT_RATE, _rate(repeats, asks))
    put(out, Feature.BOOKS_LEFT_LYING, _rate(books_left, asks) * 2)
    put(out, Feature.THREE_PLAYERS, players == 3)
    put(out, Feature.FOUR_PLAYERS, players == 4)
    put(out, Feature.NO_ASKING_EMPTY_HANDS, not rules.ask_empty_hands)
    put(out, Feature.NEIGHBOUR_ONLY, rules.neighbour_only)
    put(out, Feature.EMPTY_HAND_IS_OUT, not rules.refills)
    put(out, Feature.ENDS_WITH_FIRST_OUT, rules.ends_with_first_out)
    put(out, Feature.TARGET_MOVES_NEXT, rules.target_moves_next)
    put(out, Feature.REFILL, 1 - 1 / rules.refill)
    put(out, Feature.SHORT_DECK, (RANKS - info.ranks) * 0.15)


@inline
def describe_each_rank(
    tracker: CardTracker, info: InfoState, belief: FloatRows, out: FloatRows
) -> tuple[Floats, Floats, Floats]:
    """Write the extra features of each rank, and return what `describe_asks` needs.

    That is, by rank: an unseen card's plain odds, its wary odds, and the sum of the opponents' hit
    chances.
    """
    players = info.players
    own = hand_at(tracker, info, 0)
    hand, left = own_hand(info), unlocated(tracker, info)
    proven = shown = holders = chances = spread(0)
    slots = wary_slots = spread(info.pond + 0.01)
    for seat in range(1, players):
        tracked = hand_at(tracker, info, seat)
        proven += get(belief, (seat, LEAST))
        shown += known_cards(tracked)
        holders += get(belief, (seat, LEAST)) > 0
        chances += get(belief, (seat, CHANCE))
        slots += open_cards(tracked)
        wary_slots += _wary_slots(tracked, info.book_size)
    wary = lesser(left / wary_slots, 1)

    put(out, Feature.UNLOCATED, left * 0.4)
    put(out, Feature.ONE_UNLOCATED, left == 1)
    put(out, Feature.OPPONENTS_PROVEN_CARDS, proven * 0.5)
    put(out, Feature.OPPONENTS_SHOWN_CARDS, shown * 0.5)
    put(out, Feature.HOLDERS, holders * 0.7)
    put(out, Feature.NEXT_PLAYER_KNOWN_TO_HOLD, get(belief, (1, LEAST)) > 0)
    put(out, Feature.PREVIOUS_PLAYER_HIT_CHANCE, get(belief, (players - 1, CHANCE)))
    put(out, Feature.CHANCE_IN_POND, get(belief, (POND, CHANCE)))
    put(out, Feature.DRAW_CHANCE, get(belief, (POND, EXPECTED)) * (4 / (info.pond + 2)))
    put(out, Feature.WARY_IN_POND, wary * (info.pond * 0.5))
    put(out, Feature.PASSED_OVER, nibbles(own.passed) * 0.5)
    put(out, Feature.WHOLLY_SHOWN, known_cards(own) == hand)
    return lesser(left / slots, 1), wary, chances


@inline
def describe_asks(
    tracker: CardTracker,
    info: InfoState,
    seat: int,
    belief: FloatRows,
    odds: tuple[Floats, Floats, Floats],
    out: FloatRows,
) -> None:
    """Write the extra features of one target, and of asking it for each rank."""
    target = hand_at(tracker, info, seat)
    hand = own_hand(info)
    plain, wary, chances = odds
    shown, least = known_cards(target), get(belief, (seat, LEAST))
    slots, passed = open_cards(target), nibbles(target.passed)
    earlier = another = spread(0)
    leads = True
    for other in range(info.players):
        leads &= books_in_view(info, seat) >= books_in_view(info, other)
        earlier += get(belief, (other, CHANCE)) * (0 < other < seat)
        another += get(belief, (other, LEAST)) * (0 < other != seat)
    threat = hand * (known_cards(hand_at(tracker, info, 0)) > 0) * (shown > 0)
    short, more = info.book_size - hand - least, get(belief, (seat, EXPECTED)) - least

    put(out, Feature.TARGET_DISTANCE, (seat - 1) * 0.4)
    put(out, Feature.TARGET_LEADS, leads)
    put(out, Feature.TARGET_SHOWN_RANKS, total(shown > 0) * 0.33)
    put(out, Feature.TARGET_THREAT, total(threat) * 0.5)
    put(out, Feature.TARGET_REPEAT_RATE, _rate(target.repeats, target.asks))
    put(out, Feature.TARGET_LEFT_BOOKS, target.books_left > 0)

    put(out, Feature.TARGET_PROVEN_CARDS, least * 0.5)
    put(out, Feature.TARGET_POSSIBLE_CARDS, (get(belief, (seat, MOST)) - least) * 0.4)
    put(out, Feature.TARGET_OPEN_CARDS, lesser(slots, 6) * 0.2)
    put(out, Feature.PLAIN_EXPECTED_CARDS, plain * slots)
    put(out, Feature.WARY_EXPECTED_CARDS, wary * _wary_slots(target, info.book_size))
    put(out, Feature.TARGET_PASSED_ONE, passed >= 1)
    put(out, Feature.TARGET_PASSED_TWO, passed >= 2)
    put(out, Feature.TARGET_PASSED_THREE, passed >= 3)
    put(out, Feature.SURE_BOOK, short <= 0)
    put(out, Feature.BOOK_CHANCE, (short <= 0) + (short == 1) * lesser(more, 1))
    put(out, Feature.OTHERS_HIT_CHANCES, chances - get(belief, (seat, CHANCE)))
    put(out, Feature.ANOTHER_KNOWN_TO_HOLD, another > 0)
    put(out, Feature.EARLIER_HIT_CHANCES, earlier)


@inline
def _rate(times: int, asks: int) -> float:
    """Return twice the share of asks that showed a habit, shrunk towards 0 while asks are few."""
    return times * 2 / (asks + 2)


@inline
def _wary_slots(hand: Hand, book_size: int) -> Floats:
    """Return how many of a hand's unseen cards may be of each rank, on the wary estimate."""
    slots = open_cards(hand)
    lying = nibbles(hand.passed) + known_cards(hand)
    return slots - (lying >= book_size - 1) * (slots - lesser(slots, 1))
