"""The names of suits, and the words for yes and no."""

import difflib
import itertools
import re
from collections.abc import Iterable

from gofish_lab.base.names import QUOTES, checked_name, folded, tidy

ANSWERS = ("no", "yes")  # by the number of the move

_PLEASE = re.compile("(?i),? please(?=[?:.!,]|$)")
_ARTICLES = re.compile(
    r"^(?:(?:an?|any|another|more|some|the|your|his|her|their) )+", re.IGNORECASE
)
# How a singular ends, and how its plural then does.
_PLURALS = (
    ("(?<!s)", "s"),
    ("(?<!s)", "'s"),
    ("(?:(?<=[sxzo])|(?<=[cs]h))", "es"),
    ("y", "ies"),
    ("(?:f|(?<=i)fe)", "ves"),
)
ANSWER_WORDS = {"yes": True, "y": True, "no": False, "n": False, "go fish": False}


def read_answer(text: str) -> bool | None:
    """Return True for a way to say yes, False for a way to say no, and otherwise None."""
    return ANSWER_WORDS.get(folded(text).rstrip(".! "))


def suit_name(text: str) -> str:
    """Tidy a suit's name, refusing one that a transcript could not hold."""
    return checked_name("a suit", text, ":?")


def bare(words: str) -> str:
    """Return a suit's name without the article, quotes and full stop of its sentence."""
    return _unquoted(_ARTICLES.sub("", _unquoted(_PLEASE.sub("", tidy(words))))) or words


def is_same_suit(name: str, other: str) -> bool:
    """Say whether each word of one is that of the other, or its regular plural or singular."""
    ours, theirs = folded(name).split(), folded(other).split()
    return len(ours) == len(theirs) and all(map(_is_same_word, ours, theirs))


def look_alikes(names: Iterable[str], likeness: float) -> list[tuple[str, str]]:
    """Return pairs that may be meant as one suit, each with the shorter name first.

    `likeness` is how alike two spellings with the same initial must be, from 0 to 1.
    """
    pairs = itertools.combinations(sorted(dict.fromkeys(names), key=len), 2)
    return [pair for pair in pairs if _look_alike(*pair, likeness)]


def slips(names: Iterable[str]) -> dict[tuple[str, str], str]:
    """Return a warning for each pair so close that it is more often a slip than meant."""
    pairs = look_alikes(names, 0.8)
    return {pair: f"'{pair[0]}' and '{pair[1]}' count as two different suits" for pair in pairs}


def named_card_notes(names: Iterable[str]) -> list[str]:
    """Return a note on the first name that looks like one card of a suit, if any does."""
    cards = [name for name in names if re.search(r"(?i)\w from \w", name)]
    note = "asking for a named card is another game. Here, ask only for the suit."
    return [f"'{card}' counts as a suit of its own: {note}" for card in cards[:1]]


def _unquoted(words: str) -> str:
    """Strip quotes and punctuation from around a name.

    A mark at the end alone, as in `x'` or `A*`, is part of the name.
    """
    marks = f"{QUOTES}*_`" if words.startswith((*QUOTES, *"*_`")) else '"\u201d'
    return words.strip(f"{marks} .,;!")


def _is_same_word(word: str, other: str) -> bool:
    """Say whether two words are the same, or one is the regular plural of the other."""
    one, many = sorted((word, other), key=len)
    return one == many or any(
        re.search(f"{end}$", one) and re.sub(f"{end}$", plural, one) == many
        for end, plural in _PLURALS
    )


def _look_alike(name: str, other: str, likeness: float) -> bool:
    """Say whether two names may be meant as one suit.

    They may if, apart from asides and shared words, one has nothing left or they are spelt alike.
    """
    name, other = (re.sub(r"(?<=\w)(?: [(\[]|[.,;] ).*", "", each) for each in (name, other))
    ours, theirs = (re.findall(r"[^\W_]+", folded(bare(each))) or [each] for each in (name, other))
    one, two = (
        " ".join(word for word in words if not any(_is_same_word(word, w) for w in others))
        for words, others in ((ours, theirs), (theirs, ours))
    )
    ratio = difflib.SequenceMatcher(None, one, two).ratio()
    return not (one and two) or ratio >= (likeness if one[0] == two[0] else 0.8)
