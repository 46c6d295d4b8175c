"""Cards as people write them: in a hand, an ask, an answer, a draw or a book."""

import re

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import either, folded
from gofish_lab.classic.engine.rules import CARDS, RANK_NAMES
from gofish_lab.classic.wording.words import PLURALS, RANK_OF, SINGULARS

_RANK_OF = RANK_OF | {"ts": 9}
RANK = either(_RANK_OF)
SUIT = "(?:[cdh]| ?[\u2660-\u2667]\ufe0f?| of (?:club|diamond|heart|spade)s)"  # `5s` is a rank

_NUMBERS = {"one": 1} | dict(zip(SINGULARS[1:10], range(2, 11), strict=True))
_NUMBERS |= {str(number): number for number in range(1, CARDS + 1)}
_NUMBER = either(_NUMBERS)
_SHORT_PLURAL = r"\w0?s\b"  # `5s`, which may also be the five of spades
_SPELT = either(SINGULARS)
# A number that may be a count or a card, as in `2 5s`, `two 6` and `2 six`.
_DOUBTFUL = (
    rf"\b[234](?= {_SHORT_PLURAL})|^(?:two|three|four)(?= {RANK}(?<!s)$)|^[234](?= {_SPELT}$)"
)
_BEFORE_PLURAL = (
    rf"{_NUMBER}(?= (?:{either(PLURALS)}|\w+'s)\b)|{_NUMBER}(?<!\d)(?= {_SHORT_PLURAL})"
)
# The `a` of `a queen`, but not the ace of `A two five six`.
_ARTICLE = rf"(?!^a(?: (?!an? )\S*[^s ]){{2,}}$)a(?= {_SPELT}\b)"
_COUNT = rf"{_DOUBTFUL}|{_BEFORE_PLURAL}|1(?= {_SPELT})|one|an|the|{_ARTICLE}|(?:a )?pair of"
_AFTER_DRAWS = r"\b(?:from the (?:pond|pool|deck|pile|stock)|and passe[sd])\b"
_AROUND_BOOKS = r"\b(?:(?:a |1 |one )?(?:book|pair)|down|of|from|the|deal)\b"


def rank_asked(wanted: str) -> int:
    """Return the rank that an ask wants, or raise `UsageError`."""
    word = folded(wanted)
    if re.fullmatch(RANK + SUIT, word):
        raise UsageError("an ask is for a rank; asking for a named card is another game")
    if word not in _RANK_OF:
        raise UsageError(f"{word!r:.20} is not a rank; they are {' '.join(RANK_NAMES)}")
    return _RANK_OF[word]


def words_for(wanted: str) -> tuple[str, str]:
    """Return patterns for the wanted cards in an answer: after a count, and one of them."""
    asked = rank_asked(wanted)
    words = [word for word, rank in _RANK_OF.items() if rank == asked]
    one = either(word for word in words if not word.endswith("s"))
    spade = f"{one}s(?=,? (?:and )?{one}[cdh])|(?:(?<=[cdh] )|(?<=[cdh], )){one}s"  # beside others
    not_3_3 = r"(?!(?<=3 )3(?![\w']))"  # It may be three cards, or two.
    counted = f"{not_3_3}(?:{one}{SUIT}|{either(words)}|cards?)"
    with_article = rf"(?!a a[cdhs]?\b)(?:an? {one}s|(?:an?|the) (?:{one}{SUIT}?|card))"  # not `A A`
    return counted, f"{with_article}|{one}{SUIT}|{spade}"


def listed_ranks(text: str) -> list[int]:
    """Return the rank of each card in a list such as `two sixes, 9d and a queen`."""
    items = _items(text)
    for item in items:
        if len(items) > 1 and re.fullmatch(f"a (?!a|{_SPELT}){RANK}{SUIT}?", item):
            raise UsageError(f"{item!r} may be one card or two; leave out the 'a', or write 'ace'")
        if re.search(_DOUBTFUL, item):
            raise UsageError(f"{item!r:.40} may hold a count or a card; write 'two sixes' or '2 6'")
    return [rank for item in items for rank in _ranks(item)]


def drawn(words: str) -> tuple[list[int], int]:
    """Return the ranks that a draw names, or else none and its count of cards, if it has one."""
    items = _items(re.sub(_AFTER_DRAWS, "", words))
    if count := re.fullmatch(f"(1|one)(?: card)?|({_NUMBER}) cards", " ".join(items)):
        return [], _NUMBERS[count[1] or count[2]]
    items = _items(re.sub(r"\b(?:(?:a |the )?card|shows?|it)\b", "", ", ".join(items)))
    if not items and re.search(r"\b(?:shows?|it)\b", words):
        raise UsageError("say which card was drawn")
    without_articles = (re.sub(f"^a (?={RANK}{SUIT}?$)", "", item) for item in items)
    return listed_ranks(", ".join(without_articles)), -1


def books(words: str, book_size: int) -> list[int]:
    """Return the rank of each book in a list such as `four sixes and a book of queens`."""
    names = _items(re.sub(_AROUND_BOOKS, "", words))
    if not names or re.search(rf"\b(?!1 |one ){_NUMBER} (?:book|pair)", words):
        raise UsageError(f"which ranks are laid in {words.strip()!r:.40}? Name one for each book")
    if book_size == 4 and "pair" in words:
        raise UsageError("a book has four cards here; for books of two, write 'rules: pairs'")
    has_suits = re.search(rf"\b{RANK}{SUIT}(?!\w)", words)
    cards = []
    for name in names:
        is_whole_book = name in _RANK_OF and not has_suits
        cards += _ranks(name) * (book_size if is_whole_book else 1)
    ranks = cards[::book_size]
    if cards != [rank for rank in ranks for _ in range(book_size)]:
        raise UsageError(f"a book is {book_size} cards of one rank, not {words.strip()!r:.40}")
    return ranks


def _items(text: str) -> list[str]:
    """Split a list at its commas and at `and`, and drop other punctuation."""
    items = re.split(r"[,;]|\band\b|\bthen\b", re.sub(r"[.:!()\[\]]", " ", text))
    return [" ".join(item.split()) for item in items if item.strip()]


def _ranks(item: str) -> list[int]:
    """Return the rank of each card in one item of a list."""
    ranks = []
    for count, rank, other in re.findall(rf"(?:({_COUNT}) )?({RANK}){SUIT}?(?!\S)|(\S+)", item):
        cards = 2 if "pair" in count else _NUMBERS.get(count, 1)
        ranks += [rank_asked(rank or other)] * cards
    return ranks
