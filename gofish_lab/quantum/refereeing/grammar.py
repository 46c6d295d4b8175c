"""What Quantum Go Fish adds to the grammar of transcripts: suits of any name, and remarks."""

import re
from collections.abc import Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.base.grammar import ASKS, LONE_ANSWER, PASSES, PAUSE, QUOTE, SAYS, Ask, Dialect
from gofish_lab.base.names import chair_named, folded, tidy
from gofish_lab.base.transcripts import Line, at_line
from gofish_lab.quantum.refereeing.names import ANSWER_WORDS, bare, read_answer

_DASH = r"=>\-\u2013\u2014"
LOOSE_ANSWER = re.compile(rf"(?i)[ ,;{_DASH}](?:{'|'.join(ANSWER_WORDS)})[.!]*$")

# A break in a sentence has a space beside it, so `O(n)` and `ice-cream` have none.
_BREAK = rf"[.,;!]+{QUOTE}(?: |$)| [{_DASH}(\[]+ ?| ?[\u2013\u2014] ?|(?<=\S)[\"\u201d] "
_CLAUSE = rf"(?: and)? (?:<name>|s?he|they)(?:(?= \w){SAYS}| {PASSES})| and {PASSES}"
# No suit holds another ask, or a stranger who speaks.
_SPEECH = rf"<name>{ASKS}<name> for |(?:(?<=\w{{4}})\.| -) \w+ ?:|(?= \w+:){SAYS}"
# Without a colon or question mark to end it, nor does it hold what might tell of the answer.
_TELLING = (
    rf"(?<=\W)(?!(?<=\w\()[yn]\b){LONE_ANSWER}| (?:one|none|nothing|it){PAUSE}| {PASSES}"
    r"| (?:but|then|who|and (?:<name>|s?he|they|is|was|has|fails|misses|\w+ed))\b"
)
_LETTER = f"(?!{_SPEECH}|(?![^:?]*[:?])(?:{_TELLING}))(?(plain)|(?!,| any ))[^:?]"
# No remark holds another move, or tells of other cards than one of the suit.
_MORE_PLAY = (
    rf".*(?:\?|\w:|{ASKS}.* for |\bdo you have\b|(?<!n't )got any)|\W*(?:one|1) (?!for |of )\w"
    rf"|(?:\W*|.*\b(?:ha[vn]\w*|takes?|are|{PASSES}) (?:\w+ )?)(?:two|three|four|both|[234])\b"
)

DIALECT = Dialect(
    forms=[
        *("{0} asks {1} for {2}: yes", "{0} asks {1} for {2}: no"),
        *("{0}: {1}, do you have any {2}?", "{0}: yes", "{0}: no", "{0} says yes", "{0} says no"),
    ],
    example="owls",
    words_for=lambda wanted: (_suit(wanted), f"an? {_suit(wanted)}"),
    mention=r"\b(?:for|any) (?:an?y? |the )?(\w+)",
    wanted=rf"(?P<wanted>(?!any\?)[^:?](?:{_LETTER})*?)",
    end=rf"(?:[:?]|$|(?:{_BREAK})(?=<name>[ :]|[^:?]*$)|(?={_CLAUSE}))",
    remark=f"{PAUSE}(?!{_MORE_PLAY}).*",
)


def read_exactly(line: Line, players: Sequence[str]) -> Ask:
    """Read a line of format 1, which has the one form `ASKER asks TARGET for SUIT: ANSWER`."""
    number, text = line
    with at_line(number):
        if not (ask := re.fullmatch(r"(?i)(.*?) asks (.*?) for ([^:?]*)(\? ?:|[:?])?(.*)", text)):
            raise UsageError(f"expected 'ASKER asks TARGET for SUIT: ANSWER', not {text!r:.70}")
        asker, target, suit, colon, answer = ask.groups()
        if not colon and LOOSE_ANSWER.search(suit):
            raise UsageError(f"put a colon after the suit in {suit!r:.70}, as in 'kings: no'")
        if tidy(answer) and read_answer(answer) is None:
            raise UsageError(f"an answer is yes or no (y, n, go fish), not {tidy(answer)!r:.60}")
        chairs = chair_named(asker, players), chair_named(target, players)
        return Ask(line, *chairs, suit, read_answer(answer))


def _suit(wanted: str) -> str:
    """Return a pattern for the wanted suit, as an answer may name it."""
    return f"(?:{re.escape(folded(bare(wanted)).removesuffix('s'))}s?|cards?)"
