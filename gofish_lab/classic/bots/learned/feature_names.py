"""The inputs of a learned policy, by name. `features.py` and `extra_features.py` work them out.

Stored weights depend on the names and meanings of these, and those of version 1 on the order of the
first 48, so none may change.
"""

from enum import Flag, IntEnum, auto


class Group(Flag):
    """What a feature tells, for ablations. `BASIC` is its hand, table knowledge and rules."""

    BASIC = 0
    DEDUCTION = auto()
    SECRECY = auto()
    POND = auto()
    SCORE = auto()
    OPPONENTS = auto()


class Feature(IntEnum):
    """One input of the network. Its value is its index, and its line below gives its `groups`."""

    groups: Group

    def __new__(cls, groups: Group) -> "Feature":
        feature = int.__new__(cls, len(cls.__members__))
        feature._value_, feature.groups = int(feature), groups
        return feature

    # Of the position.
    HAND_SIZE = Group.BASIC
    RANKS_HELD = Group.BASIC
    HOLDS_ONE_RANK = Group.BASIC
    SURE_ASKS = Group.BASIC  # own ranks that some opponent is known to hold
    SECRET_RANKS = Group.SECRECY  # own ranks that the table has not seen
    POND_SIZE = Group.POND
    POND_IS_EMPTY = Group.POND
    DRAWS_LAST_CARD = Group.POND  # if everyone fishes in turn
    POND_NEARLY_EMPTY = Group.POND
    LEAD = Group.SCORE  # in books, over the best opponent
    BOOKS = Group.SCORE
    ANYONE_LAPSED = Group.OPPONENTS  # passed over a better ask
    LAPSE_RATE = Group.OPPONENTS
    SURE_HITS_TAKEN = Group.OPPONENTS  # by opponents
    TWO_PLAYERS = Group.BASIC
    PLAYERS = Group.BASIC
    PAIRS = Group.BASIC
    HIT_ENDS_TURN = Group.BASIC
    LUCKY_DRAW_KEEPS_TURN = Group.BASIC
    NO_REFILL_MID_TURN = Group.BASIC
    ENDS_EARLY = Group.BASIC

    # Of the rank that is named.
    HOLDS_TWO = Group.BASIC
    ONE_SHORT_OF_BOOK = Group.BASIC
    SOMEONE_KNOWN_TO_HOLD = Group.BASIC
    KNOWN_TO_HOLD = Group.SECRECY  # by the table
    SECRET_CARDS = Group.SECRECY
    CARDS_THAT_MAY_BE_IT = Group.SECRECY  # own cards, as the table sees them
    KNOWN_TO_LACK = Group.SECRECY  # always 0 for a rank that may be named
    BEST_HIT_CHANCE = Group.DEDUCTION
    EXPECTED_IN_POND = Group.DEDUCTION
    BOOK_LOCATED = Group.DEDUCTION
    NEXT_PLAYER_HIT_CHANCE = Group.DEDUCTION

    # Of the target.
    TARGET_HAND_SIZE = Group.BASIC
    TARGET_IS_EMPTY = Group.BASIC
    TARGET_HAS_ONE_CARD = Group.BASIC
    TARGET_IS_NEXT = Group.BASIC
    TARGET_IS_PREVIOUS = Group.BASIC
    TARGET_UNSEEN_CARDS = Group.DEDUCTION
    TARGET_LEAD = Group.SCORE
    TARGET_LAPSED = Group.OPPONENTS
    TARGET_SURE_HITS_TAKEN = Group.OPPONENTS

    # Of asking that target for that rank.
    TARGET_KNOWN_TO_HOLD = Group.BASIC
    TARGET_KNOWN_TO_LACK = Group.BASIC
    HIT_CHANCE = Group.DEDUCTION
    EXPECTED_CARDS = Group.DEDUCTION
    PROVEN_HIT = Group.DEDUCTION
    PROVEN_MISS = Group.DEDUCTION
    EMPTIES_TARGET = Group.DEDUCTION

    # The extra features, in the same four runs. Of the position.
    UNSEEN_CARDS = Group.SECRECY  # own cards that the table has not seen
    EXPOSED_CARDS = Group.SECRECY  # own cards of ranks that the table has seen
    CARDS_AT_RISK = Group.DEDUCTION | Group.SECRECY  # exposed cards that are likely to be asked for
    LOCATED_BOOKS = Group.DEDUCTION
    SECRET_SURE_ASKS = Group.SECRECY
    BOOKS_TO_COME = Group.SCORE
    LEAD_OF_THOSE_TO_COME = Group.SCORE
    RIVALS_LEVEL_OR_AHEAD = Group.SCORE
    NEXT_HAND_SIZE = Group.BASIC
    SMALLEST_HAND = Group.BASIC  # of an opponent
    POND_HAS_ONE = Group.POND
    POND_HAS_TWO = Group.POND
    DRAWS_TO_COME = Group.POND  # up to three, if everyone fishes in turn
    OPPONENTS_ASKS = Group.OPPONENTS
    OPPONENTS_HIT_RATE = Group.OPPONENTS
    OPPONENTS_REPEAT_RATE = Group.OPPONENTS
    BOOKS_LEFT_LYING = Group.OPPONENTS  # by opponents
    THREE_PLAYERS = Group.BASIC
    FOUR_PLAYERS = Group.BASIC
    NO_ASKING_EMPTY_HANDS = Group.BASIC
    NEIGHBOUR_ONLY = Group.BASIC
    EMPTY_HAND_IS_OUT = Group.BASIC
    ENDS_WITH_FIRST_OUT = Group.BASIC
    TARGET_MOVES_NEXT = Group.BASIC
    REFILL = Group.BASIC
    SHORT_DECK = Group.BASIC

    # Of the rank.
    UNLOCATED = Group.DEDUCTION
    ONE_UNLOCATED = Group.DEDUCTION
    OPPONENTS_PROVEN_CARDS = Group.DEDUCTION
    OPPONENTS_SHOWN_CARDS = Group.DEDUCTION
    HOLDERS = Group.DEDUCTION  # opponents known to hold it
    NEXT_PLAYER_KNOWN_TO_HOLD = Group.DEDUCTION
    PREVIOUS_PLAYER_HIT_CHANCE = Group.DEDUCTION
    CHANCE_IN_POND = Group.DEDUCTION
    DRAW_CHANCE = Group.DEDUCTION
    WARY_IN_POND = Group.DEDUCTION  # see `extra_features.py`
    PASSED_OVER = Group.SECRECY  # cards that it left with opponents at its own last ask
    WHOLLY_SHOWN = Group.SECRECY

    # Of the target.
    TARGET_DISTANCE = Group.BASIC
    TARGET_LEADS = Group.SCORE
    TARGET_SHOWN_RANKS = Group.BASIC
    TARGET_THREAT = Group.SECRECY  # own cards that it knows it can take
    TARGET_REPEAT_RATE = Group.OPPONENTS
    TARGET_LEFT_BOOKS = Group.OPPONENTS

    # Of the ask.
    TARGET_PROVEN_CARDS = Group.DEDUCTION
    TARGET_POSSIBLE_CARDS = Group.DEDUCTION
    TARGET_OPEN_CARDS = Group.DEDUCTION
    PLAIN_EXPECTED_CARDS = Group.DEDUCTION
    WARY_EXPECTED_CARDS = Group.DEDUCTION
    TARGET_PASSED_ONE = Group.OPPONENTS  # cards that it left with others at its last ask
    TARGET_PASSED_TWO = Group.OPPONENTS
    TARGET_PASSED_THREE = Group.OPPONENTS
    SURE_BOOK = Group.DEDUCTION
    BOOK_CHANCE = Group.DEDUCTION
    OTHERS_HIT_CHANCES = Group.DEDUCTION
    ANOTHER_KNOWN_TO_HOLD = Group.DEDUCTION
    EARLIER_HIT_CHANCES = Group.DEDUCTION  # of those who sit before the target


# Where each run starts. A network adds a run in once, however many asks share it.
OF_RANK, OF_TARGET, OF_ASK = map(
    int, (Feature.HOLDS_TWO, Feature.TARGET_HAND_SIZE, Feature.TARGET_KNOWN_TO_HOLD)
)
EXTRA, EXTRA_OF_RANK, EXTRA_OF_TARGET, EXTRA_OF_ASK = map(
    int,
    (Feature.UNSEEN_CARDS, Feature.UNLOCATED, Feature.TARGET_DISTANCE, Feature.TARGET_PROVEN_CARDS),
)
FEATURES = len(Feature)
GROUPS = {
    name.lower(): tuple(feature for feature in Feature if group in feature.groups)
    for name, group in Group.__members__.items()
    if group
}
