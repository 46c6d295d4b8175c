"""A game as one player would note it down: reading its lines, and writing them."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import gofish_lab.base.transcripts as transcripts
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import chair_named, folded, player_names
from gofish_lab.base.specs import short_name
from gofish_lab.base.text import counted
from gofish_lab.base.transcripts import MAX_LINE, NAME, NUMBERING, Line, at_line
from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, Event
from gofish_lab.classic.engine.rules import RANK_NAMES, Rules, parse_rules
from gofish_lab.classic.wording.words import PLURALS, RANK_OF, SINGULARS

T = TypeVar("T")

FORMAT_VERSION = 1

_KEYS = "players", "me", "rules", "hand"
_KINDS = {"ask": ASK, "asks": ASK, "asked": ASK, "draw": DRAW, "draws": DRAW, "drew": DRAW}
_KINDS |= {"lay": BOOK, "lays": BOOK, "laid": BOOK}
_VERB = rf"(?:{'|'.join(_KINDS)})\b"
_MOVE = rf"{NAME} {_VERB}|.* for \w+ ?:"  # even one with a misspelt verb
_ASK = re.compile(r"(.*?) for (?:an? |any )?([\w']+)[ :,?=>\-\u2013\u2014]*(.*)")
_FILLERS = {
    ASK: {"get", "gets", "got", "give", "gives", "gave", "yes", "card", "cards"},
    DRAW: {"an", "card", "show", "shows", "it"},
    BOOK: {"down", "book", "pair", "of", "from", "the", "deal"},
}
_COUNTS = {"go fish": 0, "no": 0, "none": 0, "0": 0}
_COUNTS |= {"1": 1, "one": 1, "2": 2, "two": 2, "3": 3, "three": 3}
_NUMBER_WORDS = dict(zip(SINGULARS[1:10], range(2, 11), strict=True))
_PRONOUNS = "i", "me", "you"


class Note(NamedTuple):
    """One event as it was written. Players are chairs, and what is not given is -1."""

    line: int
    kind: int
    player: int
    rank: int
    target: int = -1
    cards: int = -1


class Transcript(NamedTuple):
    """A transcript as it was read: its header, and a note for each event."""

    players: tuple[str, ...]
    me: int
    rules: Rules
    hand: list[int]  # the ranks dealt to `me`
    hand_line: int
    notes: list[Note]

    def by_seat(self, by_chair: Sequence[T]) -> tuple[T, ...]:
        """Reorder items that are by chair, so that they start from `me`."""
        return (*by_chair[self.me :], *by_chair[: self.me])


def read(text: str, rules: Rules | None = None) -> Transcript:
    """Parse a transcript, without checking that its game could happen.

    `rules`, if given, replaces the transcript's own.
    """
    headers, lines = transcripts.sections(text, _KEYS, FORMAT_VERSION, _MOVE)
    for key, example in ("me", "Ann"), ("hand", "2 5 6 6 Q"):
        if key not in headers:
            number = lines[0][0] if lines else max(headers.values())[0]
            raise UsageError(f"line {number}: the header needs a line such as '{key}: {example}'")
    number, spec = headers.get("rules", (0, defaults.RULES))
    with at_line(number):
        rules = rules or parse_rules(spec)
    with at_line(headers["players"][0]):
        names = transcripts.listed_players(headers["players"][1], lines)
        if len(names) == 1:
            raise UsageError("give the players' names, with commas between")
        rules.check(len(names))
        players = player_names(names)
    with at_line(headers["me"][0]):
        me = chair_named(headers["me"][1], players)
    with at_line(headers["hand"][0]):
        hand = _hand(headers["hand"][1], rules, len(players))
    notes = [note for line in lines for note in _notes(line, players, me)]
    for number, rank in [(headers["hand"][0], max(hand)), *((n.line, n.rank) for n in notes)]:
        if rank >= rules.ranks:
            deck = f"ranks={rules.ranks} is {' '.join(RANK_NAMES[: rules.ranks])}"
            raise UsageError(f"line {number}: there are no {PLURALS[rank]}; the deck of {deck}")
    return Transcript(players, me, rules, hand, headers["hand"][0], notes)


def write(
    players: Sequence[str],
    me: int,
    rules: Rules,
    deck: Sequence[int],
    events: Sequence[tuple[Event, int]],
    comment: str,
) -> str:
    """Return the transcript of a game as chair `me` saw it, with no hidden card.

    `events` are by chair, each with the rank that it drew.
    """
    hand = deck[me : len(players) * rules.cards_dealt(len(players)) : len(players)]
    lines = [f"# {comment}", f"format: {FORMAT_VERSION}", f"players: {', '.join(players)}"]
    lines += [f"me: {players[me]}", f"rules: {rules}"]
    lines += [f"hand: {' '.join(RANK_NAMES[rank] for rank in sorted(hand))}"]
    last = None
    for event, drawn in events:
        if event.kind == ASK:
            said = f"asks {players[event.target]} for {PLURALS[event.rank]}: "
            said += str(event.cards or "go fish")
        elif event.kind == DRAW:
            rank = drawn if event.player == me else event.rank
            said = "draws" if rank < 0 else f"draws {RANK_NAMES[rank]}"
        else:
            said = f"lays {PLURALS[event.rank]}"
        follows = last and last.kind != DEALT_BOOK and last.player == event.player
        if follows and event.kind != ASK and len(f"{lines[-1]}, {said}") <= MAX_LINE:
            lines[-1] += f", {said}"
        else:
            lines.append(f"{players[event.player]} {said}")
        last = event
    return "\n".join(lines) + "\n"


def bot_name(spec: str, number: int) -> str:
    """Return a name that any transcript can hold, such as `sharp-2`."""
    stem = re.sub(r"\W+", "_", folded(short_name(spec)))[:20].strip("_")
    return f"{stem or 'bot'}-{number}"


def _hand(text: str, rules: Rules, players: int) -> list[int]:
    """Parse the header's hand into ranks, and check its size."""
    hand, size = list(map(_rank, _words(folded(text)))), rules.cards_dealt(players)
    if len(hand) != size:
        cure = "list it as it was dealt"
        with contextlib.suppress(UsageError):  # Suggest only rules that this table can play.
            other = replace(rules, hand_size=len(hand))
            other.check(players)
            cure += f", or write 'rules: {other}'"
        raise UsageError(
            f"the hand has {counted(len(hand), 'card')}, but these rules deal {size} to each of "
            f"{players} players; {cure}"
        )
    return hand


def _notes(line: Line, players: Sequence[str], me: int) -> Iterator[Note]:
    """Yield the events of one line: a name, and then clauses that each start with a verb."""
    number, text = line
    chairs = dict.fromkeys(_PRONOUNS, me) | {folded(name): n for n, name in enumerate(players)}

    def names_of(*wanted: int) -> str:
        """Return a pattern that matches any name for these chairs."""
        names = (name for name, chair in chairs.items() if chair in wanted)
        return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    with at_line(number):
        move = f"{NUMBERING}??({names_of(*chairs.values())}) ({_VERB}) ?(.*)"
        if not (said := re.fullmatch(move, folded(text))):
            if stranger := re.match(f"(?i){NUMBERING}?({NAME}) {_VERB}", text):
                chair_named(stranger[1], players)
            raise UsageError(
                f"expected 'Ann asks Bo for fours: go fish', 'Ann draws 4' or 'Ann lays fours', "
                f"not {text!r:.70}"
            )
        player, verb, rest = chairs[said[1]], said[2], said[3]
        if _KINDS[verb] == ASK:
            if not (ask := _ASK.fullmatch(rest)):
                raise UsageError(f"expected 'ASKER asks TARGET for RANK: ANSWER', not {text!r:.70}")
            target = chairs[ask[1]] if ask[1] in chairs else chair_named(ask[1], players)
            subject = f"^(?:{names_of(target)}) (?=g[ia]ve)|^(?:{names_of(player)}) (?=g[eo]t)"
            rank, rest = _rank(ask[2]), re.sub(subject, "", ask[3])
        first, *later = re.split(rf"(?<!\w)(?:(?:{names_of(player)}) )?({_VERB})", rest)
        if _KINDS[verb] == ASK:
            yield Note(number, ASK, player, rank, target, _cards(first, rank))
        else:
            later = [verb, first, *later]
        for verb, clause in zip(later[::2], later[1::2], strict=True):
            if _KINDS[verb] == ASK:
                raise UsageError("give each ask a line of its own")
            if _KINDS[verb] == DRAW and (count := _count_in(clause)):
                yield Note(number, DRAW, player, -1, cards=count)
            else:
                for rank in _ranks_in(clause, _KINDS[verb]):
                    yield Note(number, _KINDS[verb], player, rank)


def _count_in(clause: str) -> int:
    """Return the number in a draw such as `5 cards`, or else 0."""
    match _words(clause):
        case ["1" | "one", "card"]:
            return 1
        case [word, "cards"]:
            return int(word) if word.isdecimal() else _NUMBER_WORDS.get(word, 0)
    return 0


def _ranks_in(clause: str, kind: int) -> list[int]:
    """Return the ranks that a clause lays or draws. A draw that names none gives [-1]."""
    ranks: list[int] = []
    for item in re.split(",| and ", re.sub(r"\ba (?=card|book|pair)", "", clause)):
        words = _words(item, _FILLERS[kind])
        if len(words) == 2 and words[0] in (("a",) if kind == DRAW else ("2", "two", "4", "four")):
            words.pop(0)
        if len(words) > 1 and (kind == BOOK or any(word.endswith("s") for word in words)):
            wanted = "one rank for each book" if kind == BOOK else "each card, as in 'draws 7 7'"
            raise UsageError(f"expected {wanted}, not {item.strip()!r:.70}")
        ranks += map(_rank, words)
    if kind == BOOK and not ranks:
        raise UsageError(f"expected one rank, not {clause.strip()!r:.70}")
    return ranks or [-1]


def _cards(answer: str, rank: int) -> int:
    """Return the number of cards that the answer to an ask gives."""
    words = _words(answer, _FILLERS[ASK])
    if len(words) == 2 and RANK_OF.get(words[1]) == rank:
        words.pop()
    if (count := _COUNTS.get(" ".join(words))) is None:
        given = f", not {answer.strip(', ')!r:.40}" if answer else ""
        raise UsageError(f"an ask needs its answer: 'go fish', or the 1, 2 or 3 cards given{given}")
    return count


def _words(text: str, fillers: Iterable[str] = ()) -> list[str]:
    """Split text into words, without punctuation, `and`, `then` or the fillers."""
    return [w for w in re.findall(r"[^\s,;.:!()]+", text) if w not in {"and", "then", *fillers}]


def _rank(word: str) -> int:
    """Return the rank that a word names, or raise `UsageError`."""
    if word not in RANK_OF:
        raise UsageError(f"{word!r:.20} is not a rank; they are {' '.join(RANK_NAMES)}")
    return RANK_OF[word]
