"""Who speaks, what they ask and how they are answered, as transcripts of both games write it.

Patterns match a `folded` line. In them, `<name>` stands for any player's name. `Grammar._filled`
puts in that, and any other part that is written in angle brackets.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import QUOTES, as_written, chair_named, either, folded
from gofish_lab.base.text import listed
from gofish_lab.base.transcripts import NUMBERING, Line, at_line

SOME = -1  # the cards of a yes that gives no count
_YES = "yes", "yeah", "yep", "i do"
_NO = "no", "nope", "nah", "go fish", "i don't", "i do not"
_COUNTS = dict.fromkeys((*_NO, "n", "none", "0"), 0)
_COUNTS |= {"1": 1, "one": 1, "2": 2, "two": 2, "3": 3, "three": 3}
_CARDS = _COUNTS | dict.fromkeys((*_YES, "y"), SOME) | {"four": 4}

ANY_NAME = "[^:?,;]+?"
QUOTE = f"[{QUOTES}]?"
ASKS = " ask(?:s|ed)?[:,]? "
SAYS = "(?: (?:says?|said|(?:answer|respond)(?:s|ed)?|repl(?:y|ies|ied))[:,]? | ?: ?)"
PASSES = r"(?:gets?|got|gives?|gave)\b"
# What follows a word that stands alone, unlike the `No` of `No idea` or the `N` of `N/A`.
PAUSE = r"(?= ?$|[.,]|[^\w ]\B| [^\w ]| (?:i|sorry|please|go fish)\b)"
YES_OR_NO = rf"\b(?:{either(_YES + _NO)}{PAUSE}|[yn](?=\W*$))"
_MARKS = rf"[ :!.,;()\[\]{QUOTES}=>\-\u2013\u2014]*"

# `Bo`, `3. Bo` or `On Bo's turn, he`
_TURN = "on (?P<turn><name>)(?:'s?)? turn[,:]? (?:(?P<also><name>)|s?he|they)"
_SPEAKER = f"{NUMBERING}??(?:{_TURN}|(?P<who><name>))"
# `Ann asks Bo for fives`, `Ann asks Bo if he has any fives` or `Ann: Got any fives, Bo?`
_HAVE = "(?:do you have |have you (?:got )?|(?:got )?(?=any ))"
_IF_HAS = "(?:if|whether) (?:(?P<holder><name>)|s?he|they|it|you|i) ha(?:s|ve|d) "
_ASK = (
    f"{_SPEAKER}(?:{ASKS}|{SAYS}){QUOTE}(?P<target><name>)?"
    f"(?:(?P<plain> for )|[:,]? ?{QUOTE}(?:{_HAVE}|{_IF_HAS}))<wanted>(?:,? please)?"
    r"(?(target)|(?:, (?P<last><name>)(?:,? please)?(?![\w :]))?)<end>"
)
# How an ask starts, before the players' names are known.
ANY_ASK = (
    rf"{ANY_NAME}{ASKS}{ANY_NAME}(?: for |\b(?:if|whether) \w+ ha)"
    rf"|{ANY_NAME}(?:{ASKS}|{SAYS})(?:{ANY_NAME}[:,]? )?{QUOTE}{_HAVE}"
)
# The phrases of an answer. Those with a group tell of cards.
_PHRASES = (
    f"(?:<asked>|s?he|they){SAYS}",
    r"(?:(?:<asked>|s?he|they) )?(?:gives?|gave)(?: (?!\d)(?:<asker>|him|her|them)(?= \w))?",
    "(?:(?:<asker>|s?he|they) )?(?:gets?|got)|from <asked>|to <asker>",
    "i have|here you (?:go|are)|sorry|please|and|but|then|cards?",
    "(<single>)",
    f"(?!<name>:)({either(_COUNTS)})(?: have any)?(?: <counted>)?",
    f"(?!<name>:)({either(_YES)}|y)",
    "(?<=, )<asker>",
)
_PHRASE = rf"{_MARKS}(?>(?:{'|'.join(_PHRASES)})(?:(?!\w)|(?<=\W)))"
# What a remark says of the cards, as in `wait, yes` or `here, have two`.
_OFFER = (
    rf"(?<!n't )(?<!not )\b(?:have|takes?|hands?|here's|here is|are|{PASSES}) (?:you |<name> )?"
)
_CLAIM = rf"({YES_OR_NO})|(?:^\W*(?!<name>\b)|{_OFFER}|all (?!four))(one|two|three|four|[123])\b"
# A word that stands where a name should: as the speaker, the target, or the end of a question.
_STRANGERS = (
    rf"^(?!{NUMBERING}?<name>\W)(?>{NUMBERING}?)([\w'-]+)(?:{ASKS}|{SAYS}| draws| lays)",
    rf"<name>(?:{ASKS}|{SAYS}){QUOTE}(?!{_HAVE}|please)([\w'-]+)(?: for |[:,]? {QUOTE}{_HAVE})",
    r"\bany \w+, ((?-i:[A-Z])[\w'-]*)\?",
)
# The form that a refused line is nearest to, by the first of these cues that it has.
_FORMS = {
    r"\bfor\b|\bask": "{0} asks {1} for {wanted}: {answer}",
    r"\bany\b.*\?|\byou have\b": "{0}: {1}, do you have any {wanted}?",
}


class Dialect(NamedTuple):
    """What one game adds to the grammar. Its strings are patterns, but for blanks and forms."""

    blanks: dict[str, str]  # what a form shows for `{wanted}` and `{answer}`
    words_for: Callable[[str], tuple[str, str]]  # the wanted cards after a count, and one of them
    word: str  # one word for a rank or suit
    wanted: str  # what an ask wants, as a group `wanted`. The group `plain` is set after `for`.
    end: str  # what follows that
    remark: str = _MARKS  # what may follow an answer
    deed: str = "(?!)"  # how any other clause starts, with two groups: any player, and the verb
    deed_forms: Sequence[tuple[str, str]] = ()  # a cue and a form for each verb


class Ask(NamedTuple):
    """An ask as it was written. Players are chairs, and `cards` is None without an answer."""

    line: Line
    asker: int
    target: int
    wanted: str
    cards: int | None = None


class Deed(NamedTuple):
    """A clause that starts with one of a dialect's verbs."""

    line: Line
    player: int
    verb: str
    words: str


class Grammar:
    """Reads the play of one table. `pronouns` are more names for some chairs."""

    def __init__(self, dialect: Dialect, players: Sequence[str], **pronouns: int) -> None:
        self._dialect = dialect
        self._players = players
        self._asked = ""  # whoever was asked last
        self._chairs = pronouns | {folded(name): chair for chair, name in enumerate(players)}
        self._any_name = either(self._chairs)

    def read(self, lines: Sequence[Line]) -> list[Ask | Deed]:
        """Return the asks, each with its answer, and the deeds, or refuse a line."""
        moves: list[Ask | Deed] = []
        for line in lines:
            with self.refusing(line):
                ask, speaker, rest = self.opening(line)
                if ask:
                    moves.append(ask)
                answer, *clauses = re.split(self._filled(self._dialect.deed), rest)
                if not re.fullmatch(_MARKS, answer) or not (ask or clauses):
                    moves.append(self._answered(moves.pop() if moves else None, answer))
                    if not ask:  # `Bo: Go fish. Draw one` is no draw by Bo.
                        speaker = None
                while clauses:
                    name, verb, words, *clauses = clauses
                    if (speaker := self._chairs.get(name, speaker)) is None:
                        raise UsageError(f"'{verb}' needs a player's name before it")
                    moves.append(Deed(line, speaker, verb, words))
        return moves

    def opening(self, line: Line) -> tuple[Ask | None, int | None, str]:
        """Return any ask that starts a line, the chair of any speaker, and the rest of the line."""
        text = folded(line[1])
        ask = re.match(self._filled(_ASK, wanted=self._dialect.wanted, end=self._dialect.end), text)
        start = ask or re.match(self._filled(f"{_SPEAKER}(?= [a-z]|{SAYS}(?!<name>{SAYS}))"), text)
        if not start:
            if re.match(rf"(?>{NUMBERING}?)\[", text):
                raise UsageError(
                    "a remark in square brackets cannot hold a move or rules; use '# '"
                )
            is_counted = re.match(rf"[0-3] (?!{YES_OR_NO})\w", text)  # `2 fives`
            return None, None, text if is_counted else re.sub(f"^{NUMBERING}", "", text)
        (speaker,) = self._one_chair(start, "turn", "also", "who")
        if not ask:
            return None, speaker, (start["turn"] or start["who"]) + text[start.end() :]
        targets = self._one_chair(ask, "target", "holder", "last")
        ends_in_name = re.search(self._filled(" <name>$"), ask["wanted"])
        if not targets and (len(self._players) > 2 or ends_in_name):
            raise UsageError(f"it is not clear whom {self._players[speaker]} asks")
        target = targets[0] if targets else 1 - speaker
        self._asked = self._players[target]
        wanted = as_written(line[1], *ask.span("wanted"))
        return Ask(line, speaker, target, wanted), speaker, text[ask.end() :].lstrip("?!")

    def cards_in(self, answer: str, asker: int, target: int, wanted: str) -> int | None:
        """Return the cards that an answer gives, or None unless its phrases agree on a number."""
        word = answer.lstrip(" :").rstrip(" ,.")
        if word in _CARDS:  # This spares compiling a pattern.
            return _CARDS[word]
        counted, single = self._dialect.words_for(wanted)
        names = {"asker": self._names_of(asker), "asked": self._names_of(target)}
        phrase = self._filled(_PHRASE, counted=counted, single=single, **names)
        whole = re.fullmatch(f"(?:{phrase})+(?P<rest>{self._filled(self._dialect.remark)})", answer)
        if not whole:
            return None
        said = re.findall(phrase, answer[: whole.start("rest")])
        cards = [_CARDS[count or yes] for _, count, yes in said if count or yes]
        singles = sum(bool(card) for card, _, _ in said)
        if not (cards or singles) or sum(count > 0 for count in cards) > 1:
            return None
        in_remark = re.findall(self._filled(_CLAIM), whole["rest"])
        claims = {*cards, *(_CARDS[word or count] for word, count in in_remark)}
        if singles:
            claims.add(singles)
        if max(claims) > 0:  # A yes agrees with any count.
            claims.discard(SOME)
        return claims.pop() if len(claims) == 1 else None

    @contextlib.contextmanager
    def refusing(self, line: Line) -> Iterator[None]:
        """Add a line's number, and the accepted form that is most like it, to any `UsageError`."""
        number, text = line
        with at_line(number):
            try:
                yield
            except UsageError as error:
                self._check_names(text)
                nearest = self._nearest_form(folded(text))
                raise UsageError(f"{error}; the nearest accepted form is {nearest!r}") from None

    def _check_names(self, text: str) -> None:
        """Refuse a word that stands where a name should, and is no player's."""
        for pattern in _STRANGERS:
            for name in re.findall(self._filled(pattern), text, re.IGNORECASE):
                if folded(name) not in self._chairs:
                    chair_named(name, self._players)

    def _answered(self, last: Ask | Deed | None, answer: str) -> Ask:
        """Return the last move with its answer, or with the count that a bare yes lacked."""
        if isinstance(last, Ask) and last.cards in (None, SOME):
            cards = self.cards_in(answer, last.asker, last.target, last.wanted)
            if cards is not None and (last.cards is None or cards > 0):
                return last._replace(cards=cards)
        words = f"{answer.strip(' :,')!r:.70}"
        if isinstance(last, Ask) and last.cards is None:
            raise UsageError(f"{self._asked} was asked; cannot read {words} as their answer")
        if re.match(self._filled(f"(?:<name>{SAYS})?{QUOTE}{YES_OR_NO}|<name> {PASSES}"), answer):
            raise UsageError("no ask is waiting for this answer")
        raise UsageError(f"cannot read {words}")

    def _one_chair(self, found: re.Match[str], *groups: str) -> list[int]:
        """Return a list of the one chair that some groups name, or an empty list."""
        chairs = sorted({self._chairs[found[group]] for group in groups if found[group]})
        if len(chairs) > 1:
            raise UsageError(f"it mixes up {listed(self._players[chair] for chair in chairs)}")
        return chairs

    def _nearest_form(self, text: str) -> str:
        """Return the accepted form that is most like a text, with a blank for what is in doubt."""
        text = re.sub(self._filled(f"^(?!<name> [a-z]){NUMBERING}"), "", text)
        named = [self._chairs[name] for name in re.findall(self._filled(r"\b<name>\b"), text)]
        names = [self._players[chair] for chair in dict.fromkeys([*named, 0, 1])]
        parts = self._dialect.blanks | {"asked": self._asked or names[0]}
        if wanted := re.search(rf"\b(?:for|any) (?:an?y? |the )?({self._dialect.word})\b", text):
            parts["wanted"] = wanted[1]
        forms = [*_FORMS.items(), *self._dialect.deed_forms]
        form = next((form for cue, form in forms if re.search(cue, text)), "{asked}: {answer}")
        return form.format(*names, **parts)

    def _names_of(self, player: int) -> str:
        return either(name for name, chair in self._chairs.items() if chair == player)

    def _filled(self, pattern: str, **parts: str) -> str:
        """Return a pattern with the players' names, and some other parts, put in."""
        parts = {key: part.replace("<name>", self._any_name) for key, part in parts.items()}
        parts["name"] = self._any_name
        return re.sub(r"(?<!\?P)<(\w+)>", lambda blank: parts[blank[1]], pattern)
