"""The inputs of a learned policy, by name. `features.py` works them out.

Stored weights depend on the meaning and order of these, so neither may change.
"""

from enum import IntEnum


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


FEATURES = len(Feature)
# Where the last three runs start. The network adds each run in once, however many asks share it.
OF_RANK, OF_TARGET, OF_ASK = map(
    int, (Feature.HOLDS_TWO, Feature.TARGET_HAND_SIZE, Feature.TARGET_KNOWN_TO_HOLD)
)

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
    ),
    "secrecy": (
        Feature.SECRET_RANKS,
        Feature.KNOWN_TO_HOLD,
        Feature.SECRET_CARDS,
        Feature.CARDS_THAT_MAY_BE_IT,
        Feature.KNOWN_TO_LACK,
    ),
    "pond": (
        Feature.POND_SIZE,
        Feature.POND_IS_EMPTY,
        Feature.DRAWS_LAST_CARD,
        Feature.POND_NEARLY_EMPTY,
    ),
    "score": (Feature.LEAD, Feature.BOOKS, Feature.TARGET_LEAD),
    "opponents": (
        Feature.ANYONE_LAPSED,
        Feature.LAPSE_RATE,
        Feature.SURE_HITS_TAKEN,
        Feature.TARGET_LAPSED,
        Feature.TARGET_SURE_HITS_TAKEN,
    ),
}
