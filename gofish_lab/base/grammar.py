"""Who speaks, what they ask and how they are answered, as transcripts of both games write it.

Patterns match a `folded` line. In them, `<name>` stands for the name of any player.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import QUOTES, as_written, chair_named, either, folded
from gofish_lab.base.text import listed
from gofish_lab.base.transcripts import NUMBERING, Line

SOME = -1  # the cards of a yes that gives no count
_YES = "yes", "yeah", "yep", "i do"
_NO = "no", "nope", "nah", "go fish", "i don't", "i do not"
_COUNTS = dict.fromkeys((*_NO, "n", "none", "0"), 0)
_COUNTS |= {"1": 1, "one": 1, "2": 2, "two": 2, "3": 3, "three": 3}
_CARDS = _COUNTS | dict.fromkeys((*_YES, "y"), SOME)

ANY_NAME = "[^:?,;]+?"
QUOTE = f"[{QUOTES}]?"
ASKS = " ask(?:s|ed)?[:,]? "
SAYS = "(?: (?:says?|said|(?:answer|respond)(?:s|ed)?|repl(?:y|ies|ied))[:,]? | ?: ?)"
PASSES = r"(?:gets?|got|gives?|gave)\b"
# What follows a word that stands alone, unlike the `No` of `No idea` or the `N` of `N/A`.
PAUSE = r"(?= ?$|[.,]|[^\w ]\B| [^\w ]| (?:i|sorry|please|go fish)\b)"
LONE_ANSWER = rf"\b(?:{either(_YES + _NO)}{PAUSE}|[yn](?=\W*$))"
_MARKS = rf"[ :!.,;()\[\]{QUOTES}=>\-\u2013\u2014]*"
_TURN = "on (?P<turn><name>)(?:'s)? turn[,:]? (?:(?P<also><name>)|s?he|they)"
_SPEAKER = f"{NUMBERING}??(?:{_TURN}|(?P<who><name>))"
_HAVE = "(?:do you have |have you (?:got )?|(?:got )?(?=any ))"
_IF_HAS = "(?:if|whether) (?:(?P<holder><name>)|s?he|they|it|you|i) ha(?:s|ve) "
_ASK = (
    f"{_SPEAKER}(?:{ASKS}|{SAYS}){QUOTE}(?P<target><name>)?"
    f"(?:(?P<plain> for )|[:,]? ?{QUOTE}(?:{_HAVE}|{_IF_HAS}))"
)
_NAMED_LAST = r"(?:,? please)?(?(target)|(?:, (?P<last><name>)(?:,? please)?(?![\w :]))?)"
_PHRASES = (
    "(?:{target}|s?he|they)" + SAYS,
    r"(?:(?:{target}|s?he|they) )?(?:gives?|gave)(?: (?:{asker}|him|her|them)(?= \w))?",
    "(?:(?:{asker}|s?he|they) )?(?:gets?|got)",
    "from {target}|to {asker}|i have|here you (?:go|are)|sorry|and|then|cards?",
    f"({either(_COUNTS)})" + "(?: {counted})?",
    f"({either(_YES)}|y)",
    "({single})",
)
_PHRASE = rf"{_MARKS}(?>(?:{'|'.join(_PHRASES)})(?:(?!\w)|(?<=\W)))"
_WORDS = r"(\w[\w' -]*?)"
_STRANGER = (
    f"{NUMBERING}??<name>(?:{ASKS}|{SAYS}){QUOTE}(?!{_HAVE}){_WORDS}(?: for |[:,]? {QUOTE}{_HAVE})"
    rf"|(?!{NUMBERING}?(?:<name>\W|on ))(?>{NUMBERING}?){_WORDS}(?:{ASKS}|{SAYS}| draws| lays)"
    rf"|.*\bany \w+, {_WORDS}\?"
)
_ANSWER = rf"(?:{ANY_NAME}{SAYS})?{QUOTE}{LONE_ANSWER}\W*$"
# How an ask starts, or a whole answer, before the players' names are known.
MOVE = (
    rf"{ANY_NAME}{ASKS}{ANY_NAME}(?: for |\b(?:if|whether) \w+ ha)|{_ANSWER}"
    rf"|{ANY_NAME}(?:{ASKS}|{SAYS})(?:{ANY_NAME}[:,]? )?{QUOTE}{_HAVE}"
)


class Dialect(NamedTuple):
    """What one game adds to the grammar. All but the first three are patterns."""

    forms: Sequence[str]  # accepted lines, about two players and the first and `last` cards named
    example: str  # a rank or suit
    words_for: Callable[[str], tuple[str, str]]  # the wanted cards after a count, and one of them
    mention: str  # a rank or suit in any line
    wanted: str  # what an ask wants, as the group `wanted`
    end: str  # what follows that
    remark: str = _MARKS  # what may follow an answer
    deed: str = "(?!)"  # how any other clause starts, with a group for its player and its verb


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
        self._chairs = pronouns | {folded(name): chair for chair, name in enumerate(players)}

    def read(self, lines: Sequence[Line]) -> list[Ask | Deed]:
        """Return the asks, each with its answer, and the deeds, or refuse a line."""
        moves: list[Ask | Deed] = []
        for line in lines:
            with self.refusing(line):
                ask, speaker, rest = self.opening(line)
                if ask:
                    moves.append(ask)
                answer, *clauses = re.split(self._named(self._dialect.deed), rest)
                if not re.fullmatch(_MARKS, answer) or not (ask or clauses):
                    moves.append(self._answered(moves.pop() if moves else None, answer, line))
                for name, verb, words in zip(*(clauses[n::3] for n in range(3)), strict=True):
                    speaker = self._chairs.get(name, speaker)
                    if speaker is None:
                        raise UsageError(f"'{verb}' needs a player's name before it")
                    moves.append(Deed(line, speaker, verb, words))
        return moves

    def opening(self, line: Line) -> tuple[Ask | None, int | None, str]:
        """Return any ask that starts a line, the chair of any speaker, and the rest of the line."""
        text = folded(line[1])
        unnumbered = re.sub(f"^{NUMBERING}", "", text)
        ask = self._match(f"{_ASK}{self._dialect.wanted}{_NAMED_LAST}{self._dialect.end}", text)
        start = ask or self._match(f"{_SPEAKER}(?= [a-z]|{SAYS}(?!<name>{SAYS}))", text)
        if not start:
            if unnumbered.startswith("["):
                raise UsageError("a remark in square brackets cannot hold a move")
            return None, None, unnumbered
        (speaker,) = self._one_chair(start, "turn", "also", "who")
        if not ask:
            return None, speaker, (start["turn"] or start["who"]) + text[start.end() :]
        targets = self._one_chair(ask, "target", "holder", "last")
        if not targets and (len(self._players) > 2 or self._match(".* <name>$", ask["wanted"])):
            raise UsageError(f"it is not clear whom {self._players[speaker]} asks")
        target = targets[0] if targets else 1 - speaker
        wanted = as_written(line[1], *ask.span("wanted"))
        return Ask(line, speaker, target, wanted), speaker, text[ask.end() :].lstrip("?!")

    def cards_in(self, answer: str, ask: Ask) -> int | None:
        """Return the cards that an answer gives, or None if it is not one clear answer.

        An answer is some phrases that agree, such as `Bo says`, `yes` and `two fives`.
        """
        if (plain := answer.strip(" :,.!")) in _CARDS:  # This spares compiling a pattern.
            return _CARDS[plain]
        counted, single = self._dialect.words_for(ask.wanted)
        asker, target = self._names_of(ask.asker), self._names_of(ask.target)
        phrase = _PHRASE.format(asker=asker, target=target, counted=counted, single=single)
        if not (whole := self._match(f"(?:{phrase})+(?P<remark>{self._dialect.remark})$", answer)):
            return None
        said = re.findall(phrase, answer[: whole.start("remark")])
        words = [count or yes for count, yes, _ in said if count or yes]
        if sum(_CARDS[word] > 0 for word in words) > 1:
            return None
        counts = {_CARDS[word] for word in words}
        if singles := sum(bool(card) for _, _, card in said):
            counts.add(singles)
        if counts:  # A remark cannot answer, but it can contradict.
            counts.update(_CARDS[word] for word in re.findall(LONE_ANSWER, whole["remark"]))
        if max(counts, default=0) > 0:
            counts.discard(SOME)
        return counts.pop() if len(counts) == 1 else None

    @contextlib.contextmanager
    def refusing(self, line: Line) -> Iterator[None]:
        """Add a line's number, and the accepted form that is most like it, to any `UsageError`."""
        number, text = line
        try:
            yield
        except UsageError as error:
            nearest = self._nearest_form(re.sub(f"^{NUMBERING}", "", folded(text)))
            cause = f"line {number}: {str(error).rstrip('?')}"
            raise UsageError(f"{cause}; the nearest accepted form is {nearest!r}") from None

    def _answered(self, last: Ask | Deed | None, answer: str, line: Line) -> Ask:
        """Return the last move with its answer, or with the count that a bare yes lacked."""
        if isinstance(last, Ask) and last.cards in (None, SOME):
            cards = self.cards_in(answer, last)
            if cards is not None and (last.cards is None or cards > 0):
                return last._replace(cards=cards)
        stranger = re.match(self._named(_STRANGER), line[1], re.IGNORECASE)
        if stranger and folded(name := "".join(stranger.groups(""))) not in self._chairs:
            chair_named(name, self._players)
        if isinstance(last, Ask) and last.cards is None:
            asked = self._players[last.target]
            raise UsageError(f"expected one answer from {asked}, not {answer.strip(' :,')!r:.70}")
        if re.fullmatch(_ANSWER, answer):
            raise UsageError("no ask is waiting for this answer")
        raise UsageError(f"cannot read {line[1]!r:.70}")

    def _one_chair(self, found: re.Match[str], *groups: str) -> list[int]:
        """Return a list of the one chair that some groups name, or an empty list."""
        chairs = sorted({self._chairs[found[group]] for group in groups if found[group]})
        if len(chairs) > 1:
            raise UsageError(f"it mixes up {listed(self._players[chair] for chair in chairs)}")
        return chairs

    def _nearest_form(self, text: str) -> str:
        """Return the accepted line that is most like a text, with its players and its cards."""
        name = self._named(r"(?<!\w)<name>(?!\w)")
        chairs = [*map(self._chairs.__getitem__, re.findall(name, text)), 0, 1]
        names = [self._players[chair] for chair in dict.fromkeys(chairs)]
        cards = re.findall(self._dialect.mention, re.sub(name, "", text)) or [self._dialect.example]
        forms = [form.format(*names[:2], cards[0], last=cards[-1]) for form in self._dialect.forms]
        return max(forms, key=lambda form: SequenceMatcher(None, folded(form), text).ratio())

    def _names_of(self, *chairs: int) -> str:
        return either(name for name, chair in self._chairs.items() if chair in chairs)

    def _named(self, pattern: str) -> str:
        return pattern.replace("<name>", self._names_of(*self._chairs.values()))

    def _match(self, pattern: str, text: str) -> re.Match[str] | None:
        return re.match(self._named(pattern), text)
