"""The prompt at which a person plays."""

import textwrap
from collections.abc import Callable
from pathlib import Path

import numpy as np
from rich.cells import chop_cells

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import short_name
from gofish_lab.base.text import printable
from gofish_lab.bots.registry import resolve_bot
from gofish_lab.engine.outcomes import STALLED, WIN
from gofish_lab.engine.view import View
from gofish_lab.play import screen, words
from gofish_lab.play.recording import history
from gofish_lab.play.saves import Saves, Settings
from gofish_lab.play.sitting import Sitting

COLUMNS = 80
LEVELS = ("random", "casual", "steady", "sharp", "expert")
_TRIES = 1000
_RECAP = 8  # The events to show again on resuming.

HELP = """\
Ask a player for a rank that you hold: '2 q' asks player 2 for queens.
With one opponent, the rank alone will do. Most books wins.
  hint   what the expert bot would ask
  panel  show or hide what the table knows
  log    everything that has happened
  quit   leave; the game is saved after every ask"""


class Terminal:
    """`listen` shows a prompt and returns a line, or raises EOFError."""

    def __init__(
        self,
        sitting: Sitting,
        saves: Saves,
        settings: Settings,
        say: Callable[[str], None],
        listen: Callable[[str], str],
    ) -> None:
        self._sitting, self._saves, self._settings = sitting, saves, settings
        self._write, self._listen = say, listen
        stems = (short_name(bot.name) for bot in sitting.bots)
        labels = (f"{number} {printable(stem)}" for number, stem in enumerate(stems, 2))
        self._seats = [words.YOU, *(chop_cells(label, screen.NAME_WIDTH)[0] for label in labels)]
        self._chairs = [self._seats[sitting.seat_of(chair)] for chair in range(sitting.players)]

    def run(self) -> None:
        """Play until the game ends or the person leaves."""
        sitting, game = self._sitting, self._sitting.game
        what = f"The daily deal of {game.daily}" if game.daily else f"Go Fish, {game.rules} rules"
        self._say(f"{what}. {'Resuming your game. ' * bool(game.asks)}Type 'help' for help.")
        told = max(0, len(history(sitting.tables)) - _RECAP) if game.asks else 0
        try:
            self._saves.keep(game)
            while True:
                sitting.play_bots()
                self._saves.keep(game)
                told = self._tell(told)
                self._show()
                if sitting.is_over:
                    break
                sitting.ask(*self._prompt())
                self._saves.keep(game)
        except (EOFError, KeyboardInterrupt):
            again = f"play --date {game.daily}" if game.daily else "play"
            self._say(f"The game is saved. To go on: gofish-lab {again}")
            return
        self._conclude()

    @property
    def _view(self) -> View:
        return self._sitting.tables.view(chairs=self._sitting.game.chair)

    def _prompt(self) -> tuple[int, int]:
        commands: dict[str, Callable[[], object]] = {"hint": self._hint, "log": self._tell}
        commands |= dict.fromkeys(("help", "?"), lambda: self._say(HELP))
        while True:
            line = " ".join(self._listen("Your ask: ").lower().split())
            if line in ("quit", "exit"):
                raise EOFError
            if line in ("panel", "panel on", "panel off"):
                self._settings.panel = line == "panel on" or (
                    line == "panel" and not self._settings.panel
                )
                self._saves.keep_settings(self._settings)
                self._show()
            elif line in commands:
                commands[line]()
            else:
                try:
                    return self._legal(*words.read_ask(line, self._sitting.players))
                except UsageError as error:
                    self._say(str(error))

    def _legal(self, seat: int, rank: int) -> tuple[int, int]:
        view = self._view
        if not view.hand[0, rank]:
            raise UsageError(f"You hold no {words.PLURALS[rank]}. Ask for a rank in your hand.")
        if not view.legal[0, seat, rank]:
            allowed = " or ".join(self._seats[n] for n in np.flatnonzero(view.legal[0, :, rank]))
            raise UsageError(f"Under these rules you may ask only {allowed} now.")
        return seat, rank

    def _hint(self) -> None:
        view, tables = self._view, self._sitting.tables
        asks = tables.no_asks()
        tables.choose(view, np.asarray(resolve_bot("expert", Path()).start()(view)), asks)
        seat, rank = self._sitting.seat_of(int(asks[0, 0])), int(asks[1, 0])
        chance = float(view.deduction().chance[0, seat, rank])
        odds = f"{chance:.0%}" if chance in (0, 1) else f"about {min(max(chance, 0.01), 0.99):.0%}"
        ask = f"{self._seats[seat]} for {words.PLURALS[rank]}"
        self._say(f"Expert would ask {ask}. Chance of a hit: {odds}.")

    def _tell(self, start: int = 0) -> int:
        events = history(self._sitting.tables)
        self._say("")
        for event, drawn in events[start:]:
            is_own = event.player == self._sitting.game.chair
            self._say(words.sentence(event, self._chairs, drawn if is_own else -1))
        return len(events)

    def _show(self) -> None:
        self._say("\n".join(["", *screen.table(self._view, self._seats, self._settings.panel)]))

    def _conclude(self) -> None:
        sitting, finished = self._sitting, self._sitting.finished()
        counts = self._saves.finish(sitting.game, finished)
        is_stalled = bool(sitting.tables.outcomes().ending[0, 0] == STALLED)
        self._say("\n" + words.result(finished.books, self._chairs, is_stalled))
        if not counts:
            self._say("Your record already has this deal, so this game does not count.")
        if sitting.game.daily:
            self._say(f"\nEach level in your chair with these cards, over {_TRIES:,} tries:")
            self._say(f"{'':8}books  win share")
            chair = sitting.game.chair
            self._say(f"{'you':8}{finished.books[chair]:5.1f}{finished.share:11.0%}")
            for level in LEVELS:
                tables = sitting.with_player(resolve_bot(level, Path()), _TRIES).play()
                share, books = (array[0, chair].mean() for array in tables.outcomes()[:2])
                self._say(f"{level:8}{books:5.1f}{share / WIN:11.0%}")

    def _say(self, text: str) -> None:
        for line in text.split("\n"):
            self._write(textwrap.fill(printable(line), COLUMNS, subsequent_indent="    "))
