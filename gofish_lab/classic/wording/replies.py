"""Finding the ask in a reply that may say much else.

The patterns here are written over the tokens of `plain.py`, such as `<p2>` and `<r11>`.
"""

import itertools
import re
from collections.abc import Collection

from gofish_lab.classic.wording.plain import plain_sentences

Ask = tuple[int, int]

_PLAYER = r"<p\d+>"
_RANK = r"<r\d+>"
_PLAYERS = rf"{_PLAYER}(?:(?:,? (?:or|and) |, |/){_PLAYER})*"
_FILLERS = (
    r"(?:(?:an?|any|the|one|1|all|of|some|more|(?:an)?other|last|remaining|their|his|her|your"
    r"|rank:?|cards?) ){0,5}"
)
_RANKS = rf"{_FILLERS}{_RANK}(?:(?:,? (?:or|and) (?:maybe |perhaps )?|, |/){_FILLERS}{_RANK})*"
_QUESTION = r"(?:do you have|(?:have you )?got(?= any)|give me|(?:can|may) i have)"
_WANTS = rf"(?:for|about|(?:if|whether) \w+ (?:has|have|holds?)|{_QUESTION})"
_ASK = re.compile(
    rf"(?:\bask(?:ing)? )?{_PLAYERS}[,:]?(?: again)? {_WANTS} {_RANKS}"
    rf"|\b(?:ask(?:ing)? (?:you |my opponent )?for|request|choose|pick|go with|{_QUESTION})"
    rf" {_RANKS}(?:(?: from| to|,) {_PLAYERS})?"
)
_BARE_ASK = re.compile(
    rf"[- ]*(?:ask:? |player: )?(?:{_PLAYERS}[-,:> ]*{_RANKS}|{_RANKS}(?:(?: from|,)? {_PLAYERS})?)"
    r"[.! ]*"
)

_RETRACTION = re.compile(r"(?:(?:but|hmm),? )?(?:no[,.]|(?:no )?wait\b|actually|on second thought)")
_LABEL = re.compile(r"\b(?:answer|decision|my (?:ask|choice|move))(?: is ?:?| ?:)")
_SUPPOSING = re.compile(
    r"[- ]*(?:if|unless|when|otherwise|then|after that|next turn|later|earlier)\b"
)
_CONCLUDING = re.compile(r"\b(?:so|but|now|thus|therefore)\b,? (?=i\b)")
_CLAUSE_END = re.compile(r"[,;:\u2013\u2014]| - |\band\b")
_DOUBT = re.compile(r"\b(?:if|whether|when|unless|not|never)\b|n't\b")
_RESERVATION = re.compile(r",? (?:but|if)\b")
# What may come just before an ask that is being made: one's own decision, or an order.
_DECISION = re.compile(
    r"(?<!should )(?<!shall )(?<!do )\bi(?P<mood>'ll|'d|'m| will| would| should| shall| am)?"
    r"(?: (?:now|just|(?:going|want|like|choose|decided?) to))* $"
)
_ORDER = re.compile(
    r"(?:^[- ]*|: )(?:(?:ok|okay|so|hey|please|or|maybe|let's|let me|you should"
    r"|the best \w+ is to),? )*$"
)


def player_name(seat: int) -> str:
    """Return what a description calls an opponent."""
    return f"Player {seat}"


def ask_in(reply: str, legal: Collection[Ask]) -> Ask | None:
    """Return the one ask that a reply makes, or None if it makes none, several or an illegal one.

    A closing "I ask" settles it, or else the last label such as "Answer:". Otherwise all the asks
    that the reply makes must agree, from its first decision on. What precedes a "wait" is void.
    """
    sentences = plain_sentences(reply)
    retractions = [n for n, sentence in enumerate(sentences) if _RETRACTION.match(sentence)]
    sentences = sentences[max(retractions, default=0) :]
    phrases = _closing_phrases(sentences) or _labelled_phrases(sentences) or _phrases(sentences)
    targets = {target for target, _ in legal}
    asks: set[Ask] = set()
    for phrase in phrases:
        seats = {int(seat) for seat in re.findall(r"<p(\d+)>", phrase)}
        ranks = {int(rank) for rank in re.findall(r"<r(\d+)>", phrase)}
        asks.update(itertools.product(seats or targets, ranks))
    if len(asks) == 1 and asks <= {*legal}:
        return asks.pop()
    return None


def _closing_phrases(sentences: list[str]) -> list[str]:
    """Return the asks of the "I ask" sentences that end a reply. Several make it ambiguous."""
    return _phrases(list(itertools.takewhile(_says_i_ask, reversed(sentences))))


def _says_i_ask(sentence: str) -> bool:
    """Say whether a sentence decides on an ask in the form that a description requests."""
    asks = (found for found in _ASK.finditer(sentence) if found[0].startswith("ask "))
    return any(sentence[: found.start()].endswith("i ") and _is_decision(found) for found in asks)


def _labelled_phrases(sentences: list[str]) -> list[str]:
    """Return the asks after the last label that has any, in its sentence or else in the next."""
    for sentence, following in reversed(list(itertools.pairwise([*sentences, ""]))):
        _, *answers = _LABEL.split(sentence)
        if answers and (phrases := _phrases([answers[-1].strip() or following])):
            return phrases
    return []


def _phrases(sentences: list[str]) -> list[str]:
    """Return the asks that are made from the first decision on, or in all if there is none.

    Those that are supposed, weighed, turned down or told of are left out.
    """
    phrases: list[str] = []
    has_decided = False
    for sentence in sentences:
        for found in _ASK.finditer(sentence):
            before = sentence[: found.start()]
            is_decision = _is_decision(found)
            is_order = _ORDER.search(before) and not found[0].startswith("asking")
            is_alternative = phrases and before.endswith(" or ")
            if is_decision and not has_decided:
                phrases.clear()
                has_decided = True
            if is_decision or is_order or is_alternative:
                phrases.append(found[0])
    if not phrases and sentences and _BARE_ASK.fullmatch(sentences[-1]):
        return [sentence for sentence in sentences if _BARE_ASK.fullmatch(sentence)]
    return phrases


def _is_decision(ask: re.Match[str]) -> bool:
    """Say whether the words around an ask, in its sentence, make it the writer's decision."""
    conclusion = _CONCLUDING.split(ask.string[: ask.start()])[-1]
    clause = _CLAUSE_END.split(conclusion)[-1]
    decision = _DECISION.search(clause)
    if not decision or _SUPPOSING.match(conclusion) or _DOUBT.search(clause):
        return False
    is_conditional = decision["mood"] in ("'d", " would")
    return not (is_conditional and _RESERVATION.match(ask.string, ask.end()))
