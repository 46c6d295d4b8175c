"""A person's game on the real engine: all that a front end may do with it or show of it."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.classic.bots.choosing import picked_ask
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import Script, SeatedBots, seat
from gofish_lab.classic.engine.events import Event
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.knowledge.memory import memory_of, params_of
from gofish_lab.classic.notation import transcript
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.wording.words import PLURALS, YOU, chance_in_words
from gofish_lab.play.saves import FinishedGame, PastGame, SavedGame, Saves
from gofish_lab.replays.recording import Recording, history, record

T = TypeVar("T")


class DamagedGameError(ValueError):
    """A saved game whose deck or asks are impossible."""


class MovedOnError(UsageError):
    """Another front end has changed the game, so what this one meant to do was not done."""

    def __init__(self) -> None:
        super().__init__("This game has gone on in another window.")


class Hint(NamedTuple):
    seat: int
    rank: int
    hit_chance: float

    def in_words(self, names: Sequence[str]) -> str:
        """Return the hint as a sentence. `names` are by seat."""
        ask = f"{names[self.seat]} for {PLURALS[self.rank]}"
        return f"Master would ask {ask}. Chance of a hit: {chance_in_words(self.hit_chance)}."


class GameInProgress:
    """Keeps a `SavedGame` and its tables in step. Seat 0 is the person."""

    transcript_file: Path | None = None  # It is written whenever the game is saved.

    def __init__(self, saved: SavedGame, saves: Saves) -> None:
        self.saved = saved
        self.rules, self.players = parse_rules(saved.rules), len(saved.bots) + 1
        self._saves, self._stored = saves, saves.game(saved.id)
        bots = [None for _ in saved.bots] if isinstance(saved, PastGame) else self.bots
        try:
            whole_number("chair", saved.chair, 0, self.players - 1)
            self._seated = self.dealt_again([None, *bots], range(1))
            self._seated.replay(self._script)
        except ValueError as error:
            raise DamagedGameError(str(error)) from None

    @cached_property
    def bots(self) -> list[Bot]:
        """The opponents, loaded on first use: that runs their code, which a past game avoids."""
        return [resolve_bot(spec, Path()) for spec in self.saved.bots]

    @property
    def view(self) -> View:
        return self._seated.border.view(chairs=self.saved.chair)

    @property
    def events(self) -> list[tuple[Event, int]]:
        """The events by chair, each with the rank that the person drew, or else -1."""
        own = self.saved.chair
        return [(e, drawn if e.player == own else -1) for e, drawn in history(self._seated)]

    @property
    def mover(self) -> int | None:
        """The seat that is to ask."""
        chair = int(self._seated.tables.mover[0])
        return self.seat_of(chair) if chair >= 0 else None

    @property
    def is_over(self) -> bool:
        return self.mover is None

    @property
    def will_count(self) -> bool:
        """Whether a game in progress will enter the record when it ends."""
        return not (self.saved.daily and self._saves.is_counted(self.saved.id))

    @property
    def is_stalled(self) -> bool:
        return bool(self._seated.tables.outcomes().ending[0, 0] == STALLED)

    def seat_of(self, chair: int) -> int:
        """Return a chair's seat, counting clockwise from the person."""
        return (chair - self.saved.chair) % self.players

    def by_chair(self, by_seat: Sequence[T]) -> list[T]:
        """Reorder a list that is by seat so that it is by chair."""
        return [by_seat[self.seat_of(chair)] for chair in range(self.players)]

    def check_ask(self, seat: int, rank: int, names: Sequence[str]) -> None:
        """Refuse an illegal ask, in words for the person. `names` are by seat."""
        view = self.view
        if self.mover != 0:
            raise UsageError("It is not your turn.")
        if not view.hand[0, rank]:
            raise UsageError(f"You hold no {PLURALS[rank]}. Ask for a rank in your hand.")
        if seat >= self.players or not view.legal[0, seat, rank]:
            allowed = " or ".join(itertools.compress(names, view.legal[0, :, rank]))
            raise UsageError(f"Under these rules you may ask only {allowed} now.")

    def ask(self, seat: int, rank: int) -> None:
        """Make the person's ask, which must be legal, and save the game."""
        self._play((self.saved.chair + seat) % self.players, rank)
        self.save()

    def play_bots(self, most: int | None = None) -> None:
        """Play on to the person's turn or the end, or for `most` asks, and save the game."""
        played = 0
        try:
            while played != most and (asks := self._seated.decide()) is not None:
                self._play(*asks[:, 0].tolist())
                played += 1
        finally:
            self.save()

    def save(self) -> None:
        """Save the game and any transcript, unless another window has moved the game on."""
        if self._saves.game(self.saved.id) != self._stored:
            raise MovedOnError
        self._saves.keep(self.saved)
        self._stored = self.saved.model_copy(deep=True)
        if self.transcript_file:
            write_atomic(self.transcript_file, self.transcript().encode())

    def transcript(self) -> str:
        """Return the game so far, as `analyse` reads it."""
        saved = self.saved
        names = [transcript.bot_name(spec, n) for n, spec in enumerate(saved.bots, 2)]
        chairs = self.by_chair([YOU, *names])
        title = "A game against bots, as you saw it."
        return transcript.write(chairs, saved.chair, self.rules, saved.deck, self.events, title)

    def recording(self) -> Recording:
        """Return a past game with every card shown.

        Its bots are there only for what they remember.
        """
        saved = self.saved
        assert isinstance(saved, PastGame)
        bots = map(memory_bot, saved.bots, map(memory_of, saved.limits))
        where = self.rules, saved.seed, saved.deal, saved.chair
        return record(self.by_chair([memory_bot(YOU), *bots]), *where, saved.deck, self._script)

    def finish(self) -> PastGame:
        """Move a game that is over to the record, unless it is there."""
        if isinstance(self.saved, PastGame):
            return self.saved
        outcomes = self._seated.tables.outcomes()
        finished = FinishedGame(
            **self.saved.model_dump(include={"bots", "rules", "daily", "chair"}),
            books=outcomes.books[0, :, 0].tolist(),
            share=outcomes.share[0, self.saved.chair, 0] / WIN,
        )
        limits = [dict[str, object](params_of(bot.memory)) for bot in self.bots]
        self.saved = past = self._saves.finish(self.saved, finished, limits)
        return past

    def hint(self) -> Hint:
        """Return what `master` would ask."""
        view = self.view
        seat, rank = picked_ask(view, resolve_bot("master", Path())(view))
        return Hint(seat, rank, float(view.deduction().chance[0, seat, rank]))

    def dealt_again(self, by_seat: Sequence[Bot | None], tries: range) -> SeatedBots:
        """Return this deal at its start, with these bots, once for each try.

        Each try has its own random numbers, and try 0 has the game's.
        """
        saved, chairs = self.saved, self.by_chair(by_seat)
        seatings = [saved.chair + self.players * attempt for attempt in tries]
        decks = [saved.deck] * len(tries)
        return seat(chairs, self.rules, saved.seed, [saved.deal], seatings, decks)

    @property
    def _script(self) -> Script:
        return np.array(self.saved.asks, np.int16).reshape(-1, 2, 1)

    def _play(self, target: int, rank: int) -> None:
        """Make one ask on the tables, and add it to the saved game's list."""
        asks = self._seated.tables.no_asks()
        asks[:, 0] = target, rank
        self._seated.tables.step(asks)
        self.saved.asks.append((target, rank))
