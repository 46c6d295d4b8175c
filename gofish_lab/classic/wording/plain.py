"""Making a reply plain, with a token such as `<p2>` for each player and `<r11>` for each rank."""

import re

from gofish_lab.base.names import folded
from gofish_lab.classic.wording.words import PLURALS, RANK_OF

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


def plain_sentences(reply: str) -> list[str]:
    """Return the sentences of a reply, without its thoughts or its markup, each made plain."""
    text = _THOUGHTS.sub("", reply)
    text = text.replace("<answer>", "\nAnswer: ").replace("</answer>", "").strip()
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
