"""From a transcript to a game on the engine, under a deck that fits all that was seen.

The engine says whose turn it is and who draws, so no rule is written again here. Whenever a line
rules out the deck in use, another is found, and the game is played again up to that line.
"""

from collections import deque
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.base.transcripts import at_line
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, SeatedBots, seat
from gofish_lab.classic.engine.events import BOOK, DRAW, Event, decode
from gofish_lab.classic.engine.rules import CARDS, RANKS
from gofish_lab.classic.knowledge.clues import Clue, find_deck, fits
from gofish_lab.classic.notation.ledger import Ledger
from gofish_lab.classic.notation.transcript import Note, Transcript
from gofish_lab.classic.notation.words import PLURALS


class Moment(NamedTuple):
    """A game between two asks, as `me` then knew it."""

    transcript: Transcript
    asks: list[Note]  # those made so far
    clues: list[Clue]
    deck: list[int]  # one of those that fit

    @property
    def script(self) -> Script:
        return np.array([(n.target, n.rank) for n in self.asks], np.int16).reshape(-1, 2, 1)

    def seated(self, bot: Bot | None = None, seed: int = 0) -> SeatedBots:
        """The game up to here, with a bot that has watched it from the chair of `me`."""
        players, me, rules, *_ = self.transcript
        chairs = [bot if chair == me else None for chair in range(len(players))]
        seated = seat(chairs, rules, seed, [0], me, [self.deck])
        seated.replay(self.script)
        return seated


class Reconstruction(NamedTuple):
    now: Moment
    earlier: list[tuple[Moment, Note]]  # each ask by `me`, and the moment before it


def reconstruct(transcript: Transcript) -> Reconstruction:
    """A game that cannot have happened raises `UsageError`, with its first impossible line."""
    return _Reader(transcript).read()


class _Reader:
    _seated: SeatedBots

    def __init__(self, transcript: Transcript) -> None:
        self._transcript, self._rules = transcript, transcript.rules
        self._names, self._me = transcript.players, transcript.me
        self._notes, self._asks = deque(transcript.notes), list[Note]()
        self._ledger = Ledger(self._names, self._rules.book_size)
        self._drawn = len(self._names) * self._rules.cards_dealt(len(self._names))
        self._events = 0  # of the engine's log, that the transcript has accounted for
        self._missed = -1  # the rank of an ask that has just missed
        self._deck: list[int] = []

    def read(self) -> Reconstruction:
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
        return Moment(self._transcript, self._asks[:], self._ledger.clues, self._deck)

    def _deal(self) -> None:
        ledger, players = self._ledger, len(self._names)
        with self._at(self._transcript.hand_line):
            for place in range(self._drawn):
                rank = (
                    self._transcript.hand[place // players] if place % players == self._me else -1
                )
                ledger.takes(place % players, place, rank)
        while self._notes and self._notes[0].kind == BOOK:
            note = self._notes.popleft()
            with self._at(note.line):
                ledger.lays_from_deal(note.player, note.rank)
                self._events += 1
        for rank in range(RANKS):
            while ledger.has_book(self._me, rank):
                ledger.lays_from_deal(self._me, rank)
                self._events += 1
        with self._at(ledger.line):
            self._settle()

    def _ask(self, note: Note) -> None:
        with self._at(note.line):
            self._check(note)
            self._ledger.asks(note.player, note.target, note.rank, note.cards)
            self._asks.append(note)
            self._events += 1
            self._missed = -1 if note.cards else note.rank
            if note.cards:
                self._lay_any_book(note.player, note.rank)
            self._settle(note)

    def _check(self, note: Note) -> None:
        name, mover = self._names[note.player], int(self._tables.mover[0])
        if mover < 0:
            raise UsageError(f"the game is already over, under {self._rules} rules")
        if note.kind == DRAW:
            why = "the pond is empty" if self._drawn == CARDS else "no draw is due"
            raise UsageError(f"{name} cannot draw here: {why}")
        if note.kind == BOOK:
            raise UsageError(
                f"{name} cannot lay {PLURALS[note.rank]} here: a book comes straight after the "
                "hit or draw that made it, or before the first ask"
            )
        if note.player != mover:
            first = "; list the players from whoever asked first" * (not self._asks)
            raise UsageError(f"it is {self._names[mover]}'s turn to ask, not {name}'s{first}")
        targets = int(self._tables.field("targets")[0])
        if not targets >> note.target & 1:
            allowed = [other for n, other in enumerate(self._names) if targets >> n & 1]
            raise UsageError(f"{name} may ask only {listed(allowed, 'or')} here")

    def _draw(self, player: int) -> None:
        """The engine has a player draw. An opponent's draw need not have been written."""
        ledger, name = self._ledger, self._names[player]
        note = self._next(DRAW, player) or Note(ledger.line, DRAW, player, -1)
        with self._at(note.line):
            book = self._notes[0] if self._comes(BOOK, player) else None
            rank = book.rank if book and note.rank < 0 else note.rank
            if rank < 0 and player == self._me:
                raise UsageError(f"{name} then draws a card; say which, as in ', draws 4'")
            unshown = self._missed if self._rules.lucky_draw_keeps_turn else -1
            ledger.takes(player, self._drawn, rank, but=unshown)
            self._drawn, self._events, self._missed = self._drawn + 1, self._events + 1, -1
            if rank >= 0:
                self._lay_any_book(player, rank)
            self._settle()

    def _lay_any_book(self, player: int, rank: int) -> None:
        """One that everyone could see coming need not have been written."""
        if self._comes(BOOK, player) and self._notes[0].rank == rank:
            self._notes.popleft()
        elif not self._ledger.has_book(player, rank):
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
        if (deck := find_deck(clues)) is None:
            books, cure = self._ledger.books_left_out(), "look for a wrong rank or count"
            if len(books) > 4:
                books[3:] = [f"one of {len(books) - 3} others"]
            if books:
                cure = f"one would if {listed(books, 'or')}, so look for a book left out"
            raise UsageError(f"no deal of the cards fits this line and those before it; {cure}")
        self._deck = deck
        self._seated = self._moment().seated()
        self._tables = self._seated.tables

    def _comes(self, kind: int, player: int) -> bool:
        return bool(self._notes) and (self._notes[0].kind, self._notes[0].player) == (kind, player)

    def _next(self, kind: int, player: int) -> Note | None:
        return self._notes.popleft() if self._comes(kind, player) else None

    def _at(self, line: int) -> AbstractContextManager[None]:
        self._ledger.line = line
        return at_line(line)
