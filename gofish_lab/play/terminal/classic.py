"""Classic Go Fish at a prompt."""

import shlex
import textwrap
from collections.abc import Callable

from rich.cells import chop_cells

from gofish_lab.base.columns import aligned
from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import short_name
from gofish_lab.base.text import printable
from gofish_lab.classic.notation import panel, words
from gofish_lab.play.game import LEVEL_TRIES, GameInProgress, LevelResult
from gofish_lab.play.saves import Saves, Settings
from gofish_lab.play.terminal.asks import read_ask

COLUMNS = 80
_NAME_WIDTH = 16
_RECAP = 8  # The events to show again on resuming.

HELP = """\
Ask a player for a rank that you hold: '2 q' asks player 2 for queens.
With one opponent, the rank alone will do. Most books wins.
  hint   what the expert bot would ask
  panel  show or hide what the table knows
  log    everything that has happened
  quit   leave; the game is saved after every ask"""


class ClassicTerminal:
    """`listen` shows a prompt and returns a line, or raises EOFError."""

    def __init__(
        self,
        game: GameInProgress,
        saves: Saves,
        settings: Settings,
        say: Callable[[str], None],
        listen: Callable[[str], str],
    ) -> None:
        self._game, self._saves, self._settings = game, saves, settings
        self._write, self._listen = say, listen
        stems = (short_name(bot.name) for bot in game.bots)
        labels = (f"{number} {printable(stem)}" for number, stem in enumerate(stems, 2))
        self._seats = [words.YOU, *(chop_cells(label, _NAME_WIDTH)[0] for label in labels)]
        self._chairs = [self._seats[game.seat_of(chair)] for chair in range(game.players)]

    def run(self) -> None:
        """Play until the game ends or the person leaves."""
        game, day, is_resumed = self._game, self._game.saved.daily, bool(self._game.saved.asks)
        what = f"The daily deal of {day}" if day else f"Go Fish, {game.rules} rules"
        self._say(f"{what}. {'Resuming your game. ' * is_resumed}Type 'help' for help.")
        shown = max(0, len(game.events) - _RECAP) if is_resumed else 0
        try:
            game.save()
            while True:
                game.play_bots()
                shown = self._show_events(shown)
                self._show_table()
                if game.is_over:
                    break
                game.ask(*self._prompt())
        except (EOFError, KeyboardInterrupt):
            again = f"play --date {day}" if day else "play"
            if game.transcript_file:
                again += f" --transcript {shlex.quote(str(game.transcript_file))}"
            self._write(f"The game is saved. To go on: gofish-lab {again}")
            return
        self._show_result()

    def _prompt(self) -> tuple[int, int]:
        commands: dict[str, Callable[[], object]] = {
            "hint": self._show_hint,
            "log": self._show_events,
        }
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
                self._show_table()
            elif line in commands:
                commands[line]()
            else:
                try:
                    seat, rank = read_ask(line, self._game.players)
                    self._game.check_ask(seat, rank, self._seats)
                    return seat, rank
                except UsageError as error:
                    self._say(str(error))

    def _show_hint(self) -> None:
        seat, rank, chance = self._game.hint()
        ask = f"{self._seats[seat]} for {words.PLURALS[rank]}"
        self._say(f"Expert would ask {ask}. Chance of a hit: {words.chance_in_words(chance)}.")

    def _show_events(self, start: int = 0) -> int:
        events = self._game.events
        self._say("")
        for event, drawn in events[start:]:
            self._say(words.sentence(event, self._chairs, drawn))
        return len(events)

    def _show_table(self) -> None:
        lines = panel.table(self._game.view, ["1 You", *self._seats[1:]], self._settings.panel)
        self._say("\n".join(["", *lines]))

    def _show_result(self) -> None:
        finished, counts = self._game.finish()
        self._say("\n" + words.result(finished.books, self._chairs, self._game.is_stalled))
        if not counts:
            self._say("Your record already has this deal, so this game does not count.")
        if finished.daily:
            self._say(f"\nEach level in your chair with these cards, over {LEVEL_TRIES:,} tries:")
            own = LevelResult("you", finished.books[finished.chair], finished.share)
            results = own, *self._game.levels()
            rows = [[bot, f"{books:.1f}", f"{share:.0%}"] for bot, books, share in results]
            self._say("\n".join(aligned([["", "books", "win share"], *rows], right=[1, 2])))

    def _say(self, text: str) -> None:
        for line in text.split("\n"):
            self._write(textwrap.fill(printable(line), COLUMNS, subsequent_indent="    "))
