"""What one line of a transcript says: an ask, an answer or both."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import chair_named, folded, tidy
from gofish_lab.base.transcripts import NAME, NUMBERING
from gofish_lab.quantum.refereeing.names import ANSWER_WORDS, PLEASE, QUOTES, read_answer

_SPOKEN = ANSWER_WORDS | dict.fromkeys(("yeah", "yep", "i do"), True)
_SPOKEN |= dict.fromkeys(("nope", "nah", "i don't", "i do not"), False)
_DASH = r"=>\-\u2013\u2014"
LOOSE_ANSWER = re.compile(rf"(?i)[ ,;{_DASH}](?:{'|'.join(ANSWER_WORDS)})[.!]*$")

_QUOTE = f"[{QUOTES}]?"
_ASKS = " ask(?:s|ed)[:,]? "
_SAYS = "(?: (?:says|said|answers|answered|replies|replied)[:,]? | ?: ?)"
_HAVE = r"(?:(?:do you have|have you(?: got)?|(?:if|whether) \w+ ha(?:s|ve)) |(?:got )?(?=any ))"
_WORDS = "|".join(word for word in _SPOKEN if len(word) > 1)
# A word answers only where it stands alone, unlike the `No` of `No idea` or the `N` of `N/A`.
_ANSWER = rf"\b(?:(?:{_WORDS})(?= ?$|[.,]|[^\w ]\B| [^\w ]| (?:i|sorry|go fish)\b)|[yn](?=\W*$))"
_ENDS_IN_ANSWER = re.compile(rf"{LOOSE_ANSWER.pattern}|\W(?:{_WORDS})\W*$")
# A break in a sentence has a space beside it, so `O(n)` and `ice-cream` have none.
_BREAK = rf"[.,;!]+{_QUOTE}(?: |$)| [{_DASH}(\[]|[\u2013\u2014]|(?<=\S)[\"\u201d] "
_MARKS = rf"[ :?!.,;(\[{QUOTES}{_DASH}]*"

# What looks like an ask or an answer, before the players' names are known.
MOVE = (
    rf"{NAME}(?:{_ASKS}{NAME} for |(?:{_ASKS}|{_SAYS})(?:{NAME}[:,]? )?{_QUOTE}{_HAVE})"
    rf"|(?:{NAME}{_SAYS})?{_ANSWER}\W*$"
)


class Said(NamedTuple):
    """Players are spelt as in the header, and what the line does not give is empty."""

    asker: str = ""
    target: str = ""
    suit: str = ""
    answerer: str = ""
    answer: bool | None = None


def read_exactly(line: str, players: Sequence[str]) -> Said:
    """Read a line of format 1, which has the one form `ASKER asks TARGET for SUIT: ANSWER`."""
    asker, *rest = re.split("(?i) asks ", line, maxsplit=1)
    target, *rest = re.split("(?i) for ", "".join(rest), maxsplit=1)
    if not rest:
        raise UsageError(f"expected 'ASKER asks TARGET for SUIT: ANSWER', not {line!r:.70}")
    suit, *rest = re.split(r"\? ?:|[:?]", rest[0], maxsplit=1)
    if not rest and LOOSE_ANSWER.search(suit):
        raise _no_colon(suit)
    if (answer := tidy("".join(rest))) and read_answer(answer) is None:
        raise _no_answer(answer)
    asker, target = (players[chair_named(name, players)] for name in (asker, target))
    return Said(asker, target, suit, "", read_answer(answer))


def read(line: str, players: Sequence[str]) -> Said:
    """Read a line in any of the forms that people write, after any numbering."""
    unnumbered = re.sub(f"^{NUMBERING}", "", line)
    for text in line, unnumbered:  # A name may look like numbering.
        name, rest = named(text, players)
        if said := (name and ask_by(name, rest, players)) or answer_in(text, players):
            return said
    name, rest = named(unnumbered, players)
    strangers = rf"(?:{_ASKS}|{_SAYS}){_QUOTE}(?!{_HAVE})({NAME})(?: for |[:,]? {_QUOTE}{_HAVE})"
    if stranger := re.match(strangers if name else f"({NAME})(?:{_ASKS}|{_SAYS})", rest, re.I):
        chair_named(stranger[1], players)
    raise UsageError(
        f"expected a line such as 'Ann asks Bo for owls: no', 'Ann: Bo, do you have any owls?' or "
        f"'Bo: No.', not {line!r:.70}; a remark starts with '# '"
    )


def ask_by(asker: str, text: str, players: Sequence[str]) -> Said | None:
    """Read the `text` after an asker's name as an ask, with any answer.

    Return None if it is not.
    """
    if not (verb := re.match(f"(?i)(?:{_ASKS}|{_SAYS}){_QUOTE}", text)):
        return None
    target, rest = named(text[verb.end() :], players)
    if not (form := re.match(f"(?i)(?P<plain> for )|[:,]? ?{_QUOTE}{_HAVE}", rest)):
        return None
    rest = PLEASE.sub("", rest[form.end() :], count=1)
    if not target:
        target, rest = _named_last(asker, rest, players)
    suit, answer = _split(rest, players)
    if not form["plain"] and ("," in suit or folded(suit) == "any"):
        raise UsageError(f"if {suit!r:.70} is the suit, write 'ASKER asks TARGET for SUIT:'")
    if not (said := answer_in(answer, players) if answer else Said()):
        raise _no_answer(answer)
    return said._replace(asker=asker, target=target, suit=suit)


def answer_in(text: str, players: Sequence[str]) -> Said | None:
    """Read text as an answer, or return None if it is not one.

    Its first word decides, and the rest must be only a remark.
    """
    name, rest = named(text, players)
    if says := name and re.match(f"(?i){_SAYS}", rest):
        text = rest[says.end() :]
    if not (found := re.fullmatch(f"{_QUOTE}(?:sorry,? )?({_ANSWER})(.*)", folded(text))):
        return None
    answer, remark = _SPOKEN[found[1]], found[2]
    if re.search(rf"\?|\w:|{_ASKS}.* for |\bdo you have\b|\bgot any\b", remark):
        raise _runs_on(text)
    if any(_SPOKEN[word] != answer for word in re.findall(_ANSWER, remark)):
        raise UsageError(f"{text!r:.70} says both yes and no")
    return Said(answerer=name if says else "", answer=answer)


def named(text: str, players: Sequence[str]) -> tuple[str, str]:
    """Return the player with the longest name that starts a text, if any, and the rest of it."""
    known = {folded(name): name for name in players}
    for end in reversed([mark.start() for mark in re.finditer("(?<! )[ :,?]|$", text)]):
        if name := known.get(folded(text[:end])):
            return name, text[end:]
    return "", text


def _named_last(asker: str, text: str, players: Sequence[str]) -> tuple[str, str]:
    """Return the target of `...

    any owls, Bo?`, and the text without them. Heads-up it needs none.
    """
    question, mark, rest = text.partition("?")
    suit, comma, name = question.rpartition(",")
    if comma:
        return players[chair_named(name.strip(), players)], suit + mark + rest
    other = players[players[0] == asker]
    if len(players) > 2 or folded(question).endswith(f" {folded(other)}"):
        raise UsageError(f"whom does {asker} ask? Write '{asker}: NAME, do you have any ...?'")
    return other, text


def _split(text: str, players: Sequence[str]) -> tuple[str, str]:
    """Split the end of an ask into its suit and its answer, which may be empty.

    A suit ends at a colon or question mark, or else at the first break in the sentence.
    """
    anyone = f"(?:{'|'.join(map(re.escape, players))})"
    end = f"(?i)([:?]|(?:{_BREAK})(?={anyone}{_SAYS}|[^:?]*$)){_MARKS}"
    suit, mark, answer = [*re.split(end, text, maxsplit=1), "", ""][:3]
    if mark not in (":", "?") and _ENDS_IN_ANSWER.search(suit.rstrip(QUOTES)):
        raise _no_colon(suit)
    if re.search(f"(?i){anyone}{_ASKS}{anyone} for ", suit):
        raise _runs_on(text)
    return suit, answer


def _runs_on(text: str) -> UsageError:
    """Return the error for a line that seems to hold a second move."""
    cure = "start a remark with ' # ', and give each ask a line of its own"
    return UsageError(f"{text!r:.70} may go on with another move; {cure}")


def _no_colon(suit: str) -> UsageError:
    """Return the error for a suit that runs into its answer."""
    return UsageError(f"put a colon after the suit in {suit!r:.70}, as in 'kings: no'")


def _no_answer(text: str) -> UsageError:
    """Return the error for an answer that is neither yes nor no."""
    return UsageError(f"an answer is yes or no (y, n, go fish), not {text!r:.60}")
