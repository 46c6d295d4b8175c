"""The inputs of a learned policy, by name. `features.py` and `extra_features.py` work them out.

Stored weights depend on the names and meanings of these, and those of version 1 on the order of the
first 48, so none may change.
"""

from enum import IntEnum, auto


class Feature(IntEnum):
    # Of the position.
    HAND_SIZE = 0
    RANKS_HELD = 1
    HOLDS_ONE_RANK = 2
    SURE_ASKS = 3  # own ranks that some opponent is known to hold
    SECRET_RANKS = 4  # own ranks that the table has not seen
    POND_SIZE = 5
    POND_IS_EMPTY = 6
    DRAWS_LAST_CARD = 7  # if everyone fishes in turn
    POND_NEARLY_EMPTY = 8
    LEAD = 9  # in books, over the best opponent
    BOOKS = 10
    ANYONE_LAPSED = 11  # passed over a better ask
    LAPSE_RATE = 12
    SURE_HITS_TAKEN = 13  # by opponents
    TWO_PLAYERS = 14
    PLAYERS = 15
    PAIRS = 16
    HIT_ENDS_TURN = 17
    LUCKY_DRAW_KEEPS_TURN = 18
    NO_REFILL_MID_TURN = 19
    ENDS_EARLY = 20

    # Of the rank that is named.
    HOLDS_TWO = 21
    ONE_SHORT_OF_BOOK = 22
    SOMEONE_KNOWN_TO_HOLD = 23
    KNOWN_TO_HOLD = 24  # by the table
    SECRET_CARDS = 25
    CARDS_THAT_MAY_BE_IT = 26  # of its own, as the table sees them
    KNOWN_TO_LACK = 27  # always 0 for a rank that may be named
    BEST_HIT_CHANCE = 28
    EXPECTED_IN_POND = 29
    BOOK_LOCATED = 30
    NEXT_PLAYER_HIT_CHANCE = 31

    # Of the target.
    TARGET_HAND_SIZE = 32
    TARGET_IS_EMPTY = 33
    TARGET_HAS_ONE_CARD = 34
    TARGET_IS_NEXT = 35
    TARGET_IS_PREVIOUS = 36
    TARGET_UNSEEN_CARDS = 37
    TARGET_LEAD = 38
    TARGET_LAPSED = 39
    TARGET_SURE_HITS_TAKEN = 40

    # Of asking that target for that rank.
    TARGET_KNOWN_TO_HOLD = 41
    TARGET_KNOWN_TO_LACK = 42
    HIT_CHANCE = 43
    EXPECTED_CARDS = 44
    PROVEN_HIT = 45
    PROVEN_MISS = 46
    EMPTIES_TARGET = 47

    # The extra features, in the same four runs. Of the position.
    UNSEEN_CARDS = auto()  # of its own
    EXPOSED_CARDS = auto()  # own cards of ranks that the table has seen
    CARDS_AT_RISK = auto()  # those of them that an opponent can be expected to ask for
    LOCATED_BOOKS = auto()
    SECRET_SURE_ASKS = auto()
    BOOKS_TO_COME = auto()
    LEAD_OF_THOSE_TO_COME = auto()
    RIVALS_LEVEL_OR_AHEAD = auto()
    NEXT_HAND_SIZE = auto()
    SMALLEST_HAND = auto()  # of an opponent
    POND_HAS_ONE = auto()
    POND_HAS_TWO = auto()
    DRAWS_TO_COME = auto()  # up to three, if everyone fishes in turn
    OPPONENTS_ASKS = auto()
    OPPONENTS_HIT_RATE = auto()
    OPPONENTS_REPEAT_RATE = auto()
    BOOKS_LEFT_LYING = auto()  # by opponents
    THREE_PLAYERS = auto()
    FOUR_PLAYERS = auto()
    NO_ASKING_EMPTY_HANDS = auto()
    NEIGHBOUR_ONLY = auto()
    EMPTY_HAND_IS_OUT = auto()
    ENDS_WITH_FIRST_OUT = auto()
    TARGET_MOVES_NEXT = auto()
    REFILL = auto()
    SHORT_DECK = auto()

    # Of the rank.
    UNLOCATED = auto()
    ONE_UNLOCATED = auto()
    OPPONENTS_PROVEN_CARDS = auto()
    OPPONENTS_SHOWN_CARDS = auto()
    HOLDERS = auto()  # opponents known to hold it
    NEXT_PLAYER_KNOWN_TO_HOLD = auto()
    PREVIOUS_PLAYER_HIT_CHANCE = auto()
    CHANCE_IN_POND = auto()
    DRAW_CHANCE = auto()
    WARY_IN_POND = auto()  # see `extra_features.py`
    PASSED_OVER = auto()  # cards that it left with opponents at its own last ask
    WHOLLY_SHOWN = auto()

    # Of the target.
    TARGET_DISTANCE = auto()
    TARGET_LEADS = auto()
    TARGET_SHOWN_RANKS = auto()
    TARGET_THREAT = auto()  # own cards that it knows it can take
    TARGET_REPEAT_RATE = auto()
    TARGET_LEFT_BOOKS = auto()

    # Of the ask.
    TARGET_PROVEN_CARDS = auto()
    TARGET_POSSIBLE_CARDS = auto()
    TARGET_OPEN_CARDS = auto()
    PLAIN_EXPECTED_CARDS = auto()
    WARY_EXPECTED_CARDS = auto()
    TARGET_PASSED_ONE = auto()  # cards that it left with others at its last ask
    TARGET_PASSED_TWO = auto()
    TARGET_PASSED_THREE = auto()
    SURE_BOOK = auto()
    BOOK_CHANCE = auto()
    OTHERS_HIT_CHANCES = auto()
    ANOTHER_KNOWN_TO_HOLD = auto()
    EARLIER_HIT_CHANCES = auto()  # of those who sit before the target


# Where each run starts. A network adds a run in once, however many asks share it.
OF_RANK, OF_TARGET, OF_ASK = map(
    int, (Feature.HOLDS_TWO, Feature.TARGET_HAND_SIZE, Feature.TARGET_KNOWN_TO_HOLD)
)
EXTRA, EXTRA_OF_RANK, EXTRA_OF_TARGET, EXTRA_OF_ASK = map(
    int,
    (Feature.UNSEEN_CARDS, Feature.UNLOCATED, Feature.TARGET_DISTANCE, Feature.TARGET_PROVEN_CARDS),
)
FEATURES = len(Feature)

# The features by what they tell, for ablations. The rest are own hand, table knowledge and rules.
GROUPS = {
    "deduction": (
        Feature.BEST_HIT_CHANCE,
        Feature.EXPECTED_IN_POND,
        Feature.BOOK_LOCATED,
        Feature.NEXT_PLAYER_HIT_CHANCE,
        Feature.TARGET_UNSEEN_CARDS,
        Feature.HIT_CHANCE,
        Feature.EXPECTED_CARDS,
        Feature.PROVEN_HIT,
        Feature.PROVEN_MISS,
        Feature.EMPTIES_TARGET,
        Feature.CARDS_AT_RISK,
        Feature.LOCATED_BOOKS,
        Feature.UNLOCATED,
        Feature.ONE_UNLOCATED,
        Feature.OPPONENTS_PROVEN_CARDS,
        Feature.OPPONENTS_SHOWN_CARDS,
        Feature.HOLDERS,
        Feature.NEXT_PLAYER_KNOWN_TO_HOLD,
        Feature.PREVIOUS_PLAYER_HIT_CHANCE,
        Feature.CHANCE_IN_POND,
        Feature.DRAW_CHANCE,
        Feature.WARY_IN_POND,
        Feature.TARGET_PROVEN_CARDS,
        Feature.TARGET_POSSIBLE_CARDS,
        Feature.TARGET_OPEN_CARDS,
        Feature.PLAIN_EXPECTED_CARDS,
        Feature.WARY_EXPECTED_CARDS,
        Feature.SURE_BOOK,
        Feature.BOOK_CHANCE,
        Feature.OTHERS_HIT_CHANCES,
        Feature.ANOTHER_KNOWN_TO_HOLD,
        Feature.EARLIER_HIT_CHANCES,
    ),
    "secrecy": (
        Feature.SECRET_RANKS,
        Feature.KNOWN_TO_HOLD,
        Feature.SECRET_CARDS,
        Feature.CARDS_THAT_MAY_BE_IT,
        Feature.KNOWN_TO_LACK,
        Feature.UNSEEN_CARDS,
        Feature.EXPOSED_CARDS,
        Feature.CARDS_AT_RISK,
        Feature.SECRET_SURE_ASKS,
        Feature.PASSED_OVER,
        Feature.WHOLLY_SHOWN,
        Feature.TARGET_THREAT,
    ),
    "pond": (
        Feature.POND_SIZE,
        Feature.POND_IS_EMPTY,
        Feature.DRAWS_LAST_CARD,
        Feature.POND_NEARLY_EMPTY,
        Feature.POND_HAS_ONE,
        Feature.POND_HAS_TWO,
        Feature.DRAWS_TO_COME,
    ),
    "score": (
        Feature.LEAD,
        Feature.BOOKS,
        Feature.TARGET_LEAD,
        Feature.BOOKS_TO_COME,
        Feature.LEAD_OF_THOSE_TO_COME,
        Feature.RIVALS_LEVEL_OR_AHEAD,
        Feature.TARGET_LEADS,
    ),
    "opponents": (
        Feature.ANYONE_LAPSED,
        Feature.LAPSE_RATE,
        Feature.SURE_HITS_TAKEN,
        Feature.TARGET_LAPSED,
        Feature.TARGET_SURE_HITS_TAKEN,
        Feature.OPPONENTS_ASKS,
        Feature.OPPONENTS_HIT_RATE,
        Feature.OPPONENTS_REPEAT_RATE,
        Feature.BOOKS_LEFT_LYING,
        Feature.TARGET_REPEAT_RATE,
        Feature.TARGET_LEFT_BOOKS,
        Feature.TARGET_PASSED_ONE,
        Feature.TARGET_PASSED_TWO,
        Feature.TARGET_PASSED_THREE,
    ),
}
