"""Kinds of decision: how one ask differs from another, by what was known before either."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.forking import Asks, Decisions
from gofish_lab.classic.engine.rules import Ints
from gofish_lab.classic.knowledge.facts import HOLDS

_LIKELIER = 0.05  # Chances that are closer than this count as alike.

# Where two bots break ties otherwise, both kinds of a pair may be large, and only their sum counts.
_PAIRS = (
    ("found a sure hit", "passed over a sure hit"),
    ("avoided a sure miss", "made a sure miss"),
    ("named a bigger set", "named a smaller set"),
    ("made a likelier ask", "made a less likely ask"),
    ("kept a rank secret", "gave a rank away"),
)
OPPOSITE = {kind: other for pair in _PAIRS for kind, other in (pair, pair[::-1])}
TOGETHER = {kind: " / ".join(pair) for pair in _PAIRS for kind in pair}

# What sets the bot's ask apart from the baseline's, in the order of the tests in `kinds_of`.
# One kind stands here for itself and its opposite.
_MEANINGS = {
    "took another sure hit": "Both asks were sure to hit, and the bots chose different ones.",
    "found a sure hit": "Only one ask was sure to hit: the bot's, or else the baseline's.",
    "avoided a sure miss": "Only one ask was sure to miss: the baseline's, or else the bot's.",
    "named a bigger set": "The bot asked for a rank of which it held more cards, or else fewer.",
    "made a likelier ask": f"The bot's chance of a hit was at least {100 * _LIKELIER:g} points "
    "higher, or else that much lower.",
    "kept a rank secret": "Only one ask named a rank that the table knew the bot to hold already: "
    "the bot's, or else the baseline's.",
    "made a similar ask": "The asks differed in none of these ways.",
}
MEANINGS = {TOGETHER.get(kind, kind): meaning for kind, meaning in _MEANINGS.items()}


class Prospect(NamedTuple):
    """What was known of each ask before it was made."""

    target: Ints
    rank: Ints
    held: Ints
    shown: NDArray[np.bool_]
    target_cards: Ints
    known: Ints
    chance: NDArray[np.float32]


def prospect(decisions: Decisions, asks: Asks) -> Prospect:
    """Return what was known of each ask, at the decision where it was chosen."""
    seat, rank = asks
    each = np.arange(len(rank))
    view, known = decisions.view, decisions.view.knowledge()
    return Prospect(
        target=seat,
        rank=rank,
        held=view.hand[each, rank],
        shown=known[each, 0, rank] == HOLDS,
        target_cards=view.counts[each, seat],
        known=known[each, seat, rank],
        chance=decisions.chance[each, seat, rank],
    )


def kinds_of(ours: Prospect, theirs: Prospect) -> tuple[NDArray[np.intp], list[str]]:
    """Return each decision's kind as a number, and the kinds' names. The first that fits counts."""
    tests = {
        "made the same ask": (ours.target == theirs.target) & (ours.rank == theirs.rank),
        "took another sure hit": (ours.chance == 1) & (theirs.chance == 1),
        "passed over a sure hit": theirs.chance == 1,
        "found a sure hit": ours.chance == 1,
        "made a sure miss": (ours.chance == 0) & (theirs.chance > 0),
        "avoided a sure miss": (ours.chance > 0) & (theirs.chance == 0),
        "named a bigger set": ours.held > theirs.held,
        "named a smaller set": ours.held < theirs.held,
        "made a likelier ask": ours.chance >= theirs.chance + _LIKELIER,
        "made a less likely ask": theirs.chance >= ours.chance + _LIKELIER,
        "kept a rank secret": ours.shown & ~theirs.shown,
        "gave a rank away": ~ours.shown & theirs.shown,
        "made a similar ask": np.ones(len(ours.rank), bool),
    }
    return np.argmax(list(tests.values()), axis=0), list(tests)
