"""From a transcript to a game on the engine, under a deck that fits all that was seen.

The engine says whose turn it is and who draws, so no rule is written again here. Whenever a line
rules out the deck in use, another is found, and the game is played again up to that line.
"""

import itertools
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import counted, listed
from gofish_lab.base.transcripts import at_line
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, SeatedBots, seat
from gofish_lab.classic.engine.events import ASK, BOOK, DRAW, Event, decode
from gofish_lab.classic.knowledge.clues import Clue, find_deck, fits
from gofish_lab.classic.notation.ledger import Ledger
from gofish_lab.classic.notation.transcript import Note, Transcript
from gofish_lab.classic.wording.words import PLURALS


class Moment(NamedTuple):
    """A game between two asks, as `me` then knew it."""

    transcript: Transcript
    asks: list[Note]  # those made so far
    clues: list[Clue]
    deck: list[int]  # one of those that fit

    @property
    def script(self) -> Script:
        """The asks so far, in the form that `SeatedBots.replay` takes."""
        return np.array([(n.target, n.rank) for n in self.asks], np.int16).reshape(-1, 2, 1)

    def seated(self, bot: Bot | None = None, seed: int = 0) -> SeatedBots:
        """Return the game up to here, with a bot that has watched it from the chair of `me`."""
        players, me, rules, *_ = self.transcript
        chairs = [bot if chair == me else None for chair in range(len(players))]
        seated = seat(chairs, rules, seed, [0], me, [self.deck])
        seated.replay(self.script)
        return seated


class Reconstruction(NamedTuple):
    """A transcript as a game: its last moment, and each earlier decision of `me`."""

    now: Moment
    earlier: list[tuple[Moment, Note]]  # each ask by `me`, and the moment before it


def reconstruct(
    transcript: Transcript, hands: Mapping[int, Sequence[int]] = {}, guess: Sequence[int] = ()
) -> Reconstruction:
    """Play a transcript on the engine, and return its moments.

    A game that cannot have happened raises `UsageError`, with its first impossible line.
    `hands` are any other cards that are known to have been dealt, by chair, with -1 for one that is
    not. A deck that is given as a `guess` saves time for as long as it fits.
    """
    return _Reader(transcript, hands, guess).read()


class _Reader:
    """Follows a transcript's notes, keeping a ledger and a game on the engine in step with them."""

    _seated: SeatedBots

    def __init__(
        self, transcript: Transcript, hands: Mapping[int, Sequence[int]], guess: Sequence[int]
    ) -> None:
        self._hands = {**hands, transcript.me: transcript.hand}
        self._guess = list(guess)
        self._transcript, self._rules = transcript, transcript.rules
        self._names, self._me = transcript.players, transcript.me
        self._notes, self._asks = deque(transcript.notes), list[Note]()
        self._ledger = Ledger(self._names, self._rules)
        self._drawn = len(self._names) * self._rules.cards_dealt(len(self._names))
        self._refilling = 0  # the draws that are left of a refill
        self._has_refilled = False  # whether anybody has, since the last ask
        self._events = 0  # how many events of the engine's log the transcript accounts for
        self._missed = -1  # the rank of an ask that has just missed
        self._deck: list[int] = []

    def read(self) -> Reconstruction:
        """Take in every note, and each draw that the engine says is due."""
        earlier = []
        self._deal()
        while True:
            if self._events < self._tables.field("events")[0]:
                self._draw(Event(*decode(int(self._tables.log.words[self._events, 0]))).player)
            elif self._notes:
                note, before = self._notes.popleft(), self._moment()
                self._ask(note)
                if note.player == self._me:
                    earlier.append((before, note))
            else:
                return Reconstruction(self._moment(), earlier)

    def _moment(self) -> Moment:
        """Return the game as it stands."""
        return Moment(self._transcript, self._asks[:], self._ledger.clues, self._deck)

    def _deal(self) -> None:
        """Record the deal and any books laid from it, and find a first deck."""
        ledger, players = self._ledger, len(self._names)
        with self._at(self._transcript.hand_line):
            for position in range(self._drawn):
                card, chair = divmod(position, players)
                hand = self._hands.get(chair, ())
                ledger.takes(chair, position, hand[card] if card < len(hand) else -1)
        while self._notes and self._is_dealt_book(self._notes[0]):
            note = self._notes.popleft()
            with self._at(note.line):
                ledger.lays_from_deal(note.player, note.rank)
                self._events += 1
        for chair, rank in itertools.product(self._hands, range(self._rules.ranks)):
            while ledger.has_book(chair, rank):
                ledger.lays_from_deal(chair, rank)
                self._events += 1
        with self._at(ledger.line):
            self._settle()

    def _is_dealt_book(self, note: Note) -> bool:
        """Return whether a note before the first ask is of a book from the deal."""
        return note.kind == BOOK and self._ledger.hand_size(note.player) > 0

    def _ask(self, note: Note) -> None:
        """Check and record an ask, with any book that it makes, and play it on the engine."""
        with self._at(note.line):
            self._check(note)
            self._ledger.asks(note.player, note.target, note.rank, note.cards)
            self._asks.append(note)
            self._has_refilled = False
            self._events += 1
            self._missed = -1 if note.cards else note.rank
            if note.cards:
                self._lay_any_book(note.player, note.rank)
            self._settle(note)

    def _check(self, note: Note) -> None:
        """Raise `UsageError` unless a note is an ask that the engine allows next."""
        name, mover = self._names[note.player], int(self._tables.mover[0])
        if mover < 0:
            raise UsageError(f"the game is already over, under {self._rules} rules")
        if note.kind == DRAW:
            raise UsageError(f"{name} cannot draw here: {self._why_no_draw(note.player)}")
        if note.kind == BOOK:
            raise UsageError(
                f"{name} cannot lay {PLURALS[note.rank]} here: a book comes straight after the "
                "hit or draw that made it, or before the first ask"
            )
        if note.player != mover:
            hint = self._turn_hint(note.player)
            raise UsageError(f"it is {self._names[mover]}'s turn to ask, not {name}'s{hint}")
        targets = int(self._tables.field("targets")[0])
        if not targets >> note.target & 1:
            allowed = [other for n, other in enumerate(self._names) if targets >> n & 1]
            raise UsageError(f"{name} may ask only {listed(allowed, 'or')} here")

    def _why_no_draw(self, player: int) -> str:
        """Return why a player cannot draw, with any house rule that would let them."""
        if not self._pond:
            return "the pond is empty"
        if self._ledger.hand_size(player):
            return "no draw is due"
        if self._rules.empty_hand == "out":
            return "a player with no cards is out"
        return "no draw is due; see the rules refill_at_once and empty_hand=draw_and_pass"

    def _turn_hint(self, player: int) -> str:
        """Return a likely cause of an ask out of turn, to end the error with, or else nothing."""
        if not self._asks:
            return "; list the players from whoever asked first"
        last, rules = self._asks[-1], replace(self._rules, next_player="target")
        if not last.cards and last.target == player and rules != self._rules:
            return f"; if whoever says 'go fish' moves next, write 'rules: {rules}'"
        if self._has_refilled and self._rules.empty_hand == "draw" and not rules.refill_at_once:
            passing = replace(self._rules, empty_hand="draw_and_pass")
            return f"; if a refill ends the turn, write 'rules: {passing}'"
        return ""

    def _draw(self, player: int) -> None:
        """Record a draw that the engine has made. An opponent's need not have been written.

        A book that is written after a whole refill is laid as early in it as can be. That rules out
        no hand.
        """
        ledger, name = self._ledger, self._names[player]
        if note := self._coming(DRAW, player):
            self._notes.remove(note)
        else:
            note = Note(ledger.line, DRAW, player, -1)
        with self._at(note.line):
            self._count_draw(note)
            is_too_soon = self._refilling and ledger.hand_size(player) + 1 < self._rules.book_size
            book = None if is_too_soon else self._coming(BOOK, player)
            rank = book.rank if book and note.rank < 0 else note.rank
            if rank < 0 and player == self._me:
                cards = counted(self._refilling + 1, "card") if self._refilling else "a card"
                example = "4'" if self._rules.refill == 1 else "ace 4'"
                raise UsageError(f"{name} then draws {cards}; say which, as in ', draws {example}")
            unshown = self._missed if self._rules.lucky_draw_keeps_turn else -1
            ledger.takes(player, self._drawn, rank, but=unshown)
            self._drawn += 1
            self._events += 1
            self._missed = -1
            if rank >= 0:
                self._lay_any_book(player, rank)
            self._settle()

    def _count_draw(self, note: Note) -> None:
        """Count down the draws of a refill, and check any number of cards that was written."""
        name, due = self._names[note.player], self._refilling or 1
        if not self._refilling and not self._ledger.hand_size(note.player):
            due = min(self._rules.refill, self._pond)
            self._has_refilled = True
        if note.cards not in (-1, due):
            raise UsageError(f"{name} draws {counted(due, 'card')} here, not {note.cards}")
        is_lone = due > 1 and not self._refilling and not self._coming(DRAW, note.player)
        if is_lone and note.rank >= 0 and note.player != self._me:
            raise UsageError(f"{name} refills unseen here; for a count, write 'draws {due} cards'")
        self._refilling = due - 1

    def _lay_any_book(self, player: int, rank: int) -> None:
        """Record a book of a rank that a player has just gained, if it is written or certain.

        A book that is certain may be left out, or written after the rest of a refill.
        """
        is_seen = self._ledger.has_book(player, rank)
        may_be_late = is_seen and (self._refilling or player == self._me)
        near = self._deeds_of(player)[: None if may_be_late else 1]
        if written := next((n for n in near if (n.kind, n.rank) == (BOOK, rank)), None):
            self._notes.remove(written)
        elif not is_seen:
            return
        self._ledger.lays(player, rank)
        self._events += 1

    def _settle(self, ask: Note | None = None) -> None:
        """Bring the engine up to date, with another deck if need be."""
        clues = self._ledger.clues
        if self._deck and fits(self._deck, clues):
            if ask:
                self._seated.replay(np.array([[[ask.target], [ask.rank]]], np.int16))
            return
        is_guessed = self._guess and fits(self._guess, clues)
        deck = self._guess if is_guessed else find_deck(clues, self._rules.ranks)
        if deck is None:
            books, cure = self._ledger.books_left_out(), "look for a wrong rank or count"
            if len(books) > 4:
                books[3:] = [f"one of {len(books) - 3} others"]
            if books:
                cure = f"one would if {listed(books, 'or')}, so look for a book left out"
            raise UsageError(f"no deal of the cards fits this line and those before it; {cure}")
        self._deck = deck
        self._seated = self._moment().seated()
        self._tables = self._seated.tables

    @property
    def _pond(self) -> int:
        return 4 * self._rules.ranks - self._drawn

    def _deeds_of(self, player: int) -> list[Note]:
        """Return a player's notes before the next ask. Those of others may be written between."""
        deeds = itertools.takewhile(lambda note: note.kind != ASK, self._notes)
        return [note for note in deeds if note.player == player]

    def _coming(self, kind: int, player: int) -> Note | None:
        """Return a player's next note if it is of this kind, and comes before the next ask."""
        return next((note for note in self._deeds_of(player)[:1] if note.kind == kind), None)

    def _at(self, line: int) -> AbstractContextManager[None]:
        """Move the ledger to a line, and return a context that adds its number to any error."""
        self._ledger.line = line
        return at_line(line)
