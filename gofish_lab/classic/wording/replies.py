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

_LONGEST_SENTENCE = 2000  # characters. The rest of one is not read.
_SEAT_OF = {word: seat for seat, word in enumerate(["one", "two", "three", "four", "five"], 1)}
_ALSO_WORDS = {"a", "as", "t", "ts"}  # They spell ranks too, but seldom in prose.

_THOUGHTS = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*")
_JSON_LINE_END = re.compile(r"""(?<=[\d"]),\s+(?=")""")
_LIST_NUMBER = re.compile(r"(?m)(?<=\n)[ \t]*\d+[.)](?!\S)|\A\d+[.)] ")
_BLANK = re.compile(r"\bfor ?(?::|\.\.\.|\u2026) ?")  # as left from the form in a description
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")
_MARKUP = re.compile(r"""[*_`"\u201c\u201d(){}\[\]<>]|\B'|'\B""")
_SEAT = re.compile(rf"\b(?:player|seat|opponent|target|p)[ :#]*(\d{{1,3}}|{'|'.join(_SEAT_OF)})\b")
_CAPITAL_ACE = re.compile(r"\bA(?:'?s)?\b(?! *[\w'-])|\bA(?= (?:from|or)\b)|\bA's\b")
_COUNT = re.compile(
    r"\b(?:two|three|four|five|[2-5]) "
    r"(?=(?:more|remaining|other|cards|of (?:a|the\w*|your|which)"
    rf"|{'|'.join(PLURALS)}|(?:\d+|[jqk])'?s)\b)"
)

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
    sentences = _plain_sentences(reply)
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


def _plain_sentences(reply: str) -> list[str]:
    """Return the sentences of a reply, without its thoughts or its markup, each made plain."""
    text = (
        _THOUGHTS.sub("", reply).replace("<answer>", "\nAnswer: ").replace("</answer>", "").strip()
    )
    text = _JSON_LINE_END.sub(", ", text)
    text = _BLANK.sub("for ", text)
    text = _LIST_NUMBER.sub("- ", text)
    sentences = map(_plain, _SENTENCE_END.split(_MARKUP.sub(" ", text)))
    return [sentence for sentence in sentences if sentence]


def _plain(sentence: str) -> str:
    """Return one sentence in lower case, with players and ranks as tokens."""
    text = folded(_CAPITAL_ACE.sub("ace", sentence[:_LONGEST_SENTENCE]))
    text = _SEAT.sub(lambda seat: f"<p{_SEAT_OF.get(seat[1]) or int(seat[1])}>", text)
    text = re.sub(r"[\w']+", _rank_token, _COUNT.sub("", text))
    return re.sub(r" (?=[.,:;!?])", "", text)


def _rank_token(word: re.Match[str]) -> str:
    """Return the token for a word that names a rank, and any other word as it is."""
    if word[0] in RANK_OF and word[0] not in _ALSO_WORDS:
        return f"<r{RANK_OF[word[0]]}>"
    return word[0]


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
            if _is_decision(found):
                if not has_decided:
                    phrases.clear()
                has_decided = True
                phrases.append(found[0])
            elif (_ORDER.search(before) and not found[0].startswith("asking")) or (
                phrases and before.endswith(" or ")
            ):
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
