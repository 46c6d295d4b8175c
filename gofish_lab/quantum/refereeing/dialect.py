"""What Quantum Go Fish adds to the grammar of transcripts: suits of any name, and remarks."""

import re
from collections.abc import Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.base.grammar import (
    ANY_NAME,
    ASKS,
    PASSES,
    PAUSE,
    QUOTE,
    SAYS,
    YES_OR_NO,
    Ask,
    Dialect,
)
from gofish_lab.base.names import chair_named, folded, tidy
from gofish_lab.base.transcripts import Line, at_line
from gofish_lab.quantum.refereeing.names import ANSWER_WORDS, bare, read_answer

_DASH = r"=>\-\u2013\u2014"
LOOSE_ANSWER = re.compile(rf"(?i)[ ,;{_DASH}](?:{'|'.join(ANSWER_WORDS)})[.!]*$")

ANSWER_ALONE = rf"(?:{ANY_NAME}{SAYS})?{QUOTE}{YES_OR_NO}\W*$"

# A break in a sentence has a space beside it, so `O(n)` and `ice-cream` have none.
_BREAK = rf"[.,;!]+{QUOTE}(?: |$)| [{_DASH}(\[]+ ?| ?[\u2013\u2014] ?|(?<=\S)[\"\u201d] "
# `but Bo says` or `and gets`
_CLAUSE = rf"(?: and| but)? (?:<name>|s?he|they)(?:(?= \w){SAYS}| {PASSES})| (?:and|but) {PASSES}"
# No suit holds another ask, a stranger who speaks, as in `owls. Di:`, or a label such as `result:`.
_NOT_IN_SUIT = (
    rf"<name>{ASKS}<name> for |(?:(?<=\w{{3}}s)\.| -) \w+ ?:|(?= \w+:){SAYS}"
    r"|\W(?:answer|reply|response|result|told) ?:|(?(plain)(?!)|(?:,| any ))"
)
# No remark holds another ask, or what somebody else says.
_NOT_IN_REMARK = (
    rf"\?|\w:|{ASKS}.* for |\bdo you have\b|<name>(?:{ASKS}|,? (?:got )?any )"
    r"|\b(?:says|said) <name>"
)

DIALECT = Dialect(
    blanks={"wanted": "<suit>", "answer": "<yes or no>"},
    words_for=lambda wanted: (_suit(wanted), f"an? {_suit(wanted)}"),
    word=r"\w+(?: \w+)?(?=[:?])|\w+",
    wanted=rf"(?P<wanted>(?!any\?)[^:?](?:(?!{_NOT_IN_SUIT})[^:?])*?)",
    end=rf"(?:[:?]|$|(?:{_BREAK})(?=<name>[ :]|[^:?]*$)|(?={_CLAUSE}))",
    remark=f"{PAUSE}(?!.*(?:{_NOT_IN_REMARK})).*",
)


def check_open_suit(ask: Ask) -> None:
    """Refuse an unanswered ask whose suit may have run on into its answer, as `owls and wins`."""
    suit = folded(bare(ask.wanted))
    has_end = re.search(rf"{re.escape(suit)}.*[:?]", folded(ask.line[1]))
    telling = rf"\W(?:and|but|then|no|none|one|\d|{PASSES})\b|(?<=\W)(?![yn]\)){YES_OR_NO}"
    if re.search(telling, suit) and not has_end:
        raise _no_colon(ask.wanted)


def read_exactly(line: Line, players: Sequence[str]) -> Ask:
    """Read a line of format 1, which has the one form `ASKER asks TARGET for SUIT: ANSWER`."""
    number, text = line
    with at_line(number):
        if not (ask := re.fullmatch(r"(?i)(.*?) asks (.*?) for ([^:?]*)(\? ?:|[:?])?(.*)", text)):
            raise UsageError(f"expected 'ASKER asks TARGET for SUIT: ANSWER', not {text!r:.70}")
        asker, target, suit, colon, answer = ask.groups()
        if not colon and LOOSE_ANSWER.search(suit):
            raise _no_colon(suit)
        if tidy(answer) and read_answer(answer) is None:
            raise UsageError(f"an answer is yes or no (y, n, go fish), not {tidy(answer)!r:.60}")
        chairs = chair_named(asker, players), chair_named(target, players)
        return Ask(line, *chairs, suit, read_answer(answer))


def _no_colon(suit: str) -> UsageError:
    return UsageError(f"put a colon after the suit in {suit!r:.70}, as in 'kings: no'")


def _suit(wanted: str) -> str:
    """Return a pattern for the wanted suit, as an answer may name it."""
    return f"(?:{re.escape(folded(bare(wanted)).removesuffix('s'))}s?|cards?)"
