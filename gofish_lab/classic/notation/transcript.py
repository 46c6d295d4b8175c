"""A game as one player would note it down: reading its lines, and writing them."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import gofish_lab.base.transcripts as transcripts
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.grammar import (
    ANY_ASK,
    ANY_NAME,
    PASSES,
    QUOTE,
    SAYS,
    SOME,
    Ask,
    Deed,
    Dialect,
    Grammar,
)
from gofish_lab.base.names import chair_named, folded, player_names
from gofish_lab.base.specs import short_name
from gofish_lab.base.text import counted
from gofish_lab.base.transcripts import MAX_LINE, at_line
from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, Event
from gofish_lab.classic.engine.rules import PRESETS, RANK_NAMES, Rules, choices_of, parse_rules
from gofish_lab.classic.notation import cards
from gofish_lab.classic.wording.words import PLURALS

T = TypeVar("T")

FORMAT_VERSION = 1

_KEYS = "players", "me", "rules", "hand"
_RULE_WORDS = {*PRESETS, *vars(Rules()), *map(str, choices_of("end")), "neighbour", "neighbor"}
_RULE_WORDS -= {defaults.RULES, "ask", "end"}
_VERB = r"(?:draws?|drew|pick(?:s|ed)? up|lays?|laid)\b"
_MOVE = rf"{ANY_ASK}|{ANY_NAME} (?:{_VERB}|ask(?:s|ed)?\b)|.* for \w+ ?:"  # even a misspelt one
# A player may be called 2 or Jack, like a count or a card, or Drew, like a verb.
_CLAUSE_START = r"^|(?<=[(,])|(?<=[^\w:] )|(?<=and )|(?<=then )|(?<=no )|(?<=fish )"
_SUBJECT = rf"(?:{_CLAUSE_START}|(?!\d|{cards.RANK} ))(<name>) |s?he |they "
_NOT_A_NAME = f"(?!<name>(?:{SAYS}| {PASSES}))(?<!gives )(?<!from )"
_DIALECT = Dialect(
    blanks={"wanted": "<rank>", "answer": "<go fish, 1, 2 or 3>"},
    words_for=cards.words_for,
    word=cards.RANK,
    wanted=rf"(?:(?:an?y?|the|more) )*{QUOTE}(?P<wanted>\w+(?:'s|{cards.SUIT})?)",
    end=r"(?!\w)",
    deed=rf"(?<!\w)(?:{_SUBJECT}|{_NOT_A_NAME})({_VERB})",
    deed_forms=[(r"\b(?:dr|pick)", "{0} draws <card>"), (r"\b(?:la[yi]|book)", "{0} lays <rank>")],
)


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
    rule_words = set() if rules else _RULE_WORDS
    headers, lines = transcripts.sections(text, _KEYS, FORMAT_VERSION, _MOVE, rule_words)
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
    grammar = Grammar(_DIALECT, players, i=me, me=me, my=me, you=me, your=me)
    notes = []
    for move in grammar.read(lines):
        with grammar.refusing(move.line):
            notes += _notes(move, rules)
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
    size = rules.cards_dealt(players)
    hand = cards.listed_ranks(folded(text))
    if len(hand) != size:
        names = " ".join(RANK_NAMES[rank] for rank in hand)
        cure = "list it as it was dealt"
        with contextlib.suppress(UsageError):  # Suggest only rules that this table can play.
            other = replace(rules, hand_size=len(hand))
            other.check(players)
            cure += f", or write 'rules: {other}'"
        raise UsageError(
            f"the hand has {counted(len(hand), 'card')}, but these rules deal {size} to each of "
            f"{players} players; it reads as {names!r:.70}; {cure}"
        )
    return hand


def _notes(move: Ask | Deed, rules: Rules) -> list[Note]:
    """Return the events of one ask, or of one clause that draws or lays cards."""
    number = move.line[0]
    if isinstance(move, Ask):
        rank = cards.rank_asked(move.wanted)
        if move.cards is None or (move.cards == SOME and rules.book_size > 2):
            raise UsageError("an ask needs its answer: 'go fish', or the 1, 2 or 3 cards given")
        given = 1 if move.cards == SOME else move.cards
        return [Note(number, ASK, move.asker, rank, move.target, given)]
    if move.verb.startswith("la"):
        laid = cards.books(move.words, rules.book_size)
        return [Note(number, BOOK, move.player, rank) for rank in laid]
    ranks, count = cards.drawn(move.words)
    return [Note(number, DRAW, move.player, rank, cards=count) for rank in ranks or [-1]]
