"""A person's game on the real engine: all that a front end may do with it or show of it."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.classic.bots.choosing import picked_ask
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import SeatedBots, seat
from gofish_lab.classic.engine.events import Event
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.notation import transcript
from gofish_lab.classic.notation.words import PLURALS, YOU
from gofish_lab.classic.views.batched import View
from gofish_lab.play.saves import FinishedGame, SavedGame, Saves
from gofish_lab.replays.recording import history

LEVELS = ("random", "casual", "steady", "sharp", "expert")
LEVEL_TRIES = 1000


class DamagedGameError(ValueError):
    """A saved game whose deck or asks are impossible."""


class Hint(NamedTuple):
    seat: int
    rank: int
    hit_chance: float


class LevelResult(NamedTuple):
    """How a bot does in the person's chair, with their cards."""

    bot: str
    books: float
    share: float


class GameInProgress:
    """Keeps a `SavedGame` and its tables in step. Seat 0 is the person."""

    transcript_file: Path | None = None  # It is written whenever the game is saved.

    def __init__(self, saved: SavedGame, rules: Rules, saves: Saves) -> None:
        self.saved, self.rules, self.players = saved, rules, len(saved.bots) + 1
        self.bots, self._saves = [resolve_bot(spec, Path()) for spec in saved.bots], saves
        try:
            whole_number("chair", saved.chair, 0, self.players - 1)
            self._seated = self._with_player(None, 1)
            for ask in saved.asks:
                self._seated.decide()  # A bot that keeps notes sees the game again.
                self._step(*ask)
        except ValueError as error:
            raise DamagedGameError(str(error)) from None

    @property
    def view(self) -> View:
        return self._seated.border.view(chairs=self.saved.chair)

    @property
    def events(self) -> list[tuple[Event, int]]:
        """The events by chair, each with the rank that the person drew, or else -1."""
        own = self.saved.chair
        return [(e, drawn if e.player == own else -1) for e, drawn in history(self._seated)]

    @property
    def is_over(self) -> bool:
        return bool(self._seated.tables.mover[0] < 0)

    @property
    def is_stalled(self) -> bool:
        return bool(self._seated.tables.outcomes().ending[0, 0] == STALLED)

    def seat_of(self, chair: int) -> int:
        return (chair - self.saved.chair) % self.players

    def check_ask(self, seat: int, rank: int, names: Sequence[str]) -> None:
        """Refuse an illegal ask, in words for the person. `names` are by seat."""
        view = self.view
        if not view.hand[0, rank]:
            raise UsageError(f"You hold no {PLURALS[rank]}. Ask for a rank in your hand.")
        if not view.legal[0, seat, rank]:
            allowed = " or ".join(itertools.compress(names, view.legal[0, :, rank]))
            raise UsageError(f"Under these rules you may ask only {allowed} now.")

    def ask(self, seat: int, rank: int) -> None:
        """Make the person's ask, which must be legal, and save the game."""
        self._play((self.saved.chair + seat) % self.players, rank)
        self.save()

    def play_bots(self) -> None:
        """Play on to the person's turn or the end, and save the game."""
        while (asks := self._seated.decide()) is not None:
            self._play(*asks[:, 0].tolist())
        self.save()

    def save(self) -> None:
        self._saves.keep(self.saved)
        if self.transcript_file:
            write_atomic(self.transcript_file, self.transcript().encode())

    def transcript(self) -> str:
        """The game so far, as `analyse` reads it."""
        names = [YOU, *(transcript.bot_name(bot.name, n) for n, bot in enumerate(self.bots, 2))]
        chairs = [names[self.seat_of(chair)] for chair in range(self.players)]
        saved, title = self.saved, "A game against bots, as you saw it."
        return transcript.write(chairs, saved.chair, self.rules, saved.deck, self.events, title)

    def finish(self) -> tuple[FinishedGame, bool]:
        """Move a game that is over to the record. Returns it, and whether it counts there."""
        outcomes = self._seated.tables.outcomes()
        finished = FinishedGame(
            **self.saved.model_dump(include={"bots", "rules", "daily", "chair"}),
            books=outcomes.books[0, :, 0].tolist(),
            share=outcomes.share[0, self.saved.chair, 0] / WIN,
        )
        return finished, self._saves.finish(self.saved, finished)

    def hint(self) -> Hint:
        """What `expert` would ask."""
        view = self.view
        seat, rank = picked_ask(view, resolve_bot("expert", Path())(view))
        return Hint(seat, rank, float(view.deduction().chance[0, seat, rank]))

    def levels(self) -> Iterator[LevelResult]:
        """Have each level of bot play this deal `LEVEL_TRIES` times."""
        for level in LEVELS:
            found = self._with_player(resolve_bot(level, Path()), LEVEL_TRIES).play().outcomes()
            books, share = found.books[0, self.saved.chair], found.share[0, self.saved.chair]
            yield LevelResult(level, books.mean(), share.mean() / WIN)

    def _with_player(self, player: Bot | None, tries: int) -> SeatedBots:
        """This deal from the start, some times over, with a player in the person's chair."""
        saved, clockwise = self.saved, [player, *self.bots]
        chairs = [clockwise[self.seat_of(chair)] for chair in range(self.players)]
        seatings = [saved.chair + self.players * attempt for attempt in range(tries)]
        return seat(chairs, self.rules, saved.seed, [saved.deal], seatings, [saved.deck] * tries)

    def _play(self, target: int, rank: int) -> None:
        self._step(target, rank)
        self.saved.asks.append((target, rank))

    def _step(self, target: int, rank: int) -> None:
        asks = self._seated.tables.no_asks()
        asks[:, 0] = target, rank
        self._seated.tables.step(asks)
