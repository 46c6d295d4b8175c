"""Finding the ask in a reply that may say much else.

A reply is first made plain: each player becomes a token such as `<p2>`, and each rank one such as
`<r11>`. The patterns for an ask are written over those.
"""

import itertools
import re
from collections.abc import Collection

from gofish_lab.base.names import folded
from gofish_lab.classic.wording.words import PLURALS, RANK_OF

Ask = tuple[int, int]

_LONGEST_LINE = 2000  # characters. The rest of a line is not read.
_SEAT_OF = {word: seat for seat, word in enumerate(["one", "two", "three", "four", "five"], 1)}
_ALSO_WORDS = {"a", "as", "t", "ts"}  # They spell ranks too, but seldom in prose.

_THOUGHTS = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*")
_LABEL = re.compile(r"\b(?:answer|my (?:ask|choice|move))(?: is ?:?| ?:)")
_DECIDED = re.compile(r"(?:^|(?<=[.!?\n]))[^.!?\n]*\bi(?: will|'ll)? ask\b")  # its whole sentence
_SEAT = re.compile(rf"\b(?:player|seat|opponent|target|p)[ :#]*(\d{{1,3}}|{'|'.join(_SEAT_OF)})\b")
_CAPITAL_ACE = re.compile(r"\bA(?:'?s)?\b(?! *[\w'-])|\bA(?= (?:from|or)\b)")
_COUNT = re.compile(rf"\b(?:two|three|2|3) (?=(?:{'|'.join(PLURALS)}|(?:\d+|[jqk])'?s)\b)")

_PLAYER = r"<p\d+>"
_RANK = r"<r\d+>"
_PLAYERS = rf"{_PLAYER}(?:(?:,? (?:or|and) |, |/){_PLAYER})*"
_FILLERS = (
    r"(?:(?:an?|any|the|one|all|of|some|more|another|their|his|her|your|rank:?|cards?) ){0,5}"
)
_RANKS = rf"{_FILLERS}{_RANK}(?:(?:,? (?:or|and) (?:maybe |perhaps )?|, |/){_FILLERS}{_RANK})*"
_WANTS = (
    r"(?:for|about|(?:if|whether) \w+ (?:has|have|holds?)|do you have|(?:have you )?got|give me"
    r"|(?:can|may) i have)"
)
_ASK = re.compile(
    rf"{_PLAYERS}[,:]?(?: again)? {_WANTS} {_RANKS}"
    rf"|(?:\bask(?:s|ed|ing)? for|\bdo you have|\bgot(?= any)) {_RANKS}(?:(?: from|,) {_PLAYERS})?"
    rf"|\brequest {_RANKS} from {_PLAYERS}"
)
_BARE_ASK = re.compile(
    rf"[- ]*(?:ask:? )?(?:{_PLAYERS}[-,:> ]*{_RANKS}|{_RANKS}(?:(?: from|,)? {_PLAYERS})?)[.! ]*"
)
# What comes before an ask, in its clause, if it is somebody else's, a past one or one turned down.
_NOT_MADE = re.compile(
    rf"\b(?:asked|not|never|cannot|avoid|instead of|rather than)\b|n't\b|{_PLAYER}(?: \w+)? ask"
)
_CLAUSE_END = re.compile(r"[.,;:!?]|\b(?:so|but|and|therefore|i(?: will|'ll)(?! not))\b")


def player_name(seat: int) -> str:
    """Return what a description calls an opponent."""
    return f"Player {seat}"


def ask_in(reply: str, legal: Collection[Ask]) -> Ask | None:
    """Return the one ask that a reply makes, or None if it makes none, several or an illegal one.

    If any line has a label such as `Answer:` and an ask after it, only the last such counts.
    Otherwise, whatever is weighed before the first sentence that says `I ask` does not.
    """
    lines = [line for line in map(_plain, _THOUGHTS.sub("", reply).splitlines()) if line]
    targets = {target for target, _ in legal}
    text = "\n".join(lines)
    decided = _DECIDED.search(text)
    asks = _labelled_asks(lines, targets)
    if decided and not asks:
        asks = _asks_in(text[decided.start() :], targets)
    if not asks:
        asks = _asks_in(text, targets)
    if len(asks) == 1 and asks <= {*legal}:
        return asks.pop()
    return None


def _plain(line: str) -> str:
    """Return a line in lower case, without markup or quotes, with players and ranks as tokens."""
    line = re.sub(r"""[*_`"\u201c\u201d(){}\[\]<>]|\B'|'\B""", " ", line[:_LONGEST_LINE])
    line = folded(_CAPITAL_ACE.sub("ace", line))
    line = _SEAT.sub(lambda seat: f"<p{_SEAT_OF.get(seat[1]) or int(seat[1])}>", line)
    line = re.sub(r"[\w']+", _rank_token, _COUNT.sub("", line))
    return re.sub(r" (?=[.,:;!?])", "", line)


def _rank_token(word: re.Match[str]) -> str:
    """Return the token for a word that names a rank, and any other word as it is."""
    if word[0] in RANK_OF and word[0] not in _ALSO_WORDS:
        return f"<r{RANK_OF[word[0]]}>"
    return word[0]


def _labelled_asks(lines: list[str], targets: set[int]) -> set[Ask]:
    """Return the asks after the last label that has any, on its line or else on the next."""
    for line, following in reversed(list(itertools.pairwise([*lines, ""]))):
        _, *answers = _LABEL.split(line)
        if answers and (asks := _asks_in(answers[-1].strip() or following, targets)):
            return asks
    return set()


def _asks_in(text: str, targets: set[int]) -> set[Ask]:
    """Return each ask that plain text may mean. One that names no player means any target."""
    asks: set[Ask] = set()
    for line in text.splitlines():
        for phrase in _phrases_in(line):
            seats = map(int, re.findall(r"<p(\d+)>", phrase))
            ranks = map(int, re.findall(r"<r(\d+)>", phrase))
            asks.update(itertools.product({*seats} or targets, ranks))
    return asks


def _phrases_in(line: str) -> list[str]:
    """Return the phrases of a plain line in which its writer asks for something."""
    if _BARE_ASK.fullmatch(line):
        return [line]
    phrases = []
    for found in _ASK.finditer(line):
        before = _CLAUSE_END.split(line[: found.start()])[-1]
        if not _NOT_MADE.search(before + found[0]):
            phrases.append(found[0])
    return phrases
