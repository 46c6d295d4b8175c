"""The names of suits, and the words for yes and no."""

from gofish_lab.base.names import checked_name, folded

ANSWERS = ("no", "yes")  # by the number of the move

_ANSWER_WORDS = {"yes": True, "y": True, "no": False, "n": False, "go fish": False}


def read_answer(text: str) -> bool | None:
    """True for a way to say yes, False for a way to say no, and otherwise None."""
    return _ANSWER_WORDS.get(folded(text).rstrip(".! "))


def suit_name(text: str) -> str:
    """Tidy a suit's name, refusing one that a transcript could not hold."""
    return checked_name("a suit", text, ":?")
